//! What a learner can want, beyond an answer.

use crate::turn::Intent;

pub const RECOMMEND: Intent = Intent::named("recommend");
pub const UPDATE: Intent = Intent::named("update");
pub const UPDATE_RECOMMEND: Intent = Intent::named("update_recommend");

pub fn is_update(intent: &Intent) -> bool {
    *intent == UPDATE || *intent == UPDATE_RECOMMEND
}
