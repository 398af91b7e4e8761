//! Entries that answer one question in ways that cannot both be right.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::agent::Workspace;
use crate::answer;
use crate::app::alike::Wording;
use crate::index::{InForce, Request, Snapshot};
use crate::knowledge::{self, Entry, Shape};
use crate::passage::{Confidence, Passage, TAUGHT_FILE};
use crate::progress::{OnProgress, Stage};
use crate::settings::ColumnRole as Role;
use crate::text;

/// Every pair of these is compared, so a larger desk's are compared by their very words only.
const MAX_COMPARED_BY_MEANING: usize = 3000;
/// A question that more entries have is a heading that they share, such as "How do I apply?".
const MAX_HOLDERS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    /// A typed lesson is the first.
    pub sources: [Passage; 2],
}

impl Conflict {
    pub(super) fn hash(&self) -> String {
        let mut hashes = self.sources.each_ref().map(Passage::text_hash);
        hashes.sort_unstable();
        blake3::hash(hashes.as_flattened()).to_string()
    }
}

pub fn find(
    workspace: &Workspace,
    snapshot: Snapshot,
    mut entries: Vec<InForce>,
    cancel: &CancellationToken,
    progress: OnProgress,
) -> Result<Vec<Conflict>> {
    entries.retain(|found| !found.entry.passage.is_about_a_person());
    entries.sort_by_key(|found| !is_taught(&found.entry));
    let comparer = Comparer { workspace, snapshot, entries };

    let mut pairs: BTreeSet<[usize; 2]> = comparer.of_one_question();
    pairs.retain(|pair| comparer.disagree(*pair));
    let (suspects, started) = (comparer.suspects()?, Instant::now());
    for (done, at) in suspects.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
        progress(Stage::ComparingEntries.after(started.elapsed(), done, suspects.len()));
        let pair = comparer.stand_in(*at)?.map(|other| [other.min(*at), other.max(*at)]);
        pairs.extend(pair.filter(|pair| comparer.disagree(*pair)));
    }

    let (memory, desk) = (&workspace.services.memory, &workspace.assistant.desk);
    let (accepted, lessons) = (memory.accepted_conflicts(desk)?, memory.lessons(desk)?);
    // A lesson that was typed after its rival was written is meant to overrule it.
    let is_overruled = |Conflict { sources: [own, rival] }: &Conflict| {
        let file = workspace.library.corpus.path.join(&rival.file).metadata().ok();
        let written_at = file.and_then(|file| Timestamp::try_from(file.modified().ok()?).ok());
        let lesson = lessons.iter().find(|lesson| lesson.question == own.title());
        own.file == TAUGHT_FILE
            && lesson.zip(written_at).is_some_and(|(lesson, at)| at < lesson.taught_at)
    };
    let sources = |pair: [usize; 2]| pair.map(|at| comparer.entries[at].entry.passage.clone());
    let conflicts = pairs.into_iter().map(|pair| Conflict { sources: sources(pair) });
    Ok(conflicts.filter(|each| !is_overruled(each) && !accepted.contains(&each.hash())).collect())
}

struct Comparer<'a> {
    workspace: &'a Workspace,
    snapshot: Snapshot,
    /// The typed lessons first.
    entries: Vec<InForce>,
}

impl Comparer<'_> {
    /// The pairs with a question in common, or in two files with the same headings and label.
    fn of_one_question(&self) -> BTreeSet<[usize; 2]> {
        let mut holders: IndexMap<String, BTreeSet<usize>> = IndexMap::new();
        for (at, InForce { entry, .. }) in self.entries.iter().enumerate() {
            let names = match entry.shape {
                Shape::Question => entry.wordings.clone(),
                _ => vec![name_of(entry)],
            };
            for key in names.iter().map(|name| text::identity(name)).filter(|key| !key.is_empty()) {
                holders.entry(key).or_default().insert(at);
            }
        }
        let is_cut_up = |all: &BTreeSet<usize>| {
            let mut files = HashSet::new();
            let mut prose = all
                .iter()
                .map(|at| &self.entries[*at].entry)
                .filter(|entry| entry.shape != Shape::Question);
            prose.any(|entry| !files.insert(&entry.passage.file))
        };
        // The pieces of a long section do not pair up.
        let few = holders.values().filter(|all| all.len() <= MAX_HOLDERS && !is_cut_up(all));
        let pairs =
            few.flat_map(|all| all.iter().flat_map(|a| all.range(a + 1..).map(|b| [*a, *b])));
        // One file may ask the same under several of its headings.
        let is_apart = |pair: &[usize; 2]| {
            let [a, b] = pair.map(|at| &self.entries[at].entry);
            a.passage.file != b.passage.file
                || a.shape == Shape::Question
                    && a.passage.headings == b.passage.headings
                    && a.values(Role::Category).eq(b.values(Role::Category))
        };
        pairs.filter(is_apart).collect()
    }

    /// The typed lessons, and each question that another file asks in other words and answers otherwise.
    fn suspects(&self) -> Result<Vec<usize>> {
        let is_question = |at: &usize| self.entries[*at].entry.shape == Shape::Question;
        let questions: Vec<usize> =
            (0..self.entries.len()).filter(is_question).take(MAX_COMPARED_BY_MEANING).collect();
        let entry = |at: usize| &self.entries[at].entry;
        let leads: Vec<&str> = questions.iter().map(|at| entry(*at).context()).collect();
        // The vectors of fixed texts are stored for good, which a lesson's must not be.
        let lesson_count = questions.iter().take_while(|at| is_taught(entry(**at))).count();
        let (lessons, written) = questions.split_at(lesson_count);
        let vectors = self.workspace.library.phrase_vectors(&leads[lesson_count..])?;
        let mut vectors = vectors.into_iter().flatten();
        let wordings: HashMap<usize, Wording> = (written.iter().zip(&leads[lesson_count..]))
            .map(|(at, lead)| (*at, Wording::new(lead, vectors.next().unwrap_or_default())))
            .collect();
        let has_rival = |(place, own): &(usize, &usize)| {
            written[place + 1..].iter().any(|other| {
                entry(**own).passage.file != entry(*other).passage.file
                    && wordings[*own].is_like(&wordings[other])
                    && self.disagree([**own, *other])
            })
        };
        let rivalled = written.iter().enumerate().filter(has_rival).map(|(_, at)| at);
        Ok(lessons.iter().chain(rivalled).copied().collect())
    }

    /// The entry of another file that would answer this one's question if it were not there.
    fn stand_in(&self, at: usize) -> Result<Option<usize>> {
        let InForce { entry, scopes } = &self.entries[at];
        let request = Request { scope: scopes.clone(), ..Request::new(entry.context()) };
        let findings =
            self.workspace.searcher.search(&self.snapshot, &request.without(&entry.passage))?;
        let found = findings.hits.first().filter(|best| {
            findings.confidence == Confidence::Found && best.passage.file != entry.passage.file
        });
        Ok(found.and_then(|best| {
            self.entries.iter().position(|other| other.entry.passage == best.passage)
        }))
    }

    /// Two documents become scopes by sharing a few questions. Unless their titles end alike, as two
    /// plans' do, one may as well be a stale leaflet.
    fn may_share_scope(&self, one: &InForce, other: &InForce) -> bool {
        let catalog = self.snapshot.catalog();
        let ending = |found: &InForce| match &found.scopes[..] {
            [name]
                if catalog.scopes.iter().any(|scope| scope.is_document && scope.name == *name) =>
            {
                regex!(r"[a-z]+$|\S$").find(&text::fold(name)).map(|end| end.as_str().to_owned())
            }
            _ => None,
        };
        one.scopes == other.scopes
            || is_taught(&one.entry) && one.scopes.is_empty()
            || ending(one).zip(ending(other)).is_some_and(|(a, b)| a != b)
    }

    fn disagree(&self, pair: [usize; 2]) -> bool {
        let [one, other] = pair.map(|at| &self.entries[at]);
        let (a, b) = (&one.entry, &other.entry);
        let contradict = |question: &str, answers: [&str; 2]| {
            answer::contradict(question, answers, &self.workspace.claim_words)
        };
        // A remark for staff may well give another figure than the one for customers.
        let is_comparable =
            self.may_share_scope(one, other) && a.passage.restriction == b.passage.restriction;
        if a.shape == Shape::Question || a.fields.is_empty() || b.fields.is_empty() {
            return is_comparable && contradict(a.context(), [&a.body(), &b.body()]);
        }
        let mut cells =
            a.value_fields().flat_map(|own| b.value_fields().map(move |its| (own, its)));
        is_comparable
            && cells.any(|(own, its)| {
                own.name == its.name && contradict(&own.name, [&own.value, &its.value])
            })
    }
}

/// What an entry that is no question is about. A heading alone may be any document's.
fn name_of(entry: &Entry) -> String {
    let path = entry.passage.section_path();
    let headings = path.iter().filter(|heading| !heading.starts_with("Sheet"));
    let label = entry.lead().filter(|_| !entry.fields.is_empty());
    match entry.shape {
        Shape::Prose | Shape::Item if path.len() < 2 => String::new(),
        _ => headings.copied().map(knowledge::without_number).chain(label).collect(),
    }
}

fn is_taught(entry: &Entry) -> bool {
    entry.passage.file == TAUGHT_FILE
}
