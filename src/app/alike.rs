//! Tells which wordings are one question.

use std::collections::{BTreeSet, HashMap};

use crate::models::vectors;
use crate::text::words::{self, Class};
use crate::text::{self, personal};

/// Two wordings are one question if their meanings or their spellings are this alike.
const SAME_MEANING: f32 = 0.8;
const SAME_SPELLING: f32 = 0.6;
// These keep the time in step with the number of wordings.
pub const COMPARED_BY_MEANING: usize = 300;
const GROUPS_PER_PAIR: usize = 8;

#[derive(Clone)]
pub struct Wording {
    letters: String,
    /// Its numbers, codes and places. With others it is another question, however alike the rest is.
    particulars: BTreeSet<String>,
    /// Empty where there is no embedder.
    vector: Vec<f32>,
}

impl Wording {
    pub fn new(question: &str, vector: Vec<f32>) -> Self {
        // Its writer's own telephone number is no part of what is asked.
        let asked = personal::without_details(question);
        let folded = text::fold(&asked);
        let figures = regex!(
            r"[a-z]*-?[0-9]+(?:[.:][0-9]+)?|(?:周|星期)[一日天末]|[一二两三四五六七八九十百千万]{2,}|[二两三四五六七八九十]"
        );
        let figures = figures.find_iter(&folded).map(|figure| text::identity(figure.as_str()));
        let is_place = |word: &words::Word| word.class == Class::Place;
        let places = words::words(&folded).into_iter().filter(is_place);
        let names = regex!(r"[a-z,] ([A-Z][a-z]+)").captures_iter(&asked);
        let particulars = figures
            .chain(places.map(|place| place.text.trim_end_matches(['市', '省']).to_owned()))
            .chain(names.map(|name| name[1].to_lowercase()));
        Self { letters: text::bare(question), particulars: particulars.collect(), vector }
    }

    /// Only the same follow-up is the same question, since most of its words are its topic's.
    pub fn following_up(mut self, message: &str) -> Self {
        self.particulars.insert(text::identity(message));
        self
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.is_spelt_like(other) || self.means_the_same(other)
    }

    fn is_spelt_like(&self, other: &Self) -> bool {
        self.particulars == other.particulars
            && (self.letters == other.letters
                || text::likeness(&self.letters, &other.letters) >= SAME_SPELLING)
    }

    fn means_the_same(&self, other: &Self) -> bool {
        self.particulars == other.particulars
            && vectors::dot(&self.vector, &other.vector) >= SAME_MEANING
    }

    fn pairs(&self) -> impl Iterator<Item = (char, char)> {
        self.letters.chars().zip(self.letters.chars().skip(1))
    }
}

/// Numbered groups of wordings, each known by its first.
#[derive(Default)]
pub struct Groups {
    firsts: Vec<Wording>,
    by_pair: HashMap<(char, char), Vec<usize>>,
}

impl Groups {
    /// The group that a wording belongs to, by its spelling or else by its meaning.
    pub fn of(&self, wording: &Wording) -> Option<usize> {
        let mut compared = self.firsts.iter().take(COMPARED_BY_MEANING);
        (self.near(wording).find(|at| self.firsts[*at].is_spelt_like(wording)))
            .or_else(|| compared.position(|first| first.means_the_same(wording)))
    }

    /// The groups with its particulars and some of its letters.
    pub fn near(&self, wording: &Wording) -> impl Iterator<Item = usize> {
        let holders = wording.pairs().filter_map(|pair| self.by_pair.get(&pair));
        let mut sharing: Vec<usize> = holders.flatten().copied().collect();
        sharing.sort_unstable();
        let pair_count = wording.pairs().count();
        let likely = sharing.chunk_by(usize::eq).filter(|same| 5 * same.len() >= pair_count);
        let likely: Vec<usize> = likely.map(|same| same[0]).collect();
        likely.into_iter().filter(|at| self.firsts[*at].particulars == wording.particulars)
    }

    /// Starts a group, and returns its number.
    pub fn start(&mut self, wording: Wording) -> usize {
        let number = self.firsts.len();
        for pair in wording.pairs() {
            let holders = self.by_pair.entry(pair).or_default();
            holders.extend((holders.len() < GROUPS_PER_PAIR).then_some(number));
        }
        self.firsts.push(wording);
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_place_or_number_makes_another_question() {
        for (a, b, expected) in [
            ("上海的展馆可以寄存行李吗", "上海的展馆能寄存行李吗", true),
            ("上海的展馆可以寄存行李吗", "杭州的展馆可以寄存行李吗", false),
            ("3号厅的讲解几点开始", "5号厅的讲解几点开始", false),
            ("周六的讲解几点开始呀", "周日的讲解几点开始呀", false),
            ("Is there a cloakroom in Leeds?", "Is there a cloakroom in Derby?", false),
            ("电话15700001234，展馆可以寄存大件行李吗", "展馆可以寄存大件行李吗", true),
        ] {
            let [a, b] = [a, b].map(|question| Wording::new(question, Vec::new()));
            assert_eq!(a.is_like(&b), expected, "{}", a.letters);
        }
    }
}
