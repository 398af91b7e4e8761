//! Word's automatic numbers, as it displays them.

use std::collections::{HashMap, HashSet};

use office_oxide::docx::{NumberFormat, NumberingDefinitions};

use crate::knowledge::document::BULLET;

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Counters {
    /// Lists that share a definition count on from each other, unless one says where to start.
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
    begun: HashSet<(u32, u8)>,
}

impl Counters {
    /// The marker of the next paragraph at this level of this list.
    pub fn next(
        &mut self,
        definitions: &NumberingDefinitions,
        list: u32,
        level: u8,
    ) -> Option<String> {
        let (instance, own) =
            (definitions.instances.get(&list)?, definitions.resolve_level(list, level)?);
        let start = |level: u8| definitions.resolve_start(list, level).unwrap_or(1);
        let counts = self.counts.entry(instance.abstract_num_id).or_default();
        let restarts =
            self.begun.insert((list, level)) && instance.start_overrides.contains_key(&level);
        let (count, deeper) = counts.get_mut(usize::from(level)..)?.split_first_mut()?;
        *count =
            Some(count.filter(|_| !restarts).map_or(start(level), |count| count.saturating_add(1)));
        deeper.fill(None);
        if own.format == NumberFormat::Bullet {
            return Some(BULLET.to_owned());
        }
        let marker = regex!("%([1-9])").replace_all(&own.level_text, |parts: &regex::Captures| {
            let shown = parts[1].as_bytes()[0] - b'1';
            let count = counts[usize::from(shown)].unwrap_or(start(shown));
            match definitions.resolve_level(list, shown) {
                // Under 第二章, a level of plain digits shows 2.1.
                Some(other) if shown == level || own.format != NumberFormat::Decimal => {
                    spelt(count, &other.format)
                }
                _ => count.to_string(),
            }
        });
        Some(marker.trim().to_owned()).filter(|marker| !marker.is_empty())
    }
}

fn spelt(number: u32, format: &NumberFormat) -> String {
    let nth =
        |alphabet: &str| alphabet.chars().nth(number.checked_sub(1)? as usize).map(String::from);
    let spelt = match format {
        NumberFormat::None => Some(String::new()),
        NumberFormat::LowerLetter => nth("abcdefghijklmnopqrstuvwxyz"),
        NumberFormat::UpperLetter => nth("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        NumberFormat::LowerRoman => roman(number),
        NumberFormat::UpperRoman => roman(number).map(|lower| lower.to_uppercase()),
        NumberFormat::Other(name) => match name.as_str() {
            "decimalZero" => Some(format!("{number:02}")),
            "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
            "chineseLegalSimplified" | "ideographLegalTraditional" => nth("壹贰叁肆伍陆柒捌玖拾"),
            name if name.starts_with("decimalEnclosedCircle") => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
            name if name.contains("Counting") || name == "ideographDigital" => chinese(number),
            _ => None,
        },
        _ => None,
    };
    spelt.unwrap_or_else(|| number.to_string())
}

fn roman(number: u32) -> Option<String> {
    let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    (number < 40).then(|| "x".repeat(number as usize / 10) + ones[number as usize % 10])
}

fn chinese(number: u32) -> Option<String> {
    let digit = |value: u32| {
        ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"][value as usize % 10]
    };
    let (hundreds, tens, ones) = (digit(number / 100), digit(number / 10), digit(number));
    Some(match (number, number % 100) {
        (1..10, _) => ones.to_owned(),
        (10..20, _) => format!("十{ones}"),
        (20..100, _) => format!("{tens}十{ones}"),
        (100..1000, 0) => format!("{hundreds}百"),
        (100..1000, 1..10) => format!("{hundreds}百零{ones}"),
        (100..1000, _) => format!("{hundreds}百{tens}十{ones}"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_numbers_are_spelt_as_word_spells_them() {
        let spelt = [3, 10, 14, 20, 99, 100, 105, 110, 342].map(|number| chinese(number).unwrap());
        assert_eq!(spelt.join(" "), "三 十 十四 二十 九十九 一百 一百零五 一百一十 三百四十二");
    }
}
