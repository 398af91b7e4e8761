//! Two things in a DOCX file that the library passes over, said again in ways that it reads.

use std::io::{Cursor, Read, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const BODY: &str = "word/document.xml";

pub fn respelt(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let (mut archive, mut body) = (ZipArchive::new(Cursor::new(&bytes))?, String::new());
    if !archive.by_name(BODY).is_ok_and(|mut part| part.read_to_string(&mut body).is_ok()) {
        return Ok(bytes);
    }
    // A row that starts some columns in is one that starts with an empty cell.
    let filled = regex!(r#"(?s)<w:gridBefore w:val="([1-9][0-9]?)".*?</w:trPr>"#)
        .replace_all(&body, r#"$0<w:tc><w:tcPr><w:gridSpan w:val="$1"/></w:tcPr><w:p/></w:tc>"#);
    // A symbol's code means the same with or without F0 before it.
    let changed = regex!(r#"(<w:sym w:font="W(?:ing|eb)dings[^"]*" w:char=")00"#)
        .replace_all(&filled, "${1}F0");
    if changed == body {
        return Ok(bytes);
    }
    let (mut copy, body_index) =
        (ZipWriter::new(Cursor::new(Vec::new())), archive.index_for_name(BODY));
    for index in (0..archive.len()).filter(|index| Some(*index) != body_index) {
        copy.raw_copy_file(archive.by_index_raw(index)?)?;
    }
    copy.start_file(
        BODY,
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
    )?;
    copy.write_all(changed.as_bytes())?;
    Ok(copy.finish()?.into_inner())
}
