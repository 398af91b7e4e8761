//! What every route works with.

use std::sync::Arc;

use super::histories::Histories;
use super::turns::Turns;
use crate::app::{Chat, Desk};
use crate::audience::{Audience, Viewer};
use crate::user::UserId;

pub struct Shared {
    pub desk: Desk,
    pub chat: Option<Arc<Chat>>,
    pub turns: Turns,
    pub histories: Histories,
}

impl Shared {
    /// A guest owns nothing, whatever `--user` says.
    pub fn viewer(&self, user: Option<&UserId>) -> Viewer {
        match self.desk.viewer(Audience::Customer, user) {
            Viewer::Customer(_) => Viewer::Customer(user.cloned()),
            staff => staff,
        }
    }
}

pub type State = axum::extract::State<Arc<Shared>>;
