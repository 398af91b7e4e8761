//! Has a chat model write the ways in which customers ask for each entry, so that the desk can
//! then run without one.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::agent::Workspace;
use crate::audience::Viewer;
use crate::index::{self, Misfit, WordingFile};
use crate::knowledge::{Entry, Shape};
use crate::llm::{Chat, Message};
use crate::memory::Prepared;
use crate::net::Retries;
use crate::passage::Passage;
use crate::progress::{OnProgress, Stage};
use crate::text;

const PROMPT: &str = "prompts/prepare.txt";
/// An entry with this many wordings of its own needs no more.
const ENOUGH_WORDINGS: usize = 4;
/// Neighbours go together, so that the model can tell them apart.
const ENTRIES_PER_REQUEST: usize = 8;
const SENT_CHARS: usize = 600;
/// A model that writes nothing usable this many times running is not asked again.
const MAX_BARREN_REPLIES: usize = 3;

pub struct Preparer<'a>(pub(super) &'a Workspace);

/// The entries that have no wordings yet, in order.
pub struct Plan(Vec<Passage>);

impl Plan {
    pub fn entry_count(&self) -> usize {
        self.0.len()
    }

    pub fn request_count(&self) -> usize {
        self.0.len().div_ceil(ENTRIES_PER_REQUEST)
    }
}

impl Preparer<'_> {
    /// Only what any customer may read is ever sent. A table's row is found by its label.
    pub fn plan(&self) -> Result<Plan> {
        let is_wanted = |entry: &Entry| {
            matches!(entry.shape, Shape::Prose | Shape::Item | Shape::Question)
                && entry.prepared.is_empty()
                && entry.all_wordings().count() < ENOUGH_WORDINGS
                && !entry.parts().is_empty()
        };
        let mut seen = HashSet::new();
        let wanted = self.entries(Viewer::Customer(None))?.filter(is_wanted);
        let passages = wanted.map(|entry| entry.passage);
        Ok(Plan(passages.filter(|passage| seen.insert(passage.text_hash())).collect()))
    }

    /// Saves after each request, so that it can be stopped at any time. Returns how many entries
    /// got wordings.
    pub fn write(&self, plan: &Plan, chat: &Chat, progress: OnProgress) -> Result<usize> {
        let (started, mut count, mut barren) = (Instant::now(), 0, 0);
        for (done, passages) in plan.0.chunks(ENTRIES_PER_REQUEST).enumerate() {
            progress(Stage::Preparing.after(started.elapsed(), done, plan.request_count()));
            let written =
                self.ask(passages, chat).with_context(|| t!("prepare.stopped", count = count))?;
            self.save(&written)?;
            count += written.len();
            barren = if written.is_empty() { barren + 1 } else { 0 };
            ensure!(barren < MAX_BARREN_REPLIES, t!("prepare.barren", count = count));
        }
        Ok(count)
    }

    fn ask(&self, passages: &[Passage], chat: &Chat) -> Result<Prepared> {
        let services = &self.0.services;
        let numbered = (1..).zip(passages).map(|(number, passage)| {
            let (headings, text) = (passage.headings.join(" > "), &passage.text);
            format!("[{number}] {headings}\n{}", text::excerpt(text, SENT_CHARS))
        });
        let entries = numbered.collect::<Vec<_>>().join("\n\n");
        let prompt = services.settings.resources.prompt(PROMPT, &[("entries", entries)])?;
        let request = || chat.complete(vec![Message::User(prompt.clone())]);
        let (reply, _) =
            services.http.block_on(Retries::new(services.http.network).run(request))?;
        Ok(wordings_in(&reply, passages))
    }

    /// Returns how many entries got wordings, and the lines that fit none. A bad line stores nothing.
    pub fn import(&self, jsonl: &str) -> Result<(usize, Vec<Misfit>)> {
        let passages: Vec<Passage> =
            self.entries(Viewer::Staff)?.map(|entry| entry.passage).collect();
        let (prepared, misfits) = WordingFile::parse(jsonl)?.place(&passages)?;
        self.save(&prepared)?;
        Ok((prepared.len(), misfits))
    }

    /// The file may be passed on, so it quotes no entry that is for staff.
    pub fn export(&self) -> Result<String> {
        let entries: Vec<Entry> = self.entries(Viewer::Staff)?.collect();
        let public = entries
            .iter()
            .filter(|entry| entry.passage.restriction.is_none() && !entry.prepared.is_empty());
        let prepared =
            public.map(|entry| (entry.passage.text_hash(), entry.prepared.clone())).collect();
        let passages: Vec<Passage> = entries.into_iter().map(|entry| entry.passage).collect();
        WordingFile::write(&passages, &prepared)
    }

    fn save(&self, prepared: &Prepared) -> Result<()> {
        self.0.services.memory.save_prepared(&self.0.assistant.desk, prepared)
    }

    fn entries(&self, viewer: Viewer) -> Result<impl Iterator<Item = Entry>> {
        let in_force = self.0.library.snapshot(viewer)?.entries_in_force()?;
        Ok(in_force.into_iter().map(|found| found.entry))
    }
}

/// The lines of a reply that give an entry's number and a question. Models vary the marks around it.
fn wordings_in(reply: &str, passages: &[Passage]) -> Prepared {
    let mut prepared = Prepared::new();
    let line = regex!(r"(?m)^[-* \t]*[\[【]([0-9]{1,2})[\]】][*:：. \t]*(\S.*)$");
    for (_, [number, question]) in line.captures_iter(reply).map(|parts| parts.extract()) {
        let at = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        if let Some(passage) = at.and_then(|at| passages.get(at)) {
            prepared.entry(passage.text_hash()).or_default().push(question.to_owned());
        }
    }
    index::tidied(prepared)
}
