//! Settings, held-out values and the grid search.

use plastiloc_svm::{
    ClassWeights, Classifier, Error, Estimator, Folds, Grid, Kernel, Samples, Seed, Storage, Svm,
    ndarray::{Array1, Array2, Axis, array},
};

use crate::{clouds, largest_difference};

const CUBIC: Kernel = Kernel::Polynomial { gamma: 0.2, coef0: 1.0, degree: 3 };

#[test]
fn conforms_with_every_kernel_and_storage() {
    for kernel in [Kernel::Rbf { gamma: 0.25 }, Kernel::Linear, CUBIC] {
        for storage in [Storage::Bits16, Storage::Bits8] {
            plastiloc_core::conformance::check(&Svm { kernel, storage, ..Default::default() });
        }
    }
}

#[test]
fn held_out_values_and_searches_equal_a_fit_for_each_fold() {
    let (features, labels) = clouds(330, 5, 3, 1);
    let samples = Samples::new(features.view(), &labels).unwrap();
    let folds = samples.folds(3, Seed(1)).unwrap();
    let grid = Grid { gammas: vec![0.1, 1.0], costs: vec![4.0, 0.25, 1.0] };
    // Room for part of a matrix, for one, and for two.
    for (kernel, cache_bytes) in
        [(Kernel::Linear, 0), (CUBIC, 600_000), (Svm::default().kernel, 1 << 30)]
    {
        let svm = Svm { kernel, cache_bytes, tolerance: 1e-4, ..Default::default() };
        let trials = svm.search(&grid, &samples, &folds).unwrap();
        assert_eq!(trials.len(), if kernel == Kernel::Linear { 3 } else { 6 });
        for trial in trials {
            let held_out = trial.svm.fit_with_held_out(&samples, &folds).unwrap().1;
            assert!(largest_difference(&held_out, &trial.decision_values) < 0.02);
            assert!(trial.accuracy(&labels) > 0.5);
            for (train, test) in folds.splits() {
                let machines = trial.svm.fit_machines(&samples.select(&train).unwrap()).unwrap();
                let values =
                    machines.decision_values(features.select(Axis(0), &test).view()).unwrap();
                assert!(largest_difference(&values, &held_out.select(Axis(0), &test)) < 0.02);
            }
        }
    }
}

#[test]
fn a_small_cache_gives_the_same_model_at_any_thread_count() {
    let (features, labels) = clouds(900, 7, 2, 2);
    let samples = Samples::new(features.view(), &labels).unwrap();
    let svm = Svm { cache_bytes: 1 << 18, ..Default::default() };
    let solve_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| svm.solve(&samples)).unwrap()
    };
    assert_eq!(solve_on(1), solve_on(3));
}

#[test]
fn eight_bits_make_a_smaller_model_that_answers_nearly_the_same() {
    let (features, labels) = clouds(200, 100, 2, 3);
    let samples = Samples::new(features.view(), &labels).unwrap();
    let [(exact, large), (rounded, small)] = [Storage::Bits16, Storage::Bits8].map(|storage| {
        let svm = Svm { kernel: Kernel::Rbf { gamma: 0.1 }, storage, ..Default::default() };
        let machines = svm.fit_machines(&samples).unwrap();
        let bytes = bincode::serde::encode_to_vec(&machines, bincode::config::standard()).unwrap();
        (machines.decision_values(features.view()).unwrap(), bytes.len())
    });
    assert!(largest_difference(&exact, &rounded) < 0.03);
    assert!(small * 10 < large * 6);
}

#[test]
fn free_support_vectors_stay_on_their_margins_after_rounding() {
    let (features, labels) = clouds(600, 6, 2, 7);
    let samples = Samples::new(features.view(), &labels).unwrap();
    for kernel in [Kernel::Rbf { gamma: 0.3 }, Kernel::Linear, CUBIC] {
        // Coefficients this large would magnify any rounding done after they were solved for.
        let svm = Svm { kernel, c: 100.0, storage: Storage::Bits8, ..Default::default() };
        let values = svm.fit_machines(&samples).unwrap().decision_values(features.view()).unwrap();
        let terms = svm.solve(&samples).unwrap().remove(0).coefficients;
        let free = terms.into_iter().filter(|(_, value)| value.abs() < 100.0);
        let misses = Array1::from_iter(free.map(|(row, _)| (values[[row, 0]].abs() - 1.0).abs()));
        assert!(misses.mean().unwrap() < 0.1, "{kernel:?}: {misses}");
    }
}

#[test]
fn balanced_weights_are_inverse_class_sizes() {
    let (features, _) = clouds(100, 3, 2, 4);
    let labels = Vec::from_iter((0..100).map(|row| usize::from(row < 20)));
    let samples = Samples::new(features.view(), &labels).unwrap();
    let solve =
        |class_weights| Svm { class_weights, ..Default::default() }.solve(&samples).unwrap();
    assert_eq!(solve(ClassWeights::Balanced), solve(ClassWeights::Given(vec![0.625, 2.5])));
}

#[test]
fn running_out_of_iterations_is_an_error() {
    let (features, labels) = clouds(300, 4, 2, 5);
    let samples = Samples::new(features.view(), &labels).unwrap();
    for (cache_bytes, max_iterations) in [(0, 0), (0, 70), (1 << 30, 0), (1 << 30, 70)] {
        let outcome = Svm { cache_bytes, max_iterations, ..Default::default() }.solve(&samples);
        assert_eq!(outcome, Err(Error::NotConverged { iterations: max_iterations }));
    }
}

#[test]
fn impossible_settings_and_overflowing_features_are_refused() {
    let (features, labels) = clouds(20, 2, 2, 6);
    let refused = |svm: Svm, scale: f32| {
        let outcome = svm.fit(&Samples::new((&features * scale).view(), &labels).unwrap());
        assert!(outcome.is_err(), "{svm:?} at scale {scale}");
    };
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        refused(Svm { c: bad, ..Default::default() }, 1.0);
        refused(Svm { tolerance: bad, ..Default::default() }, 1.0);
        refused(Svm { kernel: Kernel::Rbf { gamma: bad }, ..Default::default() }, 1.0);
        refused(
            Svm { class_weights: ClassWeights::Given(vec![1.0, bad]), ..Default::default() },
            1.0,
        );
    }
    refused(Svm::default(), 1e30);
    refused(Svm { kernel: CUBIC, ..Default::default() }, 1e10);
}

#[test]
fn degenerate_samples_still_give_probabilities() {
    for (features, labels) in
        [(Array2::zeros((4, 3)), &[0, 1, 1, 1][..]), (array![[0.0], [1.0]], &[0, 1])]
    {
        let samples = Samples::new(features.view(), labels).unwrap();
        for storage in [Storage::Bits16, Storage::Bits8] {
            let model = Svm { storage, ..Default::default() }.fit(&samples).unwrap();
            let probabilities = model.probabilities(features.view()).unwrap();
            assert!(probabilities.iter().all(|p| (0.1..0.9).contains(p)), "{probabilities}");
        }
        let one_fold = Folds::from_keys(&vec![0; labels.len()]);
        assert!(
            Svm::default()
                .fit_with_held_out(&samples, &one_fold)
                .unwrap()
                .1
                .iter()
                .all(|&v| v == 0.0)
        );
    }
}
