//! Single-linkage clustering by homology.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plastiloc_core::{Error, simd::level};
use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::{
    Index, Result, Settings,
    kernel::Striped,
    rows,
    search::{Bias, Search},
};

/// Each sequence's family: the connected components of the graph that joins two sequences when
/// either finds the other at `evalue` or better in a [sensitive](Settings::SENSITIVE) search.
/// Families are numbered from 0 in order of their first member. Runs in parallel.
pub fn families(sequences: &[impl AsRef<[Residue]>], evalue: f64) -> Result<Vec<usize>> {
    Error::require(evalue > 0.0, "evalue", "positive")?;
    let index = Index::new(sequences)?;
    let sequences = index.sequences();
    let settings = Settings { evalue, max_hits: usize::MAX, ..Settings::SENSITIVE };
    let components = Components::new(sequences.len());
    (0..sequences.len()).into_par_iter().for_each(|query| {
        let residues = &sequences[query];
        let search =
            Search::new(&index, residues, rows::of_sequence(residues), Bias::Removed, settings);
        let mut striped = Striped::new(level(), &search.rows);
        for target in search.candidates.iter().map(|candidate| candidate.target) {
            if !components.joined(query, target)
                && striped.score(&sequences[target]) >= search.cutoff
            {
                components.join(query, target);
            }
        }
    });
    Ok(components.numbers())
}

/// A union-find forest shared between threads. Skipping a pair that is already joined cannot change
/// the components, so they do not depend on timing.
struct Components {
    /// A parent is never later than its child.
    parents: Vec<AtomicUsize>,
}

impl Components {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).map(AtomicUsize::new).collect() }
    }

    fn root(&self, mut member: usize) -> usize {
        loop {
            let parent = self.parents[member].load(Relaxed);
            if parent == member {
                return member;
            }
            self.parents[member].fetch_min(self.parents[parent].load(Relaxed), Relaxed);
            member = parent;
        }
    }

    pub fn joined(&self, a: usize, b: usize) -> bool {
        self.root(a) == self.root(b)
    }

    pub fn join(&self, a: usize, b: usize) {
        loop {
            let (a, b) = (self.root(a), self.root(b));
            let (early, late) = (a.min(b), a.max(b));
            if self.parents[late].compare_exchange(late, early, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }

    /// Each member's component, numbered in order of first appearance.
    pub fn numbers(self) -> Vec<usize> {
        let mut numbers = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for member in 0..self.parents.len() {
            let root = self.root(member);
            numbers.push(if root == member { count } else { numbers[root] });
            count += usize::from(root == member);
        }
        numbers
    }
}
