//! The text around a passage, read afresh from its file.

use std::path::Path;

use super::formats::{Format, MAX_FILE_MEGABYTES};
use super::isolate::extract;
use crate::files;
use crate::passage::Passage;

const LINES_EACH_WAY: usize = 60;

#[derive(Debug, Default, PartialEq)]
pub struct Surroundings {
    pub before: String,
    pub after: String,
}

impl Surroundings {
    /// `None` if the file can no longer be read, or no longer holds the passage.
    pub fn of(passage: &Passage, corpus: &Path) -> Option<Self> {
        let path = corpus.join(&passage.file);
        let bytes = files::read_at_most(&path, MAX_FILE_MEGABYTES).ok()?;
        let document = extract(Format::of(&path)?, &bytes).ok()?;
        let prose = (document.text.lines().enumerate())
            .map(|(index, line)| (document.places.of(index), line));
        let rows = document.rows.iter().map(|row| ((Some(row.line), None), row.text.as_str()));
        let (places, lines): (Vec<_>, Vec<&str>) = prose.chain(rows).unzip();

        // The same words can stand elsewhere in the file, so look from the cited place on.
        let first = places.iter().position(|place| *place == (passage.line, passage.page))?;
        let rest = lines[first..].join("\n");
        let (skipped, after) = rest.split_once(&passage.text)?;
        let before: Vec<&str> = lines[..first].iter().copied().chain(skipped.lines()).collect();
        let after: Vec<&str> = after.trim_start_matches(' ').lines().take(LINES_EACH_WAY).collect();
        Some(Self {
            before: before[before.len().saturating_sub(LINES_EACH_WAY)..].join("\n"),
            after: after.join("\n"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn a_passage_is_placed_among_its_own_neighbours() {
        let home = Home::new();
        home.write("a.txt", "同上\n甲\n同上\n乙");
        home.write("b.csv", "部件,价格\n边刷,19\n滤网,39\n拖布,29");
        let around = |file: &str, text: &str| {
            let passage = Passage {
                file: file.into(),
                line: Some(3),
                text: text.into(),
                ..Passage::default()
            };
            Surroundings::of(&passage, &home.path("")).map(|s| format!("{}|{}", s.before, s.after))
        };
        assert_eq!(around("a.txt", "同上").unwrap(), "同上\n甲|\n乙");
        assert_eq!(
            around("b.csv", "部件：滤网；价格：39").unwrap(),
            "部件：边刷；价格：19|\n部件：拖布；价格：29"
        );
        assert_eq!(around("a.txt", "已删除"), None);
    }
}
