use std::ops::Range;

use plastiloc_seq::Residue;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Alignment, Error, Result, forward::Striped, prior::PerAcid};

/// Positions in [`Node::moves`]: from match, insert or delete, to one of them.
pub(crate) const MM: usize = 0;
pub(crate) const MI: usize = 1;
pub(crate) const MD: usize = 2;
pub(crate) const IM: usize = 3;
pub(crate) const II: usize = 4;
pub(crate) const DM: usize = 5;
pub(crate) const DD: usize = 6;
/// The moves that leave the same state.
pub(crate) const CHOICES: [Range<usize>; 3] = [MM..IM, IM..DM, DM..DD + 1];

/// One consensus position. Inserts emit the background, so they need no numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub emissions: PerAcid,
    /// Probabilities of the moves out of this node.
    pub moves: [f32; 7],
}

impl Node {
    pub fn is_valid(&self) -> bool {
        let sums_to_one = |values: &[f32]| {
            values.iter().all(|p| (0.0..=1.0001).contains(p))
                && (values.iter().sum::<f32>() - 1.0).abs() < 0.01
        };
        sums_to_one(&self.emissions)
            && CHOICES.into_iter().all(|choice| sums_to_one(&self.moves[choice]))
    }
}

/// What is stored of a profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub name: String,
    /// Node 0 is the begin state; its emissions are not used.
    pub nodes: Vec<Node>,
}

/// A profile hidden Markov model of a protein family, ready to score sequences.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Parameters", into = "Parameters")]
pub struct Profile {
    parameters: Parameters,
    striped: Striped,
}

impl Profile {
    /// The most match states that a profile may have.
    pub const MAX_STATES: usize = 100_000;

    /// Aligns `sequences` with [`Alignment::progressive`] and builds their profile.
    pub fn from_sequences(sequences: &[impl AsRef<[Residue]> + Sync]) -> Result<Self> {
        Self::from_alignment(&Alignment::progressive(sequences)?)
    }

    /// The `NAME` of a profile read from a file; empty for one built here.
    pub fn name(&self) -> &str {
        &self.parameters.name
    }

    /// The number of match states.
    pub fn states(&self) -> usize {
        self.parameters.nodes.len() - 1
    }

    /// The likeliest amino acid of each match state.
    pub fn consensus(&self) -> Vec<Residue> {
        let likeliest = |node: &Node| Residue::ALL[plastiloc_core::math::argmax(node.emissions)];
        self.parameters.nodes[1..].iter().map(likeliest).collect()
    }

    /// The log-odds of `sequence` in bits, summed over all local alignments with one hit or more.
    ///
    /// It is always finite: a sequence that nothing can align to, such as an empty one, gets −100.
    pub fn score(&self, sequence: &[Residue]) -> f32 {
        self.striped.score(plastiloc_core::simd::level(), sequence)
    }

    /// The [`score`](Self::score) of each sequence, computed on the current rayon pool.
    pub fn score_all(&self, sequences: &[impl AsRef<[Residue]> + Sync]) -> Vec<f32> {
        sequences.par_iter().map(|sequence| self.score(sequence.as_ref())).collect()
    }
}

impl TryFrom<Parameters> for Profile {
    type Error = Error;

    fn try_from(parameters: Parameters) -> Result<Self> {
        let nodes = &parameters.nodes;
        if nodes.len() < 2 {
            return Err(Error::Empty);
        }
        Error::check_limit("match states", nodes.len() - 1, Self::MAX_STATES)?;
        match nodes.iter().position(|node| !node.is_valid()) {
            Some(node) => Err(Error::Probabilities(node)),
            None => Ok(Self { striped: Striped::new(nodes), parameters }),
        }
    }
}

impl From<Profile> for Parameters {
    fn from(profile: Profile) -> Self {
        profile.parameters
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.parameters == other.parameters
    }
}

impl std::fmt::Debug for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Profile({:?}, {} states)", self.name(), self.states())
    }
}
