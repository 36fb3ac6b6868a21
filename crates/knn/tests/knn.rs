//! The classifier against plain definitions in double precision.

use plastiloc_core::Seed;
use plastiloc_knn::{
    Error, Folds, Knn, KnnModel, Samples, Sharpness, Stage, Validation,
    ndarray::{Array2, Axis, array},
    nearest,
};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::RngExt;

const WIDTH: usize = 7;

/// Classes 0, 1 and 3, which the even columns tell apart. The last sample is a twin of the first.
struct Problem {
    features: Array2<f32>,
    labels: Vec<usize>,
    similarities: Array2<f32>,
}

impl Problem {
    fn new(rows: usize, seed: u64) -> Self {
        let mut generator = Seed(seed).generator();
        let labels = Vec::from_iter((0..rows).map(|row| [3, 0, 1][row % 3]));
        let mut features = Array2::from_shape_fn((rows, WIDTH), |(row, column)| {
            generator.random::<f32>() + if column == 2 * labels[row] { 0.5 } else { 0.0 }
        });
        let first = features.row(0).to_owned();
        features.row_mut(rows - 1).assign(&first);
        let similarities =
            Array2::from_shape_fn((rows, rows), |_| generator.random_range(4.0..6.0));
        Self { features, labels, similarities }
    }

    fn samples(&self) -> Samples<'_> {
        Samples::new(self.features.view(), &self.labels).unwrap()
    }

    fn by_definition(&self, k: usize, columns: &[usize], folds: &Folds) -> Array2<f32> {
        Array2::from_shape_fn((self.labels.len(), 4), |(query, class)| {
            let distance = |other: usize| {
                let gap = |&c: &usize| self.features[[query, c]] - self.features[[other, c]];
                let square: f64 = columns.iter().map(|c| f64::from(gap(c)).powi(2)).sum();
                square.sqrt() / f64::from(self.similarities[[query, other]])
            };
            let others = folds.split(folds.fold_of()[query]).0.into_iter();
            let mut all = Vec::from_iter(others.filter(|&o| self.labels[o] == class).map(distance));
            all.sort_by(f64::total_cmp);
            all.truncate(k);
            let mean = all.iter().sum::<f64>() / all.len() as f64;
            if all.is_empty() { f32::INFINITY } else { mean as f32 }
        })
    }

    fn accuracy(&self, k: usize, columns: &[usize], folds: &Folds) -> f64 {
        let calls = nearest(self.by_definition(k, columns, folds).view());
        calls.iter().zip(&self.labels).filter(|(a, b)| a == b).count() as f64 / calls.len() as f64
    }
}

fn close(a: &Array2<f32>, b: &Array2<f32>) -> bool {
    a.dim() == b.dim() && a.iter().zip(b).all(|(a, b)| a == b || (a - b).abs() < 1e-6)
}

fn save(model: &KnnModel) -> Vec<u8> {
    bincode::serde::encode_to_vec(model, bincode::config::standard()).unwrap()
}

fn load(bytes: &[u8]) -> Option<KnnModel> {
    let config = bincode::config::standard().with_limit::<{ 1 << 20 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(model, _)| model)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn distances_follow_the_definition(rows in 6..120usize, k in 1..20usize, count in 2..9usize, seed: u64) {
        let (problem, all) = (Problem::new(rows, seed), Vec::from_iter(0..WIDTH));
        let samples = problem.samples();
        for folds in [samples.folds(count, Seed(seed))?, Folds::leave_one_out(rows)] {
            let expected = problem.by_definition(k, &all, &folds);
            let validation = Validation::new(&samples, problem.similarities.view(), &folds)?;
            let held_out = validation.distances(Knn { k }, &all)?;
            prop_assert!(close(&held_out, &expected));

            let (train, test) = folds.split(0);
            let model = load(&save(&Knn { k }.fit(&samples.select(&train)?)?)).unwrap();
            let similarities = problem.similarities.select(Axis(0), &test).select(Axis(1), &train);
            let queries = problem.features.select(Axis(0), &test);
            let distances = model.distances(queries.view(), similarities.view())?;
            prop_assert!(close(&distances, &expected.select(Axis(0), &test)));
        }
    }

    #[test]
    fn selection_makes_the_best_change_until_all_are_worse(k in 1..4usize, seed: u64) {
        let problem = Problem::new(40, seed);
        let (samples, folds) = (problem.samples(), problem.samples().folds(4, Seed(seed))?);
        let validation = Validation::new(&samples, problem.similarities.view(), &folds)?;
        let selection = validation.select(Knn { k }, &[0, 1, 2, 3], &[Stage::Reduce, Stage::Grow(4..WIDTH)])?;

        let (mut chosen, mut steps) = (vec![0, 1, 2, 3], selection.steps.iter());
        for (columns, adding) in [(0..4, false), (4..WIDTH, true)] {
            loop {
                let toggled = |c| Vec::from_iter((0..WIDTH).filter(|f| chosen.contains(f) != (*f == c)));
                let open = columns.clone().filter(|c| chosen.contains(c) != adding);
                let tried = open.map(toggled).filter(|set| !set.is_empty());
                let scored = tried.map(|set| (problem.accuracy(k, &set, &folds), set));
                let best = scored.reduce(|a, b| if b.0 > a.0 { b } else { a });
                let current = problem.accuracy(k, &chosen, &folds);
                let Some((accuracy, set)) = best.filter(|best| best.0 >= current) else { break };
                prop_assert_eq!(steps.next().map(|step| (step.accuracy, step.added)), Some((accuracy, adding)));
                chosen = set;
            }
        }
        prop_assert_eq!(selection.features, chosen);
    }
}

#[test]
fn the_best_k_is_the_smallest_of_the_most_accurate() {
    let (problem, folds) = (Problem::new(90, 5), Folds::leave_one_out(90));
    let samples = problem.samples();
    let validation = Validation::new(&samples, problem.similarities.view(), &folds).unwrap();
    let accuracies = (1..=15).map(|k| problem.accuracy(k, &[0, 2], &folds));
    let k = plastiloc_core::math::argmax(accuracies) + 1;
    assert_eq!(validation.best_k(15, &[0, 2]), Ok(Knn { k }));
}

#[test]
fn sharpness_recovers_the_exponent_that_made_the_labels() {
    let mut generator = Seed(1).generator();
    let distances = Array2::from_shape_fn((5000, 2), |_| generator.random_range(0.5..1.0f32));
    let chance = |row: usize| 1.0 / (1.0 + (distances[[row, 1]] / distances[[row, 0]]).powi(6));
    let labels =
        Vec::from_iter((0..5000).map(|row| usize::from(generator.random::<f32>() < chance(row))));
    let sharpness = Sharpness::fit(distances.view(), &labels).unwrap();
    let probabilities = sharpness.probabilities(distances.view());
    assert!((0..5000).all(|row| (probabilities[[row, 1]] - chance(row)).abs() < 0.03));

    let far = f32::INFINITY;
    let odd =
        sharpness.probabilities(array![[0.0, 1.0], [0.0, 0.0], [far, 9.0], [far, far]].view());
    assert_eq!(odd, array![[1.0, 0.0], [0.5, 0.5], [0.0, 1.0], [0.5, 0.5]]);
}

#[test]
fn bad_input_is_an_error() {
    let (problem, folds) = (Problem::new(9, 1), Folds::leave_one_out(9));
    let (samples, features) = (problem.samples(), problem.features.view());
    assert!(matches!(Knn { k: 0 }.fit(&samples), Err(Error::Parameter { name: "k", .. })));
    let model = Knn { k: usize::MAX }.fit(&samples).unwrap();
    assert!(model.distances(features, problem.similarities.view()).is_ok());
    assert!(model.distances(features.t(), problem.similarities.view()).is_err());
    assert!(model.distances(features, Array2::ones((9, 8)).view()).is_err());
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let similarities = Array2::from_elem((9, 9), value);
        assert!(model.distances(features, similarities.view()).is_err());
        assert!(Validation::new(&samples, similarities.view(), &folds).is_err());
    }
    let validation = Validation::new(&samples, problem.similarities.view(), &folds).unwrap();
    assert!(validation.distances(Knn { k: 1 }, &[]).is_err());
    assert!(validation.distances(Knn { k: 1 }, &[WIDTH]).is_err());
    assert!(validation.select(Knn { k: 1 }, &[0], &[Stage::Grow(0..usize::MAX)]).is_err());
    assert!(Sharpness::fit(features, &[WIDTH; 9]).is_err());
}

#[test]
fn a_damaged_model_never_panics() {
    let problem = Problem::new(9, 1);
    let bytes = save(&Knn { k: 2 }.fit(&problem.samples()).unwrap());
    let mut refused = 0;
    for (position, value) in (0..bytes.len()).flat_map(|at| [0, 7, 252, 255].map(|v| (at, v))) {
        let mut damaged = bytes.clone();
        damaged[position] = value;
        match load(&damaged) {
            Some(model) => {
                _ = model.distances(problem.features.view(), problem.similarities.view())
            }
            None => refused += 1,
        }
    }
    assert!(refused > 0);
}
