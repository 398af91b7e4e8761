//! What every route works with.

use std::sync::Arc;

use super::histories::Histories;
use super::turns::Turns;
use crate::app::{Chat, Desk};

pub struct Shared {
    pub desk: Desk,
    pub chat: Option<Arc<Chat>>,
    pub turns: Turns,
    pub histories: Histories,
}

pub type State = axum::extract::State<Arc<Shared>>;
