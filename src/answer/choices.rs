//! The titles under which entries are offered. Each must make sense alone, and differ from the rest.

use crate::knowledge::{only_counts, without_number};
use crate::passage::Passage;
use crate::text::{self, markdown};
use crate::turn::OfferedEntry;

const TITLE_CHARS: usize = 40;
const HEADING_CHARS: usize = 20;

pub fn offered(passages: &[&Passage]) -> Vec<OfferedEntry> {
    let titles: Vec<String> = passages.iter().map(|passage| title_of(passage)).collect();
    let entry = |(passage, title): (&&Passage, &String)| {
        let has_namesake = titles.iter().filter(|other| *other == title).count() > 1;
        let document = passage.headings.first().unwrap_or(&passage.file);
        let title = if has_namesake { under(document, title) } else { title.clone() };
        OfferedEntry { title, passage: (*passage).clone() }
    };
    passages.iter().zip(&titles).map(entry).collect()
}

fn title_of(passage: &Passage) -> String {
    let title = without_number(passage.title());
    let has_heading = passage.text.starts_with('#');
    let opening = Some(passage.body())
        .filter(|body| has_heading && *body != passage.text && !title.ends_with(['?', '？']));
    // A short heading says little alone, so the start of what it says follows.
    let whole =
        opening.map_or(title.to_owned(), |body| format!("{title}：{}", markdown::to_plain(body)));
    let own = text::excerpt(&whole, TITLE_CHARS);
    let is_piece = !has_heading && passage.lead.is_none() && passage.body() == passage.text.trim();
    match passage.headings.iter().skip(1).rfind(|heading| !only_counts(heading)) {
        Some(heading) if is_piece || only_counts(title) => under(heading, &own),
        _ => own,
    }
}

fn under(heading: &str, title: &str) -> String {
    format!("{} › {title}", text::excerpt(without_number(heading), HEADING_CHARS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_and_a_namesake_are_offered_under_their_headings() {
        let passage = |headings: [&str; 2], text: &str| Passage {
            headings: headings.map(str::to_owned).into(),
            text: text.to_owned(),
            ..Passage::default()
        };
        let passages = [
            passage(["须知", "续借"], "### 方法一\n\n到前台。"),
            passage(["讲座", "报名"], "### 谁能参加？\n\n读者。"),
            passage(["夏令营", "报名"], "### 谁能参加？\n\n学生。"),
        ];
        let titles = offered(&Vec::from_iter(&passages)).into_iter().map(|entry| entry.title);
        let expected = ["续借 › 方法一：到前台。", "讲座 › 谁能参加？", "夏令营 › 谁能参加？"];
        assert_eq!(titles.collect::<Vec<_>>(), expected);
    }
}
