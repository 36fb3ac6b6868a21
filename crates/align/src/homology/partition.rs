//! Homology partitioning, after GraphPart (Teufel et al. 2023) without its moving step.

use std::{cmp::Reverse, collections::BTreeMap};

use plastiloc_core::Error;
use plastiloc_seq::Residue;
use rayon::prelude::*;

use super::identity::against;
use crate::{Result, Targets};

/// Splits sequences into parts with no close relatives between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Partitioning {
    /// Sequences in different parts have at most this [identity](crate::Identity::fraction).
    pub threshold: f32,
    /// The relative size of each part.
    pub shares: Vec<f64>,
}

impl Default for Partitioning {
    /// 85% and 15%, at 40% identity.
    fn default() -> Self {
        Self { threshold: 0.4, shares: vec![0.85, 0.15] }
    }
}

/// A cluster's number of members in each stratum.
type Census = BTreeMap<usize, usize>;

impl Partitioning {
    /// Each sequence's part, or `None` if it had to be dropped. Each of the `strata` (a number for
    /// each sequence, such as its class) is spread over the parts by their shares.
    ///
    /// Relatives are merged, the closest first, while the cluster still fits into a part. Clusters
    /// are dealt out, the largest first. Then the sequence with most relatives in other parts is
    /// dropped until none has any. Takes O(n²) local alignments, in parallel; at thresholds from 0.3
    /// up, only pairs that score at least the threshold for each residue are aligned globally.
    pub fn split(
        &self,
        sequences: &[impl AsRef<[Residue]>],
        strata: &[usize],
    ) -> Result<Vec<Option<usize>>> {
        Error::require(
            self.threshold > 0.0 && self.threshold <= 1.0,
            "threshold",
            "above 0 and at most 1",
        )?;
        let total: f64 = self.shares.iter().sum();
        let usable = self.shares.len() >= 2
            && total.is_finite()
            && self.shares.iter().all(|&share| share > 0.0);
        Error::require(usable, "shares", "two or more positive numbers")?;
        Error::check_size("strata", sequences.len(), strata.len())?;

        let mut sizes = Census::new();
        strata.iter().for_each(|&stratum| *sizes.entry(stratum).or_default() += 1);
        let quota = |share: f64| {
            sizes.iter().map(|(&stratum, &size)| (stratum, size as f64 * share / total)).collect()
        };
        let mut room: Vec<BTreeMap<usize, f64>> = self.shares.iter().copied().map(quota).collect();
        let pairs = close_pairs(&Targets::new(sequences)?, self.threshold);
        let fits = |stratum: usize, count: usize| {
            room.iter().any(|part| count as f64 <= part[&stratum].ceil())
        };

        let mut parts = vec![None; strata.len()];
        for (members, census) in clusters(&pairs, strata, fits) {
            let appeal = |part: usize| -> f64 {
                census.iter().map(|(stratum, &count)| count as f64 * room[part][stratum]).sum()
            };
            let part =
                (0..room.len()).rev().max_by(|&a, &b| appeal(a).total_cmp(&appeal(b))).unwrap_or(0);
            census.iter().for_each(|(&stratum, &count)| {
                *room[part].entry(stratum).or_default() -= count as f64
            });
            members.into_iter().for_each(|member| parts[member] = Some(part));
        }
        drop_bridges(&mut parts, &pairs);
        Ok(parts)
    }
}

/// The pairs above the threshold, the closest first.
fn close_pairs(targets: &Targets, threshold: f32) -> Vec<(usize, usize)> {
    let sequences = targets.sequences();
    // A pair at 30% identity scores about 0.8 a residue. Below that, unrelated pairs come too close.
    let floor = if threshold >= 0.3 { threshold } else { 0.0 };
    let of_query = |a: usize| {
        let longer = sequences[a].len() as f32;
        let mut others = Vec::new();
        targets.visit_half(a, |b, score| {
            if a != b
                && sequences[b].len() as f32 >= threshold * longer
                && score as f32 >= floor * longer
            {
                others.push(b);
            }
        });
        let found =
            against(&sequences[a], &others.iter().map(|&b| &sequences[b]).collect::<Vec<_>>());
        let pairs = found.into_iter().zip(others).map(move |(found, b)| (found.fraction(), a, b));
        pairs.filter(|pair| pair.0 > threshold)
    };
    let mut pairs: Vec<_> = (0..sequences.len()).into_par_iter().flat_map_iter(of_query).collect();
    pairs.sort_by(|x, y| y.0.total_cmp(&x.0));
    pairs.into_iter().map(|(_, a, b)| (a, b)).collect()
}

/// Single linkage that refuses a merger which no part could hold. The largest cluster comes first.
fn clusters(
    pairs: &[(usize, usize)],
    strata: &[usize],
    fits: impl Fn(usize, usize) -> bool,
) -> Vec<(Vec<usize>, Census)> {
    let mut homes: Vec<usize> = (0..strata.len()).collect();
    let single = |member: usize| (vec![member], Census::from([(strata[member], 1)]));
    let mut clusters: Vec<_> = (0..strata.len()).map(single).collect();
    for &(a, b) in pairs {
        let mut ends = [homes[a], homes[b]];
        ends.sort_by_key(|&cluster| clusters[cluster].0.len());
        let Ok([small, large]) = clusters.get_disjoint_mut(ends) else { continue };
        if small
            .1
            .iter()
            .all(|(&stratum, count)| fits(stratum, count + large.1.get(&stratum).unwrap_or(&0)))
        {
            let (members, census) = std::mem::take(small);
            members.iter().for_each(|&member| homes[member] = ends[1]);
            large.0.extend(members);
            census
                .into_iter()
                .for_each(|(stratum, count)| *large.1.entry(stratum).or_default() += count);
        }
    }
    clusters.sort_by_key(|(members, _)| Reverse(members.len()));
    clusters
}

fn drop_bridges(parts: &mut [Option<usize>], pairs: &[(usize, usize)]) {
    let mut across = vec![Vec::new(); parts.len()];
    for &(a, b) in pairs.iter().filter(|&&(a, b)| parts[a] != parts[b]) {
        across[a].push(b);
        across[b].push(a);
    }
    while let Some(worst) = (0..parts.len()).max_by_key(|&member| across[member].len())
        && !across[worst].is_empty()
    {
        parts[worst] = None;
        for other in std::mem::take(&mut across[worst]) {
            across[other].retain(|&member| member != worst);
        }
    }
}
