//! Nearest neighbours over usearch, with vectors of one byte a dimension in a memory-mapped file.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use memmap2::Mmap;
use rayon::prelude::*;
use usearch::{Index, IndexOptions, MetricKind, ScalarKind};

use super::store::{Admits, Hash, PassageId};
use crate::models::vectors;

/// Up to this many vectors, comparing with all of them takes a few milliseconds and misses none.
const EXACT_SEARCH_LIMIT: usize = 20_000;
/// With a filter, all of them have to be put in order.
const FILTERED_EXACT_LIMIT: usize = 5000;
/// How widely the graph is explored. The benchmark measures the recall that this buys.
const SEARCH_BREADTH: usize = 256;
/// The same while a vector is added, which is most of a first index's time.
const BUILD_BREADTH: usize = 48;
const VECTORS_PER_BATCH: usize = 4096;

/// Which of an entry's texts a vector is of.
pub type Facet = u16;
const FACETS: u64 = 1 << Facet::BITS;

fn key_of(id: PassageId, facet: Facet) -> u64 {
    id * FACETS + u64::from(facet)
}

/// Uses the whole range of a byte. Cosine similarity does not care about the scale.
pub fn quantize(vector: &[f32]) -> Vec<i8> {
    let largest = vector.iter().fold(f32::EPSILON, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| (value / largest * 127.0).round() as i8).collect()
}

/// The vector of length 1 that a quantised one stands for.
pub fn restore(vector: &[i8]) -> Vec<f32> {
    vectors::normalized(vector.iter().copied().map(f32::from).collect())
}

/// Locked, because usearch has room for only so many searches at once.
pub struct VectorIndex {
    index: Mutex<Index>,
    /// What the index reads from. It is declared last, so it is dropped last.
    _file: Mmap,
}

impl VectorIndex {
    /// usearch is given bytes, because it cannot open a Windows path that is not ASCII.
    #[allow(unsafe_code)]
    pub fn view(path: &Path) -> Result<Self> {
        // SAFETY: a published vector file is replaced or removed, and never written in place.
        let file = unsafe { Mmap::map(&File::open(path)?) }?;
        let index = Index::new(&Index::metadata_from_buffer(&file)?.into())?;
        // SAFETY: the mapping outlives the index, and does not move with its handle.
        unsafe { index.view_from_buffer(&file) }?;
        index.change_expansion_search(SEARCH_BREADTH);
        Ok(Self { index: Mutex::new(index), _file: file })
    }

    /// Empty if the passage has not been embedded yet.
    pub fn facets(&self, id: PassageId) -> Vec<Vec<f32>> {
        facets(&self.index.lock().unwrap_or_else(std::sync::PoisonError::into_inner), id)
    }

    /// The nearest passages together with those in `also`, by cosine similarity, best first.
    pub fn search(
        &self,
        query: &[f32],
        limit: usize,
        admits: Option<Admits>,
        also: impl Iterator<Item = PassageId>,
    ) -> Result<Vec<(PassageId, f32)>> {
        let index = self.index.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if index.size() == 0 {
            return Ok(Vec::new());
        }
        let bytes = quantize(query);
        let nearest = match &admits {
            Some(_) if index.size() <= FILTERED_EXACT_LIMIT => {
                index.exact_search(&bytes, index.size())
            }
            Some(admits) => index.filtered_search(&bytes, limit, |key| admits(key / FACETS)),
            None if index.size() <= EXACT_SEARCH_LIMIT => index.exact_search(&bytes, limit),
            None => index.search(&bytes, limit),
        };
        let nearest = nearest?
            .keys
            .into_iter()
            .map(|key| key / FACETS)
            .filter(|id| admits.as_ref().is_none_or(|admits| admits(*id)));
        let ids: HashSet<PassageId> = nearest.take(limit).chain(also).collect();
        let scored = ids.into_iter().filter_map(|id| {
            let each: Vec<f32> =
                facets(&index, id).iter().map(|facet| vectors::dot(facet, query)).collect();
            // The nearest facet counts most, and the others tell a whole entry from a stray sentence.
            let best = each.iter().copied().reduce(f32::max)?;
            Some((id, 0.75 * best + 0.25 * each.iter().sum::<f32>() / each.len() as f32))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        Ok(scored)
    }
}

fn facets(index: &Index, id: PassageId) -> Vec<Vec<f32>> {
    let mut stored = vec![0_i8; index.dimensions()];
    let restored = |facet| {
        index
            .get(key_of(id, facet), &mut stored)
            .is_ok_and(|count| count > 0)
            .then(|| restore(&stored))
    };
    (0..=Facet::MAX).map_while(restored).collect()
}

/// Writes an index of exactly the wanted vectors, starting from `previous` if that is readable.
pub fn write(
    previous: Option<&Path>,
    target: &Path,
    wanted: &HashMap<(PassageId, Facet), Hash>,
    stored: impl Fn(&Hash) -> Result<Option<Vec<i8>>>,
) -> Result<()> {
    let wanted: HashMap<u64, &Hash> =
        wanted.iter().map(|((id, facet), hash)| (key_of(*id, *facet), hash)).collect();
    let loaded = previous.and_then(|path| Index::restore_from_buffer(&fs::read(path).ok()?).ok());
    let index = match loaded.filter(|index| prune(index, &wanted)) {
        Some(index) => index,
        None => {
            let sample = wanted.values().find_map(|hash| stored(hash).transpose()).transpose()?;
            let dimensions = sample.map_or(1, |vector| vector.len());
            let (metric, quantization) = (MetricKind::Cos, ScalarKind::I8);
            Index::new(&IndexOptions {
                dimensions,
                metric,
                quantization,
                ..IndexOptions::default()
            })?
        }
    };
    index.change_expansion_add(BUILD_BREADTH);
    let mut missing: Vec<_> = wanted.iter().filter(|(key, _)| !index.contains(**key)).collect();
    missing.sort_unstable();
    // A loaded index has no spare room.
    index.reserve_capacity_and_threads(
        index.capacity() + missing.len(),
        rayon::current_num_threads() + 1,
    )?;
    for batch in missing.chunks(VECTORS_PER_BATCH) {
        let mut vectors = Vec::with_capacity(batch.len());
        for (key, hash) in batch {
            vectors.extend(stored(hash)?.map(|vector| (**key, vector)));
        }
        vectors.par_iter().try_for_each(|(key, vector)| index.add(*key, vector))?;
    }
    let mut bytes = vec![0; index.serialized_length()];
    index.save_to_buffer(&mut bytes)?;
    Ok(fs::write(target, bytes)?)
}

/// Removes the vectors that are no longer wanted. False if starting afresh is the better way.
fn prune(index: &Index, wanted: &HashMap<u64, &Hash>) -> bool {
    let kept = wanted.keys().filter(|key| index.contains(**key)).count();
    if kept * 2 <= index.size() {
        return false;
    }
    // usearch cannot list its keys, but they are small numbers, so each can be tried.
    for id in (0..).take_while(|_| index.size() > kept) {
        let keys =
            (0..=Facet::MAX).map(|facet| key_of(id, facet)).take_while(|key| index.contains(*key));
        if keys.filter(|key| !wanted.contains_key(key)).any(|key| index.remove(key).is_err()) {
            return false;
        }
    }
    true
}
