use ndarray::{Array2, array};
use plastiloc_core::{Classifier, Error, Estimator, Samples, Seed, conformance};
use plastiloc_forest::{ClassWeights, Forest, Splits};
use proptest::{collection::vec, prelude::*};
use rand::RngExt;

fn noise(rows: usize, width: usize) -> Array2<f32> {
    let mut generator = Seed(7).generator();
    Array2::from_shape_simple_fn((rows, width), || generator.random())
}

/// One tree that sees every sample and feature, and is split as far as it goes.
fn whole_tree() -> Forest {
    let features_per_split = Some(usize::MAX);
    Forest { trees: 1, features_per_split, min_node_size: 1, bootstrap: false, ..Forest::default() }
}

#[test]
fn every_kind_of_forest_conforms() {
    let forest = Forest { trees: 30, ..Forest::default() };
    conformance::check(&forest);
    conformance::check(&Forest { class_weights: ClassWeights::Balanced, ..forest.clone() });
    conformance::check(&Forest { splits: Splits::Random, bootstrap: false, ..forest });
}

#[test]
fn importance_finds_the_deciding_feature_at_any_width() {
    for (width, splits) in [(5, Splits::Best), (300, Splits::Random), (600, Splits::Best)] {
        let (features, last) = (noise(300, width), width - 1);
        let labels = Vec::from_iter(features.column(last).iter().map(|&x| usize::from(x > 0.5)));
        let forest =
            Forest { trees: 50, splits, features_per_split: Some(150), ..Forest::default() };
        let grown = forest.grow(&Samples::new(features.view(), &labels).unwrap()).unwrap();
        assert!(grown.importance[..last].iter().all(|other| 10.0 * other < grown.importance[last]));
        assert!((0..300).filter(|&row| grown.out_of_bag[[row, labels[row]]] > 0.5).count() > 280);
    }
}

#[test]
fn out_of_bag_scores_do_not_see_their_own_label() {
    for classes in [2, 3] {
        let (features, labels) = (noise(600, 8), Vec::from_iter((0..600).map(|row| row % classes)));
        let forest = Forest { trees: 50, min_node_size: 1, ..Forest::default() };
        let grown = forest.grow(&Samples::new(features.view(), &labels).unwrap()).unwrap();
        let own =
            |scores: &Array2<f32>| (0..600).map(|r| scores[[r, labels[r]]]).sum::<f32>() / 600.0;
        assert!((own(&grown.out_of_bag) - 1.0 / classes as f32).abs() < 0.03);
        assert!(own(&grown.model.probabilities(features.view()).unwrap()) > 0.7);
    }
}

#[test]
fn leaves_hold_weighted_shares() {
    let (features, labels) = (Array2::zeros((4, 1)), [0, 0, 0, 1]);
    let share = |class_weights, weights: &[f32]| {
        let samples = Samples::new(features.view(), &labels)?.with_weights(weights)?;
        let model = Forest { class_weights, ..whole_tree() }.fit(&samples)?;
        Ok::<_, Error>(model.probabilities(array![[0.0]].view())?[[0, 1]])
    };
    assert_eq!(share(ClassWeights::Uniform, &[1.0; 4]), Ok(0.25));
    assert_eq!(share(ClassWeights::Balanced, &[1.0; 4]), Ok(0.5));
    assert_eq!(share(ClassWeights::Given(vec![1.0, 3.0]), &[1.0, 1.0, 1.0, 3.0]), Ok(0.75));
    assert_eq!(share(ClassWeights::Given(vec![1e38, 1e38]), &[1e-38, 1e38, 1.0, 1e38]), Ok(0.5));
    assert!(share(ClassWeights::Given(vec![1.0]), &[1.0; 4]).is_err());
    assert!(share(ClassWeights::Given(vec![1.0, 0.0]), &[1.0; 4]).is_err());
}

#[test]
fn trees_with_thousands_of_mixed_leaves_and_many_classes_keep_them_apart() {
    // Each point of a grid holds two samples, of different classes.
    let features = Array2::from_shape_fn((5000, 2), |(r, axis)| [r / 100, r / 2 % 50][axis] as f32);
    let class = |(row, &x): (usize, &f32)| (x * 5.0) as usize + 6 * (row % 2);
    let labels = Vec::from_iter(noise(5000, 1).iter().enumerate().map(class));
    let samples = Samples::new(features.view(), &labels).unwrap();
    let model = Forest { trees: 3, ..whole_tree() }.fit(&samples).unwrap();
    let scores = model.probabilities(features.view()).unwrap();
    assert!((0..5000).all(|row| scores[[row, labels[row]]] == 0.5));
}

#[test]
fn a_few_outlying_samples_get_their_own_bin() {
    let mut features = noise(3000, 1);
    (0..5).for_each(|row| features[[row, 0]] += 10.0);
    let labels = Vec::from_iter((0..3000).map(|row| usize::from(row < 5)));
    let model = whole_tree().fit(&Samples::new(features.view(), &labels).unwrap()).unwrap();
    assert_eq!(model.predict(features.view()), Ok(labels));
}

#[test]
fn a_threshold_lies_midway_between_its_samples_wherever_others_crowd() {
    for crowd in [0.0, 0.2, 0.6, 0.8] {
        // The second feature sets class 2 apart; the first then splits 0..0.1 from 0.9..1.
        let (jitter, labels) = (noise(1200, 1), Vec::from_iter((0..1200).map(|r| (r % 6).min(2))));
        let features = Array2::from_shape_fn((1200, 2), |(row, column)| match column {
            0 => [0.0, 0.9, crowd + 0.05][labels[row]] + 0.1 * jitter[[row, 0]],
            _ => f32::from(labels[row] == 2),
        });
        let model = whole_tree().fit(&Samples::new(features.view(), &labels).unwrap()).unwrap();
        assert_eq!(
            model.predict(array![[0.45, 0.0], [0.55, 0.0]].view()),
            Ok(vec![0, 1]),
            "{crowd}"
        );
    }
}

fn gini(labels: &[usize]) -> f32 {
    let share = |class| labels.iter().filter(|&&l| l == class).count() as f32 / labels.len() as f32;
    labels.iter().map(|&label| 1.0 - share(label)).sum()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_first_split_is_the_best_of_all(rows in vec((vec(0..9u8, 20), 0..3usize), 20..60)) {
        let features = Array2::from_shape_fn((rows.len(), 20), |(r, c)| f32::from(rows[r].0[c]));
        let labels = Vec::from_iter(rows.iter().map(|row| row.1));
        let side = |feature: usize, cut: u8, low: bool| {
            gini(&Vec::from_iter(rows.iter().filter(|r| (r.0[feature] <= cut) == low).map(|r| r.1)))
        };
        let splits = (0..20).flat_map(|feature| (0..9).map(move |cut| (feature, cut)));
        let least = splits.map(|(f, c)| side(f, c, true) + side(f, c, false)).fold(1e9, f32::min);
        let stump = Forest { min_node_size: rows.len() - 1, ..whole_tree() };
        let grown = stump.grow(&Samples::new(features.view(), &labels).unwrap()).unwrap();
        prop_assert!((grown.importance.iter().sum::<f32>() - (gini(&labels) - least)).abs() < 1e-3);
    }

    #[test]
    fn any_distinct_finite_values_are_told_apart(mut values in vec(any::<f32>(), 0..28)) {
        values.extend([0.0, f32::MIN, f32::MAX.next_down()]);
        values.extend(values.clone().iter().map(|value| value.next_up()));
        values.retain(|value| value.is_finite());
        values.sort_by(f32::total_cmp);
        values.dedup();
        let labels = Vec::from_iter((0..values.len()).map(|row| row % 2));
        let features = Array2::from_shape_vec((values.len(), 1), values).unwrap();
        let model = whole_tree().fit(&Samples::new(features.view(), &labels).unwrap()).unwrap();
        prop_assert_eq!(model.predict(features.view()), Ok(labels));
    }
}
