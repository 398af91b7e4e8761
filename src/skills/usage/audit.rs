//! Catches numbers that a chat model made up.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::item;
use crate::text::small_number;

/// The numbers in `prose` that appear nowhere in `evidence`, in order, once each.
pub fn unsupported_numbers(prose: &str, evidence: &str) -> Vec<String> {
    // Citations and list numbers claim nothing.
    let claims =
        regex!(r"(?m)\[[0-9, ]+\]|^[\s#>*]*[0-9]+[.、)](\s|[^0-9])").replace_all(prose, " ");
    let mut known: HashSet<String> = numbers(evidence).into_iter().collect();
    numbers(&claims).into_iter().filter(|number| known.insert(number.clone())).collect()
}

/// Numerals count only before a unit, and not 一, which is as often an article.
fn numbers(text: &str) -> Vec<String> {
    let text: String = text.replace(['㎡', '²'], " ").nfkc().collect();
    let pattern = regex!(
        r"([0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)|([一二两三四五六七八九]?十[一二三四五六七八九]?|[二两三四五六七八九])(?:天|周|个月|年|次|小时|分钟|元)"
    );
    let values =
        pattern.captures_iter(&text).filter_map(|parts| match (parts.get(1), parts.get(2)) {
            (Some(digits), _) => digits.as_str().replace(',', "").parse().ok(),
            (_, numeral) => small_number(numeral?.as_str()).map(f64::from),
        });
    values.map(item::rounded).collect()
}
