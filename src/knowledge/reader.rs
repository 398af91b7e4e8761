//! From one file's bytes to its entries.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::audience::remarks::{self, Separated};
use super::audience::{self, Paths, Placement};
use super::columns::Columns;
use super::document::Document;
use super::entry::Entry;
use super::findings::Findings;
use super::formats::Format;
use super::ground::Ground;
use super::split::{self, Sizes};
use super::{converter, isolate};
use crate::settings::{Inferences, Settings};

/// Larger files are refused unread. A 2,000-page illustrated manual fits.
pub const MAX_FILE_MEGABYTES: u64 = 200;

pub struct Reader {
    sizes: Sizes,
    columns: Columns,
    pub(super) audience: audience::Words,
    pub paths: Paths,
    converters: IndexMap<String, Vec<String>>,
    converter_time: Duration,
    /// Those that this program writes, by their real paths.
    pub(super) own_folders: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    pub findings: Findings,
    /// Why all or part of the file could not be read.
    pub problem: Option<String>,
}

impl Reader {
    /// `records` is the path of the usage records within the folder, if they lie there.
    pub fn new(
        settings: &Settings,
        corrections: &Inferences,
        records: Option<String>,
    ) -> Result<Self> {
        let converters = settings.general.converters.iter();
        Ok(Self {
            sizes: Sizes {
                passage_chars: settings.retrieval.passage_chars,
                overlap_chars: settings.retrieval.overlap_chars,
            },
            columns: Columns::load(&settings.resources, corrections)?,
            audience: audience::Words::load(&settings.resources)?,
            paths: Paths::new(corrections, records),
            converters: converters
                .map(|(extension, words)| {
                    (extension.trim_start_matches('.').to_lowercase(), words.clone())
                })
                .collect(),
            converter_time: Duration::from_secs(settings.general.converter_seconds),
            own_folders: settings
                .own_folders()
                .iter()
                .filter_map(|own| dunce::canonicalize(own).ok())
                .collect(),
        })
    }

    /// Changes when every file would be read differently.
    pub fn recipe(&self) -> String {
        let Sizes { passage_chars, overlap_chars } = self.sizes;
        format!("{passage_chars} {overlap_chars} {} {}", self.columns.recipe, self.audience.recipe)
    }

    /// Changes when the file of this name within the folder would be. `None` if it cannot be read at all.
    pub fn method(&self, name: &str) -> Option<String> {
        let (format, converter) = (Format::of(Path::new(name)), self.converter(Path::new(name)));
        (format.is_some() || converter.is_some()).then(|| {
            format!("{format:?} {converter:?} {:?}", self.paths.placement(name, &self.audience))
        })
    }

    /// The entry for an answer that the desk typed. A remark for staff in it is kept apart, as in a file.
    pub fn taught(&self, question: &str, answer: &str) -> Entry {
        let Some(Separated { public, remarks, .. }) = remarks::separate(answer, &self.audience)
        else {
            return Entry::taught(question, answer);
        };
        if public.contains(char::is_alphanumeric) {
            return Entry { remarks, ..Entry::taught(question, &public) };
        }
        let mut entry = Entry::taught(question, answer);
        entry.restrict(Ground::Remark);
        entry
    }

    pub(super) fn without_remarks(&self, text: &str) -> String {
        remarks::separate(text, &self.audience)
            .map_or(text.to_owned(), |separated| separated.public)
    }

    /// Whether the file's path alone keeps it for staff.
    pub fn withholds(&self, name: &str) -> bool {
        matches!(self.paths.placement(name, &self.audience), Placement::Withheld(_))
    }

    /// Fails with an [`std::io::Error`] if a program could not be started, which says nothing
    /// about the file.
    pub fn read(&self, name: &str, path: &Path, bytes: Vec<u8>) -> Result<Contents> {
        let format = Format::of(path);
        let Document { mut blocks, warning, .. } = self.document(path, format, bytes)?;
        blocks.iter_mut().try_for_each(|block| block.kind.admit())?;
        let placement = self.paths.placement(name, &self.audience);
        let audience = (placement != Placement::Published).then_some(&self.audience);
        let (mut entries, mut findings) = split::split(blocks, self.sizes, &self.columns, audience);
        if let Placement::Withheld(ground) = placement {
            entries.iter_mut().for_each(|entry| entry.restrict(ground.clone()));
        }
        findings.count_restricted(&entries);
        let may_be_empty = format.is_none_or(Format::is_plain) || findings.switched_off_count > 0;
        ensure!(!entries.is_empty() || may_be_empty, t!("document.empty"));
        Ok(Contents { entries, findings, problem: warning })
    }

    pub(super) fn document(
        &self,
        path: &Path,
        format: Option<Format>,
        bytes: Vec<u8>,
    ) -> Result<Document> {
        let converter = self.converter(path);
        // A PDF's own text is better than OCR, so its converter is for scans only.
        let built_in = format.filter(|format| converter.is_none() || *format == Format::Pdf);
        let convert = || {
            converter::convert(
                converter.with_context(|| t!("document.scanned"))?,
                path,
                self.converter_time,
            )
        };
        match built_in.map(|format| isolate::read(format, bytes)).transpose()?.flatten() {
            Some(partial) if partial.lacks_pages => Ok(convert().unwrap_or(partial)),
            Some(document) => Ok(document),
            None => convert(),
        }
    }

    fn converter(&self, path: &Path) -> Option<&[String]> {
        self.converters.get(&path.extension()?.to_str()?.to_lowercase()).map(Vec::as_slice)
    }
}
