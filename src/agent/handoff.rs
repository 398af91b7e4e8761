//! The turn that writes a note for the colleague who takes over.

use anyhow::Result;

use super::active::ActiveTurn;
use crate::export;
use crate::turn::Turn;

pub async fn write(turn: &mut ActiveTurn<'_>) -> Result<()> {
    let conversation = turn.session.conversation;
    let saved = turn
        .with_memory(move |memory, owner| {
            conversation.map(|id| memory.transcript(owner, id)).transpose()
        })
        .await?;
    let mut turns: Vec<Turn> = saved.into_iter().flatten().map(|saved| saved.turn).collect();
    turns.retain(|old| turn.session.viewer.audience().may_see(old.restriction));
    turn.restrict(turns.iter().filter_map(|old| old.restriction).max());
    turn.present(export::handoff(turn.resources(), &turn.owner().user, &turns, turn.today)?);
    Ok(())
}
