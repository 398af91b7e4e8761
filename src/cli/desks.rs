//! `zhisao desks`.

use anyhow::Result;

use super::console;
use super::context::{Context, Status};

pub fn run(context: &Context, chosen: Option<i64>) -> Result<Status> {
    let (app, registry) = (&context.app, context.app.registry()?);
    if let Some(number) = chosen {
        registry.choose(&app.settings.assistant, number)?;
        console::line(&t!("desks.chosen", number = number))?;
        return Ok(Status::Done);
    }
    let (current, desks) =
        (app.desk().ok().map(|desk| desk.assistant().desk.clone()), registry.list()?);
    for desk in &desks {
        let mark = if Some(&desk.name) == current.as_ref() { '*' } else { ' ' };
        let line = t!(
            "desks.line",
            path = desk.path.display(),
            conversations = desk.conversation_count,
            lessons = desk.lesson_count
        );
        console::line(&format!("{mark}{:>3}  {line}", desk.number))?;
    }
    if desks.is_empty() {
        console::tell(&t!("desks.none"));
    }
    Ok(if desks.is_empty() { Status::Lacking } else { Status::Done })
}
