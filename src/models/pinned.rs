//! The default models: which revision is fetched, and what its files must hash to.

use std::path::Path;

use anyhow::{Result, ensure};

use super::convert::{TOKENIZER_FILE, WEIGHTS_FILE};
use crate::files;

pub struct Pinned {
    pub name: &'static str,
    pub revision: &'static str,
    /// BLAKE3, of the weights and of the tokenizer.
    checksums: [&'static str; 2],
    /// What training changed in those weights.
    pub delta: Option<&'static [u8]>,
}

pub const EMBEDDER: Pinned = Pinned {
    name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    checksums: [
        "5a37b8eae6a1199539544c5b5ff0ccebe832e9215987486777fa4fc52995576b",
        "fbe61980d218854e1bd62160382749d786ee9ba7bb59659ff2db1a79cd934ca7",
    ],
    delta: None,
};

pub const RERANKER: Pinned = Pinned {
    name: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision: "1427fd652930e4ba29e8149678df786c240d8825",
    checksums: [
        "421a33d25e8e755fc9f86c05dc37e936e000df6b18c3a37f011c78090c64c487",
        "a30b65621c707aea5ebc316da1bc2fd6de4e79925f28f42bb62745834c1e3822",
    ],
    // It was made to score topics, and this makes it a judge of answers: see `scripts/train_judge.py`.
    delta: Some(include_bytes!("../../assets/judge.safetensors")),
};

impl Pinned {
    pub fn named(name: &str) -> Option<Self> {
        [EMBEDDER, RERANKER].into_iter().find(|pinned| pinned.name == name)
    }

    pub fn verify(&self, checkpoint: &Path) -> Result<()> {
        for (file, checksum) in [WEIGHTS_FILE, TOKENIZER_FILE].into_iter().zip(self.checksums) {
            ensure!(
                files::checksum(&checkpoint.join(file))? == checksum,
                t!("models.wrong_checksum", name = self.name, file = file)
            );
        }
        Ok(())
    }
}
