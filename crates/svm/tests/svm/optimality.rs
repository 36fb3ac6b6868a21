//! The Karush-Kuhn-Tucker conditions, checked with a kernel of the test's own in double precision.

use plastiloc_svm::{ClassWeights, Kernel, Samples, Svm, ndarray::ArrayView1};
use proptest::prelude::*;

use crate::{clouds, seeded};

fn similarity(kernel: Kernel, x: ArrayView1<f64>, y: ArrayView1<f64>) -> f64 {
    match kernel {
        Kernel::Linear => x.dot(&y),
        Kernel::Polynomial { gamma, coef0, degree } => {
            (f64::from(gamma) * x.dot(&y) + f64::from(coef0)).powi(degree as i32)
        }
        Kernel::Rbf { gamma } => {
            (-f64::from(gamma) * (x.dot(&x) + y.dot(&y) - 2.0 * x.dot(&y))).exp()
        }
    }
}

fn check(svm: &Svm, samples: &Samples, factors: &[f32]) {
    // The solver's tolerance, and as much again twice over for the rounding of the points.
    const SLACK: f64 = 3e-3;
    let points = samples.features().mapv(f64::from);
    let model = svm.fit_machines(samples).unwrap().decision_values(samples.features()).unwrap();
    for (solution, scores) in svm.solve(samples).unwrap().iter().zip(model.columns()) {
        let terms = &solution.coefficients;
        assert!(terms.iter().map(|term| term.1).sum::<f64>().abs() < 1e-8);
        let mut objective = 0.0;
        for (row, &class) in samples.labels().iter().enumerate() {
            let term = |&(vector, value)| {
                value * similarity(svm.kernel, points.row(vector), points.row(row))
            };
            let sum: f64 = terms.iter().map(term).sum();
            assert!(
                (sum + solution.bias - f64::from(scores[row])).abs() < SLACK * (1.0 + sum.abs())
            );
            let coefficient = terms.iter().find(|term| term.0 == row).map_or(0.0, |term| term.1);
            let Some(side) = solution.classes.iter().position(|&c| c == class) else {
                assert_eq!(coefficient, 0.0);
                continue;
            };
            let sign = [-1.0, 1.0][side];
            let share =
                sign * coefficient / f64::from(svm.c * factors[class] * samples.weight(row));
            let margin = sign * (sum + solution.bias);
            assert!((0.0..1.0 + 1e-6).contains(&share));
            assert!(share > 1.0 - 1e-6 || margin > 1.0 - SLACK, "{share} at margin {margin}");
            assert!(share == 0.0 || margin < 1.0 + SLACK, "{share} at margin {margin}");
            objective += coefficient * (sign - sum / 2.0);
        }
        assert!((objective / solution.objective - 1.0).abs() < 1e-4);
    }
}

fn kernels() -> impl Strategy<Value = Kernel> {
    prop_oneof![
        Just(Kernel::Linear),
        (0.05..0.3f32, 1..4u32).prop_map(|(gamma, degree)| Kernel::Polynomial {
            gamma,
            coef0: 1.0,
            degree
        }),
        (0.05..5.0f32).prop_map(|gamma| Kernel::Rbf { gamma }),
    ]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn solutions_are_optimal(
        (rows, width, classes) in (4..400usize, 1..10usize, 2..5usize),
        (kernel, c, seed) in (kernels(), 0.01..2.0f32, any::<u64>()),
        cache_bytes in prop_oneof![Just(0), Just(1usize << 30)],
    ) {
        let (mut features, labels) = clouds(rows, width, classes, seed);
        // The same point in two classes has no curvature.
        let first = features.row(0).to_owned();
        features.row_mut(1).assign(&first);
        let weights = Vec::from_iter((0..rows).map(|row| 0.5 + (row % 5) as f32 / 4.0));
        let samples = Samples::new(features.view(), &labels).unwrap().with_weights(&weights).unwrap();
        let factors = &[1.0, 2.0, 0.5, 1.5][..classes];
        let class_weights = ClassWeights::Given(factors.to_vec());
        check(&Svm { kernel, c, class_weights, cache_bytes, ..Default::default() }, &samples, factors);
    }
}

#[test]
fn long_solves_that_shrink_are_optimal() {
    let (features, labels) = clouds(1500, 6, 2, 1);
    let samples = Samples::new(features.view(), &labels).unwrap();
    for cache_bytes in [0, 1 << 20, 1 << 30] {
        let svm = Svm { c: 8.0, cache_bytes, ..Default::default() };
        assert!(svm.solve(&samples).unwrap()[0].iterations > 2000);
        check(&svm, &samples, &[1.0, 1.0]);
    }
}
