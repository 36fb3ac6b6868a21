use plastiloc_core::Seed;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

const RESAMPLES: usize = 1000;

/// A measured value with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The value on all the samples.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// `score` of `samples`, with the percentile interval of 1,000 resamples drawn from a fixed seed.
/// Resamples on which the score is undefined are left out.
pub fn bootstrap<T: Clone + Sync>(samples: &[T], score: impl Fn(&[T]) -> f64 + Sync) -> Estimate {
    let resample = |round| {
        let mut generator = Seed(0).child(round).generator();
        let drawn = samples.iter().filter_map(|_| samples.choose(&mut generator));
        score(&Vec::from_iter(drawn.cloned()))
    };
    let mut scores: Vec<f64> =
        (0..RESAMPLES).into_par_iter().map(resample).filter(|score| !score.is_nan()).collect();
    scores.sort_by(f64::total_cmp);
    let quantile =
        |q: f64| scores.get((q * scores.len() as f64) as usize).copied().unwrap_or(f64::NAN);
    Estimate { value: score(samples), low: quantile(0.025), high: quantile(0.975) }
}
