//! Cities in messages: one that is asked about, and one that the user lives in.

use crate::settings::ToolName;
use crate::text;
use crate::text::words::{self, Class};
use crate::turn::{Intent, Turn};

/// The dictionary takes these for places.
const NOT_CITIES: [&str; 16] = [
    "东西",
    "南方",
    "北方",
    "南天",
    "回南天",
    "太阳",
    "阳台",
    "中国",
    "上门",
    "地毯",
    "大雨",
    "台风",
    "沙尘",
    "东北",
    "江南",
    "外地",
];

pub fn mentioned_in(message: &str) -> Option<String> {
    let message = text::normalize(message);
    let english = regex!(r"\b(?:in|for|at) ([A-Z][a-z']+(?: [A-Z][a-z]+)?)")
        .captures(&message)
        .map(|parts| parts[1].to_owned());
    let words = words::words(&message);
    let is_place = |word: &&words::Word| {
        word.class == Class::Place
            && text::char_count(word.text) > 1
            && !NOT_CITIES.contains(&word.text)
    };
    let first = words.iter().position(|word| is_place(&word));
    // In 浙江杭州西湖区, the weather service knows only the middle name.
    let address = first
        .map(|at| words[at..].iter().take_while(is_place).map(|word| word.text).collect::<Vec<_>>())
        .unwrap_or_default();
    let city = address
        .iter()
        .take(2)
        .rfind(|name| !name.ends_with(['省', '区', '县', '镇']))
        .or(address.first());
    let municipality =
        address.first().filter(|name| regex!("^(北京|上海|天津|重庆)|市$").is_match(name));
    municipality.or(city).map(|name| (*name).to_owned()).or(english)
}

/// The user's own city, if they say where they live or are answering that question.
pub fn stated_in(message: &str, was_asked: bool) -> Option<String> {
    let message = text::normalize(message);
    let lead_in = regex!(
        r"(?:我们?家?|^人|^家)(?:现在|目前|已经|刚刚?|就|是)*(?:住在?|在|搬家?[到去来]了?|位于)|坐标|\bI(?:'m| am| live| moved)(?: in| to) "
    );
    let Some(lead_in) = lead_in.find(&message) else {
        let bare = message.trim_matches(|c: char| !c.is_alphanumeric());
        let is_name = regex!("^[A-Z][a-z]{3,}$").is_match(bare)
            && !regex!(
                "^(Nope|None|Okay|Sure|Yeah|Thanks|Sorry|What|Hello|Help|Cancel|Skip|Stop|Later)$"
            )
            .is_match(bare);
        return mentioned_in(&message)
            .or_else(|| is_name.then(|| bare.to_owned()))
            .filter(|_| was_asked && text::char_count(bare) <= 12);
    };
    let clause = message[lead_in.end()..].split([',', '。', '.', ';', '!', '?']).next()?;
    // Where something was bought, or where they are for a few days, is not where they live.
    if regex!("买|购|出差|旅游|旅行|玩|网上|官网").is_match(clause) {
        return None;
    }
    // Only a country or a province may come first: "我在看北京的天气" names no home.
    let is_address =
        |text: &str| words::words(text.trim()).iter().all(|word| word.class == Class::Place);
    mentioned_in(&format!("in {clause}"))
        .filter(|city| clause.find(city).is_some_and(|at| is_address(&clause[..at])))
}

/// Whether the message does no more than say where the user lives.
pub fn is_all_about_place(message: &str) -> bool {
    let message = text::fold(message);
    let clause_count =
        message.split([',', '。', ';', '!']).filter(|clause| !clause.trim().is_empty()).count();
    clause_count == 1
        && !regex!(r"[?吗呢]|怎|什么|天|雨|潮|湿|扫|拖|weather")
            .is_match(&message.replace("天津", ""))
}

/// Whether the assistant needed a city in this turn and had none.
pub fn was_asked_in(turn: &Turn) -> bool {
    let succeeded = |tool: ToolName| {
        let call = turn.tool_calls.iter().rfind(|call| call.name == tool.as_str())?;
        call.outcome.as_ref().map(|outcome| outcome.ok)
    };
    succeeded(ToolName::GetWeather).is_none()
        && (turn.intent == Some(Intent::Weather)
            || succeeded(ToolName::GetUserLocation) == Some(false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_city_is_picked_from_an_address() {
        let cases = [
            ("浙江杭州后天下雨吗", Some("杭州")),
            ("北京海淀潮不潮", Some("北京")),
            ("Is it humid in Wuhan?", Some("Wuhan")),
            ("回南天东西发霉", None),
        ];
        for (message, city) in cases {
            assert_eq!(mentioned_in(message).as_deref(), city, "{message}");
        }
    }

    #[test]
    fn only_a_home_is_remembered() {
        let cases = [
            ("我住在苏州", Some("苏州")),
            ("我们家刚搬到成都了，潮吗", Some("成都")),
            ("I live in Xiamen", Some("Xiamen")),
            ("我在南京买的机器", None),
            ("我在厨房用", None),
            ("我在看北京的天气", None),
            ("我在广东佛山", Some("佛山")),
            ("苏州", None),
        ];
        for (message, city) in cases {
            assert_eq!(stated_in(message, false).as_deref(), city, "{message}");
        }
        assert_eq!(stated_in("苏州。", true).as_deref(), Some("苏州"));
        assert_eq!(stated_in("Thanks", true), None);
    }
}
