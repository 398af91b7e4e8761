//! The turn that writes a note for the colleague who takes over.

use anyhow::Result;

use super::active::ActiveTurn;
use super::safety;
use crate::export;
use crate::turn::Turn;

pub fn write(turn: &mut ActiveTurn) -> Result<()> {
    let saved = turn
        .session
        .conversation
        .map(|id| turn.memory().transcript(turn.owner(), id))
        .transpose()?;
    let mut turns: Vec<Turn> = saved.into_iter().flatten().map(|saved| saved.turn).collect();
    turns.retain(|old| turn.session.viewer.audience().may_see(old.restriction));
    turn.restrict(turns.iter().filter_map(|old| old.restriction).max());
    for old in turns.iter_mut().filter(|old| old.dialogue.is_inferred) {
        let hazard = safety::hazard_in(turn.workspace, &old.question);
        old.dialogue.hazard = hazard.map(|hazard| hazard.sign.to_owned());
    }
    turn.present(export::handoff(turn.resources(), &turn.owner().user, &turns, turn.today)?);
    Ok(())
}
