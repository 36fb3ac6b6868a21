//! BS-KNN (Hu and Yan 2012): the compartment whose K nearest references are nearest on average,
//! by a Euclidean distance between pseudo amino acid compositions that is divided by the bit score.
//!
//! Every query is aligned with every reference, so prediction takes query residues × reference
//! residues steps.

mod comparison;
#[cfg(test)]
pub(super) mod tests;

use ndarray::{Array2, Axis};
use plastiloc_align::{Sequences, Targets, bits};
use plastiloc_core::Error as NumericError;
use plastiloc_encode::{CorrelationFactors, Encoder};
use plastiloc_knn::{KnnModel, Sharpness, nearest};
use plastiloc_seq::Protein;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::comparison::{Comparison, Design};
use crate::{
    Compartment, Error, Example, Location, Method, Options, Result,
    stages::{Answer, Stage, Stages},
};

/// The folds on which K and the features are chosen.
const FOLDS: usize = 4;
/// Choosing takes memory and time that grow with the square of the references, so it uses at most
/// this many. All of them are kept for prediction.
const MOST_COMPARED: usize = 3000;

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bsknn {
    /// The compartment of each class.
    compartments: Vec<Compartment>,
    /// The columns of [`CorrelationFactors`] in use.
    features: Vec<usize>,
    sequences: Sequences,
    neighbours: KnnModel,
    sharpness: Sharpness,
    /// `sequences`, laid out for alignment once the model is opened.
    #[serde(skip)]
    targets: Option<Targets>,
}

impl Bsknn {
    /// Takes the examples with exactly one compartment as references, and chooses K and the
    /// features by cross-validation among them.
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        let references = References::of(examples)?;
        let compared = Comparison::new(references.sample(options))?;
        let design = compared.design(&compared.samples()?.folds(FOLDS, options.seed)?)?;

        let features = design.selection.features;
        let values = CorrelationFactors.encode_all(&references.examples).select(Axis(1), &features);
        let samples = plastiloc_core::Samples::new(values.view(), &references.classes)?;
        Ok(Self {
            neighbours: design.knn.fit(&samples)?,
            sequences: Sequences::new(&references.examples)?,
            compartments: references.compartments,
            sharpness: design.sharpness,
            features,
            targets: None,
        })
    }

    fn answer_one(&self, targets: &Targets, protein: &Protein) -> Result<Answer<Location>> {
        let all = CorrelationFactors.encode(&protein.residues);
        let chosen = |&column: &usize| all.get(column).copied().unwrap_or(f32::NAN);
        let features = one_row(self.features.iter().map(chosen));
        let bits = one_row(targets.scores(&protein.residues).into_iter().map(bits));

        let distances = self.neighbours.distances(features.view(), bits.view())?;
        NumericError::check_size("classes", self.compartments.len(), distances.ncols())?;
        let probabilities = self.sharpness.probabilities(distances.view());
        let class = nearest(distances.view())[0];
        let location = Location {
            compartments: vec![self.compartments[class]],
            p_compartment: Some(probabilities[[0, class]]),
            ..Location::default()
        };
        // Distances are a few thousandths, which three decimals would hide.
        let scores = probabilities.into_iter().chain(distances.into_iter().map(|d| d * 1000.0));
        let best_bits = bits.fold(0.0, |best, &bits| bits.max(best));
        Ok(Answer::new(location, scores.chain([best_bits]).collect()))
    }
}

fn one_row(values: impl Iterator<Item = f32>) -> Array2<f32> {
    ndarray::Array1::from_iter(values).insert_axis(Axis(0))
}

impl Stages for Bsknn {
    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self)
    }

    fn configure(&mut self, _options: &Options) -> Result<()> {
        self.targets = Some(Targets::new(self.sequences.iter())?);
        Ok(())
    }
}

impl Stage<Location> for Bsknn {
    fn score_names(&self) -> Vec<String> {
        let named = |prefix| self.compartments.iter().map(move |class| format!("{prefix}_{class}"));
        named("p").chain(named("distance")).chain(["best_bits".into()]).collect()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        let targets = self.targets.as_ref().ok_or(NumericError::Inconsistent("it is not open"))?;
        let proteins = proteins.par_iter().with_max_len(1);
        proteins.map(|protein| self.answer_one(targets, protein)).collect()
    }
}

/// The examples that have exactly one compartment.
struct References<'a> {
    examples: Vec<&'a Example>,
    /// Each example's place in `compartments`.
    classes: Vec<usize>,
    compartments: Vec<Compartment>,
}

impl<'a> References<'a> {
    fn of(examples: impl IntoIterator<Item = &'a Example>) -> Result<Self> {
        let labelled = |example: &'a Example| Some((example, example.labels.sole_compartment()?));
        let (examples, labels): (Vec<_>, Vec<_>) =
            examples.into_iter().filter_map(labelled).unzip();
        let mut compartments = Compartment::ALL.to_vec();
        compartments.retain(|compartment| labels.contains(compartment));
        if compartments.len() < 2 {
            let needs = "proteins of two or more compartments, each with only one in `location`";
            return Err(Error::NoLabels { method: Method::Bsknn, needs });
        }
        let class = |label| compartments.partition_point(|other| other < label);
        Ok(Self { examples, classes: labels.iter().map(class).collect(), compartments })
    }

    /// About [`MOST_COMPARED`] of them at most, with the same share of each class.
    fn sample(&self, options: &Options) -> impl Iterator<Item = &'a Example> {
        let share = (MOST_COMPARED as f64 / self.examples.len() as f64).min(1.0);
        let mut kept = Vec::new();
        for class in 0..self.compartments.len() {
            let mut rows = Vec::from_iter(0..self.classes.len());
            rows.retain(|&row| self.classes[row] == class);
            rows.shuffle(&mut options.seed.child(class).generator());
            kept.extend_from_slice(&rows[..(share * rows.len() as f64).ceil() as usize]);
        }
        kept.sort_unstable();
        kept.into_iter().map(|row| self.examples[row])
    }
}
