//! The XML parts of an Office file, for what the libraries leave out.

use std::io::{BufReader, Cursor};

use anyhow::Result;
use quick_xml::escape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Names are without their prefix. An empty element opens and closes.
pub enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

/// A part that the file lacks has no nodes.
pub fn walk(bytes: &[u8], part: &str, mut visit: impl FnMut(Node) -> Result<()>) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let Some(index) = archive.index_for_name(part) else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(index)?));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => visit(Node::Open(element.local_name().as_ref(), &element))?,
            Event::Empty(element) => {
                visit(Node::Open(element.local_name().as_ref(), &element))?;
                visit(Node::Close(element.local_name().as_ref()))?;
            }
            Event::End(element) => visit(Node::Close(element.local_name().as_ref()))?,
            Event::Text(text) => visit(Node::Text(&text))?,
            Event::GeneralRef(name) => {
                visit(Node::Text(&escape::unescape(&format!("&{};", &*name)).unwrap_or_default()))?
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

pub fn each_element(
    bytes: &[u8],
    part: &str,
    mut visit: impl FnMut(&str, &BytesStart),
) -> Result<()> {
    walk(bytes, part, |node| {
        if let Node::Open(name, element) = node {
            visit(name, element);
        }
        Ok(())
    })
}

pub fn parts_in(bytes: &[u8], folder: &str) -> Result<Vec<String>> {
    let archive = ZipArchive::new(Cursor::new(bytes))?;
    let names = archive.file_names().flatten().map(|name| name.to_string());
    Ok(names.filter(|name| name.starts_with(folder) && name.ends_with(".xml")).collect())
}

pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let written = element.try_get_attribute(name).ok()??.value;
    Some(escape::unescape(&written).ok()?.into_owned())
}
