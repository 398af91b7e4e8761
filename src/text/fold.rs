//! Brings the many ways of writing the same Chinese to one form.

use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use unicode_normalization::UnicodeNormalization;

static TO_SIMPLIFIED: LazyLock<Option<OpenCC>> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::T2s).ok());

/// Half-width, simplified text in its original letter case: what the models read.
pub fn normalize(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    // On the baseline, a raised digit would join the number before it.
    let text = regex!("([0-9])([⁰¹²³⁴-⁹⁻])").replace_all(text, "$1^$2");
    let text: String = repair_radicals(&text).nfkc().collect();
    match &*TO_SIMPLIFIED {
        Some(converter) => converter.convert(&text),
        None => text,
    }
}

/// [`normalize`] in lower case: the form in which texts are compared.
pub fn fold(text: &str) -> String {
    normalize(text).to_lowercase().replace('’', "'")
}

/// [`fold`] without white space: the form in which a quoted phrase is looked for.
pub fn squeeze(text: &str) -> String {
    fold(text).split_whitespace().collect()
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Replaces the radicals that PDF text layers put in place of the characters they look like.
pub fn repair_radicals(text: &str) -> String {
    text.chars().map(character_for_radical).collect()
}

fn character_for_radical(c: char) -> char {
    // NFKC leaves the simplified radicals alone, and gives 户 its traditional form.
    const RADICALS: &str = "⺁⺇⺋⺎⺏⺐⺒⺓⺔⺘⺛⺝⺞⺟⺠⺢⺣⺩⺬⺮⺯⺰⺼⻁⻂⻄⻅⻆⻈⻉⻊⻋⻐⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾";
    const CHARACTERS: &str = "厂几㔾兀尣尢巳幺彑扌旡月歺母民氺灬王示竹糹纟月虎衤西见角讠贝足车钅長镸长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟户";
    if !('\u{2e80}'..='\u{2fdf}').contains(&c) {
        return c;
    }
    let listed = RADICALS.chars().zip(CHARACTERS.chars()).find(|(radical, _)| *radical == c);
    listed.map(|(_, character)| character).or_else(|| c.nfkc().next()).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traditional_and_full_width_forms_fold_together() {
        assert_eq!(fold("濾網報錯Ｅ０７，請檢查"), "滤网报错e07,请检查");
    }

    #[test]
    fn radicals_become_characters_and_nothing_else_changes() {
        assert_eq!(repair_radicals("⽤⼾成⻓，⻋⻔⻳Ａ"), "用户成长，车门龟Ａ");
    }
}
