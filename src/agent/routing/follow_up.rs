//! Works out how a message stands to those before it, so that it can be searched.

use anyhow::Result;

use super::choice;
use crate::agent::words::Words;
use crate::answer::{Inquiry, Link};
use crate::search::{Request, Snapshot};
use crate::text;
use crate::text::words::{self, Class};
use crate::turn::{Intent, Turn};

/// Without a pronoun or the like, a longer message says enough to be a topic of its own.
const MAX_ELLIPTIC_CHARS: usize = 16;
const MAX_CONTEXT_CHARS: usize = 80;

#[derive(Debug, Default, PartialEq)]
pub struct FollowUp {
    pub inquiry: Inquiry,
    /// Whether the message itself says that it continues the topic.
    pub is_certain: bool,
    /// Whether it does no more than give a scope, with no question to apply that to.
    pub is_only_scope: bool,
}

pub struct Resolver<'a> {
    pub snapshot: &'a Snapshot,
    pub words: &'a Words,
    pub earlier: &'a [Turn],
    pub subjects_in: &'a dyn Fn(&str) -> Vec<String>,
}

impl Resolver<'_> {
    pub fn resolve(&self, message: &str, in_use: &[String]) -> Result<FollowUp> {
        let mut follow_up = FollowUp::default();
        follow_up.inquiry.request = Request { scope: in_use.to_vec(), ..Request::new(message) };
        // A "thank you" in between does not end a topic.
        let previous = self.earlier.iter().rfind(|turn| !turn.is(&Intent::CHAT));
        let topic = previous.and_then(|turn| turn.dialogue.topic.as_deref());
        // The scope is kept apart from the topic, so that either can change alone.
        let topic = topic.map(|topic| self.snapshot.read_scope(topic, &[]).rest);
        let reading = self.snapshot.read_scope(message, in_use);
        let is_only_scope =
            reading.names_scope && self.words.about_scope.make_up(&text::fold(&reading.rest));
        let Some((previous, topic)) = previous.zip(topic).filter(|(_, topic)| !topic.is_empty())
        else {
            return Ok(FollowUp {
                is_only_scope: is_only_scope && reading.unknown.is_none(),
                ..follow_up
            });
        };
        let request = &mut follow_up.inquiry.request;
        let picked = choice::chosen(message, &previous.dialogue.choices, self.words);
        if let Some(at) = picked.filter(|_| !previous.dialogue.asks_scope) {
            let source = previous
                .dialogue
                .offered
                .get(at)
                .and_then(|number| previous.sources.get(number - 1));
            request.only = source.map(|hit| hit.passage.clone());
            request.question = previous.dialogue.topic.clone().unwrap_or(topic);
            follow_up.inquiry.is_pick = source.is_some()
                && choice::outright(message, &previous.dialogue.choices, self.words).is_some();
        } else if is_only_scope && picked.is_none() {
            let unknown = reading.unknown.map(|(name, _)| name);
            request.scope = self.snapshot.catalog().names(&reading.scopes);
            request.question = request
                .scope
                .iter()
                .cloned()
                .chain(unknown)
                .chain([topic])
                .collect::<Vec<_>>()
                .join(" ");
        } else if let Some(name) = picked
            .map(|at| previous.dialogue.choices[at].clone())
            .or(self.other_scope(message, in_use)?)
        {
            request.question = format!("{name} {topic}");
        } else {
            self.link(&text::fold(&reading.rest), previous, &topic, &mut follow_up);
            return Ok(follow_up);
        }
        Ok(FollowUp { is_certain: true, ..follow_up })
    }

    /// While a scope is in use, `pro呢` is enough to name another.
    fn other_scope(&self, message: &str, in_use: &[String]) -> Result<Option<String>> {
        let catalog = self.snapshot.catalog();
        let names: Vec<String> =
            catalog.scopes.iter().map(|scope| text::bare(&scope.name)).collect();
        let at = choice::by_part(&text::fold(message), &names, self.words)
            .filter(|_| !in_use.is_empty());
        Ok(at.map(|at| catalog.scopes[at].name.clone()))
    }

    fn link(&self, folded: &str, previous: &Turn, topic: &str, follow_up: &mut FollowUp) {
        let (words, FollowUp { inquiry, is_certain, .. }) = (self.words, follow_up);
        if words.new_topic.are_in(folded) {
            return;
        }
        let (own, kept) = ((self.subjects_in)(folded), (self.subjects_in)(topic));
        let same_topic = || {
            self.earlier.iter().filter(|turn| {
                turn.dialogue.topic == previous.dialogue.topic
                    || turn.dialogue.topic.as_deref() == Some(topic)
            })
        };
        inquiry.told = same_topic().flat_map(|turn| turn.dialogue.told.clone()).collect();

        // "换了插座还是不行" reports a step that was tried. "换了电池还是不能开机" may be a new problem.
        let is_same_problem = || {
            let advice: String =
                previous.given().map(|passage| text::fold(&passage.text)).collect();
            own.iter().all(|subject| kept.contains(subject) || advice.contains(subject))
                || words.still_the_same.are_in(folded)
        };
        let asks_anew = || {
            let is_asking =
                words.question_endings.are_in(folded) && !words.about_the_problem.are_in(folded);
            kept.is_empty() && is_asking && names_something(folded, words)
        };
        if words.did_not_help.are_in(folded) && is_same_problem() && !asks_anew() {
            inquiry.request.except = same_topic().flat_map(Turn::given).cloned().collect();
            (inquiry.request.context, inquiry.link, *is_certain) =
                (topic.to_owned(), Link::DidNotHelp(previous.given().next().cloned()), true);
            return;
        }

        if own.is_empty() && kept.is_empty() && words.bare_question.make_up(folded) {
            (inquiry.request.context, inquiry.link, *is_certain) =
                (text::excerpt(topic, MAX_CONTEXT_CHARS), Link::AsksMore, true);
            return;
        }

        let is_short = text::char_count(folded) <= MAX_ELLIPTIC_CHARS
            || folded.is_ascii() && folded.split(' ').count() <= 7;
        let is_ellipsis = is_short
            && words.what_about.are_in(folded)
            && !words.question_words.are_in(&words.what_about.replace(folded, ""));
        let is_marked = words.pronouns.are_in(&words.no_pronouns.replace(folded, " "))
            || words.continues.are_in(folded);
        let (context, link) = match (own.first(), kept.first()) {
            (Some(subject), Some(old)) if is_ellipsis && text::fold(topic).contains(old) => {
                (inquiry.request.question, *is_certain) =
                    (text::fold(topic).replace(old, subject), true);
                return;
            }
            (Some(_), Some(_)) if words.opening_pronouns.are_in(folded) => {
                (kept.join(" "), Link::Continues)
            }
            (Some(_), _) => return,
            (None, _) => {
                // "怎么解决" needs the whole problem; "多久换一次" needs only the part.
                let needs_all = kept.is_empty() || words.about_the_problem.are_in(folded);
                let context = if needs_all { topic.to_owned() } else { kept.join(" ") };
                match () {
                    _ if is_ellipsis
                        || (is_marked || is_short) && !names_something(folded, words) =>
                    {
                        (context, Link::Continues)
                    }
                    _ if is_marked || is_short => (context, Link::Perhaps),
                    _ => return,
                }
            }
        };
        *is_certain = is_marked
            && (words.question_words.are_in(folded) || words.question_endings.are_in(folded));
        // With no sign of it in the message, only a topic that names a subject can be relied on.
        inquiry.link = if is_marked || !kept.is_empty() { link } else { Link::Perhaps };
        inquiry.request.context = text::excerpt(&context, MAX_CONTEXT_CHARS);
    }
}

/// Whether it has a noun beyond those that any follow-up might use.
fn names_something(folded: &str, words: &Words) -> bool {
    words::words(folded).iter().any(|word| {
        word.class != Class::Other
            && text::char_count(word.text) > 1
            && !words.general_nouns.are_in(word.text)
    })
}
