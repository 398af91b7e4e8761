//! The user's own programs for formats that are not built in.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::child;
use super::document::{Document, Kind};
use crate::files;
use crate::passage::Place;
use crate::text;

/// No shell reads the arguments, and the path is absolute, so no file name can pass for an option.
pub fn convert(words: &[String], file: &Path, time_limit: Duration) -> Result<Document> {
    let (program, arguments) = words.split_first().context("settings refuse an empty converter")?;
    let mut command = Command::new(files::program(program));
    command.args(arguments.iter().map(|argument| {
        let pieces: Vec<OsString> = argument.split("{file}").map(OsString::from).collect();
        pieces.join(file.as_os_str())
    }));
    let failed = || t!("document.converter_failed", program = program);
    let finished = child::run(command, Vec::new(), time_limit).with_context(failed)?;
    ensure!(finished.succeeded, failed());
    // OCR puts spaces between Chinese words, and a form feed between pages.
    let printed = text::close_gaps(&text::decode(&finished.output));
    let is_paged = printed.trim_end().contains('\x0c');
    let pages = (1..).zip(printed.split('\x0c')).map(|(page, text)| {
        Kind::Paragraph(text.to_owned())
            .at(Place { page: is_paged.then_some(page), ..Place::default() })
    });
    Ok(pages.collect::<Vec<_>>().into())
}
