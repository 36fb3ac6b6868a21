//! Iterated profile search, after PSI-BLAST (Altschul et al. 1997).

mod ascii;
mod columns;
mod estimate;
mod pssm;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use plastiloc_seq::Residue;
use rayon::prelude::*;

pub use self::pssm::Pssm;
use crate::{
    Hit, Index, Settings, rows,
    search::{Bias, Search},
};

/// The settings of an iterated search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Iterations {
    /// The most rounds; 0 counts as 1. The first searches with the query alone, and each later one
    /// with the profile of the hits before it. They stop early once a round finds nothing new.
    pub rounds: usize,
    /// The search of each round. Every hit that it reports enters the next profile.
    pub search: Settings,
}

impl Default for Iterations {
    /// Three [thorough](Settings::THOROUGH) rounds at E = 0.001.
    fn default() -> Self {
        Self { rounds: 3, search: Settings::THOROUGH }
    }
}

impl Index {
    /// The profile that the last round searches with, which is the one that `psiblast` writes. That
    /// round itself is not run. With no hit, this is [`Pssm::of_sequence`]. Runs on the calling thread.
    pub fn profile(&self, query: &[Residue], iterations: Iterations) -> Pssm {
        self.refine(query, iterations).pssm
    }

    /// [`Index::profile`] of each query, in parallel.
    pub fn profiles(
        &self,
        queries: &[impl AsRef<[Residue]> + Sync],
        iterations: Iterations,
    ) -> Vec<Pssm> {
        let queries = queries.par_iter().with_max_len(1);
        queries.map(|query| self.profile(query.as_ref(), iterations)).collect()
    }

    /// [`Index::profile`], and the hits of the last round.
    pub fn iterate(&self, query: &[Residue], iterations: Iterations) -> (Pssm, Vec<Hit>) {
        let Progress { pssm, hits, converged } = self.refine(query, iterations);
        let hits =
            if converged { hits } else { self.round(&pssm, iterations.search, &hits).hits() };
        (pssm, hits)
    }

    /// The sequences that match a profile, as [`Index::search`] orders them.
    pub fn search_profile(&self, pssm: &Pssm, settings: Settings) -> Vec<Hit> {
        self.round(pssm, settings, &[]).hits()
    }

    fn round(&self, pssm: &Pssm, settings: Settings, earlier: &[Hit]) -> Search<'_> {
        let rows = rows::of_profile(pssm.query(), pssm.scores());
        let mut search = Search::new(self, pssm.query(), rows, Bias::Removed, settings);
        search.recall(earlier);
        search
    }

    /// Runs every round but the last.
    fn refine(&self, query: &[Residue], iterations: Iterations) -> Progress {
        let mut state =
            Progress { pssm: Pssm::of_sequence(query), hits: Vec::new(), converged: false };
        for _ in 1..iterations.rounds {
            let known: HashSet<_> = state.hits.iter().map(|hit| hit.target).collect();
            let found = self.round(&state.pssm, iterations.search, &state.hits).alignments();
            let alignments: Vec<_>;
            (state.hits, alignments) = found.into_iter().unzip();
            state.converged = state.hits.iter().all(|hit| known.contains(&hit.target));
            if state.converged {
                break;
            }
            state.pssm = estimate::from_alignments(query, alignments);
        }
        state
    }
}

struct Progress {
    pssm: Pssm,
    hits: Vec<Hit>,
    /// Whether `hits` are those of `pssm`, and held nothing new.
    converged: bool,
}
