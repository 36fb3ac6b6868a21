//! The behaviour that every [`Estimator`] owes its users, as one check to call from a test.

use ndarray::{Array2, ShapeBuilder, s};
use rand::RngExt;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Classifier, Error, Estimator, Samples, Seed};

const WIDTH: usize = 4;

/// Three well-separated clouds, labelled 0, 1 and 3 so that one class has no sample.
fn clouds(rows: usize, seed: Seed) -> (Array2<f32>, Vec<usize>) {
    let mut generator = seed.generator();
    let labels: Vec<usize> = (0..rows).map(|row| [0, 1, 3][row % 3]).collect();
    let features = Array2::from_shape_fn((rows, WIDTH), |(row, column)| {
        generator.random_range(-1.0..1.0) + if column == labels[row] { 3.0 } else { 0.0 }
    });
    (features, labels)
}

fn save(model: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(model, bincode::config::standard()).expect("models serialise")
}

fn load<M: DeserializeOwned>(bytes: &[u8]) -> Option<M> {
    let config = bincode::config::standard().with_limit::<{ 1 << 26 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(model, _)| model)
}

/// Checks `estimator` on a small, easy problem.
///
/// # Panics
/// At the first promise that it breaks.
pub fn check<E>(estimator: &E)
where
    E: Estimator<Model: Serialize + DeserializeOwned>,
{
    let (features, labels) = clouds(90, Seed(1));
    let (queries, truth) = clouds(30, Seed(2));
    let samples = Samples::new(features.view(), &labels).expect("the clouds are valid");
    let fit_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a pool");
        pool.install(|| estimator.fit(&samples)).expect("fitting succeeds")
    };
    let model = fit_on(1);
    let bytes = save(&model);
    assert!(bytes == save(&fit_on(3)), "the model depends on the thread count");

    let answer = |model: &E::Model| model.probabilities(queries.view()).expect("valid queries");
    let expected = answer(&model);
    assert_eq!(expected.dim(), (30, 4));
    assert_eq!(model.predict(queries.view()).as_ref(), Ok(&truth), "separate clouds are confused");
    for (row, probabilities) in expected.outer_iter().enumerate() {
        assert!((probabilities.sum() - 1.0).abs() < 1e-4, "probabilities do not sum to 1");
        assert!(probabilities.iter().all(|p| (0.0..=1.0).contains(p)));
        assert_eq!(probabilities[2], 0.0, "a class without samples has a probability");
        let alone = model.probabilities(queries.slice(s![row..=row, ..])).expect("one valid row");
        assert_eq!(alone.row(0), probabilities, "a row depends on its batch");
    }
    assert_eq!(answer(&load(&bytes).expect("a saved model loads")), expected);

    let mut by_column = Array2::zeros(queries.dim().f());
    by_column.assign(&queries);
    assert_eq!(model.probabilities(by_column.view()), Ok(expected), "memory layout matters");
    let no_rows = model.probabilities(queries.slice(s![..0, ..]));
    assert_eq!(no_rows.map(|answers| answers.dim()), Ok((0, 4)));
    assert!(matches!(model.probabilities(queries.slice(s![.., 1..])), Err(Error::Shape { .. })));
    by_column[[5, 1]] = f32::NAN;
    assert_eq!(model.probabilities(by_column.view()), Err(Error::NotFinite { row: 5, column: 1 }));
    assert_eq!(Samples::new(features.view(), &[1; 90]).err(), Some(Error::OneClass));

    // A damaged model may load and may answer wrongly, but must neither panic nor hang.
    let mut generator = Seed(3).generator();
    for round in 0..400 {
        let mut damaged = bytes.clone();
        let position = if round < 100 { round } else { generator.random_range(0..bytes.len()) };
        damaged[position % bytes.len()] = generator.random();
        if let Some(model) = load::<E::Model>(&damaged) {
            let _ = model.probabilities(queries.view());
        }
    }
}
