//! Draws the gaps screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::rows::draw_rows;
use crate::text::{self, locale, markdown};
use crate::tui::gaps::{Draft, Gaps};
use crate::tui::render::fit;
use crate::tui::theme::Theme;

pub fn draw(frame: &mut Frame, gaps: &mut Gaps, area: Rect, theme: &Theme) {
    let Some(gap) = gaps.groups.get(gaps.selected) else {
        return frame
            .render_widget(Span::styled(format!(" {}", t!("gaps.empty")), theme.dim), area);
    };
    let listed = (gaps.groups.len() as u16).min(area.height.saturating_sub(14).max(3));
    let [list, _, detail] =
        Layout::vertical([Constraint::Length(listed), Constraint::Length(1), Constraint::Fill(1)])
            .areas(area);
    let rows = gaps.groups.iter().map(|gap| (gap.questions[0].clone(), format!("×{}", gap.count)));
    draw_rows(frame, list, rows.collect(), gaps.selected, theme);

    let detail = Rect { x: detail.x + 1, width: detail.width.saturating_sub(2), ..detail };
    let width = usize::from(detail.width);
    let mut lines = vec![
        Line::styled(fit(&locale::list(&gap.questions), width), theme.accent.bold()),
        Line::default(),
    ];
    match (&mut gaps.draft, &gaps.closest) {
        (Some(draft), _) => return draw_draft(frame, draft, detail, theme),
        (None, None) => lines.push(Line::styled(t!("gaps.searching"), theme.dim)),
        (None, Some(closest)) => {
            for (number, passage) in (1..).zip(closest) {
                let mark = if gap.suggested.contains(passage) { "★ " } else { "" };
                let title = fit(
                    &format!("{mark}{}  · {}", passage.title(), passage.citation()),
                    width.saturating_sub(2),
                );
                lines.push(Line::from(vec![
                    Span::styled(format!("{number} "), theme.accent.bold()),
                    Span::raw(title),
                ]));
                lines.push(Line::styled(
                    fit(
                        &format!("  {}", text::one_line(&markdown::to_plain(passage.body()))),
                        width,
                    ),
                    theme.dim,
                ));
            }
        }
    }
    frame.render_widget(Paragraph::new(lines), detail);
}

fn draw_draft(frame: &mut Frame, draft: &mut Draft, area: Rect, theme: &Theme) {
    let question_rows = draft.question.height(area.width).min(3) as u16;
    let heights = [
        Constraint::Length(1),
        Constraint::Length(question_rows + 1),
        Constraint::Length(1),
        Constraint::Fill(1),
    ];
    let [question_label, question, answer_label, answer] = Layout::vertical(heights).areas(area);
    frame.render_widget(Span::styled(t!("gaps.shown_question"), theme.dim), question_label);
    frame.render_widget(Span::styled(t!("gaps.type_answer"), theme.dim), answer_label);
    let in_question = draft.question.draw(question, frame.buffer_mut());
    let in_answer = draft.answer.draw(answer, frame.buffer_mut());
    frame.set_cursor_position(if draft.is_on_question { in_question } else { in_answer });
}
