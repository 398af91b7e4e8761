//! Unanswered questions and imported drafts, each settled with one key or one typed answer.

use std::cmp::Reverse;

use crossterm::event::KeyCode::{Char, Delete, Enter};

use super::forms;
use crate::app::{Draft, Gap, Instruction, Typed};
use crate::passage::Passage;
use crate::text::{locale, markdown};
use crate::tui::request::Partial;
use crate::tui::row::{Detail, Row};

/// The most often asked first.
pub fn rows(gaps: Vec<Gap>, drafts: Vec<Draft>) -> Vec<Row> {
    let drafts = drafts.into_iter().map(|draft| (draft.count as usize, of_draft(draft)));
    let mut rows: Vec<_> =
        drafts.chain(gaps.into_iter().map(|gap| (gap.count, of_gap(gap)))).collect();
    rows.sort_by_key(|(count, _)| Reverse(*count));
    rows.into_iter().map(|(_, row)| row).collect()
}

fn of_gap(gap: Gap) -> Row {
    let wordings = gap.wordings();
    let row = Row::new(&wordings[0], format!("×{}", gap.count))
        .naming(t!("gaps.asked_as"), locale::list(&wordings))
        .on(Enter, t!("keys.answer"), forms::answer_to(&gap))
        .on(Char('0'), t!("keys.dismiss"), Instruction::Dismiss(gap.clone()))
        .on(Delete, None, Instruction::Dismiss(gap.clone()));
    Row { partial: Some(Partial::Gap(Box::new(gap))), ..row }
}

pub fn closest(gap: &Gap, passages: Vec<Passage>) -> Row {
    ('1'..='9').zip(passages).fold(Row::default(), |mut row, (digit, passage)| {
        let mark = if gap.suggested.contains(&passage) { "★ " } else { "" };
        let (title, body) =
            (format!("{mark}{}", passage.caption()), markdown::to_plain(passage.body()));
        row.detail.push(Detail::Keyed(digit, title, body));
        let label = (digit == '1').then(|| t!("keys.link"));
        row.on(Char(digit), label, Instruction::Link(gap.clone(), passage))
    })
}

fn of_draft(draft: Draft) -> Row {
    let typed = Typed { question: draft.question.clone(), answer: draft.answer.clone() };
    let edited = draft.clone();
    let edit = forms::question_and_answer(typed.clone(), move |new| {
        Instruction::Approve(edited.clone(), new)
    });
    Row::new(&draft.question, t!("gaps.draft", count = draft.count))
        .naming(t!("teach.question"), &draft.question)
        .naming(t!("teach.answer"), &draft.answer)
        .on(Char('y'), t!("keys.approve"), Instruction::Approve(draft.clone(), typed))
        .on(Enter, t!("keys.edit_draft"), edit)
        .on(Char('0'), t!("keys.reject"), Instruction::Reject(draft.clone()))
        .on(Delete, None, Instruction::Reject(draft))
}
