//! When the user is sent to a person, and in what words. Code decides this, with either engine.

use anyhow::Result;

use super::active::ActiveTurn;
use super::safety;
use crate::text::{self, markdown};
use crate::turn::Escalation;

const FAILURES: u8 = 2;

/// Ends the reply with the desk's way to reach a person, if the turn calls for one.
pub fn conclude(turn: &mut ActiveTurn) -> Result<()> {
    let (words, dialogue) = (&turn.workspace.words, &turn.record.dialogue);
    let message = words.not_for_person.replace(&text::fold(&turn.record.question), " ");
    let (reason, key) = match () {
        _ if dialogue.hazard.is_some() || safety::reports_injury(&message, words) => {
            (Escalation::Danger, "escalate.danger")
        }
        _ if words.complaint.are_in(&message) => (Escalation::Complaint, "escalate.complaint"),
        _ if words.asks_for_person.are_in(&message) => {
            (Escalation::Requested, "escalate.requested")
        }
        _ if dialogue.failures >= FAILURES => (Escalation::Failures, "escalate.failures"),
        _ => return Ok(()),
    };
    let (public, catalog) = (turn.snapshot.public(), turn.snapshot.public().catalog());
    let inferred = catalog.contact(&public.read_scope("", &dialogue.scope).scopes, turn.today);
    let own = turn.workspace.assistant.contact.as_ref().map(|contact| contact.get().as_str());
    let contact = own.or(inferred).map(markdown::escape).unwrap_or_default();
    turn.record.dialogue.escalation = Some(reason);
    turn.say(format!("{} {contact}", t!(key)).trim_end());
    Ok(())
}
