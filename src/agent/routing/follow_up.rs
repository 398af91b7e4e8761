//! Makes a follow-up stand alone, so that it can be searched.

use crate::agent::words::Words;
use crate::passage::Passage;
use crate::text;
use crate::text::words::{self, Class};
use crate::turn::{Engine, Intent, Turn};

/// Without a pronoun or the like, a longer message says enough to be a topic of its own.
const MAX_ELLIPTIC_CHARS: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub struct FollowUp {
    pub query: String,
    pub except: Vec<Passage>,
    /// Whether the message itself says that it continues the topic.
    pub is_certain: bool,
}

pub fn resolve(
    message: &str,
    earlier: &[Turn],
    words: &Words,
    subjects_in: &dyn Fn(&str) -> Vec<String>,
) -> FollowUp {
    let alone = FollowUp { query: message.to_owned(), ..FollowUp::default() };
    // A "thank you" in between does not end a topic.
    let Some(previous) = earlier.iter().rfind(|turn| !turn.is(&Intent::CHAT)) else { return alone };
    let folded = text::fold(message);
    let Some(topic) = previous.dialogue.topic.as_ref().filter(|_| !words.new_topic.are_in(&folded))
    else {
        return alone;
    };
    let (own, kept) = (subjects_in(message), subjects_in(topic));

    // "换了插座还是不行" reports a step that was tried. "换了电池还是不能开机" may be a new problem.
    let is_same_problem = || {
        let advice: String = seen_in(previous).map(|passage| text::fold(&passage.text)).collect();
        own.iter().all(|subject| kept.contains(subject) || advice.contains(subject))
            || words.still_the_same.are_in(&folded)
    };
    if words.did_not_help.are_in(&folded) && is_same_problem() {
        let same_topic = earlier.iter().filter(|turn| turn.dialogue.topic.as_ref() == Some(topic));
        let except = same_topic.flat_map(seen_in).cloned().collect();
        return FollowUp { query: topic.to_owned(), except, is_certain: true };
    }

    let joined = |context: &str, is_certain| FollowUp {
        query: format!("{} {message}", text::excerpt(context, 80)),
        except: Vec::new(),
        is_certain,
    };
    let is_short = text::char_count(&folded) <= MAX_ELLIPTIC_CHARS;
    if let Some(subject) = own.first() {
        let is_ellipsis = (is_short || folded.is_ascii())
            && words.what_about.are_in(&folded)
            && !words.question_words.are_in(&words.what_about.replace(&folded, ""));
        return match kept.first() {
            Some(old) if is_ellipsis && text::fold(topic).contains(old) => FollowUp {
                query: text::fold(topic).replace(old, subject),
                except: Vec::new(),
                is_certain: true,
            },
            Some(_) if words.opening_pronouns.are_in(&folded) => joined(&kept.join(" "), true),
            _ => alone,
        };
    }
    let is_marked = words.pronouns.are_in(&words.no_pronouns.replace(&folded, " "))
        || words.continues.are_in(&folded);
    if !is_marked && (!is_short || names_something(&folded, words)) {
        return alone;
    }
    // "怎么解决" needs the whole problem; "多久换一次" needs only the part.
    let needs_all = kept.is_empty() || words.about_the_problem.are_in(&folded);
    let asks = words.question_words.are_in(&folded) || words.question_endings.are_in(&folded);
    joined(&if needs_all { topic.to_owned() } else { kept.join(" ") }, is_marked && asks)
}

/// Whether it has a noun beyond those that any follow-up might use.
fn names_something(folded: &str, words: &Words) -> bool {
    words::words(folded).iter().any(|word| {
        word.class != Class::Other
            && text::char_count(word.text) > 1
            && !words.general_nouns.are_in(word.text)
    })
}

/// A model that cites nothing is taken to have answered from its best source.
fn seen_in(turn: &Turn) -> impl Iterator<Item = &Passage> {
    let is_uncited = turn.engine != Engine::Builtin && turn.dialogue.given.is_empty();
    turn.given().chain(turn.sources.first().filter(|_| is_uncited).map(|hit| &hit.passage))
}
