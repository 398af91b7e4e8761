//! The one way a usage report is made: code lays it out, and an engine writes the advice.

use std::sync::Arc;

use anyhow::Result;

use super::audit;
use super::figures::Figures;
use super::layout::Layout;
use super::rules::Rules;

use crate::agent::{ActiveTurn, search};
use crate::files;
use crate::index::Request;
use crate::passage::{self, Passage};

use crate::text::{self, locale, markdown};
use crate::turn::{Document, Event, Outcome};

pub struct Report {
    figures: Arc<Figures>,
    /// What a chat model needs to write the advice.
    pub brief: String,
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
        let passages = (1..).zip(&turn.retrieved).map(|(number, hit)| hit.passage.numbered(number));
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
    pub fn quote_advice(&self, turn: &mut ActiveTurn) -> String {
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

    pub fn needs_advice(&self) -> bool {
        !self.figures.concerns.is_empty()
    }

    /// Checks the advice, which has been shown, and completes the report around it.
    pub fn finish(&self, turn: &mut ActiveTurn, advice: &str) -> Result<()> {
        let figures = &self.figures;
        let mut evidence = serde_json::to_string(figures)?;
        for (number, hit) in (1..).zip(&turn.record.sources) {
            evidence.extend(
                advice.contains(&format!("[{number}]")).then(|| format!("\n{}", hit.passage.text)),
            );
        }
        let mut warnings = Vec::new();
        let doubted = audit::unsupported_numbers(advice, &evidence);
        if !doubted.is_empty() && turn.chat().is_some() {
            warnings.push(t!("report.doubted", numbers = locale::list(doubted)));
            turn.emit(Event::Notice(warnings.concat()));
        }
        if turn.record.outcome == Outcome::Truncated {
            warnings.push(t!("report.cut_off"));
        }
        let Layout { head, tail } = layout(turn, figures)?;
        let ending =
            warnings.iter().map(|warning| format!("> ⚠ {warning}\n\n")).collect::<String>()
                + tail.trim_start();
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
