//! Redoes the one step of arithmetic by which a reply may get a figure from its source's.

use super::figures::{Amount, Measure};

/// With more figures than this, nearly any number is some sum of them.
const MAX_OPERANDS: usize = 12;

/// The quantities with which the result can be had: none for a sum or a difference, which `may_add`
/// allows, and one for a price times a quantity. `None` if it cannot be had.
pub fn derive(
    result: Amount,
    sourced: &[Amount],
    quantities: &[Amount],
    may_add: bool,
) -> Option<Vec<Amount>> {
    let is_alike = |amount: &&Amount| result.unit.is_some() && amount.measure() == result.measure();
    let mut alike: Vec<f64> = sourced.iter().filter(is_alike).map(|amount| amount.size()).collect();
    alike.sort_by(f64::total_cmp);
    alike.dedup();
    alike.truncate(MAX_OPERANDS);
    // Money is rounded to a cent.
    let is_result = |size: f64| (size - result.size()).abs() < 0.0051;
    let rates = sourced
        .iter()
        .filter(|amount| matches!(amount.measure(), Some(Measure::Percent | Measure::Times)));
    let gives_result = |factor: &&Amount| {
        let factors = match factor.measure() {
            // A discount that only the customer gave is no support.
            Some(Measure::Percent | Measure::Times) if !sourced.contains(factor) => Vec::new(),
            Some(Measure::Percent) => vec![factor.size() / 100.0, 1.0 - factor.size() / 100.0],
            Some(Measure::Months) => vec![factor.number, factor.size()],
            measure if measure == result.measure() => Vec::new(),
            _ => vec![factor.number],
        };
        alike
            .iter()
            .any(|size| factors.iter().any(|factor| *factor != 1.0 && is_result(size * factor)))
    };
    let mut pairs =
        alike.iter().enumerate().flat_map(|(at, a)| alike[..at].iter().map(move |b| (a, b)));
    let is_sum = may_add && pairs.any(|(a, b)| is_result(a + b) || is_result(a - b));
    quantities
        .iter()
        .chain(rates)
        .find(gives_result)
        .map(|factor| vec![*factor])
        .or(is_sum.then(Vec::new))
}
