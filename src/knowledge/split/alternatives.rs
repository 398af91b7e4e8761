//! Headings such as 方法一 and Step 2, which only count the parts of one answer.

use super::cut::Sizes;
use super::units::{self, Sort, sort_of};
use crate::knowledge::document::{Block, Kind};
use crate::text;

/// Whether a heading only counts, and so means nothing without the one above it.
pub fn only_counts(heading: &str) -> bool {
    let label = regex!(
        r"^((方法|方式|办法|途径|渠道|步骤) ?[0-9一二三四五六七八九]|第[0-9一二三四五六七八九](步|种)|(method|option|step|way) [0-9a-d](?-u:\b))"
    );
    label.is_match(&text::fold(heading))
}

/// Makes such headings lines of their section, where that is then short enough to be one passage.
pub fn join(blocks: &mut [Block], sizes: Sizes) {
    let is_label = |block: &Block, above: u8| matches!(&block.kind, Kind::Heading { level, text } if *level > above && only_counts(text));
    let is_heading = |block: &Block| matches!(block.kind, Kind::Heading { .. });
    for start in 0..blocks.len() {
        let Kind::Heading { level, .. } = blocks[start].kind else { continue };
        let length = blocks[start + 1..]
            .iter()
            .take_while(|block| !is_heading(block) || is_label(block, level))
            .count();
        let section = &mut blocks[start..=start + length];
        // One part that is for staff must not take the others with it.
        let is_plain =
            |block: &Block| block.mark == section[0].mark && sort_of(block) != Sort::Table;
        if units::char_count(section) > sizes.passage_chars || !section.iter().all(is_plain) {
            continue;
        }
        for block in &mut section[1..] {
            if let Kind::Heading { text, .. } = &block.kind {
                block.kind = Kind::Paragraph(text.clone());
            }
        }
    }
}
