//! Labels that give a range, such as `满1年不满5年`, `5万元以上` or `3-5 kg`.

use std::ops::{Bound, RangeBounds};

use super::numerals::amount;

/// An amount with the first character of its unit.
type Quantity = (f64, Option<char>);

#[derive(Debug, PartialEq)]
pub struct Range {
    bounds: (Bound<f64>, Bound<f64>),
    unit: Option<char>,
}

impl Range {
    pub fn written(folded: &str) -> Option<Self> {
        // A denial turns a bound round: 不低于 is "at least".
        let plain = regex!("不[低少小]于|不[少低]过|至少|at least|no less than|>=")
            .replace_all(folded, "≥");
        let plain = regex!("不[高大多]于|[不未]超过?|至多|最多|at most|no more than|up to|<=")
            .replace_all(&plain, "≤");
        let is_below =
            regex!("不[满足到]|未满|低于|少于|小于|不含|under|below|less than").is_match(&plain);
        let is_above = regex!("超过|高于|大于|多于|>|over|above|more than").is_match(&plain);
        let is_upper = is_below || regex!("以[下内]|[<≤]|or less").is_match(&plain);
        let is_lower = is_above || regex!(r"以上|满|起$|[≥+]|or more").is_match(&plain);
        let spans = regex!("[-~至到—–]| to ").is_match(&plain);
        // In `5<x≤9`, each sign belongs to the bound beside it.
        let signs: Vec<&str> = regex!("[<≤]").find_iter(&plain).map(|sign| sign.as_str()).collect();
        let bound =
            |value, is_open| if is_open { Bound::Excluded(value) } else { Bound::Included(value) };
        let high = |value| bound(value, is_below || signs.last() == Some(&"<"));
        let (bounds, unit) = match quantities(folded)[..] {
            [(low, _), (value, unit)] if low < value && (spans || is_upper) => {
                ((bound(low, is_above || signs.len() > 1 && signs[0] == "<"), high(value)), unit)
            }
            [(value, unit)] if is_upper && !(is_lower && plain.contains("不含")) => {
                ((Bound::Unbounded, high(value)), unit)
            }
            [(low, unit)] if is_lower => {
                ((bound(low, is_above || plain.contains("不含")), Bound::Unbounded), unit)
            }
            _ => return None,
        };
        Some(Self { bounds, unit })
    }

    /// An end counts unless the label says that it does not, so an amount may be in two ranges.
    pub fn holds_one_in(&self, folded: &str) -> bool {
        self.amounts_in(folded).iter().any(|amount| self.bounds.contains(amount))
    }

    /// Whether the text has amounts in this unit, and all of them lie outside.
    pub fn lacks_all_in(&self, folded: &str) -> bool {
        self.unit.is_some() && !self.amounts_in(folded).is_empty() && !self.holds_one_in(folded)
    }

    fn amounts_in(&self, folded: &str) -> Vec<f64> {
        let is_alike = |unit: Option<char>| {
            self.unit.is_none()
                || unit == self.unit
                || self.unit == Some('元') && matches!(unit, Some('块' | '的' | '多') | None)
        };
        // The 一 of 多少钱一张 or 问一下 counts nothing.
        let counted = regex!("(钱|元|块|问|查|看)一|一下").replace_all(folded, "$1 ");
        quantities(&counted)
            .into_iter()
            .filter(|(_, unit)| is_alike(*unit))
            .map(|(value, _)| value)
            .collect()
    }
}

fn quantities(folded: &str) -> Vec<Quantity> {
    let written = regex!(
        r"([0-9][0-9,]*(?:\.[0-9]+)?[万千]?|[一二两三四五六七八九十半][零一二两三四五六七八九十百千万]*) ?[个多]?([\p{L}--[一二两三四五六七八九十]])?"
    );
    let quantity = |parts: regex::Captures| {
        Some((amount(&parts[1])?, parts.get(2).and_then(|unit| unit.as_str().chars().next())))
    };
    written.captures_iter(folded).filter_map(quantity).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_falls_in_the_range_that_has_its_unit() {
        let ranges =
            ["不满3岁", "满3岁不满12岁", "12岁以上"].map(|label| Range::written(label).unwrap());
        let holding = |question| ranges.each_ref().map(|range| range.holds_one_in(question));
        assert_eq!(holding("一个七岁的孩子"), [false, true, false]);
        assert_eq!(holding("2个人"), [false; 3]);
        assert_eq!(Range::written("2号门"), None);
    }

    #[test]
    fn a_bound_is_on_the_side_that_its_words_say() {
        for (label, held) in [
            ("不低于20元", [false, true, true]),
            ("低于20元", [true, false, false]),
            ("不超过20元", [true, true, false]),
            ("超过20元", [false, false, true]),
            ("10≤金额<20", [true, false, false]),
            ("10<金额≤20", [false, true, false]),
            ("20元以上(不含)", [false, false, true]),
        ] {
            let range = Range::written(label).unwrap();
            assert_eq!(
                ["10元", "20元", "30元的多少钱一本"].map(|asked| range.holds_one_in(asked)),
                held,
                "{label}"
            );
        }
    }
}
