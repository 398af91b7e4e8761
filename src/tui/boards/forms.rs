//! The forms that several boards open.

use crate::app::{Gap, Instruction, Typed};
use crate::tui::row::Form;

pub fn question_and_answer(
    Typed { question, answer }: Typed,
    instruct: impl Fn(Typed) -> Instruction + Send + Sync + 'static,
) -> Form {
    let fields = [(t!("gaps.shown_question"), question), (t!("gaps.type_answer"), answer)];
    Form::new(fields, move |texts| {
        Ok(instruct(Typed { question: texts[0].clone(), answer: texts[1].clone() }).into())
    })
}

pub fn answer_to(gap: &Gap) -> Form {
    let (blank, gap) =
        (Typed { question: gap.public_question(), answer: String::new() }, gap.clone());
    question_and_answer(blank, move |typed| Instruction::Answer(gap.clone(), typed))
}

pub fn one_line(
    label: String,
    text: String,
    instruct: impl Fn(String) -> Instruction + Send + Sync + 'static,
) -> Form {
    Form::new([(label, text)], move |texts| Ok(instruct(crate::text::one_line(&texts[0])).into()))
}
