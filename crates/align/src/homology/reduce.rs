//! Greedy homology reduction, after CD-HIT (Li and Godzik 2006).

use std::cmp::Reverse;

use plastiloc_core::Error;
use plastiloc_seq::Residue;
use rayon::prelude::*;

use super::identity::against;
use crate::{
    Index, Result, Settings, rows,
    search::{Bias, Search},
};

/// Sequences compared in parallel before the representatives are brought up to date.
const AT_ONCE: usize = 64;

/// Each sequence's representative; keep those that represent themselves. From the longest down, a
/// sequence joins the representative that matches most of its residues in a [global
/// alignment](crate::identity), if that share reaches `threshold` (0.4 to 1). Relatives come from a
/// sensitive search, which sees nothing in a sequence of under eight residues. Runs in parallel.
pub fn representatives(sequences: &[impl AsRef<[Residue]>], threshold: f32) -> Result<Vec<usize>> {
    Error::require((0.4..=1.0).contains(&threshold), "threshold", "between 0.4 and 1")?;
    let index = Index::new(sequences)?;
    let sequences = index.sequences();
    let rank = |member: usize| (Reverse(sequences[member].len()), member);
    let mut order: Vec<usize> = (0..sequences.len()).collect();
    order.sort_by_key(|&member| rank(member));

    let mut chosen: Vec<usize> = (0..sequences.len()).collect();
    for members in order.chunks(AT_ONCE) {
        let matches: Vec<_> = (members.par_iter())
            .map(|&member| {
                let eligible = |other: usize| chosen[other] == other && rank(other) < rank(member);
                covering(&index, &sequences[member], threshold, eligible)
            })
            .collect();
        for (&member, matches) in members.iter().zip(matches) {
            chosen[member] =
                matches.into_iter().find(|&other| chosen[other] == other).unwrap_or(member);
        }
    }
    Ok(chosen)
}

/// The eligible sequences that match `threshold` of the query's residues, the closest first.
fn covering(
    index: &Index,
    query: &[Residue],
    threshold: f32,
    eligible: impl Fn(usize) -> bool,
) -> Vec<usize> {
    // No correction for composition: two copies of a repeat are as redundant as any others.
    let settings = Settings { evalue: 10.0, ..Settings::SENSITIVE };
    let search = Search::new(index, query, rows::of_sequence(query), Bias::Kept, settings);
    // An identity scores about 5, so this floor leaves a wide margin for the estimate.
    let floor = (threshold * threshold * query.len() as f32) as i32;
    let promising = search.candidates.iter().filter(|candidate| candidate.estimate >= floor);
    let others: Vec<_> =
        promising.map(|candidate| candidate.target).filter(|&other| eligible(other)).collect();
    let targets: Vec<_> = others.iter().map(|&other| &index.sequences()[other]).collect();
    let mut matches: Vec<_> = (against(query, &targets).into_iter().zip(others))
        .filter(|(found, _)| found.identical as f32 / query.len() as f32 >= threshold)
        .map(|(found, other)| (Reverse(found.identical), other))
        .collect();
    matches.sort_unstable();
    matches.into_iter().map(|(_, other)| other).collect()
}
