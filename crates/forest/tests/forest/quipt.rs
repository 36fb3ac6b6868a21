use plastiloc_core::BitMatrix;
use plastiloc_forest::{BitSamples, FeatureTest, Quipt};
use proptest::{collection::vec, prelude::*};

/// Tests features given as (samples that have it, positives that have it).
fn test(samples: usize, positives: usize, features: &[(usize, usize)]) -> Vec<FeatureTest> {
    let labels = Vec::from_iter((0..samples).map(|row| usize::from(row < positives)));
    let bits = BitMatrix::from_fn(samples, features.len(), |row, column| {
        let (having, positives_having) = features[column];
        row < positives_having || row >= samples - (having - positives_having)
    });
    Quipt::test(&BitSamples::new(&bits, &labels).unwrap()).unwrap()
}

#[test]
fn p_values_match_the_exact_hypergeometric_test() {
    for (samples, positives, feature, gain, p_value) in [
        (100, 20, (10, 8), 0.096955, 2.37827e-05),
        (100, 20, (40, 15), 0.063676, 6.33544e-04),
        (100, 20, (70, 19), 0.047287, 5.68597e-03),
        (387, 100, (150, 60), 0.032523, 7.5589e-07),
        (387, 100, (300, 90), 0.017642, 2.96828e-04),
        (2196, 900, (400, 200), 0.003696, 6.36011e-05),
        (2196, 900, (400, 190), 0.001936, 4.10719e-03),
        (2196, 900, (1600, 700), 0.004311, 1.40446e-05),
    ] {
        let found = test(samples, positives, &[feature])[0];
        assert!((found.information_gain - gain).abs() < 1e-6, "{found:?}");
        assert!((found.p_value / p_value - 1.0).abs() < 1e-5, "{found:?}");
    }
}

#[test]
fn nearly_constant_features_are_not_tested() {
    let tests = test(128, 64, &[(0, 0), (1, 1), (2, 1), (126, 62), (127, 64), (128, 64)]);
    assert_eq!(Vec::from_iter(tests.iter().map(|test| test.feature)), [2, 3]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn p_values_count_all_permutations(positives in 1..12u32, feature in 0..4096u32) {
        prop_assume!((2..=10).contains(&feature.count_ones()));
        let entropy = |a: u32, n: u32| -> f64 {
            let term = |k: u32| f64::from(k) * (f64::from(n) / f64::from(k.max(1))).ln();
            term(a) + term(n - a)
        };
        let (having, hits) = (feature.count_ones(), |labels: u32| (labels & feature).count_ones());
        let left = |l| entropy(hits(l), having) + entropy(positives - hits(l), 12 - having);
        let observed = (1 << positives) - 1;
        let all = Vec::from_iter((0..4096u32).filter(|labels| labels.count_ones() == positives));
        let extreme = all.iter().filter(|&&labels| left(labels) <= left(observed) + 1e-9).count();
        let found = test(12, positives as usize, &[(having as usize, hits(observed) as usize)])[0];
        prop_assert!((found.p_value - extreme as f64 / all.len() as f64).abs() < 1e-9);
    }

    #[test]
    fn adjustment_follows_its_definition(counts in vec((1..30usize, 1..40usize), 1..40)) {
        let tests = test(80, 30, &Vec::from_iter(counts.iter().map(|&(a, b)| (a + b, a))));
        let rank = |p: f64| tests.iter().filter(|other| other.p_value <= p).count() as f64;
        for test in &tests {
            let higher = tests.iter().map(|other| other.p_value).filter(|&p| p >= test.p_value);
            let expected = higher.map(|p| p * tests.len() as f64 / rank(p)).fold(1.0, f64::min);
            prop_assert!((test.adjusted_p_value - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn selection_can_be_topped_up_with_the_next_best() {
    let labels = Vec::from_iter((0..40).map(|row| usize::from(row < 20)));
    let bits = BitMatrix::from_fn(40, 3, |row, column| row < [2, 20, 4][column]);
    let samples = BitSamples::new(&bits, &labels).unwrap();
    let select = |at_least| Quipt { at_least, ..Quipt::default() }.select(&samples).unwrap();
    assert_eq!([select(0), select(2), select(9)], [vec![1], vec![1, 2], vec![0, 1, 2]]);
}
