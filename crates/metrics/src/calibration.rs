use serde::Serialize;

use crate::mean;

const BINS: usize = 10;

/// The predictions whose probabilities fall in one tenth of the range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bin {
    /// Their mean probability.
    pub claimed: f64,
    /// The share of them that came true.
    pub observed: f64,
    /// How many there are.
    pub count: usize,
}

/// The occupied bins of a reliability diagram of `(came true, probability)` pairs.
pub fn reliability(scored: &[(bool, f32)]) -> Vec<Bin> {
    let bin = |index| {
        let members =
            scored.iter().filter(|(_, p)| ((p * BINS as f32) as usize).min(BINS - 1) == index);
        Bin {
            claimed: mean(members.clone().map(|&(_, p)| f64::from(p))),
            observed: mean(members.clone().map(|&(truth, _)| f64::from(truth))),
            count: members.count(),
        }
    };
    (0..BINS).map(bin).filter(|bin| bin.count > 0).collect()
}

/// The expected calibration error: the mean gap between claimed and observed over ten equal bins.
pub fn calibration_error(scored: &[(bool, f32)]) -> f64 {
    let gap = |bin: &Bin| (bin.claimed - bin.observed).abs() * bin.count as f64;
    reliability(scored).iter().map(gap).sum::<f64>() / scored.len() as f64
}
