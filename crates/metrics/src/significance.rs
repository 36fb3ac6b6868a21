use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use crate::mean;

/// The outcome of a significance test. Both values are NaN if the data cannot support it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Test {
    /// The test statistic.
    pub statistic: f64,
    /// The chance of a statistic at least as extreme if the groups do not differ.
    pub p_value: f64,
}

const UNDEFINED: Test = Test { statistic: f64::NAN, p_value: f64::NAN };

/// Student's two-tailed t-test for equal means, with pooled variance.
pub fn t_test(a: &[f64], b: &[f64]) -> Test {
    let [(mean_a, squares_a), (mean_b, squares_b)] = [a, b].map(|group| {
        let centre = mean(group.iter().copied());
        (centre, group.iter().map(|value| (value - centre).powi(2)).sum::<f64>())
    });
    let (size_a, size_b) = (a.len() as f64, b.len() as f64);
    let freedom = size_a + size_b - 2.0;
    let error = ((squares_a + squares_b) / freedom * (size_a.recip() + size_b.recip())).sqrt();
    let statistic = (mean_a - mean_b) / error;
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(null) if statistic.is_finite() => {
            Test { statistic, p_value: 2.0 * null.sf(statistic.abs()) }
        }
        _ => UNDEFINED,
    }
}

/// The Kruskal-Wallis rank test that all groups share a distribution, corrected for ties.
pub fn kruskal_wallis(groups: &[&[f64]]) -> Test {
    let tagged =
        groups.iter().enumerate().flat_map(|(g, values)| values.iter().map(move |&v| (v, g)));
    let mut pooled: Vec<(f64, usize)> = tagged.collect();
    pooled.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rank_sums = vec![0.0; groups.len()];
    let (mut total, mut ties) = (0.0, 0.0);
    for tied in pooled.chunk_by(|a, b| a.0 == b.0) {
        let size = tied.len() as f64;
        tied.iter().for_each(|&(_, group)| rank_sums[group] += total + (size + 1.0) / 2.0);
        total += size;
        ties += size.powi(3) - size;
    }
    let spread: f64 =
        rank_sums.iter().zip(groups).map(|(sum, group)| sum * sum / group.len() as f64).sum();
    let statistic = (12.0 * spread / (total * (total + 1.0)) - 3.0 * (total + 1.0))
        / (1.0 - ties / (total.powi(3) - total));
    match ChiSquared::new(groups.len() as f64 - 1.0) {
        Ok(null) if statistic.is_finite() => Test { statistic, p_value: null.sf(statistic) },
        _ => UNDEFINED,
    }
}
