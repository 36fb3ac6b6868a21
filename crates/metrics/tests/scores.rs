//! Scores against scikit-learn and SciPy, and against their definitions.

use ndarray::Array2;
use plastiloc_metrics::*;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

#[track_caller]
fn assert_close(ours: f64, expected: f64) {
    assert!((ours - expected).abs() < 1e-6, "{ours} is not {expected}");
}

#[test]
fn single_label_scores_match_scikit_learn() {
    let truth: Vec<usize> = (0..50).map(|i| i * i % 7 % 3).collect();
    let confusion: Confusion =
        (0..50).map(|i| (truth[i], if i % 4 == 0 { i % 3 } else { truth[i] })).collect();
    assert_close(confusion.kappa(), 0.7058824);
    assert_close(confusion.mean_recall(), 0.8392857);
    assert_close(confusion.class(1).mcc(), 0.6903369);
    let scores = Array2::from_shape_fn((50, 3), |(i, c)| {
        ((i * (c + 2)) % 5 + 2 * usize::from(truth[i] == c)) as f32
    });
    assert_close(au1u(&truth, scores.view()), 0.8330145);
}

#[test]
fn kappa_survives_a_class_that_is_never_predicted() {
    let confusion: Confusion =
        (0..8).map(|class| (class, if class == 2 { 1 } else { class })).collect();
    assert_close(confusion.kappa(), 6.0 / 7.0);
    assert!(confusion.class(2).precision().is_nan());
}

#[test]
fn significance_tests_match_scipy() {
    let (a, b, c) = ([1.0, 2.0, 2.0, 4.5], [2.0, 5.0, 6.0, 7.5, 9.0], [0.5, 1.0, 3.0]);
    assert_close(t_test(&a, &b).p_value, 0.0508037);
    assert_close(kruskal_wallis(&[&a, &b, &c]).p_value, 0.0498336);
    assert!(t_test(&[], &[1.0]).p_value.is_nan() && kruskal_wallis(&[&a, &[]]).p_value.is_nan());
}

#[test]
fn multi_label_scores_follow_their_definitions() {
    let scores = MultiLabel::new([(&[1, 2][..], &[2, 1][..]), (&[1], &[1, 3]), (&[2], &[])]);
    assert_close(scores.exact_match, 1.0 / 3.0);
    assert_close(scores.accuracy, 0.5);
    assert_close(scores.precision, 0.5);
    assert_close(scores.recall, 2.0 / 3.0);
    assert_close(scores.f1, 4.0 / 7.0);
}

#[test]
fn calibration_error_weighs_bins_by_size() {
    assert_close(
        calibration_error(&[(true, 1.0), (false, 1.0), (true, 1.0), (false, 0.25)]),
        0.3125,
    );
}

#[test]
fn the_interval_of_a_mean_is_the_normal_one() {
    let coins: Vec<f64> = (0..400).map(|i| f64::from(i % 2)).collect();
    let estimate = bootstrap(&coins, |sample| mean(sample.iter().copied()));
    assert!((estimate.high - estimate.low - 2.0 * 1.96 * 0.025).abs() < 0.01, "{estimate:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn auc_counts_ordered_pairs(positives in vec(0..6u8, 1..20), negatives in vec(0..6u8, 1..20)) {
        let wins = positives.iter().flat_map(|p| negatives.iter().map(move |n| f64::from(p.cmp(n) as i8 + 1) / 2.0));
        let scored = positives.iter().map(|&p| (true, f32::from(p))).chain(negatives.iter().map(|&n| (false, f32::from(n))));
        assert_close(auc(&Vec::from_iter(scored)), mean(wins));
    }
}
