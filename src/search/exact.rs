//! What must match exactly. Models read `E07` and `E08` as nearly the same.

use super::analysis;
use super::candidate::Candidate;
use super::keyword::{KeywordIndex, Part};
use crate::knowledge::Shape;
use crate::knowledge::catalog::Words;
use crate::passage::TAUGHT_FILE;
use crate::text;

/// Log-odds that stand for a certain yes, a certain no, and "the closest, and no more".
pub const CERTAIN: f32 = 6.0;
pub const RULED_OUT: f32 = -6.0;
pub const ONLY_CLOSE: f32 = -1.0;
/// A wording with this share of a question has all that it says.
const WHOLE_SHARE: f32 = 0.95;
/// An entry with this share has all of it too, if only in a heading or in other words.
const MENTIONED_SHARE: f32 = 0.79;
const NARROW_LEAD: f32 = 1.0;

/// Puts first the candidates that have the very question among their wordings, and says if any do.
pub fn promote_same_wording(candidates: &mut [Candidate], questions: [&str; 2]) -> bool {
    let asked = questions.map(text::identity);
    let is_asked = |wording: &str| asked.contains(&text::identity(wording));
    let standing = |candidate: &Candidate| {
        let entry = &candidate.entry;
        let is_listed = entry.shape == Shape::Question && entry.all_wordings().any(is_asked);
        let is_taught = entry.taught.iter().any(|wording| is_asked(wording))
            || is_listed && entry.passage.file == TAUGHT_FILE;
        (!is_taught, !is_listed)
    };
    candidates.sort_by_cached_key(standing);
    let Some((best, others)) = candidates.split_first_mut() else { return false };
    let own = standing(best);
    // Two entries with one wording and different answers leave the choice open.
    let is_alone = others.iter().all(|other| other.group == best.group || standing(other) != own);
    if own != (true, true) {
        best.score = others.iter().map(|other| other.score).fold(best.score, f32::max);
    }
    own != (true, true) && is_alone
}

/// Whether the question leaves out what tells the best entry's wording from a rival's.
pub fn is_too_vague(ranked: &[Candidate]) -> bool {
    let [best, others @ ..] = ranked else { return false };
    let holds_question = |candidate: &Candidate| {
        candidate.signals.get("wording_coverage").is_some_and(|share| *share >= WHOLE_SHARE)
    };
    let is_rival = |other: &&Candidate| {
        other.group != best.group
            && best.score - other.score < NARROW_LEAD
            && other.entry.lead() != best.entry.lead()
    };
    holds_question(best) && others.iter().filter(is_rival).any(holds_question)
}

/// A bare topic has no one right answer, but the documents cannot be said to lack it.
pub fn is_mentioned(best: &Candidate) -> bool {
    best.signals.get("coverage").is_some_and(|share| *share >= MENTIONED_SHARE)
}

pub struct Codes {
    /// Each with whether it is the code of an error.
    asked: Vec<(String, bool)>,
}

impl Codes {
    pub fn in_question(folded: &str, words: &Words) -> Self {
        let is_error =
            |code: &str| words.error_prefixes.iter().any(|prefix| prefix == letters(code));
        let mut asked: Vec<_> = analysis::codes(folded)
            .into_iter()
            .map(|code| (is_error(&code), code))
            .map(|(is_error, code)| (code, is_error))
            .collect();
        let numbered =
            regex!("(?:错误|报错|故障|代码|[错故]..?码|error|code)[ :#]*([0-9]{2,6})(?-u:\\b)")
                .captures_iter(folded);
        asked.extend(numbered.map(|parts| (parts[1].to_owned(), true)));
        Self { asked }
    }

    /// Whether the question gives a code that this entry lacks, or in place of which it has another.
    pub fn are_missed_by(&self, candidate: &Candidate) -> bool {
        if self.asked.is_empty() {
            return false;
        }
        let entry = &candidate.entry;
        let folded =
            text::fold(&format!("{} {}", entry.passage.headings.join(" "), entry.searched_text()));
        let (held, terms) = (analysis::codes(&folded), analysis::terms(&folded));
        let holds = |code: &str| terms.iter().any(|term| term.text() == code);
        let has_rival = |code: &str| held.iter().any(|other| letters(other) == letters(code));
        let errors = || self.asked.iter().filter(|(_, is_error)| *is_error);
        errors().next().is_some() && !errors().any(|(code, _)| holds(code))
            || self
                .asked
                .iter()
                .any(|(code, is_error)| !is_error && !holds(code) && has_rival(code))
    }

    /// The highest log-odds that an entry which misses the codes may have.
    pub fn ceiling(&self, index: &KeywordIndex) -> f32 {
        let is_unheard_of = |(code, is_error): &(String, bool)| {
            *is_error && index.passages_with(Part::Text, code) == 0
        };
        if self.asked.iter().any(is_unheard_of) { RULED_OUT } else { ONLY_CLOSE }
    }
}

fn letters(code: &str) -> &str {
    code.trim_end_matches(|c: char| c.is_ascii_digit())
}
