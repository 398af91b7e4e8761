//! Whether a clause says yes where its source says no, or no where it says yes.

use super::clause::Clause;
use super::figures::Measure;
use super::source::Source;
use super::words::Words;

/// A source's clause with this share of a claim's terms says the same thing, or its opposite.
const ALIGNED_SHARE: f32 = 0.5;
/// Another with this share of that one's count may be the one that was meant.
const NEAR_BEST: f32 = 0.8;

/// For a clause that is a yes or a no and nothing else, whether it says no to what was asked about.
pub fn bare_answer(clause: &Clause, question: &Clause, words: &Words) -> Option<bool> {
    let lists = [
        (&words.allows, false),
        (&words.forbids, true),
        (&words.agrees, question.is_negative && !question.text.is_ascii()),
        (&words.disagrees, !question.is_negative || question.text.is_ascii()),
    ];
    lists
        .into_iter()
        .find(|(phrases, _)| phrases.are_all_of(&clause.text))
        .map(|(_, is_negative)| is_negative)
}

/// A bare yes or no is reversed if no clause of the source about the question says the same.
pub fn reverses_bare(
    is_negative: bool,
    question: &Clause,
    sources: &[&Source],
    words: &Words,
) -> bool {
    let stances: Vec<Stance> =
        sources.iter().flat_map(|source| stances(question, source, words)).collect();
    let is_relevant =
        |stance: &&Stance| stance.shared > 0 || stances.iter().all(|other| other.shared == 0);
    !stances.iter().filter(is_relevant).any(|stance| stance.is_negative == is_negative)
}

pub fn reverses(claim: &Clause, sources: &[&Source], words: &Words) -> bool {
    if claim.exception(words).is_some() {
        return false;
    }
    let stances: Vec<Stance> =
        sources.iter().flat_map(|source| stances(claim, source, words)).collect();
    let best = stances.iter().map(|stance| stance.shared).max().unwrap_or(0) as f32;
    let is_aligned = best >= ALIGNED_SHARE * claim.terms.len() as f32;
    // With no term in common, as in another language, only a source that is all one way tells.
    let is_meant = |stance: &&Stance| {
        stance.shared as f32 >= if is_aligned { NEAR_BEST * best } else { best.min(1.0) }
    };
    let agrees = |stance: &Stance| {
        let is_across_limit =
            claim.side.zip(stance.clause.side).is_some_and(|(own, other)| own != other);
        // "No entry without a booking" says that one must book.
        let restates = stance.clause.negation_count > 1
            && words.necessities.are_in(&claim.text)
            && !claim.is_negative;
        restates || (claim.is_negative == stance.is_negative) != is_across_limit
    };
    // What is said of a day is said of that day, whatever the words.
    let days = claim.figures.iter().filter(|figure| {
        figure.value.amount().is_some_and(|day| day.measure() == Some(Measure::Weekday))
    });
    for day in days {
        let about_it: Vec<&Stance> =
            stances.iter().filter(|stance| stance.clause.has(day)).collect();
        if !about_it.is_empty() {
            return !about_it.into_iter().any(agrees);
        }
    }
    let states_only_figures =
        best == 0.0 && (!claim.is_negative || claim.terms.is_empty()) && !claim.figures.is_empty();
    !stances.is_empty() && !states_only_figures && !stances.iter().filter(is_meant).any(agrees)
}

/// What one clause of a source says about a claim's subject.
struct Stance<'a> {
    clause: &'a Clause,
    is_negative: bool,
    /// How many of the claim's terms it has.
    shared: usize,
}

fn stances<'a>(claim: &Clause, source: &'a Source, words: &Words) -> Vec<Stance<'a>> {
    let (read, mut found) = (source.read(words), Vec::<Stance>::new());
    let shared_with = |clause: &Clause| claim.terms.intersection(&clause.terms).count();
    for clause in &read.clauses {
        let mut stance =
            Stance { clause, is_negative: clause.is_negative, shared: shared_with(clause) };
        if found.is_empty()
            && let Some(is_negative) = bare_answer(clause, &Clause::new("", words), words)
        {
            // A bare yes or no stands for the question above it.
            let asked = Clause::new(source.subject.lines().next().unwrap_or_default(), words);
            stance = Stance { clause, is_negative, shared: shared_with(&asked) };
        } else if let Some(mark) = clause.exception(words) {
            let (before, after) = (&clause.text[..mark.start], &clause.text[mark.end..]);
            let is_before = before.contains(char::is_alphabetic) && !clause.text.is_ascii();
            let excepted = Clause::new(if is_before { before } else { after }, words);
            let is_about_it = 2 * shared_with(&excepted) > excepted.terms.len();
            let is_whole_rule =
                clause.is_negative || is_before && after.contains(char::is_alphabetic);
            let rule_is_negative = if is_whole_rule {
                clause.is_negative
            } else {
                read.clauses.iter().any(|other| other.is_negative)
            };
            match (is_about_it, is_whole_rule) {
                (true, _) => {
                    stance = Stance {
                        clause,
                        is_negative: !rule_is_negative,
                        shared: claim.terms.len() + 1,
                    }
                }
                (false, false) => continue,
                (false, true) => {}
            }
        }
        found.push(stance);
    }
    found
}
