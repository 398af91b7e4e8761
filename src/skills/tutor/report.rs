//! A learner's progress as a document.

use anyhow::Result;
use serde_json::json;

use super::curriculum::Curriculum;
use super::mastery::Mastery;
use super::progress::Progress;
use super::steps;
use crate::agent::ActiveTurn;
use crate::export::template;
use crate::files;
use crate::text::{self, day};
use crate::turn::{Document, Event, Mode};

pub async fn write(
    turn: &mut ActiveTurn<'_>,
    curriculum: &Curriculum,
    progress: &Progress,
) -> Result<()> {
    turn.emit(Event::ModeChanged(Mode::Report));
    let (steps, user) = (steps::next(turn, curriculum, progress).await?, &turn.owner().user);
    let count = |wanted| progress.topics.values().filter(|mastery| **mastery == wanted).count();
    let topics = progress.topics.iter().map(|(name, mastery)| {
        let changed = progress.changed_at.get(name).map(|at| day::local_time(*at).date());
        json!({"name": name, "state": mastery.label(), "changed": changed, "prerequisites": curriculum.prerequisites(name)})
    });
    let questions = turn.history.turns.iter().filter_map(|earlier| earlier.decision.topic.as_ref());
    let bar = [("██", Mastery::Mastered), ("▒▒", Mastery::Learning), ("░░", Mastery::NotStarted)];
    let values = json!({
        "user": user,
        "date": turn.today,
        "topics": topics.collect::<Vec<_>>(),
        "mastered": count(Mastery::Mastered),
        "learning": count(Mastery::Learning),
        "bar": bar.map(|(cell, mastery)| cell.repeat(count(mastery))).concat(),
        "questions": questions.map(|question| text::excerpt(question, 80)).collect::<Vec<_>>(),
        "steps": steps,
    });
    let file_name = t!("study.file", user = files::safe_name(user.as_str()), date = turn.today);
    turn.present(Document::new(
        file_name,
        template::render(turn.resources(), "progress", &values)?,
    ));
    Ok(())
}
