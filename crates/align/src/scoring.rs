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

/// The same log-odds before rounding, in twentieths of a bit.
#[rustfmt::skip]
pub(crate) const FINE_BLOSUM62: [[i8; Residue::STANDARD]; Residue::STANDARD] = [
    [ 39,-14,-15,-18, -4, -8, -9,  2,-16,-13,-15, -7, -9,-22, -8, 11,  0,-25,-18, -2],
    [-14, 55, -4,-16,-34, 10, -1,-23, -2,-30,-22, 21,-14,-28,-21, -8,-11,-27,-17,-25],
    [-15, -4, 57, 13,-27,  0, -3, -4,  6,-32,-34, -2,-22,-30,-20,  6,  0,-37,-21,-29],
    [-18,-16, 13, 58,-35, -3, 15,-13,-11,-31,-36, -7,-31,-35,-15, -3,-11,-42,-31,-31],
    [ -4,-34,-27,-35, 86,-29,-36,-25,-30,-12,-13,-30,-14,-24,-28, -9, -9,-23,-24, -8],
    [ -8, 10,  0, -3,-29, 53, 19,-18,  4,-28,-21, 13, -4,-32,-13, -1, -7,-19,-14,-22],
    [ -9, -1, -3, 15,-36, 19, 49,-21, -1,-32,-28,  8,-20,-32,-11, -1, -9,-28,-20,-24],
    [  2,-23, -4,-13,-25,-18,-21, 56,-20,-37,-36,-15,-27,-31,-21, -3,-16,-25,-30,-31],
    [-16, -2,  6,-11,-30,  4, -1,-20, 75,-32,-28, -7,-16,-12,-22, -9,-17,-23, 17,-31],
    [-13,-30,-32,-31,-12,-28,-32,-37,-32, 40, 15,-27, 11, -2,-28,-23, -7,-26,-13, 25],
    [-15,-22,-34,-36,-13,-21,-28,-36,-28, 15, 38,-24, 20,  4,-29,-24,-12,-16,-11,  8],
    [ -7, 21, -2, -7,-30, 13,  8,-15, -7,-27,-24, 45,-14,-31,-10, -2, -7,-30,-18,-23],
    [ -9,-14,-22,-31,-14, -4,-20,-27,-16, 11, 20,-14, 54,  0,-25,-15, -7,-14,-10,  7],
    [-22,-28,-30,-35,-24,-32,-32,-31,-12, -2,  4,-31,  0, 60,-36,-24,-21,  9, 29, -8],
    [ -8,-21,-20,-15,-28,-13,-11,-21,-22,-28,-29,-10,-25,-36, 74, -8,-11,-37,-29,-23],
    [ 11, -8,  6, -3, -9, -1, -1, -3, -9,-23,-24, -2,-15,-24, -8, 39, 14,-28,-17,-16],
    [  0,-11,  0,-11, -9, -7, -9,-16,-17, -7,-12, -7, -7,-21,-11, 14, 45,-24,-16, -1],
    [-25,-27,-37,-42,-23,-19,-28,-25,-23,-26,-16,-30,-14,  9,-37,-28,-24,105, 22,-28],
    [-18,-17,-21,-31,-24,-14,-20,-30, 17,-13,-11,-18,-10, 29,-29,-17,-16, 22, 66,-12],
    [ -2,-25,-29,-31, -8,-22,-24,-31,-31, 25,  8,-23,  7, -8,-23,-16, -1,-28,-12, 38],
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
