//! Pictures in running text, which the program cannot see.

use crate::knowledge::document::{Block, Kind, UNSEEN};
use crate::knowledge::typed;

/// Removes the marks of pictures, and returns each heading or question that had nothing else under it.
pub fn remove(blocks: &mut Vec<Block>) -> Vec<String> {
    let opens = |block: &Block| {
        matches!(block.kind, Kind::Heading { .. })
            || block.kind.running_text().is_some_and(typed::asks)
    };
    let mut bare = Vec::new();
    for section in blocks.chunk_by(|_, next| !opens(next)).filter(|section| opens(&section[0])) {
        let Some(texts) =
            section.iter().map(|block| block.kind.plain_if_prose()).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        if let Some((title, rest)) = texts.join("\n").split_once('\n')
            && rest.contains(UNSEEN)
            && !rest.contains(char::is_alphanumeric)
        {
            bare.push(title.to_owned());
        }
    }
    blocks.retain_mut(|block| match &mut block.kind {
        Kind::Heading { text, .. } | Kind::Paragraph(text) | Kind::Item { text, .. }
            if text.contains(UNSEEN) =>
        {
            *text = text.replace(UNSEEN, "").trim().to_owned();
            !text.is_empty()
        }
        _ => true,
    });
    bare
}
