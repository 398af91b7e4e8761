//! How much of a question a text holds, and how much of a text the question holds.

use std::collections::HashSet;
use std::ops::Range;

use crate::index::analysis::{self, Term};
use crate::index::{IndexedPart as Part, KeywordIndex, Query};
use crate::text;
use crate::text::words::{self, Class};

// What a character counts for, short of standing in a pair that the text has.
const REWORDED: f32 = 0.85;
const SOUNDS_ALIKE: f32 = 0.7;
const ALONE: f32 = 0.35;

/// The terms of a text.
#[derive(Clone, Default)]
pub struct Held(pub HashSet<Term>);

impl Held {
    pub fn of(text: &str) -> Self {
        Self(analysis::terms(&text::fold(text)).into_iter().collect())
    }
}

/// A Chinese character or an English word of the question.
struct Token {
    range: Range<usize>,
    term: Term,
    /// The pairs that it is in, each with its sound if no passage spells it that way.
    pairs: Vec<(Term, Option<String>)>,
    weight: f32,
    /// Whether some passage has it as more than a lone character.
    is_known: bool,
}

pub struct Coverage<'a> {
    pub index: &'a KeywordIndex,
    tokens: Vec<Token>,
    /// For each written term that a phrase stands for: the phrase, and what a text must hold.
    rewordings: Vec<(Range<usize>, Vec<Term>)>,
    /// The question's nouns, in order. Empty if the dictionary was not asked.
    nouns: Vec<(Range<usize>, Class)>,
    asked: Held,
}

pub struct LackingNoun {
    /// Whether some other passage has it.
    pub is_known: bool,
    pub is_name: bool,
    /// Chinese puts a sentence's topic first.
    pub opens_question: bool,
}

/// For each token of the question, from 0 to 1, how well a text holds it.
pub struct Cover(Vec<f32>);

impl Cover {
    pub fn with(&self, other: &Self, share: f32) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own.max(share * other)).collect())
    }
}

impl<'a> Coverage<'a> {
    /// The dictionary takes longer to load than a whole search by keywords, hence `finds_nouns`.
    pub fn new(query: &Query, index: &'a KeywordIndex, finds_nouns: bool) -> Self {
        let content = &query.content;
        let has = |term: &Term| index.has(term);
        let written = query.rewordings.iter().flat_map(|rewording| {
            rewording.terms.split(' ').map(|term| (rewording.range.clone(), whole(term)))
        });
        let rewordings: Vec<_> = written.filter(|(_, terms)| terms.iter().all(has)).collect();
        let mut tokens = Vec::new();
        for unit in
            regex!(r"\p{Han}|[[\p{L}\p{N}]--\p{Han}]+(?:[-._][a-z0-9]+)*").find_iter(content)
        {
            let Some(term) = analysis::terms(unit.as_str())
                .into_iter()
                .max_by_key(|term| (has(term), term.text().len()))
            else {
                continue;
            };
            let (before, after) =
                (content[..unit.start()].chars().next_back(), content[unit.end()..].chars().next());
            let pairs = match term {
                Term::Character(own) => [before.map(|c| (c, own)), after.map(|c| (own, c))],
                _ => [None; 2],
            };
            let pairs = pairs
                .into_iter()
                .flatten()
                .filter(|(a, b)| text::is_han(*a) && text::is_han(*b))
                .map(|(a, b)| Term::Pair(a, b));
            let pairs: Vec<_> = pairs
                .map(|pair| {
                    (
                        pair.sound().filter(|sound| {
                            !has(&pair) && index.passages_with(Part::Sound, sound) > 0
                        }),
                        pair,
                    )
                })
                .map(|(sound, pair)| (pair, sound))
                .collect();
            let is_word = matches!(term, Term::Word(_));
            let is_known = is_word && has(&term)
                || pairs.iter().any(|(pair, sound)| sound.is_some() || has(pair))
                || rewordings.iter().any(|(range, _)| range.contains(&unit.start()));
            // A word says about as much as two characters.
            let weight = index.rarity(&term.text()).min(index.rarity_of_one())
                * query.emphasis(unit.start())
                * if is_word { 2.0 } else { 1.0 };
            tokens.push(Token { range: unit.range(), term, pairs, weight, is_known });
        }
        let found = if finds_nouns { words::words(content) } else { Vec::new() };
        let nouns = found
            .into_iter()
            .filter(|word| word.class != Class::Other && text::char_count(word.text) > 1);
        let mut asked = Held::of(content);
        asked.0.extend(rewordings.iter().flat_map(|(_, terms)| terms.iter().cloned()));
        Self {
            index,
            tokens,
            nouns: nouns
                .map(|word| (word.byte_end - word.text.len()..word.byte_end, word.class))
                .collect(),
            rewordings,
            asked,
        }
    }

    pub fn cover(&self, Held(held): &Held) -> Cover {
        let reworded: Vec<_> = self
            .rewordings
            .iter()
            .filter(|(_, terms)| terms.iter().all(|term| held.contains(term)))
            .collect();
        let sounds_alike =
            |sound: &String| held.iter().any(|term| term.sound().as_ref() == Some(sound));
        let of_token = |token: &Token| match held.contains(&token.term) {
            true if token.pairs.is_empty()
                || token.pairs.iter().any(|(pair, _)| held.contains(pair)) =>
            {
                1.0
            }
            _ if reworded.iter().any(|(range, _)| range.contains(&token.range.start)) => REWORDED,
            _ if token.pairs.iter().filter_map(|(_, sound)| sound.as_ref()).any(sounds_alike) => {
                SOUNDS_ALIKE
            }
            true => ALONE,
            false => 0.0,
        };
        Cover(self.tokens.iter().map(of_token).collect())
    }

    /// Of the whole question, weighted by rarity.
    pub fn share(&self, cover: &Cover) -> f32 {
        self.share_of(cover, |_| true)
    }

    /// Of those of its words that some passage has.
    pub fn known_share(&self, cover: &Cover) -> f32 {
        self.share_of(cover, |token| token.is_known)
    }

    /// Of what follows this place in the question.
    pub fn share_from(&self, cover: &Cover, byte_offset: usize) -> f32 {
        self.share_of(cover, |token| token.range.start >= byte_offset)
    }

    /// What is covered, counted in terms that one passage alone has.
    pub fn amount(&self, cover: &Cover) -> f32 {
        self.tokens.iter().zip(&cover.0).map(|(token, held)| token.weight * held).sum::<f32>()
            / self.index.rarity_of_one()
    }

    /// The share of the question's words that no passage has.
    pub fn unknown_share(&self) -> f32 {
        self.share(&Cover(self.tokens.iter().map(|token| f32::from(!token.is_known)).collect()))
    }

    /// The question's nouns that the text lacks, in order.
    pub fn lacking_nouns(&self, cover: &Cover) -> Vec<LackingNoun> {
        let first = self.tokens.first().map(|token| token.range.start);
        let lacking = self.nouns.iter().filter_map(|(noun, class)| {
            let is_inside = |token: &Token| noun.contains(&token.range.start);
            (self.share_of(cover, is_inside) < 0.7).then(|| LackingNoun {
                is_known: self
                    .tokens
                    .iter()
                    .filter(|token| is_inside(token))
                    .all(|token| token.is_known),
                is_name: *class != Class::Noun,
                opens_question: Some(noun.start) == first,
            })
        });
        lacking.collect()
    }

    /// The share of a short text's own terms that the question has.
    pub fn echo(&self, Held(held): &Held) -> f32 {
        let (mut echoed, mut all) = (0.0, f32::EPSILON);
        let mut terms: Vec<&Term> = held.iter().collect();
        terms.sort();
        for term in terms {
            let weight = self.index.rarity(&term.text());
            all += weight;
            echoed += weight * f32::from(self.asked.0.contains(term));
        }
        echoed / all
    }

    fn share_of(&self, cover: &Cover, counts: impl Fn(&Token) -> bool) -> f32 {
        let counted = || self.tokens.iter().zip(&cover.0).filter(|(token, _)| counts(token));
        counted().map(|(token, held)| token.weight * held).sum::<f32>()
            / counted().map(|(token, _)| token.weight).sum::<f32>().max(f32::EPSILON)
    }
}

/// The terms that show a text to hold this whole word.
fn whole(word: &str) -> Vec<Term> {
    let mut terms = analysis::terms(word);
    if terms.len() > 1 {
        terms.retain(|term| !matches!(term, Term::Character(_)));
    }
    terms
}
