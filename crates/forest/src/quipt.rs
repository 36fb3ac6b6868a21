//! The quick permutation test (QuiPT) of Burdukiewicz et al. (2017), with its exact null.
//!
//! With the sizes of both classes and the number of samples that have a feature fixed, the number
//! of positive samples that have it is hypergeometric. So one distribution serves all features of
//! the same frequency, and nothing is sampled. The cost is one pass over the bits, and time
//! linear in its range for each distribution.

use fearless_simd::dispatch;
use plastiloc_core::{Error, Result, simd::level};
use rayon::prelude::*;

use crate::BitSamples;

/// Information gains this close are ties.
const TIE: f64 = 1e-10;

/// How one feature relates to the two classes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FeatureTest {
    /// The feature's column.
    pub feature: usize,
    /// The information gain, in nats.
    pub information_gain: f64,
    /// The share of all permutations of the labels that gain at least as much.
    pub p_value: f64,
    /// The p-value after Benjamini-Hochberg adjustment over all tested features.
    pub adjusted_p_value: f64,
}

/// Feature selection by an exact, two-sided permutation test of information gain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quipt {
    /// The highest adjusted p-value that is selected; 0.01 by default.
    pub false_discovery_rate: f64,
    /// If fewer features pass, this many with the lowest p-values are selected; 0 by default.
    pub at_least: usize,
}

impl Default for Quipt {
    fn default() -> Self {
        Self { false_discovery_rate: 0.01, at_least: 0 }
    }
}

impl Quipt {
    /// The features that tell class 1 from class 0, ascending.
    pub fn select(&self, samples: &BitSamples) -> Result<Vec<usize>> {
        let rate = self.false_discovery_rate;
        Error::require((0.0..=1.0).contains(&rate), "false_discovery_rate", "from 0 to 1")?;
        let ranked = Self::ranked(samples)?;
        let passed = ranked.partition_point(|test| test.adjusted_p_value <= rate);
        let best = ranked.iter().take(passed.max(self.at_least));
        let mut selected = Vec::from_iter(best.map(|test| test.feature));
        selected.sort_unstable();
        Ok(selected)
    }

    /// Tests each feature that at least two samples have and at least two lack, in their order.
    pub fn test(samples: &BitSamples) -> Result<Vec<FeatureTest>> {
        let mut tests = Self::ranked(samples)?;
        tests.par_sort_unstable_by_key(|test| test.feature);
        Ok(tests)
    }

    /// The tests, by ascending p-value.
    fn ranked(samples: &BitSamples) -> Result<Vec<FeatureTest>> {
        Error::check_size("classes", 2, samples.classes)?;
        let margins = Margins::new(samples.labels.len(), samples.class_sizes()[1]);
        let count = |&feature: &u32| {
            let bits = samples.by_feature.row(feature as usize);
            dispatch!(level(), _simd => margins.count(bits, feature as usize))
        };
        let mut counts: Vec<Counts> = samples.features.par_iter().map(count).collect();
        counts.retain(|counts| counts.having >= 2 && counts.having + 2 <= margins.samples);
        counts.par_sort_unstable_by_key(|counts| counts.having);
        let alike = counts.par_chunk_by(|a, b| a.having == b.having);
        let mut tests: Vec<_> = alike.flat_map_iter(|counts| margins.test(counts)).collect();
        adjust(&mut tests);
        Ok(tests)
    }
}

struct Counts {
    feature: usize,
    having: usize,
    positives_having: usize,
}

struct Margins {
    samples: usize,
    positives: usize,
    /// k ln k and ln k!, for each k up to the number of samples.
    k_ln_k: Vec<f64>,
    ln_factorial: Vec<f64>,
}

impl Margins {
    fn new(samples: usize, positives: usize) -> Self {
        let ln = |k: usize| (k.max(1) as f64).ln();
        let mut sum = 0.0;
        let mut next_factorial = |k| {
            sum += ln(k);
            sum
        };
        let ln_factorial = (0..=samples).map(&mut next_factorial).collect();
        let k_ln_k = (0..=samples).map(|k| k as f64 * ln(k)).collect();
        Self { samples, positives, k_ln_k, ln_factorial }
    }

    /// Counts in a feature's bits, of which the negatives come first.
    #[inline(always)]
    fn count(&self, bits: &[u64], feature: usize) -> Counts {
        let negatives = self.samples - self.positives;
        let ones =
            |words: &[u64]| words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let (first, rest) = (bits[negatives / 64] >> (negatives % 64), &bits[negatives / 64 + 1..]);
        Counts { feature, having: ones(bits), positives_having: ones(&[first]) + ones(rest) }
    }

    /// Tests features that the same number of samples have.
    fn test(&self, alike: &[Counts]) -> Vec<FeatureTest> {
        let (n, positives, having) = (self.samples, self.positives, alike[0].having);
        // Both the gain and the log-probability are a sum over the four cells, less the margins'.
        let cells_less_margins = |table: &[f64], a: usize| {
            let sum = |sizes: [usize; 4]| sizes.iter().map(|&size| table[size]).sum::<f64>();
            let cells = [a, having - a, positives - a, n + a - having - positives];
            sum(cells) + table[n] - sum([having, n - having, positives, n - positives])
        };
        let (least, most) = ((positives + having).saturating_sub(n), positives.min(having));
        let gain = |a| (cells_less_margins(&self.k_ln_k, a) / n as f64).max(0.0);
        let gains: Vec<f64> = (least..=most).map(gain).collect();

        // The gain is convex in the count, so it falls from both ends inwards. Taking the higher
        // end each time visits the counts by descending gain, and sums the smallest terms first.
        let mut tails: Vec<(f64, f64)> = Vec::with_capacity(gains.len());
        let (mut left, mut right, mut tail) = (0, gains.len(), 0.0);
        while left < right {
            let from_left = gains[left] >= gains[right - 1];
            let next = if from_left { left } else { right - 1 };
            (left, right) = if from_left { (left + 1, right) } else { (left, right - 1) };
            tail += (-cells_less_margins(&self.ln_factorial, least + next)).exp();
            tails.push((gains[next], tail));
        }
        let test = |counts: &Counts| {
            let information_gain = gains[counts.positives_having - least];
            let as_high = tails.partition_point(|&(gain, _)| gain >= information_gain - TIE);
            let p_value = tails[as_high.max(1) - 1].1 / tail;
            FeatureTest {
                feature: counts.feature,
                information_gain,
                p_value,
                adjusted_p_value: 1.0,
            }
        };
        alike.iter().map(test).collect()
    }
}

/// Benjamini-Hochberg adjustment; leaves the tests ordered by p-value.
fn adjust(tests: &mut [FeatureTest]) {
    tests.par_sort_unstable_by_key(|test| (test.p_value.to_bits(), test.feature));
    let (count, mut lowest) = (tests.len() as f64, 1.0f64);
    for (rank, test) in tests.iter_mut().enumerate().rev() {
        lowest = lowest.min(test.p_value * count / (rank + 1) as f64);
        test.adjusted_p_value = lowest;
    }
}
