//! The HTML or Markdown that an export leaves inside a cell.

use std::borrow::Cow;

use super::html;
use crate::knowledge::document::{self, Block, Kind};
use crate::passage::Place;
use crate::text;

pub fn remove_from_cells(blocks: &mut [Block]) {
    for block in blocks {
        let Kind::Table(table) = &mut block.kind else { continue };
        for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
            if cell.text.contains(['<', '&', '[', '*']) {
                cell.text = as_text(&cell.text);
            }
        }
    }
}

/// Only what is surely markup goes: a cell may well say `30*20*15` or `a<b`.
fn as_text(cell: &str) -> String {
    let is_html = regex!(
        r"(?i)</(p|div|li|span|a|b|i|u|s|em|del|sup|font|strong|td|h[1-6])>|<br ?/?>|<img\s|&(nbsp|amp|quot|[lg]t|#[0-9]+);"
    );
    let read = || html::read(&cell.replace('\n', "<br>"), Place::default()).ok();
    let plain =
        is_html.is_match(cell).then(read).flatten().map(|blocks| document::cell_text(&blocks));
    let plain = plain.map_or(Cow::Borrowed(cell), Cow::Owned);
    let link = regex!(r#"(!?)\[([^\[\]\n]*)\]\(([^()\s]*[/.][^()\s]*)(?: "[^"]*")?\)"#);
    let linked = link.replace_all(&plain, |parts: &regex::Captures| {
        let mut words = parts[2].to_owned();
        match &parts[1] {
            "" => text::add_link(&mut words, &parts[3]),
            _ => words = document::picture(&words, &parts[3]),
        }
        words
    });
    document::without_bold(&linked)
}
