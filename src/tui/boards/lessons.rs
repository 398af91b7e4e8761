//! What the desk was taught, and the gaps that were dismissed.

use crossterm::event::KeyCode::{Delete, Enter};

use super::forms;
use crate::app::{Gap, Instruction, Lesson, Target, Typed};
use crate::text::{day, locale, markdown};
use crate::tui::request::{Request, View};
use crate::tui::row::Row;

/// The latest lesson first.
pub fn rows(lessons: Vec<Lesson>, dismissed: Vec<Gap>) -> Vec<Row> {
    let of_gap = |gap: Gap| {
        Row::new(&gap.wordings()[0], t!("lessons.dismissed"))
            .naming(t!("gaps.asked_as"), locale::list(gap.wordings()))
            .on(Enter, t!("keys.restore"), Instruction::Restore(gap))
    };
    lessons.into_iter().rev().map(of_lesson).chain(dismissed.into_iter().map(of_gap)).collect()
}

fn of_lesson(Lesson { question, target, writer, taught_at }: Lesson) -> Row {
    let row = match target {
        Target::Answer(answer) => {
            let (old, typed) = (question.clone(), Typed { question: question.clone(), answer });
            let row =
                Row::new(&question, t!("passage.taught")).naming(t!("teach.answer"), &typed.answer);
            let edit = forms::question_and_answer(typed, move |new| {
                Instruction::Rewrite(old.clone(), new)
            });
            row.on(Enter, t!("keys.edit"), edit)
        }
        Target::Entry(anchor) => {
            let again = View::Correction(Box::new(Gap::of_question(&question, writer)));
            Row::new(&question, format!("→ {}", anchor.passage.caption()))
                .naming(t!("teach.answer"), markdown::to_plain(anchor.passage.body()))
                .on(Enter, t!("keys.edit"), Request::Show(again, String::new()))
        }
    };
    let when = day::local_time(taught_at).strftime("%m-%d %H:%M").to_string();
    row.naming(t!("lessons.taught_at"), when).on(
        Delete,
        t!("keys.forget"),
        Instruction::Forget(question),
    )
}
