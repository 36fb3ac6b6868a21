//! blastp's scoring system and its Karlin-Altschul statistics.

use plastiloc_seq::Residue;

/// The cost of opening a gap: one of length k costs `GAP_OPEN + k * GAP_EXTEND`.
pub const GAP_OPEN: i32 = 11;
/// The cost of each residue of a gap.
pub const GAP_EXTEND: i32 = 1;
/// The cost of a gap of one residue.
pub(crate) const GAP_FIRST: i32 = GAP_OPEN + GAP_EXTEND;

const LAMBDA: f64 = 0.267;
const K: f64 = 0.041;
const ALPHA: f64 = 1.9;
const BETA: f64 = -30.0;
pub(crate) const UNGAPPED_LAMBDA: f64 = 0.3176;
const UNGAPPED_K: f64 = 0.134;

/// Amino acid frequencies of Robinson and Robinson (1991), on which those constants rest.
pub(crate) const BACKGROUND: [f32; Residue::STANDARD] = [
    0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295, 0.07377, 0.02199, 0.05142,
    0.09019, 0.05744, 0.02243, 0.03856, 0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441,
];

/// Henikoff and Henikoff (1992), in the order of [`Residue::ALL`].
#[rustfmt::skip]
pub(crate) const BLOSUM62: [[i8; Residue::COUNT]; Residue::COUNT] = [
    [ 4,-1,-2,-2, 0,-1,-1, 0,-2,-1,-1,-1,-1,-2,-1, 1, 0,-3,-2, 0,-2,-1,-1,-1, 0,-1,-4],
    [-1, 5, 0,-2,-3, 1, 0,-2, 0,-3,-2, 2,-1,-3,-2,-1,-1,-3,-2,-3,-1,-2, 0,-1,-3,-1,-4],
    [-2, 0, 6, 1,-3, 0, 0, 0, 1,-3,-3, 0,-2,-3,-2, 1, 0,-4,-2,-3, 4,-3, 0,-1,-3,-1,-4],
    [-2,-2, 1, 6,-3, 0, 2,-1,-1,-3,-4,-1,-3,-3,-1, 0,-1,-4,-3,-3, 4,-3, 1,-1,-3,-1,-4],
    [ 0,-3,-3,-3, 9,-3,-4,-3,-3,-1,-1,-3,-1,-2,-3,-1,-1,-2,-2,-1,-3,-1,-3,-1, 9,-1,-4],
    [-1, 1, 0, 0,-3, 5, 2,-2, 0,-3,-2, 1, 0,-3,-1, 0,-1,-2,-1,-2, 0,-2, 4,-1,-3,-1,-4],
    [-1, 0, 0, 2,-4, 2, 5,-2, 0,-3,-3, 1,-2,-3,-1, 0,-1,-3,-2,-2, 1,-3, 4,-1,-4,-1,-4],
    [ 0,-2, 0,-1,-3,-2,-2, 6,-2,-4,-4,-2,-3,-3,-2, 0,-2,-2,-3,-3,-1,-4,-2,-1,-3,-1,-4],
    [-2, 0, 1,-1,-3, 0, 0,-2, 8,-3,-3,-1,-2,-1,-2,-1,-2,-2, 2,-3, 0,-3, 0,-1,-3,-1,-4],
    [-1,-3,-3,-3,-1,-3,-3,-4,-3, 4, 2,-3, 1, 0,-3,-2,-1,-3,-1, 3,-3, 3,-3,-1,-1,-1,-4],
    [-1,-2,-3,-4,-1,-2,-3,-4,-3, 2, 4,-2, 2, 0,-3,-2,-1,-2,-1, 1,-4, 3,-3,-1,-1,-1,-4],
    [-1, 2, 0,-1,-3, 1, 1,-2,-1,-3,-2, 5,-1,-3,-1, 0,-1,-3,-2,-2, 0,-3, 1,-1,-3,-1,-4],
    [-1,-1,-2,-3,-1, 0,-2,-3,-2, 1, 2,-1, 5, 0,-2,-1,-1,-1,-1, 1,-3, 2,-1,-1,-1,-1,-4],
    [-2,-3,-3,-3,-2,-3,-3,-3,-1, 0, 0,-3, 0, 6,-4,-2,-2, 1, 3,-1,-3, 0,-3,-1,-2,-1,-4],
    [-1,-2,-2,-1,-3,-1,-1,-2,-2,-3,-3,-1,-2,-4, 7,-1,-1,-4,-3,-2,-2,-3,-1,-1,-3,-1,-4],
    [ 1,-1, 1, 0,-1, 0, 0, 0,-1,-2,-2, 0,-1,-2,-1, 4, 1,-3,-2,-2, 0,-2, 0,-1,-1,-1,-4],
    [ 0,-1, 0,-1,-1,-1,-1,-2,-2,-1,-1,-1,-1,-2,-1, 1, 5,-2,-2, 0,-1,-1,-1,-1,-1,-1,-4],
    [-3,-3,-4,-4,-2,-2,-3,-2,-2,-3,-2,-3,-1, 1,-4,-3,-2,11, 2,-3,-4,-2,-2,-1,-2,-1,-4],
    [-2,-2,-2,-3,-2,-1,-2,-3, 2,-1,-1,-2,-1, 3,-3,-2,-2, 2, 7,-1,-3,-1,-2,-1,-2,-1,-4],
    [ 0,-3,-3,-3,-1,-2,-2,-3,-3, 3, 1,-2, 1,-1,-2,-2, 0,-3,-1, 4,-3, 2,-2,-1,-1,-1,-4],
    [-2,-1, 4, 4,-3, 0, 1,-1, 0,-3,-4, 0,-3,-3,-2, 0,-1,-4,-3,-3, 4,-3, 0,-1,-3,-1,-4],
    [-1,-2,-3,-3,-1,-2,-3,-4,-3, 3, 3,-3, 2, 0,-3,-2,-1,-2,-1, 2,-3, 3,-3,-1,-1,-1,-4],
    [-1, 0, 0, 1,-3, 4, 4,-2, 0,-3,-3, 1,-1,-3,-1, 0,-1,-2,-2,-2, 0,-3, 4,-1,-3,-1,-4],
    [-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-4],
    [ 0,-3,-3,-3, 9,-3,-4,-3,-3,-1,-1,-3,-1,-2,-3,-1,-1,-2,-2,-1,-3,-1,-3,-1, 9,-1,-4],
    [-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-4],
    [-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4,-4, 1],
];

/// The BLOSUM62 score of two residues. U scores as C, and O as X.
pub fn blosum62(a: Residue, b: Residue) -> i32 {
    BLOSUM62[a.index()][b.index()].into()
}

/// A raw alignment score in bits. It is positive even for a raw score of 0.
pub fn bits(score: i32) -> f32 {
    ((LAMBDA * f64::from(score) - K.ln()) / std::f64::consts::LN_2) as f32
}

/// The number of ways in which a query can meet a database, corrected for edge effects.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchSpace(f64);

impl SearchSpace {
    /// For a query of `query_length` against `sequences` that hold `residues` in all.
    pub fn new(query_length: usize, residues: usize, sequences: usize) -> Self {
        let [query, total, count] = [query_length, residues, sequences].map(|n| n.max(1) as f64);
        // An alignment cannot start within its own expected length of an end. The floors keep
        // E-values cautious for sequences that are hardly longer than that.
        let space =
            |edge: f64| (query - edge).max(query / 4.0) * (total - count * edge).max(total / 4.0);
        let edge = |space: f64| (ALPHA / LAMBDA * (K * space).ln() + BETA).max(0.0);
        Self((0..3).fold(space(0.0), |estimate, _| space(edge(estimate))))
    }

    /// The number of unrelated sequences expected to reach `score`.
    pub fn evalue(self, score: i32) -> f64 {
        K * self.0 * (-LAMBDA * f64::from(score)).exp()
    }

    /// The lowest positive score whose E-value is at most `evalue`.
    pub(crate) fn cutoff(self, evalue: f64) -> i32 {
        let evalue = evalue.max(f64::MIN_POSITIVE);
        ((((K * self.0).ln() - evalue.ln()) / LAMBDA).ceil() as i32).max(1)
    }

    /// The score that `count` gapless segments are expected to reach by chance.
    pub(crate) fn ungapped_cutoff(self, count: f64) -> i32 {
        ((UNGAPPED_K * self.0 / count).ln() / UNGAPPED_LAMBDA).ceil() as i32
    }
}

#[test]
fn bit_scores_are_those_of_blastp() {
    for (score, expected) in [(0, 4.61), (50, 23.87), (100, 43.13)] {
        assert!((bits(score) - expected).abs() < 0.005);
    }
}

#[test]
fn the_cutoff_is_the_first_significant_score() {
    let space = SearchSpace::new(400, 2_000_000, 5000);
    let cutoff = space.cutoff(1e-3);
    assert!(space.evalue(cutoff) <= 1e-3 && space.evalue(cutoff - 1) > 1e-3);
}
