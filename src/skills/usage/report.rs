//! The one way a usage report is made: code lays it out, and an engine writes the advice.

use std::sync::Arc;

use anyhow::Result;

use super::figures::Figures;
use super::layout::Layout;
use super::rules::Rules;

use crate::agent::{self, ActiveTurn, search};
use crate::files;
use crate::index::Request;
use crate::passage::{self, Passage};

use crate::text::{self, locale, markdown};
use crate::turn::{Document, Engine, Outcome};

pub struct Report {
    figures: Arc<Figures>,
    /// What a chat model needs to write the advice.
    brief: String,
    /// Each group of the user's problems, with the passage that advises on it.
    advice: Vec<(String, Option<Passage>)>,
}

impl Report {
    /// Looks up each of the user's problems, and readies the report's head to lead the advice.
    pub async fn prepare(
        turn: &mut ActiveTurn<'_>,
        figures: Arc<Figures>,
        rules: &Rules,
    ) -> Result<Self> {
        let mut advice: Vec<(Vec<&str>, Option<Passage>)> = Vec::new();
        for concern in &figures.concerns {
            let source = search::run(turn, Request::new(&concern.query), rules.advice_confidence)
                .await?
                .passages
                .into_iter()
                .next();
            match advice.iter_mut().find(|(_, other)| source.is_some() && *other == source) {
                Some((subjects, _)) => subjects.push(&concern.subject),
                None => advice.push((vec![&concern.subject], source)),
            }
        }
        let passages =
            (1..).zip(&turn.retrieved).map(|(number, hit)| hit.entry.passage.numbered(number));
        let values = [
            ("record", serde_json::to_string(&*figures)?),
            (
                "concerns",
                figures.concerns.iter().map(|concern| format!("- {}\n", concern.subject)).collect(),
            ),
            ("context", passages.collect::<Vec<_>>().join("\n\n")),
        ];
        let report = Self {
            figures: figures.clone(),
            brief: turn.resources().prompt("prompts/report_brief.txt", &values)?,
            advice: advice
                .into_iter()
                .map(|(subjects, source)| (locale::list(subjects), source))
                .collect(),
        };
        let head = layout(turn, &figures)?.head;
        if !turn.record.reply.contains(&head) {
            turn.preface = head;
        }
        Ok(report)
    }

    /// The built-in engine's advice, in the documents' words.
    fn quote_advice(&self, turn: &mut ActiveTurn) -> String {
        let quoted = (1..).zip(&self.advice).map(|(position, (subject, source))| {
            let words = source.as_ref().map_or(t!("report.no_advice"), |passage| {
                format!("{} [{}]", inline(passage), turn.cite(passage))
            });
            t!(
                "report.advice",
                position = position,
                subject = markdown::escape(subject),
                words = words
            )
        });
        quoted.reduce(|all, next| all + "\n" + &next).unwrap_or_else(|| t!("report.nothing_due"))
    }

    /// Shows a chat model's advice if it passes its check, and else the documents' own.
    pub async fn advise(&self, turn: &mut ActiveTurn<'_>) -> Result<String> {
        if !self.figures.concerns.is_empty()
            && let Some(advice) =
                agent::advise(turn, self.brief.clone(), serde_json::to_string(&*self.figures)?)
                    .await?
        {
            return Ok(advice);
        }
        turn.record.engine = Engine::Builtin;
        let advice = self.quote_advice(turn);
        turn.say(&advice);
        Ok(advice)
    }

    /// Completes the report around the advice, which has been shown.
    pub fn finish(&self, turn: &mut ActiveTurn, advice: &str) -> Result<()> {
        let figures = &self.figures;
        let is_cut_off =
            turn.record.outcome == Outcome::Truncated && turn.record.engine != Engine::Builtin;
        let warning = is_cut_off.then(|| format!("> ⚠ {}\n\n", t!("report.cut_off")));
        let Layout { head, tail } = layout(turn, figures)?;
        let ending = warning.unwrap_or_default() + tail.trim_start();
        turn.say(&ending);

        // The document has its title and this section's heading already.
        let heading_of =
            |line: &str| line.starts_with('#').then(|| line.trim_matches(['#', ' ']).to_owned());
        let section = head.lines().rev().find_map(heading_of);
        let is_repeated =
            |line: &str| line.starts_with("# ") || section.is_some() && heading_of(line) == section;
        let advice: Vec<&str> = advice.lines().filter(|line| !is_repeated(line)).collect();
        let markdown = format!("{head}{}\n\n{ending}", markdown::defuse(advice.join("\n").trim()));
        let markdown = text::printable(&markdown).into_owned();
        let charts = figures
            .trends
            .iter()
            .chain(&figures.life_trends)
            .map(|trend| trend.drawn.clone())
            .collect();
        turn.record.document =
            Some(Document { file_name: file_name(turn, figures), markdown, charts });
        Ok(())
    }
}

fn layout(turn: &ActiveTurn, figures: &Figures) -> Result<Layout> {
    let own = turn.workspace.assistant.report.title.as_ref();
    let title = own.map_or_else(|| t!("report.title"), |title| title.get().clone());
    Layout::new(turn.resources(), &title, figures, turn.record)
}

fn file_name(turn: &ActiveTurn, figures: &Figures) -> String {
    let own = turn.workspace.assistant.report.file.as_ref();
    let values =
        [("user", files::safe_name(figures.user.as_str())), ("month", figures.month.to_string())];
    let name =
        text::fill(&own.map_or_else(|| t!("report.file"), |name| name.get().clone()), &values);
    name.replace(std::path::is_separator, "_")
}

/// A passage as the rest of a line: without the mark of its own entry, but with its steps' numbers.
fn inline(passage: &Passage) -> String {
    let plain = markdown::to_plain(passage.body());
    let has_steps = plain.contains("\n2. ");
    let words = if has_steps { &plain } else { passage::without_marker(&plain) };
    markdown::escape(words.trim_start_matches("· "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_advice_loses_its_entry_mark_and_keeps_its_step_numbers() {
        for (text, quoted) in [
            ("**多久更换？**\n- 每季度换新。", "每季度换新。"),
            ("6. 电池：每季度换新。", "电池：每季度换新。"),
            ("### 怎么更换？\n1. 取出。\n2. 换新。", r"1\. 取出。 2. 换新。"),
        ] {
            assert_eq!(inline(&Passage { text: text.into(), ..Passage::default() }), quoted);
        }
    }
}
