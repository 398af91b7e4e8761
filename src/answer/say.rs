//! Say: a verdict in words, as Markdown with citations.

use crate::dialogue::SmallTalk;
use crate::passage::Passage;
use crate::text::{locale, markdown};
use crate::turn::{Claim, Escalation, Verdict};

/// `cite` makes a passage one of the reply's sources, and returns its number. `is_second_try` is for a
/// user whom earlier advice did not help.
pub fn say(
    verdict: &Verdict,
    is_second_try: bool,
    cite: &mut dyn FnMut(&Passage) -> usize,
) -> Vec<String> {
    let first_or_second = |first, second| t!(if is_second_try { second } else { first });
    let mut paragraphs: Vec<String> =
        verdict.claims().iter().map(|claim| stated(claim, cite)).collect();
    match verdict {
        Verdict::Answer { .. } if is_second_try => paragraphs.insert(0, t!("builtin.next_steps")),
        Verdict::Answer { .. } | Verdict::Other => {}
        Verdict::Ask { choices } => {
            paragraphs.push(numbered(t!("builtin.which_scope"), choices.iter()))
        }
        Verdict::Offer { entries, .. } if entries.is_empty() => {
            paragraphs.push(t!("builtin.rest_not_covered"))
        }
        Verdict::Offer { claims, entries } => {
            entries.iter().for_each(|entry| _ = cite(&entry.passage));
            let question = match claims[..] {
                [] => first_or_second("builtin.closest", "builtin.next_closest"),
                _ => t!("builtin.rest_closest"),
            };
            paragraphs.push(numbered(question, entries.iter().map(|entry| &entry.title)));
        }
        Verdict::Decline { unknown: Some(name) } => {
            paragraphs.push(t!("builtin.unknown", name = markdown::escape(name)))
        }
        Verdict::Decline { .. } => {
            paragraphs.push(first_or_second("builtin.not_covered", "builtin.exhausted"))
        }
    }
    paragraphs
}

/// `None` where another paragraph says all that there is to say.
pub fn small_talk(kind: SmallTalk, scope: &[String], introduction: &str) -> Option<String> {
    Some(match kind {
        SmallTalk::WantsPerson | SmallTalk::InDistress | SmallTalk::GivesKey => return None,
        SmallTalk::GivesScope => {
            t!("builtin.scope_noted", scope = markdown::escape(&locale::list(scope)))
        }
        SmallTalk::Venting => t!("builtin.sorry"),
        SmallTalk::Thanks => t!("builtin.welcome"),
        SmallTalk::Goodbye => t!("builtin.goodbye"),
        SmallTalk::Agreement => t!("builtin.go_on"),
        SmallTalk::Greeting => introduction.to_owned(),
    })
}

/// `contact` is the desk's way to reach a person.
pub fn escalation_notice(escalation: Escalation, contact: Option<&str>) -> String {
    let notice = t!(match escalation {
        Escalation::Danger => "escalate.danger",
        Escalation::Complaint => "escalate.complaint",
        Escalation::Requested => "escalate.requested",
        Escalation::Failures => "escalate.failures",
    });
    contact.map_or(notice.clone(), |contact| format!("{notice} {}", markdown::escape(contact)))
}

fn stated(claim: &Claim, cite: &mut dyn FnMut(&Passage) -> usize) -> String {
    match claim.passage() {
        // Code is better shown as its source writes it.
        Some(passage) if passage.text.contains("```") => passage.quotation(cite(passage)),
        Some(passage) => format!("{} [{}]", markdown::escape_lines(&claim.text), cite(passage)),
        None => markdown::escape_lines(&claim.text),
    }
}

fn numbered<'a>(question: String, choices: impl Iterator<Item = &'a String>) -> String {
    let lines = (1..)
        .zip(choices)
        .map(|(position, name)| format!("\n{position}. {}", markdown::escape(name)));
    format!("{question}\n{}", lines.collect::<String>())
}
