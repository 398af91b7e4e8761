//! Cities in messages: one that is asked about, and one that the user lives in.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::words::{self, Class};
use crate::text::{self, Cues};

const MAX_CITY_CHARS: usize = 12;
const CLAUSE_ENDS: [char; 6] = [',', '。', '.', ';', '!', '?'];

/// `config/words/weather.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cities {
    not_cities: Vec<String>,
    regions: Cues,
    whole_cities: Cues,
    lives_in: Cues,
    passing_through: Cues,
    asks_more: Cues,
    not_names: Cues,
}

impl Cities {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/weather.yaml")
    }

    pub fn mentioned_in(&self, message: &str) -> Option<String> {
        let message = text::normalize(message);
        let english = regex!(r"\b(?:in|for|at) +([A-Z][a-z']+(?: [A-Z][a-z]+)?)")
            .captures(&message)
            .map(|parts| parts[1].to_owned());
        let is_place = |word: &words::Word| {
            word.class == Class::Place
                && text::char_count(word.text) > 1
                && !self.not_cities.iter().any(|other| other == word.text)
        };
        // In 浙江杭州西湖区, the weather service knows only the middle name.
        let from_first = words::words(&message).into_iter().skip_while(|word| !is_place(word));
        let address: Vec<&str> = from_first.take_while(is_place).map(|word| word.text).collect();
        let city = address.iter().take(2).rfind(|name| !self.regions.are_in(name));
        let whole = address.first().filter(|name| self.whole_cities.are_in(name));
        whole.or(city).or(address.first()).map(|name| (*name).to_owned()).or(english)
    }

    /// The user's own city, if they say where they live or are answering that question.
    pub fn stated_in(&self, message: &str, was_asked: bool) -> Option<String> {
        let message = text::normalize(message);
        // An English name is known by its capital, so offsets must hold for both spellings.
        let lower = message.to_ascii_lowercase();
        let Some(lead_in) = self.lives_in.find(&lower) else {
            let bare = message.trim_matches(|c: char| !c.is_alphanumeric());
            if !was_asked || text::char_count(bare) > MAX_CITY_CHARS {
                return None;
            }
            let is_name =
                regex!("^[A-Z][a-z]{3,}$").is_match(bare) && !self.not_names.are_in(&lower);
            return self.mentioned_in(&message).or_else(|| is_name.then(|| bare.to_owned()));
        };
        let clause = message[lead_in.end..].split(CLAUSE_ENDS).next()?;
        if self.passing_through.are_in(clause) {
            return None;
        }
        // Only a country or a province may come first: "我在看北京的天气" names no home.
        let is_address =
            |text: &str| words::words(text.trim()).iter().all(|word| word.class == Class::Place);
        self.mentioned_in(&format!("in {clause}"))
            .filter(|city| clause.find(city).is_some_and(|at| is_address(&clause[..at])))
    }

    /// Whether the message does no more than say that the user lives in this city.
    pub fn is_all_about(&self, city: &str, message: &str) -> bool {
        let message = text::fold(message);
        let clauses = message.split(CLAUSE_ENDS).filter(|clause| !clause.trim().is_empty());
        clauses.count() == 1 && !self.asks_more.are_in(&message.replace(city, ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    fn cities() -> Cities {
        Cities::load(&Home::new().settings().resources).unwrap()
    }

    #[test]
    fn the_city_is_picked_from_an_address() {
        let cases = [
            ("浙江杭州后天下雨吗", Some("杭州")),
            ("北京海淀潮不潮", Some("北京")),
            ("Is it humid in Wuhan?", Some("Wuhan")),
            ("回南天东西发霉", None),
        ];
        for (message, city) in cases {
            assert_eq!(cities().mentioned_in(message).as_deref(), city, "{message}");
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
            assert_eq!(cities().stated_in(message, false).as_deref(), city, "{message}");
        }
        assert_eq!(cities().stated_in("苏州。", true).as_deref(), Some("苏州"));
        assert_eq!(cities().stated_in("Thanks", true), None);
    }
}
