//! What the router makes of a message.

use jiff::civil::Date;

use crate::answer::{Inquiry, Link};
use crate::text;
use crate::turn::{Intent, Turn};

const SHORT_FOLLOW_UP_CHARS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub intent: Intent,
    /// What to search for, if the intent is to search.
    pub inquiry: Inquiry,
}

impl Route {
    /// For an intent that searches for nothing.
    pub fn to(intent: Intent) -> Self {
        Self { intent, inquiry: Inquiry::default() }
    }

    /// The message, made to stand alone as far as can be said before searching.
    pub fn query(&self) -> String {
        let Inquiry { request, link, .. } = &self.inquiry;
        match link {
            Link::Alone | Link::Perhaps => request.question.clone(),
            Link::Continues | Link::AsksMore => format!("{} {}", request.context, request.question),
            Link::DidNotHelp(_) => request.context.clone(),
        }
    }

    /// For a model's own wording of the question, which stands alone.
    pub fn reword(&mut self, question: String) {
        let request = &mut self.inquiry.request;
        if let Link::DidNotHelp(_) = self.inquiry.link {
            request.context = question;
        } else {
            (request.question, self.inquiry.link) = (question, Link::Alone);
        }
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
