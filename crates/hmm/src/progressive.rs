//! Progressive alignment along an average-linkage tree of pairwise Forward scores.

use ndarray::Array2;
use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::{
    Alignment, Error, Result, alignment::Row, build::nodes_of_one, forward::Striped, merge::merge,
};

impl Alignment {
    /// The most sequences that [`progressive`](Self::progressive) aligns.
    pub const MAX_SEQUENCES: usize = 5_000;

    /// Aligns `sequences` from end to end, the most similar first.
    ///
    /// For n sequences of length L this takes O(n² L²) SIMD steps for the tree and O(n L²) for
    /// the alignment. Joining two groups needs a byte for each pair of their columns; more than
    /// 2³¹ pairs is an error.
    pub fn progressive(sequences: &[impl AsRef<[Residue]> + Sync]) -> Result<Self> {
        Error::check_limit("sequences to align", sequences.len(), Self::MAX_SEQUENCES)?;
        let sequences: Vec<&[Residue]> = sequences.iter().map(AsRef::as_ref).collect();
        let longest = sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
        Error::check_limit("residues in a sequence to align", longest, crate::Profile::MAX_STATES)?;
        let joins = joins(similarities(&sequences));
        let mut groups: Vec<(Vec<usize>, Vec<Row>)> = (sequences.iter().enumerate())
            .map(|(index, sequence)| {
                (vec![index], vec![sequence.iter().copied().map(Some).collect()])
            })
            .collect();
        for (kept, absorbed) in joins {
            let (members, rows) = std::mem::take(&mut groups[absorbed]);
            groups[kept].0.extend(members);
            groups[kept].1 = merge(&groups[kept].1, &rows)?;
        }
        let (members, rows) = groups.into_iter().next().ok_or(Error::Empty)?;
        let mut rows: Vec<_> = members.into_iter().zip(rows).collect();
        rows.sort_by_key(|(index, _)| *index);
        Self::new(rows.into_iter().map(|(_, row)| row).collect())
    }
}

/// Bits per residue of the shorter sequence, for each pair; only the lower triangle is filled.
fn similarities(sequences: &[&[Residue]]) -> Array2<f32> {
    let level = plastiloc_core::simd::level();
    let mut table = Array2::zeros((sequences.len(), sequences.len()));
    table.outer_iter_mut().into_par_iter().enumerate().for_each(|(index, mut row)| {
        let query = sequences[index];
        if !query.is_empty() {
            let profile = Striped::new(&nodes_of_one(query));
            for (cell, other) in row.iter_mut().zip(&sequences[..index]) {
                *cell = profile.score(level, other) / query.len().min(other.len()).max(1) as f32;
            }
        }
    });
    table
}

/// Average linkage: pairs of groups, each named by its first member, in the order of joining.
fn joins(mut similarity: Array2<f32>) -> Vec<(usize, usize)> {
    let cell = |a: usize, b: usize| (a.max(b), a.min(b));
    let mut sizes = vec![1.0; similarity.nrows()];
    let mut alive: Vec<usize> = (0..sizes.len()).collect();
    let mut joins = Vec::new();
    // Following nearest neighbours until two are each other's makes this O(n²).
    let mut chain: Vec<usize> = Vec::new();
    while alive.len() > 1 {
        let tip = chain.pop().unwrap_or(alive[0]);
        let others = chain.last().into_iter().chain(&alive).copied().filter(|&other| other != tip);
        let is_closer = |a, b| similarity[cell(tip, a)] > similarity[cell(tip, b)];
        let nearest =
            others.reduce(|best, other| if is_closer(other, best) { other } else { best });
        let nearest = nearest.unwrap_or(tip);
        if chain.pop_if(|last| *last == nearest).is_none() {
            chain.extend([tip, nearest]);
            continue;
        }
        let (absorbed, kept) = cell(tip, nearest);
        alive.retain(|&group| group != absorbed);
        let share = sizes[absorbed] / (sizes[kept] + sizes[absorbed]);
        for &other in alive.iter().filter(|&&other| other != kept) {
            let (old, new) = (similarity[cell(kept, other)], similarity[cell(absorbed, other)]);
            similarity[cell(kept, other)] = (old + share * (new - old)).min(old.max(new));
        }
        sizes[kept] += sizes[absorbed];
        joins.push((kept, absorbed));
    }
    joins
}
