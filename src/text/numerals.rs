//! Numbers as Chinese writes them.

/// A number below 100 in digits or Chinese numerals.
pub fn small_number(written: &str) -> Option<i32> {
    let digit = |numeral: &str| match numeral {
        "两" => Some(2),
        _ => (1..)
            .zip("一二三四五六七八九".chars())
            .find_map(|(value, c)| numeral.chars().eq([c]).then_some(value)),
    };
    let or =
        |numeral: &str, default| if numeral.is_empty() { Some(default) } else { digit(numeral) };
    match written.split_once('十') {
        Some((tens, ones)) => Some(or(tens, 1)? * 10 + or(ones, 0)?),
        None => written.parse().ok().or_else(|| digit(written)),
    }
}

/// A year as digits or read digit by digit, as in 二〇二五. Two digits are in this century.
pub fn year_number(written: &str) -> Option<i32> {
    let digit = |c: char| if "〇零".contains(c) { Some(0) } else { small_number(&c.to_string()) };
    let year = written.chars().try_fold(0, |year, c| Some(year * 10 + digit(c)?))?;
    Some(if written.chars().count() == 2 { 2000 + year } else { year })
}
