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

/// Any amount, such as `1,500`, `2.5万`, `三千五` or `半`.
pub fn amount(written: &str) -> Option<f64> {
    let (mut total, mut group, mut pending, mut last_unit) = (0.0, 0.0, None, 1.0);
    for piece in
        regex!("[0-9][0-9,]*(?:\\.[0-9]+)?|.").find_iter(written).map(|piece| piece.as_str())
    {
        let unit = [("十", 10.0), ("百", 100.0), ("千", 1e3), ("万", 1e4)]
            .into_iter()
            .find(|(name, _)| *name == piece);
        match (piece, unit) {
            ("万", _) => (total, group) = ((group + pending.take().unwrap_or(0.0)) * 1e4, 0.0),
            (_, Some((_, unit))) => group += pending.take().unwrap_or(1.0) * unit,
            ("零", _) => last_unit = 1.0,
            ("半", _) => pending = Some(0.5),
            _ => {
                pending = Some(
                    piece.replace(',', "").parse().ok().or(small_number(piece).map(f64::from))?,
                )
            }
        }
        last_unit = unit.map_or(last_unit, |(_, unit)| unit);
    }
    // In 三千五, the last digit counts hundreds.
    Some(total + group + pending.unwrap_or(0.0) * f64::max(last_unit / 10.0, 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn amounts_are_read_as_people_write_them() {
        let read = ["1,500", "2.5万", "三千五", "一百零五", "十二", "两万三千", "半"]
            .map(|written| super::amount(written).unwrap());
        assert_eq!(read, [1500.0, 25_000.0, 3500.0, 105.0, 12.0, 23_000.0, 0.5]);
    }
}
