//! One item of the conversation as lines.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::look::Look;
use super::markdown;
use super::wrap::hang;
use crate::text;
use crate::turn::{Check, Mode, Outcome, Turn};

pub enum Entry {
    Turn { turn: Box<Turn>, is_live: bool },
    Notice(String),
    Failure(String),
}

impl Entry {
    pub fn lines(&self, look: &Look) -> Vec<Line<'static>> {
        let mut lines = match self {
            Self::Turn { turn, is_live } => exchange(turn, *is_live, look),
            Self::Notice(notice) => remark("• ", notice, look.theme.warning, look),
            Self::Failure(failure) => remark("✗ ", failure, look.theme.bad, look),
        };
        lines.push(Line::default());
        lines
    }
}

fn remark(mark: &'static str, words: &str, style: Style, look: &Look) -> Vec<Line<'static>> {
    hang(Span::styled(mark, style), &[Span::styled(words, style)], look.columns)
}

fn exchange(turn: &Turn, is_live: bool, look: &Look) -> Vec<Line<'static>> {
    let theme = &look.theme;
    let mut lines = remark("❯ ", &turn.question, theme.contrast.bold(), look);
    lines.push(Line::default());

    let style = theme.of_mode(turn.mode);
    let mut byline = vec![Span::styled(turn.engine.label(), style.bold())];
    byline.extend(
        (turn.mode == Mode::Report)
            .then(|| Span::styled(format!(" · {}", t!("screen.report_mode")), style.bold())),
    );
    byline.extend(turn.usage.map(|usage| {
        Span::styled(
            t!("screen.usage", sent = usage.prompt_tokens, received = usage.completion_tokens),
            theme.dim,
        )
    }));
    lines.extend(hang(Span::styled("◆ ", style), &byline, look.columns));

    if turn.is_staff_only() {
        lines.extend(remark("⚠ ", &t!("turn.staff_only"), theme.warning.bold(), look));
    }
    if !turn.reasoning.is_empty() {
        let (mark, count) =
            (if look.shows_reasoning { "▾ " } else { "▸ " }, text::char_count(&turn.reasoning));
        lines.extend(remark(mark, &t!("screen.reasoning", count = count), theme.dim, look));
        if look.shows_reasoning {
            lines.extend(remark("  ", turn.reasoning.trim(), theme.dim.italic(), look));
            lines.push(Line::default());
        }
    }
    lines.extend(markdown::render(turn.text(), turn.sources.len(), look));
    if is_live {
        return lines;
    }

    let mut endnotes = Vec::new();
    for (number, hit) in turn.cited_sources() {
        endnotes.extend(hang(
            Span::styled(format!("[{number}] "), theme.dim),
            &[Span::styled(hit.passage.caption(), theme.dim)],
            look.columns,
        ));
    }
    match &turn.check {
        Some(Check::Passed) => endnotes.extend(remark("✓ ", &t!("check.passed"), theme.good, look)),
        Some(Check::Withdrawn { claim, flaw, shown })
            if shown.is_empty() || turn.document.is_some() =>
        {
            endnotes.extend(remark(
                "• ",
                &t!("check.not_sent", claim = claim, flaw = flaw.label()),
                theme.warning,
                look,
            ));
        }
        _ => {}
    }
    endnotes
        .extend(turn.notices.iter().flat_map(|notice| remark("• ", notice, theme.warning, look)));
    match turn.problem() {
        Some(problem) if turn.outcome == Outcome::Cancelled => {
            endnotes.extend(remark("■ ", &problem, theme.dim, look))
        }
        Some(problem) => endnotes.extend(remark("✗ ", &problem, theme.bad, look)),
        None => {}
    }
    lines.extend((!endnotes.is_empty() && !turn.text().is_empty()).then(Line::default));
    lines.extend(endnotes);
    lines
}
