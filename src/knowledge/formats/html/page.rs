//! What one part of a page says about another: its address, its tabs' labels and its footnotes.

use std::collections::{HashMap, HashSet};

use reqwest::Url;
use scraper::{ElementRef, Html};

use crate::text;

/// A longer target of a raised link is a section, and no footnote.
const MAX_NOTE_CHARS: usize = 300;

#[derive(Default)]
pub struct Page<'a> {
    address: Option<Url>,
    by_id: HashMap<&'a str, ElementRef<'a>>,
    /// By the id of the panel that each tab opens.
    tabs: HashMap<&'a str, String>,
    note_ids: HashSet<&'a str>,
}

impl<'a> Page<'a> {
    /// `address` is where it was saved from, if its file says.
    pub fn of(html: &'a Html, address: Option<&str>) -> Self {
        let elements = || html.root_element().descendent_elements();
        let own = elements().find_map(|element| {
            let is_own =
                element.value().name() == "base" || element.attr("rel") == Some("canonical");
            element.attr("href").filter(|_| is_own)
        });
        let tab = |element: ElementRef<'a>| {
            let toggle = element.attr("data-toggle").or(element.attr("data-bs-toggle"));
            let is_tab =
                element.attr("role") == Some("tab") || matches!(toggle, Some("tab" | "pill"));
            let names = ["aria-controls", "data-bs-target", "data-target", "href"];
            let panel = names.into_iter().filter(|_| is_tab).find_map(|name| element.attr(name))?;
            Some((panel.trim_start_matches('#'), words_in(element)))
        };
        let mut page = Self {
            address: own.or(address).and_then(|address| address.parse().ok()),
            by_id: elements()
                .filter_map(|element| Some((element.value().id()?, element)))
                .collect(),
            tabs: elements().filter_map(tab).collect(),
            note_ids: HashSet::new(),
        };
        page.note_ids = elements().filter_map(|mark| page.note_at(mark)?.value().id()).collect();
        page
    }

    pub fn resolve(&self, link: &str) -> String {
        let base = self.address.as_ref().filter(|_| !link.starts_with('#'));
        base.and_then(|base| base.join(link).ok()).map_or(link.to_owned(), String::from)
    }

    /// The label of the tab that shows this element, if it is a panel.
    pub fn tab_of(&self, element: ElementRef) -> Option<String> {
        let labelled = || {
            let tab = element
                .attr("aria-labelledby")
                .filter(|_| element.attr("role") == Some("tabpanel"));
            self.by_id.get(tab?).map(|tab| words_in(*tab))
        };
        element.value().id().and_then(|id| self.tabs.get(id).cloned()).or_else(labelled)
    }

    /// The words of the footnote that this element marks.
    pub fn note_for(&self, mark: ElementRef<'a>) -> Option<String> {
        let words = words_in(self.note_at(mark)?);
        Some(
            regex!(r"^[\^↑ ]*(\[[0-9]+\]|[0-9]{1,2}[.、)] )?|[↩\u{fe0e} ]+$")
                .replace_all(&words, "")
                .into_owned(),
        )
    }

    /// Whether its words are given elsewhere: with a tab's panel, or in a footnote's sentence.
    pub fn is_moved(&self, element: ElementRef) -> bool {
        element.attr("role") == Some("tablist")
            && !self.tabs.is_empty()
            && !element.descendent_elements().any(|inside| self.tab_of(inside).is_some())
            || element.value().id().is_some_and(|id| self.note_ids.contains(id))
    }

    fn note_at(&self, mark: ElementRef<'a>) -> Option<ElementRef<'a>> {
        (mark.value().name() == "sup").then_some(())?;
        let mut links = mark.descendent_elements().chain(mark.parent().and_then(ElementRef::wrap));
        let note = *self.by_id.get(links.find_map(|link| link.attr("href"))?.strip_prefix('#')?)?;
        // A note's own raised link leads back to its mark.
        let is_note = note.value().name() != "sup"
            && (4..=MAX_NOTE_CHARS).contains(&text::char_count(&words_in(note)));
        is_note.then_some(note)
    }
}

fn words_in(element: ElementRef) -> String {
    text::one_line(&element.text().collect::<String>())
}

/// The tick or cross that an icon or a box draws, where it has no text.
pub fn tick_of(element: ElementRef) -> Option<&'static str> {
    let name = element.value().name();
    if name == "input" {
        let is_box = matches!(element.attr("type"), Some("checkbox" | "radio"));
        return is_box.then(|| if element.attr("checked").is_some() { "☑" } else { "☐" });
    }
    if !["i", "span", "em", "svg", "img"].contains(&name) {
        return None;
    }
    let (words, class) = (words_in(element), element.attr("class").unwrap_or_default());
    // Some icon fonts draw a word.
    let is_drawn = words.is_empty() || name == "svg" || class.contains("material-");
    let file =
        element.attr("src").and_then(|url| url.rsplit('/').next()).filter(|file| file.len() < 40);
    let names = [Some(class), element.attr("aria-label"), element.attr("alt"), file, Some(&words)];
    let names =
        names.into_iter().flatten().collect::<Vec<_>>().join(" ").to_lowercase().replace('_', " ");
    let is_in_cell = || {
        element.ancestors().filter_map(ElementRef::wrap).any(|outer| outer.value().name() == "td")
    };
    match () {
        // Outside a table, a cross is a button and a tick is a bullet.
        _ if !is_drawn || !is_in_cell() => None,
        _ if regex!(
            r"\b(times|close|xmark|cross|cancel|no|x-circle|bi-x|icon-x|not (included|available))\b"
        )
        .is_match(&names) =>
        {
            Some("✗")
        }
        _ => {
            regex!(r"\b(check|checkmark|tick|done|yes|included)\b").is_match(&names).then_some("✓")
        }
    }
}
