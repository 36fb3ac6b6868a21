//! What each column of a multiple alignment has seen, with relatives weighted down by position-based
//! weights (Henikoff and Henikoff 1994).
//!
//! A column is judged by the sequences that cover it, over the block of columns that they all cover.

use std::{array::from_fn, ops::Range, sync::LazyLock};

use plastiloc_seq::Residue;

use crate::{
    kernel::{Alignment, GAP},
    scoring::BACKGROUND,
};

/// The most independent observations that a column is credited with.
const MAX_OBSERVATIONS: usize = 400;
/// A block reaches at most this far beyond its own columns, which bounds the work.
const REACH: usize = 60;

/// A value for each standard amino acid.
pub(super) type Acids = [f32; Residue::STANDARD];
/// A value for each residue and for the gap.
type Codes = [f32; GAP as usize + 1];

pub(super) struct Column {
    pub position: usize,
    pub frequencies: Acids,
    /// How many independent sequences they are worth, beyond the first.
    pub observations: f32,
}

/// The columns that hold a standard amino acid. `alignments` come best first.
pub(super) fn summarise(query: &[Residue], alignments: Vec<Alignment>) -> Vec<Column> {
    let own = Alignment { start: 0, codes: query.iter().map(|&residue| residue as u8).collect() };
    let alignments = without_copies(own, alignments);
    let mut edges: Vec<_> =
        alignments.iter().flat_map(|aligned| [aligned.start, aligned.end()]).collect();
    edges.sort_unstable();
    edges.dedup();

    let mut columns = Vec::with_capacity(query.len());
    for &[first, end] in edges.array_windows() {
        let covering =
            alignments.iter().filter(|aligned| aligned.start <= first && end <= aligned.end());
        let widest = first.saturating_sub(REACH)..end + REACH;
        let block = covering.clone().fold(widest, |block, aligned| {
            block.start.max(aligned.start)..block.end.min(aligned.end())
        });
        let rows: Vec<_> = covering
            .map(|aligned| &aligned.codes[block.start - aligned.start..][..block.len()])
            .collect();

        let counts = tally(&rows, 0..block.len(), |_| 1.0);
        let observations = (observations(&counts).min(rows.len() as f32) - 1.0).max(0.0);
        let shares: Vec<Codes> = counts.iter().map(shares).collect();
        let weight = |row: &[u8]| {
            shares.iter().zip(row).map(|(shares, &code)| shares[usize::from(code)]).sum()
        };
        let weighted = tally(&rows, first - block.start..end - block.start, weight);
        for (position, weights) in
            (first..).zip(weighted).filter(|(_, weights)| variety(weights) > 0)
        {
            // A gap says that nothing in particular is needed here.
            let masses: Acids =
                from_fn(|acid| weights[acid] + weights[usize::from(GAP)] * BACKGROUND[acid]);
            let total: f32 = masses.iter().sum();
            columns.push(Column {
                position,
                frequencies: masses.map(|mass| mass / total),
                observations,
            });
        }
    }
    columns
}

/// Drops each alignment that is identical to the query, or 94% identical to a recently kept one.
/// They come in order of score, so copies lie close together.
fn without_copies(own: Alignment, alignments: Vec<Alignment>) -> Vec<Alignment> {
    const LOOK_BACK: usize = 64;
    let alike = |a: &Alignment, b: &Alignment, percent: usize| {
        let start = a.start.max(b.start);
        let [a, b] = [a, b].map(|side| side.codes.get(start - side.start..).unwrap_or_default());
        let same: u32 = a.iter().zip(b).map(|(a, b)| u32::from(a == b)).sum();
        same > 0 && 100 * same as usize >= percent * a.len().min(b.len())
    };
    let mut kept = vec![own];
    for alignment in alignments {
        let mut recent = kept[1..].iter().rev().take(LOOK_BACK);
        if !alike(&kept[0], &alignment, 100) && !recent.any(|other| alike(other, &alignment, 94)) {
            kept.push(alignment);
        }
    }
    kept
}

fn tally(rows: &[&[u8]], columns: Range<usize>, weight: impl Fn(&[u8]) -> f32) -> Vec<Codes> {
    let mut totals = vec![Codes::default(); columns.len()];
    for row in rows {
        let weight = weight(row);
        for (totals, &code) in totals.iter_mut().zip(&row[columns.clone()]) {
            totals[usize::from(code)] += weight;
        }
    }
    totals
}

/// The number of different standard amino acids.
fn variety(counts: &Codes) -> usize {
    counts[..Residue::STANDARD].iter().filter(|&&count| count > 0.0).count()
}

/// What a sequence earns for each code in a column: the kinds share equally, and so do the sequences
/// of a kind.
fn shares(counts: &Codes) -> Codes {
    let kinds = counts.iter().filter(|&&count| count > 0.0).count() as f32;
    counts.map(|count| 1.0 / (kinds * count.max(1.0)))
}

/// The number of independent draws that would show as many different amino acids as the more varied
/// half of the block's columns does (Altschul et al. 2009).
fn observations(block: &[Codes]) -> f32 {
    static EXPECTED: LazyLock<[f32; MAX_OBSERVATIONS + 1]> = LazyLock::new(|| {
        from_fn(|draws| BACKGROUND.iter().map(|p| 1.0 - (1.0 - p).powi(draws as i32)).sum())
    });
    let mut varieties: Vec<_> = block.iter().map(variety).collect();
    varieties.sort_unstable_by(|a, b| b.cmp(a));
    let upper = &varieties[..(varieties.len() / 2).max(1)];
    let mean = upper.iter().sum::<usize>() as f32 / upper.len() as f32;
    let draws = EXPECTED.partition_point(|&expected| expected <= mean).clamp(1, MAX_OBSERVATIONS);
    let excess = (EXPECTED[draws] - mean) / (EXPECTED[draws] - EXPECTED[draws - 1]).max(1e-6);
    draws as f32 - excess.clamp(0.0, 1.0)
}
