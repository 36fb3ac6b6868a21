//! Adds a new encoding and a new estimator to a stack, and measures whether they help.
//!
//! `cargo run --release -p plastiloc --example extend fixtures/swissprot/s60-rebuilt.tsv.gz`

use plastiloc::{
    Table,
    core::{
        Classifier, Estimator, Folds, Result, Samples, Scaled, check_features,
        math::{argmax, softmax},
        ndarray::{Array2, ArrayView2, Axis, concatenate},
    },
    encode::{Composition, Encoder, Signals},
    forest::Forest,
    metrics::{Confusion, bootstrap},
    seq::Residue,
    stack::{Columns, Multinomial, Stack, cross_validate},
};

/// The new encoding: the composition of the last thirty residues.
struct Tail;

impl Encoder for Tail {
    fn names(&self) -> Vec<String> {
        Composition.names().iter().map(|letter| format!("tail_{letter}")).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        Composition.encode(&residues[residues.len().saturating_sub(30)..])
    }
}

/// The new estimator: the nearer a class's mean, the likelier the class.
struct NearestMean;

/// Its model: each class's mean, if it had samples.
struct Means(Vec<Option<Array2<f32>>>);

impl Estimator for NearestMean {
    type Model = Means;

    fn fit(&self, samples: &Samples<'_>) -> Result<Means> {
        let mean = |class| {
            let rows = Vec::from_iter(
                (0..samples.labels().len()).filter(|&row| samples.labels()[row] == class),
            );
            Some(samples.features().select(Axis(0), &rows).mean_axis(Axis(0))?.insert_axis(Axis(0)))
        };
        Ok(Means((0..samples.classes()).map(mean).collect()))
    }
}

impl Classifier for Means {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        self.0.iter().flatten().try_for_each(|mean| check_features(features, mean.ncols()))?;
        let mut scores = Array2::from_shape_fn((features.nrows(), self.0.len()), |(row, class)| {
            self.0[class]
                .as_ref()
                .map_or(f32::NEG_INFINITY, |mean| -(mean - &features.row(row)).pow2().sum() / 2.0)
        });
        for mut row in scores.outer_iter_mut() {
            softmax(row.as_slice_mut().unwrap_or_default());
        }
        Ok(scores)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut examples =
        Table::read(std::env::args().nth(1).ok_or("name a table with a `fold` column")?)?.examples;
    examples.retain(|example| example.labels.compartments.len() == 1);
    let labels =
        Vec::from_iter(examples.iter().map(|example| example.labels.compartments[0] as usize));
    let folds =
        Folds::from_keys(&Vec::from_iter(examples.iter().map(|example| example.note("fold"))));

    let features = concatenate(
        Axis(1),
        &[Signals.encode_all(&examples).view(), Tail.encode_all(&examples).view()],
    )?;
    let samples = Samples::new(features.view(), &labels)?;
    let forest = Columns(0..Signals.width(), Forest { trees: 200, ..Forest::default() });
    let newcomer = Columns(Signals.width()..features.ncols(), Scaled(NearestMean));
    let before = Stack::new((forest.clone(),), Multinomial::default());
    let after = Stack::new((forest, newcomer), Multinomial::default());

    for (name, probabilities) in [
        ("forest", cross_validate(&before, &samples, &folds)?),
        ("forest + tail", cross_validate(&after, &samples, &folds)?),
    ] {
        let pairs =
            Vec::from_iter(labels.iter().copied().zip(probabilities.outer_iter().map(argmax)));
        let kappa = bootstrap(&pairs, |pairs| Confusion::from_iter(pairs.iter().copied()).kappa());
        println!("{name}: κ = {:.3} ({:.3} to {:.3})", kappa.value, kappa.low, kappa.high);
    }
    Ok(())
}
