//! `zhisao teach`.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::Teach;
use super::context::{Context, Status};
use super::{console, lines};
use crate::app::{Lesson, Merged, Target, Teacher};
use crate::{files, text};

#[derive(Deserialize)]
struct Line {
    question: String,
    answer: Option<String>,
    source: Option<String>,
}

pub fn run(context: &Context, options: Teach) -> Result<Status> {
    let desk = context.app.desk()?;
    let teacher = desk.teacher();
    if options.list {
        return list(&teacher.lessons()?);
    }
    let inventory = console::with_progress(|progress| desk.library().refresh(progress))?;
    inventory.warning().inspect(|warning| console::tell(warning));
    let mut status = Status::Done;
    if let Some(path) = options.export {
        ensure!(
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")),
            t!("teach.needs_csv")
        );
        context.check_output(&path)?;
        files::replace(&path, &desk.lesson_sheet().export()?)?;
        console::line(&t!("export.saved", path = path.display()))?;
    } else if let Some(path) = options.import {
        let Merged { added_count, known_count, unplaced } = desk.lesson_sheet().import(&path)?;
        unplaced
            .iter()
            .for_each(|question| console::tell(&t!("teach.unplaced", question = question)));
        console::line(&t!("teach.merged", added = added_count, known = known_count))?;
    } else if let Some(question) = options.forget {
        ensure!(teacher.forget(&question)?, t!("teach.not_taught", question = question));
        console::line(&t!("teach.forgotten"))?;
    } else if let Some(question) = options.question {
        let taught =
            teach(&teacher, Line { question, answer: options.answer, source: options.source })?;
        console::line(
            &taught["source"]
                .as_str()
                .map_or(t!("teach.answered"), |source| t!("teach.linked", source = source)),
        )?;
    } else {
        status = lines::answer_each(|line| teach(&teacher, line), |error| json!({"error": error}))?;
    }
    teacher.apply()?;
    Ok(status)
}

fn teach(teacher: &Teacher, Line { question, answer, source }: Line) -> Result<Value> {
    let source = match (answer, source) {
        (Some(answer), None) => teacher.answer(&question, &answer).map(|()| None)?,
        (None, Some(phrase)) => Some(teacher.source(&question, &phrase)?.citation()),
        _ => bail!(t!("teach.one_of")),
    };
    Ok(json!({"question": question, "source": source, "error": null}))
}

fn list(lessons: &[Lesson]) -> Result<Status> {
    for Lesson { question, target, .. } in lessons {
        let target = match target {
            Target::Answer(answer) => text::one_line(answer),
            Target::Entry(anchor) => format!(
                "→ {}  {}",
                anchor.passage.citation(),
                text::excerpt(anchor.passage.title(), 40)
            ),
        };
        console::line(&format!("{question}\n    {target}"))?;
    }
    if lessons.is_empty() {
        console::tell(&t!("teach.nothing"));
    }
    Ok(if lessons.is_empty() { Status::Lacking } else { Status::Done })
}
