//! BM25 over tantivy. Queries are built from terms, so no question is ever read as syntax.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use tantivy::collector::{FilterCollector, TopDocs};
use tantivy::columnar::Column;
use tantivy::index::SegmentMeta;
use tantivy::query::{BooleanQuery, BoostQuery, Query, TermQuery};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{Index, IndexWriter, ReloadPolicy, Searcher, TantivyDocument};

use super::analysis::{self, Term};
use super::store::{Admits, PassageId, Store};
use crate::knowledge::Entry;
use crate::{files, text};

const ID: &str = "id";
const WRITER_MEMORY_BYTES: usize = 80 << 20;
/// A query reads the postings of its rarest terms up to this many. In a large corpus the commonest
/// terms cost the most time and say the least.
const POSTINGS_BUDGET: u64 = 150_000;
/// Up to this size, deleted passages are purged at once, so scores equal a fresh index's.
const ALWAYS_PURGE_BELOW: u32 = 20_000;

/// Where in a passage a term is looked for.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Part {
    Text,
    Lead,
    Headings,
    /// The pinyin of the text's pairs.
    Sound,
}

impl Part {
    const NAMES: [&str; 4] = ["text", "lead", "headings", "sound"];

    fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub part: Part,
    pub term: String,
    pub weight: f32,
}

pub struct KeywordIndex {
    /// That of the store when it was written. `None` if a writer replaced it while it was being opened.
    pub generation: Option<String>,
    searcher: Searcher,
    /// One column for each segment.
    ids: Vec<Column<u64>>,
}

impl KeywordIndex {
    pub fn open(folder: &Path) -> Result<Self> {
        let index = Index::open_in_dir(folder)?;
        let before = index.load_metas()?.payload;
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let searcher = reader.searcher();
        let ids = searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64(ID));
        let generation = index.load_metas()?.payload.filter(|after| Some(after) == before.as_ref());
        Ok(Self { generation, ids: ids.collect::<Result<_, _>>()?, searcher })
    }

    /// Whether some passage has a term, in its text or its headings.
    pub fn has(&self, term: &Term) -> bool {
        [Part::Text, Part::Headings]
            .into_iter()
            .any(|part| self.passages_with(part, &term.text()) > 0)
    }

    pub fn passages_with(&self, part: Part, term: &str) -> u64 {
        self.searcher.doc_freq(&tantivy::Term::from_field_text(part.field(), term)).unwrap_or(0)
    }

    /// BM25's weight for a term: high if it is rare, and highest if no passage has it.
    pub fn rarity(&self, term: &str) -> f32 {
        self.rarity_among(self.passages_with(Part::Text, term))
    }

    pub fn entry_count(&self) -> u64 {
        self.searcher.num_docs()
    }

    pub fn rarity_of_one(&self) -> f32 {
        self.rarity_among(1)
    }

    fn rarity_among(&self, passage_count: u64) -> f32 {
        let (all, with) = (self.searcher.num_docs() as f32, passage_count as f32);
        (1.0 + ((all - with).max(0.0) + 0.5) / (with + 0.5)).ln()
    }

    /// The best passages for any of the clauses, best first.
    pub fn search(
        &self,
        clauses: &[Clause],
        limit: usize,
        admits: Option<Admits>,
    ) -> Result<Vec<(PassageId, f32)>> {
        let mut present: Vec<(u64, &Clause)> = clauses
            .iter()
            .map(|clause| (self.passages_with(clause.part, &clause.term), clause))
            .collect();
        present.retain(|(postings, _)| *postings > 0);
        present.sort_by_key(|(postings, _)| *postings);
        let mut spent = 0;
        let affordable = present.into_iter().take_while(|(postings, _)| {
            let within_budget = spent < POSTINGS_BUDGET;
            spent += postings;
            within_budget
        });
        let queries = affordable.map(|(_, Clause { part, term, weight })| {
            let term = TermQuery::new(
                tantivy::Term::from_field_text(part.field(), term),
                IndexRecordOption::WithFreqs,
            );
            Box::new(BoostQuery::new(Box::new(term), *weight)) as Box<dyn Query>
        });
        let query = BooleanQuery::union(queries.collect());
        let best = TopDocs::with_limit(limit).order_by_score();
        // Unfiltered, tantivy would skip by block-max WAND, which is slower for so many short terms.
        let is_admitted = move |id: u64| admits.as_ref().is_none_or(|admits| admits(id));
        let found =
            self.searcher.search(&query, &FilterCollector::new(ID.into(), is_admitted, best));
        let hits = found?.into_iter().filter_map(|(score, address)| {
            Some((self.ids[address.segment_ord as usize].first(address.doc_id)?, score))
        });
        Ok(hits.collect())
    }

    fn passage_ids(&self) -> HashSet<PassageId> {
        let segments = self.searcher.segment_readers().iter().zip(&self.ids);
        segments
            .flat_map(|(segment, ids)| segment.doc_ids_alive().filter_map(|doc| ids.first(doc)))
            .collect()
    }
}

/// Makes the index hold exactly the store's passages, as of this generation, from whatever state it is
/// in. Returns whether it was damaged, and so had to be written afresh.
pub fn bring_up_to_date(folder: &Path, store: &Store, generation: &str) -> Result<bool> {
    let existed = folder.exists();
    // Checksums come first: a damaged file can make a reader panic.
    let is_sound = Index::open_in_dir(folder)
        .and_then(|index| index.validate_checksum())
        .is_ok_and(|damaged| damaged.is_empty());
    if let Some(existing) = is_sound.then(|| KeywordIndex::open(folder).ok()).flatten() {
        let update = || {
            write_difference(
                &Index::open_in_dir(folder)?,
                store,
                &existing.passage_ids(),
                generation,
            )
        };
        // A writer that was killed may leave files that stop the next one.
        if existing.generation.as_deref() == Some(generation) || update().is_ok() {
            return Ok(false);
        }
    }
    // Written beside the old one, which a full disk must not cost.
    let staging = folder.with_extension("partial");
    write_difference(&create(&staging)?, store, &HashSet::new(), generation)?;
    let _ = std::fs::remove_dir_all(folder);
    std::fs::rename(staging, folder)?;
    Ok(existed)
}

/// Rewrites each segment that has deleted passages, whose words it would otherwise keep.
pub fn purge(folder: &Path) -> Result<()> {
    merge_segments(&Index::open_in_dir(folder)?, SegmentMeta::has_deletes)
}

fn create(folder: &Path) -> Result<Index> {
    let _ = std::fs::remove_dir_all(folder);
    files::create_folder(folder)?;
    let mut schema = Schema::builder();
    // Analysis is ours; tantivy receives finished terms with spaces between them.
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    for name in Part::NAMES {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    schema.add_u64_field(ID, INDEXED | FAST);
    Ok(Index::create_in_dir(folder, schema.build())?)
}

fn write_difference(
    index: &Index,
    store: &Store,
    indexed: &HashSet<PassageId>,
    generation: &str,
) -> Result<()> {
    let id_field = index.schema().get_field(ID)?;
    let wanted = store.searched_ids()?;
    let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
    for id in indexed.difference(&wanted) {
        writer.delete_term(tantivy::Term::from_field_u64(id_field, *id));
    }
    let mut added: Vec<PassageId> = wanted.difference(indexed).copied().collect();
    added.sort_unstable();
    for id in added {
        if let Some(entry) = store.entry(id, &|_| true)? {
            let mut document = document_of(&entry);
            document.add_u64(id_field, id);
            writer.add_document(document)?;
        }
    }
    let mut commit = writer.prepare_commit()?;
    commit.set_payload(generation);
    commit.commit()?;
    writer.wait_merging_threads()?;

    // Deleted passages count in BM25's statistics until their segment is rewritten.
    merge_segments(index, |segment| {
        segment.has_deletes()
            && (segment.max_doc() < ALWAYS_PURGE_BELOW
                || segment.num_deleted_docs() > segment.max_doc() / 20)
    })
}

fn merge_segments(index: &Index, is_wanted: impl Fn(&SegmentMeta) -> bool) -> Result<()> {
    let segments = index.searchable_segment_metas()?;
    let wanted: Vec<_> =
        segments.iter().filter(|segment| is_wanted(segment)).map(SegmentMeta::id).collect();
    // The list would keep the old segments' files from being removed.
    drop(segments);
    if !wanted.is_empty() {
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
        writer.merge(&wanted).wait()?;
        writer.garbage_collect_files().wait()?;
        writer.wait_merging_threads()?;
    }
    Ok(())
}

fn document_of(entry: &Entry) -> TantivyDocument {
    let terms_of = |text: &str| analysis::terms(&text::fold(text));
    let wordings = entry.all_wordings().collect::<Vec<_>>().join(" ");
    let text_terms = terms_of(&entry.searched_text());
    let spelt = |terms: &[Term]| terms.iter().map(Term::text).collect::<Vec<_>>().join(" ");
    let mut document = TantivyDocument::new();
    document.add_text(Part::Text.field(), spelt(&text_terms));
    document.add_text(Part::Lead.field(), spelt(&terms_of(&wordings)));
    document.add_text(Part::Headings.field(), spelt(&terms_of(&entry.passage.headings.join(" "))));
    document.add_text(
        Part::Sound.field(),
        text_terms.iter().filter_map(Term::sound).collect::<Vec<_>>().join(" "),
    );
    document
}
