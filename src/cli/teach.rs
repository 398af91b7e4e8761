//! `zhisao teach`, `zhisao gaps` and `zhisao stats`.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::Teach;
use super::context::{Context, Status};
use super::{console, lines};
use crate::app::{IfBusy, Lesson, Method, Target, Teacher};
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
    console::with_progress(|progress| {
        desk.library().prepare(Method::Keyword, IfBusy::Wait, progress)
    })?;
    let mut status = Status::Done;
    if let Some(path) = options.export {
        ensure!(
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")),
            t!("teach.needs_csv")
        );
        files::replace(&path, &teacher.sheet()?)?;
        console::line(&t!("export.saved", path = path.display()))?;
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
    for Lesson { question, target } in lessons {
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

pub fn gaps(context: &Context, as_json: bool) -> Result<Status> {
    let desk = context.app.desk()?;
    let groups = console::with_progress(|progress| {
        if desk.teacher().has_gaps()? {
            desk.library().prepare(Method::Rerank, IfBusy::Proceed, progress)?;
        }
        desk.teacher().gaps(progress)
    })?;
    if as_json {
        console::json(&groups)?;
    } else if groups.is_empty() {
        console::tell(&t!("gaps.empty"));
    }
    for group in groups.iter().filter(|_| !as_json) {
        let kinds = t!(
            "gaps.kinds",
            none = group.none,
            uncertain = group.uncertain,
            disliked = group.disliked
        );
        let picks = group.suggested.iter().map(|passage| {
            t!(
                "gaps.suggested",
                source = passage.citation(),
                title = text::excerpt(passage.title(), 40)
            )
        });
        let lines: Vec<String> =
            group.questions.iter().cloned().chain([kinds]).chain(picks).collect();
        console::line(&format!("{:>4}  {}", group.count, lines.join("\n      ")))?;
    }
    Ok(if groups.is_empty() { Status::Lacking } else { Status::Done })
}

pub fn stats(context: &Context, days: u16, as_json: bool) -> Result<Status> {
    let stats = context.app.desk()?.teacher().stats(days)?;
    if as_json {
        console::json(&stats)?;
    } else {
        let sections = stats.sections().into_iter().filter(|(_, chart)| !chart.is_empty());
        console::line(
            &sections
                .map(|(heading, chart)| format!("{heading}\n{chart}"))
                .collect::<Vec<_>>()
                .join("\n\n"),
        )?;
    }
    Ok(Status::Done)
}
