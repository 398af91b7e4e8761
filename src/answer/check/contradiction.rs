//! Whether two answers to one question cannot both be right.

use super::clause::{self, Clause};
use super::figures::Figure;
use super::polarity;
use super::words::Words;
use crate::text;

/// Two clauses speak of one thing if the shorter has this share of its terms in the other.
const SAME_SUBJECT: f32 = 0.6;

/// They do if each gives a figure in place of the other's, or if one says yes where the other says no.
pub fn contradict(question: &str, answers: [&str; 2], words: &Words) -> bool {
    let question = Clause::new(&text::fold(question), words);
    let [one, other] = answers.map(|answer| clause::split(&text::fold(answer), words));
    let (only_in_one, only_in_other) = (unshared(&one, &other), unshared(&other, &one));
    let figures_differ = only_in_one
        .iter()
        .any(|own| only_in_other.iter().any(|rival| own.value.is_like(&rival.value)));
    let opening = |clauses: &[Clause]| polarity::bare_answer(clauses.first()?, &question, words);
    let openings_differ = opening(&one).zip(opening(&other)).is_some_and(|(a, b)| a != b);
    figures_differ || openings_differ || is_denied(&one, &other) || is_denied(&other, &one)
}

fn unshared<'a>(own: &'a [Clause], others: &[Clause]) -> Vec<&'a Figure> {
    let figures = own.iter().flat_map(|clause| &clause.figures);
    figures.filter(|figure| !others.iter().any(|other| other.has(figure))).collect()
}

/// Whether the others speak of some clause's subject, and always the other way.
fn is_denied(own: &[Clause], others: &[Clause]) -> bool {
    own.iter().any(|clause| {
        let is_same_subject = |other: &&Clause| {
            let shared = clause.terms.intersection(&other.terms).count();
            let least = SAME_SUBJECT * clause.terms.len().min(other.terms.len()) as f32;
            shared > 0 && shared as f32 >= least && clause.side == other.side
        };
        let mut rivals = others.iter().filter(is_same_subject).peekable();
        rivals.peek().is_some() && rivals.all(|other| other.is_negative != clause.is_negative)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn other_figures_and_the_opposite_word_contradict_and_more_detail_does_not() {
        let words = Words::load(&Home::new().settings().resources).unwrap();
        for (question, answers, expected) in [
            ("寄存多少钱", ["每件5元。", "每件收费8元。"], true),
            ("寄存多少钱", ["每件五元。", "每件5元，最多寄存3天。"], false),
            ("能存多久", ["最多两周。", "最多14天。"], false),
            ("能带伞吗", ["可以。", "不可以。"], true),
            ("能带伞吗", ["雨伞可以带入展厅。", "雨伞不得带入展厅。"], true),
            ("能带伞吗", ["雨伞可以带入展厅。", "雨伞可以带入展厅，食物不行。"], false),
            ("When do you open?", ["At 9:00.", "We open at 10:30."], true),
        ] {
            assert_eq!(contradict(question, answers, &words), expected, "{answers:?}");
        }
    }
}
