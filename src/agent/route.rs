//! What the router makes of a message.

use jiff::civil::Date;

use crate::passage::Passage;
use crate::search::Request;
use crate::text;
use crate::turn::{Intent, Turn};

const SHORT_FOLLOW_UP_CHARS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub intent: Intent,
    /// The message, made to stand alone.
    pub query: String,
    /// Passages that the user says did not help.
    pub except: Vec<Passage>,
}

impl Route {
    pub(super) fn request(&self) -> Request {
        Request { except: self.except.clone(), ..Request::new(&self.query) }
    }
}

/// A message as a skill is shown it, to say whether it knows better than the router.
pub struct Reading<'a> {
    pub message: &'a str,
    /// By the assistant's example messages.
    pub likeliest: Intent,
    pub previous: Option<&'a Turn>,
    /// Whether it names one of the assistant's subjects.
    pub names_subject: bool,
    /// Whether it says that it continues the search before it.
    pub continues_search: bool,
    pub today: Date,
}

impl Reading<'_> {
    /// "那后天呢" means nothing alone; it repeats the request before it with one thing changed.
    pub fn may_vary(&self, intent: &Intent) -> bool {
        self.previous.is_some_and(|turn| turn.is(intent))
            && text::char_count(self.message) <= SHORT_FOLLOW_UP_CHARS
            && !self.names_subject
    }
}
