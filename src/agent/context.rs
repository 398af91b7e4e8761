//! The tools that tell a model who is asking, and when.

use anyhow::Result;
use async_trait::async_trait;

use super::active::ActiveTurn;
use super::tool::{NoArguments, Tool};
use crate::text::month::Month;
use crate::turn::Mode;
use crate::user::UserId;

pub struct GetUserId;

#[async_trait]
impl Tool for GetUserId {
    type Arguments = NoArguments;
    type Output = UserId;

    fn name(&self) -> &str {
        "get_user_id"
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, _: NoArguments) -> Result<UserId> {
        Ok(turn.owner().user.clone())
    }

    fn is_offered_in(&self, _: Mode) -> bool {
        true
    }
}

pub struct GetCurrentMonth;

#[async_trait]
impl Tool for GetCurrentMonth {
    type Arguments = NoArguments;
    type Output = Month;

    fn name(&self) -> &str {
        "get_current_month"
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, _: NoArguments) -> Result<Month> {
        Ok(Month::of(turn.today))
    }

    fn is_offered_in(&self, _: Mode) -> bool {
        true
    }
}
