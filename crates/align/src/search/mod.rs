//! Database search by a cascade of filters.
//!
//! Words like the query's are looked up in an index; the 31 letters around each occurrence are scored,
//! 64 occurrences at a time; survivors are extended without gaps and chained; and the most promising
//! targets are aligned exactly. The filters can lose a hit but never change its score.

mod complexity;
mod memory;
mod seeds;
mod segments;
mod settings;
#[cfg(test)]
mod tests;
mod words;

use std::{cmp::Reverse, sync::Arc};

use fearless_simd::dispatch;
use plastiloc_core::simd::level;
use plastiloc_seq::Residue;
use serde::{Deserialize, Serialize};

pub use self::settings::{Sensitivity, Settings};
pub(crate) use self::{complexity::Bias, segments::Candidate};
use self::{segments::Segments, settings::Effort, words::Words};
use crate::{
    Result, SearchSpace, Sequences, bits,
    kernel::{Alignment, Batch, Striped},
    rows::{self, Row},
};

/// A database sequence that resembles the query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// Its place in the database.
    pub target: usize,
    /// The Smith-Waterman score, after correction for the query's local composition.
    pub score: i32,
    /// That score in bits.
    pub bits: f32,
    /// The number of unrelated sequences expected to score as well.
    pub evalue: f64,
}

/// Residues to an entry of [`Index::first_targets`].
const STRIDE: usize = 128;

/// A searchable database: 4 MB plus 5.5 bytes a residue. It serialises as its [`Sequences`] alone,
/// and is rebuilt on loading.
#[derive(Clone, Deserialize)]
#[serde(from = "Sequences")]
pub struct Index {
    sequences: Sequences,
    words: Arc<Words>,
    /// The sequence that holds the first residue of each stride.
    first_targets: Vec<u32>,
}

impl Index {
    /// Copies and indexes `references`: on the calling thread, or in parallel from 16 M residues up.
    pub fn new(references: impl IntoIterator<Item = impl AsRef<[Residue]>>) -> Result<Self> {
        Sequences::new(references).map(Self::from)
    }

    /// The database, in the order given.
    pub fn sequences(&self) -> &Sequences {
        &self.sequences
    }

    /// The relatives of `query`: the best first, ties in database order. Runs on the calling thread.
    pub fn search(&self, query: &[Residue], settings: Settings) -> Vec<Hit> {
        self.search_among(query, settings, |_| true)
    }

    /// As [`Index::search`], among the targets that are `allowed`: to leave out the query itself or
    /// its fold without building another index. E-values still refer to the whole database.
    pub fn search_among(
        &self,
        query: &[Residue],
        settings: Settings,
        allowed: impl Fn(usize) -> bool,
    ) -> Vec<Hit> {
        let mut search =
            Search::new(self, query, rows::of_sequence(query), Bias::Removed, settings);
        search.candidates.retain(|candidate| allowed(candidate.target));
        search.hits()
    }

    #[inline]
    fn target_at(&self, position: usize) -> usize {
        let mut target = self.first_targets[position / STRIDE] as usize;
        while self.sequences.span(target).end <= position {
            target += 1;
        }
        target
    }
}

impl From<Sequences> for Index {
    fn from(sequences: Sequences) -> Self {
        let mut first_targets = Vec::new();
        for target in 0..sequences.len() {
            first_targets.resize(sequences.span(target).end.div_ceil(STRIDE), target as u32);
        }
        Self { words: Arc::new(Words::new(sequences.residues())), sequences, first_targets }
    }
}

impl Serialize for Index {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sequences.serialize(serializer)
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Index")
            .field("sequences", &self.sequences.len())
            .finish_non_exhaustive()
    }
}

/// One query's search, between the filters and the exact alignments.
pub(crate) struct Search<'a> {
    sequences: &'a Sequences,
    settings: Settings,
    space: SearchSpace,
    pub rows: Vec<Row>,
    /// The lowest significant score.
    pub cutoff: i32,
    /// The most promising first.
    pub candidates: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub fn new(
        index: &'a Index,
        query: &[Residue],
        rows: Vec<Row>,
        bias: Bias,
        settings: Settings,
    ) -> Self {
        let sequences = &index.sequences;
        let space = SearchSpace::new(query.len(), sequences.residues().len(), sequences.len());
        let cutoff = space.cutoff(settings.evalue);
        let effort = settings.sensitivity.effort();
        let rows = if bias == Bias::Removed { rows::corrected(&rows) } else { rows };
        let mut segments = Segments::new(index, &rows);
        let tables = index.words.tables();
        dispatch!(level(), simd => seeds::find(simd, tables, (query, &rows), bias, &effort, |seeds| segments.extend(seeds)));
        let strays = effort.strays.0 + effort.strays.1 * sequences.len() as f64;
        let candidates = segments.candidates(space.ungapped_cutoff(strays).min(cutoff));
        Self { sequences, settings, space, rows, cutoff, candidates }
    }

    /// Makes candidates of an earlier round's hits, whether or not the filters found them again.
    pub fn recall(&mut self, hits: &[Hit]) {
        self.candidates
            .extend(hits.iter().map(|hit| Candidate { target: hit.target, estimate: hit.score }));
        self.candidates.sort_unstable_by_key(|candidate| (candidate.target, -candidate.estimate));
        self.candidates.dedup_by_key(|candidate| candidate.target);
        self.candidates.sort_by_key(|candidate| -candidate.estimate);
    }

    fn hit(&self, target: usize, score: i32) -> Hit {
        Hit { target, score, bits: bits(score), evalue: self.space.evalue(score) }
    }

    /// Keeps the candidates that could be reported. Where many are doubtful, the 8-bit kernel
    /// settles them at a fraction of the cost of aligning each.
    fn shortlist(&mut self) {
        // Estimates rank targets only roughly, so the close runners-up are aligned too.
        let wanted = self.settings.max_hits;
        if let Some(last) = self.candidates.get(wanted.wrapping_sub(1)) {
            let close = self
                .candidates
                .partition_point(|next| next.estimate >= last.estimate - last.estimate / 4);
            self.candidates.truncate(close);
        }
        self.candidates.truncate(wanted.saturating_add(wanted.div_ceil(2)));
        let sure = self.candidates.partition_point(|candidate| candidate.estimate >= self.cutoff);
        let mut doubtful = self.candidates.split_off(sure);
        doubtful.sort_by_key(|candidate| Reverse(self.sequences[candidate.target].len()));
        let targets: Vec<_> =
            doubtful.iter().map(|candidate| &self.sequences[candidate.target]).collect();
        let cutoff = self.cutoff.min(Batch::OVERFLOW.into()) as u8;
        for (first, batch) in Batch::cover(&targets) {
            let Some(batch) = batch else {
                self.candidates.push(doubtful[first]);
                continue;
            };
            let scored =
                doubtful[first..][..batch.len()].iter().zip(batch.scores(level(), &self.rows));
            self.candidates
                .extend(scored.filter(|&(_, score)| score >= cutoff).map(|(kept, _)| kept));
        }
    }

    pub fn hits(self) -> Vec<Hit> {
        let scored = self.finish(|striped, target| (striped.score(target), ()));
        scored.into_iter().map(|(hit, ())| hit).collect()
    }

    pub fn alignments(self) -> Vec<(Hit, Alignment)> {
        self.finish(|striped, target| striped.align(target))
    }

    fn finish<T>(mut self, align: impl Fn(&mut Striped, &[Residue]) -> (i32, T)) -> Vec<(Hit, T)> {
        self.shortlist();
        if self.candidates.is_empty() {
            return Vec::new();
        }
        let mut striped = Striped::new(level(), &self.rows);
        let mut hits = Vec::new();
        for &Candidate { target, .. } in &self.candidates {
            let (score, detail) = align(&mut striped, &self.sequences[target]);
            if score >= self.cutoff {
                hits.push((self.hit(target, score), detail));
            }
        }
        hits.sort_unstable_by_key(|(hit, _)| (-hit.score, hit.target));
        hits.truncate(self.settings.max_hits);
        hits
    }
}
