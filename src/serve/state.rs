//! What every route works with.

use std::sync::Arc;

use anyhow::Result;

use super::histories::Histories;
use super::limits::Limits;
use super::turns::Turns;
use crate::app::{Chat, Conversation, Courier, Desk, Reception};
use crate::audience::{Audience, Viewer};
use crate::settings::Settings;
use crate::user::UserId;

pub struct Shared {
    pub settings: Arc<Settings>,
    pub desk: Desk,
    pub chat: Option<Arc<Chat>>,
    pub courier: Arc<Courier>,
    pub reception: Reception,
    /// The sites that may frame the page.
    pub origins: Vec<String>,
    pub limits: Limits,
    pub turns: Turns,
    pub histories: Histories,
}

impl Shared {
    /// A guest owns nothing, whatever `--user` says.
    pub fn viewer(&self, named: Option<&UserId>) -> Viewer {
        match self.desk.viewer(Audience::Customer, named) {
            Viewer::Customer(_) => Viewer::Customer(named.cloned()),
            staff => staff,
        }
    }

    /// The user's latest. `named` is their id if a caller with the token vouches for it.
    pub fn conversation(&self, user: UserId, named: Option<&UserId>) -> Result<Conversation> {
        let conversation = self.desk.conversation(user, self.viewer(named), self.chat.clone())?;
        Ok(conversation.handing_off_by(Some(self.courier.clone())))
    }
}

pub type State = axum::extract::State<Arc<Shared>>;
