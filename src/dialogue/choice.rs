//! Reads a reply to "which of these?".

use super::words::Words;
use crate::text;

/// The position of the choice that a message gives by number, by name, or by a part of one name.
pub fn chosen(message: &str, choices: &[String], words: &Words) -> Option<usize> {
    let names: Vec<String> = choices.iter().map(|choice| text::bare(choice)).collect();
    outright(message, choices, words)
        .or_else(|| by_part(&text::fold(message.trim()), &names, words))
}

/// By number or by whole name. A part of a name may also be a new question.
pub fn outright(message: &str, choices: &[String], words: &Words) -> Option<usize> {
    let (folded, bare) = (text::fold(message.trim()), text::bare(message));
    let number = regex!("[0-9]+|[一二两三四五六七八九十]+")
        .find(&folded)
        .filter(|_| words.by_number.are_in(&folded));
    let position =
        number.and_then(|number| usize::try_from(text::small_number(number.as_str())? - 1).ok());
    let by_number = position.filter(|position| *position < choices.len());
    choices.iter().position(|name| text::bare(name) == bare).or(by_number)
}

/// For `pro呢` or `400的`. `names` have been through [`text::bare`].
pub fn by_part(folded: &str, names: &[String], words: &Words) -> Option<usize> {
    let part = text::bare(&words.about_scope.replace(folded, ""));
    let mut holding =
        (0..names.len()).filter(|at| text::char_count(&part) > 1 && names[*at].contains(&part));
    holding.next().filter(|_| holding.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn a_choice_is_made_by_number_name_or_part_and_by_nothing_else() {
        let words = Words::load(&Home::new().settings().resources).unwrap();
        let choices = ["R5", "R5 Pro", "R700"].map(String::from);
        let replies = ["2", "第三个", "r5", "pro的", "700", "4", "2本可以吗"];
        let expected = [Some(1), Some(2), Some(0), Some(1), Some(2), None, None];
        assert_eq!(replies.map(|reply| chosen(reply, &choices, &words)), expected);
    }
}
