//! Works out how a message stands to those before it, so that it can be searched.

use super::interpretation::{Inquiry, Link};
use super::words::Words;
use super::{choice, questions};
use crate::index::{Request, Snapshot};
use crate::text;
use crate::text::words::{self, Class};
use crate::turn::{Decision, Intent, Turn};

/// Without a pronoun or the like, a longer message says enough to be a topic of its own.
const MAX_ELLIPTIC_CHARS: usize = 16;
const MAX_ELLIPTIC_WORDS: usize = 7;
const MAX_CONTEXT_CHARS: usize = 80;

pub struct Resolved {
    pub inquiry: Inquiry,
    pub link: Link,
}

pub struct Resolver<'a> {
    pub snapshot: &'a Snapshot,
    pub words: &'a Words,
    pub earlier: &'a [Turn],
    /// The names of the scopes in use.
    pub scope: &'a [String],
    pub subjects_in: &'a dyn Fn(&str) -> Vec<String>,
}

impl Resolver<'_> {
    pub fn resolve(&self, message: &str) -> Resolved {
        let reading = self.snapshot.read_scope(message, self.scope);
        let is_only_scope =
            reading.names_scope && self.words.about_scope.make_up(&text::fold(&reading.rest));
        // A "thank you" in between does not end a topic.
        let previous =
            self.earlier.iter().rfind(|turn| !turn.is(&Intent::CHAT)).map(|turn| &turn.decision);
        // The scope is kept apart from the topic, so that either can change alone.
        let topic = previous
            .and_then(|previous| previous.topic.as_deref())
            .map(|topic| self.snapshot.read_scope(topic, &[]).rest);
        let Some((previous, topic)) = previous.zip(topic).filter(|(_, topic)| !topic.is_empty())
        else {
            let link = if is_only_scope && reading.unknown.is_none() {
                Link::OnlyScope
            } else {
                Link::Unmarked
            };
            return Resolved { inquiry: self.alone(self.request(message)), link };
        };

        let choices = previous.choices();
        let picked = choice::chosen(message, &choices, self.words);
        let inquiry = if let Some(entry) = picked.and_then(|at| previous.verdict.offered().get(at))
        {
            Inquiry::Pick {
                request: Request {
                    only: Some(entry.passage.clone()),
                    ..self.request(previous.topic.as_ref().unwrap_or(&topic))
                },
                is_outright: choice::outright(message, &choices, self.words).is_some(),
            }
        } else if is_only_scope && picked.is_none() {
            let scope = self.snapshot.catalog().names(&reading.scopes);
            let pieces: Vec<String> = scope
                .iter()
                .cloned()
                .chain(reading.unknown.map(|unknown| unknown.name))
                .chain([topic])
                .collect();
            self.alone(Request { scope, ..Request::new(pieces.join(" ")) })
        } else if let Some(name) =
            picked.map(|at| choices[at].clone()).or_else(|| self.other_scope(message))
        {
            self.alone(self.request(&format!("{name} {topic}")))
        } else {
            return self.follow(message, &text::fold(&reading.rest), previous, &topic);
        };
        let was_just_asked =
            self.earlier.last().is_some_and(|last| !last.decision.choices().is_empty());
        Resolved { inquiry, link: if was_just_asked { Link::Chooses } else { Link::Continues } }
    }

    fn request(&self, question: &str) -> Request {
        let given = self.earlier.iter().rev().find_map(|turn| turn.decision.given().next());
        let after = given.map(|passage| passage.file.clone());
        Request { scope: self.scope.to_vec(), after, ..Request::new(question) }
    }

    /// A message that is about nothing before it. It may hold two questions.
    fn alone(&self, whole: Request) -> Inquiry {
        let Some(halves) = questions::two_in(&whole.question, self.words) else {
            return Inquiry::One(whole);
        };
        // A scope that is named anywhere in the message holds for both, unless one has its own.
        let scope = self.snapshot.scope_after(&whole.question, &whole.scope);
        let half = |question| Request { question, scope: scope.clone(), ..whole.clone() };
        Inquiry::Two { halves: halves.map(half), whole }
    }

    /// While a scope is in use, `pro呢` is enough to name another.
    fn other_scope(&self, message: &str) -> Option<String> {
        let catalog = self.snapshot.catalog();
        let names: Vec<String> =
            catalog.scopes.iter().map(|scope| text::bare(&scope.name)).collect();
        let at = choice::by_part(&text::fold(message), &names, self.words)
            .filter(|_| !self.scope.is_empty());
        at.map(|at| catalog.scopes[at].name.clone())
    }

    /// `folded` is the message without the names of scopes.
    fn follow(&self, message: &str, folded: &str, previous: &Decision, topic: &str) -> Resolved {
        let (words, request) = (self.words, self.request(message));
        let unrelated = || Resolved { inquiry: self.alone(request.clone()), link: Link::Unmarked };
        let continuing = |inquiry| Resolved { inquiry, link: Link::Continues };
        if words.new_topic.are_in(folded) {
            return unrelated();
        }
        let (own, kept) = ((self.subjects_in)(folded), (self.subjects_in)(topic));
        let same_topic = || {
            self.earlier.iter().map(|turn| &turn.decision).filter(|decision| {
                decision.topic == previous.topic || decision.topic.as_deref() == Some(topic)
            })
        };
        let told = same_topic().flat_map(Decision::told).cloned().collect();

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
            let except: Vec<_> = same_topic().flat_map(Decision::given).cloned().collect();
            return continuing(Inquiry::NextStep {
                topic: Request { except: except.clone(), ..self.request(topic) },
                with_message: Request { except, context: topic.to_owned(), ..request },
                tried: previous.given().next().cloned(),
                told,
            });
        }
        if own.is_empty() && kept.is_empty() && words.bare_question.make_up(folded) {
            // The earlier question keeps its full weight, and the answer must be of the kind now asked for.
            let question = format!("{} {message}", text::excerpt(topic, MAX_CONTEXT_CHARS));
            return continuing(Inquiry::Detail(Request {
                kind_from: message.to_owned(),
                ..self.request(&question)
            }));
        }

        let is_short = text::char_count(folded) <= MAX_ELLIPTIC_CHARS
            || folded.is_ascii() && folded.split(' ').count() <= MAX_ELLIPTIC_WORDS;
        let is_ellipsis = is_short
            && words.what_about.are_in(folded)
            && !words.question_words.are_in(&words.what_about.replace(folded, ""));
        // After the answer for one row of a table, "what about X?" asks the same of another.
        let label = previous.given().find_map(|passage| passage.lead.as_deref()).map(text::fold);
        if let Some((before, after)) =
            label.filter(|_| is_ellipsis).and_then(|label| around(&text::fold(topic), &label))
        {
            let other = words.continues.replace(&words.what_about.replace(folded, ""), "");
            let other = other.trim_matches(|c: char| !c.is_alphanumeric());
            return continuing(self.alone(self.request(&format!("{before}{other}{after}"))));
        }
        let is_marked = words.pronouns.are_in(&words.no_pronouns.replace(folded, " "))
            || words.continues.are_in(folded);
        let (context, lacks_subject) = match (own.first(), kept.first()) {
            (Some(subject), Some(old)) if is_ellipsis && text::fold(topic).contains(old) => {
                return continuing(
                    self.alone(self.request(&text::fold(topic).replace(old, subject))),
                );
            }
            (Some(_), Some(_)) if words.opening_pronouns.are_in(folded) => (kept.join(" "), true),
            (None, _) if is_marked || is_short => {
                // "怎么解决" needs the whole problem; "多久换一次" needs only the part.
                let needs_all = kept.is_empty() || words.about_the_problem.are_in(folded);
                (
                    if needs_all { topic.to_owned() } else { kept.join(" ") },
                    is_ellipsis || !names_something(folded, words),
                )
            }
            _ => return unrelated(),
        };
        let inquiry = Inquiry::FollowUp {
            alone: Box::new(self.alone(request.clone())),
            joined: Request { context: text::excerpt(&context, MAX_CONTEXT_CHARS), ..request },
            // With no sign of it in the message, only a topic that names a subject can be relied on.
            is_dependent: lacks_subject && (is_marked || !kept.is_empty()),
            told,
        };
        Resolved {
            inquiry,
            link: if is_marked && words.has_question(folded) {
                Link::Continues
            } else {
                Link::Unmarked
            },
        }
    }
}

/// What a topic says on either side of a label. `None` unless it has the label and says more.
fn around(topic: &str, label: &str) -> Option<(String, String)> {
    let (before, after) = topic.split_once(label).filter(|_| !label.is_empty())?;
    [before, after]
        .concat()
        .contains(char::is_alphanumeric)
        .then(|| (before.to_owned(), after.to_owned()))
}

/// Whether it has a noun beyond those that any follow-up might use.
fn names_something(folded: &str, words: &Words) -> bool {
    words::words(folded).iter().any(|word| {
        word.class != Class::Other
            && text::char_count(word.text) > 1
            && !words.general_nouns.are_in(word.text)
    })
}
