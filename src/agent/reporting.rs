//! The one way a usage report is made: code lays it out, and an engine writes the advice.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::active::{ActiveTurn, ModelRequest};
use crate::net::Failure;
use crate::passage::{self, Passage};
use crate::report::{self, Figures, Layout};
use crate::settings::Routing;
use crate::text::month::Month;
use crate::text::{locale, markdown};
use crate::turn::{Document, Event, Mode};
use crate::{files, text};

/// A passage with the number to cite it by.
type Numbered = (usize, Passage);

pub struct Draft {
    figures: Arc<Figures>,
    /// What a chat model needs to write the advice.
    pub brief: String,
    /// The built-in engine's advice.
    quoted_advice: String,
}

impl ActiveTurn<'_> {
    pub async fn report_for_message(&mut self) -> Result<()> {
        let month = Month::mentioned_in(&self.turn.question, Month::of(self.today))?;
        self.report(month).await
    }

    /// Runs the known flow directly, with one model request at most.
    pub async fn report(&mut self, month: Option<Month>) -> Result<()> {
        if self.agent.assistant.routing == Routing::Intent {
            return self.progress_report().await;
        }
        ensure!(self.agent.assistant.writes_usage_reports(), t!("report.unavailable"));
        if self.fetched.is_empty() {
            let user = self.get_user_id(json!({}));
            let current = self.get_current_month(json!({}));
            if self.turn.mode != Mode::Report {
                self.fill_context_for_report(json!({}));
            }
            self.fetch_external_data(json!({"user_id": user, "month": month.unwrap_or(current)}))
                .await?;
        } else if self.turn.mode != Mode::Report {
            self.fill_context_for_report(json!({}));
        }
        let draft = self.prepare_report().await?;
        if let Some(chat) = self.chat() {
            // A report stands alone, and says the same whatever was discussed before.
            self.history.forget();
            let request = ModelRequest::new(self.system_prompt()?, draft.brief.clone());
            match self.ask(chat, &request).await {
                Ok(reply) => return self.finish_report(&draft, &reply.text),
                Err(error) => self.switch_to_builtin(&error.downcast::<Failure>()?),
            }
        }
        self.say(&draft.quoted_advice);
        self.finish_report(&draft, &draft.quoted_advice)
    }

    /// Looks up each of the user's problems, and readies the report's head to lead the advice.
    pub async fn prepare_report(&mut self) -> Result<Draft> {
        let named = Month::mentioned_in(&self.turn.question, Month::of(self.today)).ok().flatten();
        let wanted = self.fetched.iter().find(|figures| Some(figures.month) == named);
        let figures = (wanted.or(self.fetched.first()).cloned())
            .context("a record is fetched before a report is prepared")?;
        let mut advice: Vec<(Vec<&str>, Option<Numbered>)> = Vec::new();
        for concern in &figures.concerns {
            let source = self.search(&concern.query, &[]).await?.passages.into_iter().next();
            match advice.iter_mut().find(|(_, other)| source.is_some() && *other == source) {
                Some((subjects, _)) => subjects.push(&concern.subject),
                None => advice.push((vec![&concern.subject], source)),
            }
        }
        let quoted = (1..).zip(&advice).map(|(position, (subjects, source))| {
            let words = source.as_ref().map_or(t!("report.no_advice"), |(number, passage)| {
                format!("{} [{number}]", inline(passage))
            });
            t!(
                "report.advice",
                position = position,
                subject = markdown::escape(&locale::list(subjects)),
                words = words
            )
        });
        let passages =
            (1..).zip(&self.turn.sources).map(|(number, hit)| hit.passage.numbered(number));
        let values = [
            ("record", serde_json::to_string(&*figures)?),
            (
                "concerns",
                figures.concerns.iter().map(|concern| format!("- {}\n", concern.subject)).collect(),
            ),
            ("context", passages.collect::<Vec<_>>().join("\n\n")),
        ];
        let draft = Draft {
            figures: figures.clone(),
            brief: self.resources().prompt("prompts/report_brief.txt", &values)?,
            quoted_advice: quoted.collect::<Vec<_>>().join("\n"),
        };
        let head = self.layout(&figures)?.head;
        if !self.turn.reply.contains(&head) {
            self.preface = head;
        }
        Ok(draft)
    }

    /// Checks the advice, which has been shown, and completes the report around it.
    pub fn finish_report(&mut self, draft: &Draft, advice: &str) -> Result<()> {
        let figures = &draft.figures;
        let mut evidence = serde_json::to_string(&self.fetched)?;
        for (number, hit) in (1..).zip(&self.turn.sources) {
            evidence.extend(
                advice.contains(&format!("[{number}]")).then(|| format!("\n{}", hit.passage.text)),
            );
        }
        let mut warnings = Vec::new();
        let doubted = report::unsupported_numbers(advice, &evidence);
        if !doubted.is_empty() && self.chat().is_some() {
            warnings.push(t!("report.doubted", numbers = locale::list(doubted)));
            self.emit(Event::Notice(warnings.concat()));
        }
        if self.turn.outcome == crate::turn::Outcome::Truncated {
            warnings.push(t!("report.cut_off"));
        }
        let Layout { head, tail } = self.layout(figures)?;
        let ending =
            warnings.iter().map(|warning| format!("> ⚠ {warning}\n\n")).collect::<String>()
                + tail.trim_start();
        self.say(&ending);

        // The document has its title and this section's heading already.
        let advice = regex!(r"(?m)^(# .*|#+ *(保养建议|Advice) *)$").replace_all(advice, "");
        let markdown = format!("{head}{}\n\n{ending}", markdown::defuse(advice.trim()));
        let file_name = t!(
            "report.file",
            user = files::safe_name(figures.user.as_str()),
            month = figures.month
        );
        self.turn.document =
            Some(Document { file_name, markdown: text::printable(&markdown).into_owned() });
        Ok(())
    }

    fn layout(&self, figures: &Figures) -> Result<Layout> {
        Layout::new(self.resources(), figures, &self.turn.sources, &self.turn.engine)
    }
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
            ("6. 滤网：每季度换新。", "滤网：每季度换新。"),
            ("### 怎么更换？\n1. 取出。\n2. 换新。", r"1\. 取出。 2. 换新。"),
        ] {
            assert_eq!(inline(&Passage { text: text.into(), ..Passage::default() }), quoted);
        }
    }
}
