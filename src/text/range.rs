//! Labels that give a range, such as `满1年不满5年`, `5万元以上` or `3-5 kg`.

use super::numerals::amount;

/// An amount with the first character of its unit.
type Quantity = (f64, Option<char>);

#[derive(Debug, PartialEq)]
pub struct Range {
    low: f64,
    high: f64,
    unit: Option<char>,
}

impl Range {
    pub fn written(folded: &str) -> Option<Self> {
        let is_upper =
            regex!("以[下内]|不[满足到超]|未满|低于|少于|小于|[<≤]|under|up to|below|less than")
                .is_match(folded);
        let is_lower =
            regex!("以上|满|超过|高于|大于|[>≥+]|over|above|more than|or more").is_match(folded);
        let spans = regex!("[-~至到—–]| to ").is_match(folded);
        let (low, high, unit) = match quantities(folded)[..] {
            [(low, _), (high, unit)] if low < high && (spans || is_upper) => (low, high, unit),
            [(high, unit)] if is_upper => (0.0, high, unit),
            [(low, unit)] if is_lower => (low, f64::INFINITY, unit),
            _ => return None,
        };
        Some(Self { low, high, unit })
    }

    /// Both ends count, so an amount on a boundary is in the ranges on either side of it.
    pub fn holds_one_in(&self, folded: &str) -> bool {
        let is_alike = |unit: Option<char>| {
            unit == self.unit
                || self.unit == Some('元') && matches!(unit, Some('块' | '的' | '多') | None)
        };
        quantities(folded)
            .into_iter()
            .any(|(value, unit)| is_alike(unit) && (self.low..=self.high).contains(&value))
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
}
