//! What a search is asked.

use serde::Serialize;

use crate::passage::Passage;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// BM25 alone; loads no model
    Keyword,
    /// Embeddings alone
    Vector,
    /// Both, fused
    Hybrid,
    /// Hybrid, then reranked
    #[default]
    Rerank,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub question: String,
    /// An earlier question that this one continues. Its words count for less.
    pub context: String,
    /// The part of the question that says what kind of answer is wanted, if not all of it.
    pub kind_from: String,
    /// The file that gave the conversation's last answer.
    pub after: Option<String>,
    /// The names of the scopes in use, which the question may change.
    pub scope: Vec<String>,
    pub method: Method,
    /// `None` means the configured number.
    pub k: Option<usize>,
    /// A glob that a file's path, or just its name, must match.
    pub files: Option<String>,
    /// Passages that the user has already been given.
    pub except: Vec<Passage>,
    /// The one passage to look at, because the user chose it.
    pub only: Option<Passage>,
}

impl Request {
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: question.into(), ..Self::default() }
    }

    pub fn without(&self, passage: &Passage) -> Self {
        Self { except: vec![passage.clone()], ..self.clone() }
    }

    /// The question after any that it continues.
    pub fn in_full(&self) -> String {
        format!("{} {}", self.context, self.question).trim().to_owned()
    }
}
