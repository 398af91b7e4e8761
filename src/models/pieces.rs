//! A large vocabulary, handed to the tokenizer a few hundred pieces at a time.
//!
//! The tokenizer's tree of 110,000 pieces takes more memory than the model, and most of a start's
//! time. A text is split the same way by any vocabulary that holds all the pieces found in it.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokenizers::models::unigram::Unigram;
use tokenizers::{OffsetReferential, OffsetType, PreTokenizer, Tokenizer};

use super::vocabulary;
use crate::text;

/// A piece's text, and the logarithm of its probability.
type Piece = (String, f64);

#[derive(Deserialize)]
struct TokenizerFile {
    model: UnigramFile,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Deserialize)]
struct UnigramFile {
    vocab: Vec<Piece>,
    unk_id: usize,
    #[serde(default)]
    byte_fallback: bool,
}

pub struct Pieces {
    /// Each piece's id in the model, and its score.
    all: HashMap<String, (usize, f64)>,
    /// Those that every vocabulary starts with, by their ids in the model.
    fixed: BTreeMap<usize, Piece>,
    unknown_position: usize,
    longest_chars: usize,
}

impl Pieces {
    /// Takes the pieces out of a `tokenizer.json`, and returns what is left of it. `None` for other
    /// kinds of tokenizer, whose vocabularies are small.
    pub fn take_from(tokenizer: &[u8]) -> Result<Option<(Self, Vec<u8>)>> {
        let file = serde_json::from_slice::<TokenizerFile>(tokenizer).ok();
        let Some(TokenizerFile { model, rest }) = file.filter(|file| !file.model.byte_fallback)
        else {
            return Ok(None);
        };
        let (mut rest, pieces) = (Value::Object(rest), model.vocab);
        let added = rest["added_tokens"].as_array().into_iter().flatten();
        // An unknown character is scored a little below the rarest piece.
        let rarest = (0..pieces.len()).min_by(|a, b| pieces[*a].1.total_cmp(&pieces[*b].1));
        let fixed: BTreeMap<usize, Piece> = (added.filter_map(|token| token["id"].as_u64()))
            .map(|id| id as usize)
            .chain(rarest)
            .chain([model.unk_id])
            .filter_map(|id| Some((id, pieces.get(id)?.clone())))
            .collect();
        rest["model"] = json!({"type": "Unigram", "unk_id": model.unk_id, "vocab": Vec::from_iter(fixed.values())});
        vocabulary::renumber(&mut rest, &Vec::from_iter(fixed.keys().copied()))?;
        let taken = Self {
            unknown_position: fixed.range(..model.unk_id).count(),
            longest_chars: pieces.iter().map(|(text, _)| text::char_count(text)).max().unwrap_or(1),
            all: (0..).zip(pieces).map(|(id, (text, score))| (text, (id, score))).collect(),
            fixed,
        };
        Ok(Some((taken, serde_json::to_vec(&rest)?)))
    }

    /// Gives the tokenizer the pieces of these texts. Returns the model's id for each of its own.
    pub fn lend<'a>(
        &self,
        tokenizer: &mut Tokenizer,
        texts: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<usize>> {
        let mut found = BTreeMap::new();
        for text in texts {
            let mut words = tokenizer
                .get_added_vocabulary()
                .extract_and_normalize(tokenizer.get_normalizer(), text);
            if let Some(splitter) = tokenizer.get_pre_tokenizer() {
                splitter.pre_tokenize(&mut words).map_err(Error::from_boxed)?;
            }
            for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
                found.extend(self.found_in(word).filter(|(id, _)| !self.fixed.contains_key(id)));
            }
        }
        let (ids, pieces) = self.fixed.clone().into_iter().chain(found).unzip();
        tokenizer.with_model(
            Unigram::from(pieces, Some(self.unknown_position), false).map_err(Error::from_boxed)?,
        );
        Ok(ids)
    }

    fn found_in(&self, word: &str) -> impl Iterator<Item = (usize, Piece)> {
        let runs = word.char_indices().flat_map(move |(start, _)| {
            let rest = &word[start..];
            rest.char_indices()
                .take(self.longest_chars)
                .map(|(at, last)| &rest[..at + last.len_utf8()])
        });
        runs.filter_map(|run| self.all.get(run).map(|(id, score)| (*id, (run.to_owned(), *score))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gets_the_ids_that_the_whole_vocabulary_gives() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut words = |letters: &str, longest: usize| -> String {
            let letters: Vec<char> = letters.chars().collect();
            (0..random.usize(1..=longest)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let ordinary: std::collections::BTreeSet<String> =
            (0..300).map(|_| words("▁abc书本", 4)).collect();
        let texts = ["<s>".to_owned(), "<unk>".to_owned()]
            .into_iter()
            .chain(ordinary)
            .chain(["<mask>".to_owned()]);
        let vocab: Vec<Piece> = (0..)
            .zip(texts)
            .map(|(id, text)| (text, -f64::from(id * 37 % 101) - f64::from(id) / 1e3))
            .collect();
        let added = [0, 1, vocab.len() - 1].map(|id| {
            json!({"id": id, "content": vocab[id].0, "special": true, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false})
        });
        let file = json!({
            "added_tokens": added,
            "normalizer": {"type": "Lowercase"},
            "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
            "model": {"type": "Unigram", "unk_id": 1, "vocab": vocab},
        })
        .to_string();
        let whole = Tokenizer::from_bytes(&file).unwrap();
        let (pieces, rest) = Pieces::take_from(file.as_bytes()).unwrap().unwrap();
        let mut lean = Tokenizer::from_bytes(rest).unwrap();
        for _ in 0..300 {
            let text = words(" aBc书本?#", 20).replace('#', "<mask>");
            let ids = pieces.lend(&mut lean, [text.as_str()].into_iter()).unwrap();
            let encoded = |tokenizer: &Tokenizer| {
                tokenizer.encode(text.as_str(), true).unwrap().get_ids().to_vec()
            };
            let ours: Vec<u32> = encoded(&lean).iter().map(|id| ids[*id as usize] as u32).collect();
            assert_eq!(ours, encoded(&whole), "{text}");
        }
    }
}
