//! PlastoGram (Sidorczuk et al. 2023): a stack that tells apart the eight [`Class`]es.
//!
//! Each [`Lower`] model answers one yes-or-no question, with a forest on the n-grams that QuiPT
//! selects or with a profile HMM. An [`Upper`] model turns their scores into class probabilities.
//! One more forest assigns envelope proteins to the outer or the inner membrane.
//!
//! Any other stack is declared the same way as the published one:
//!
//! ```no_run
//! use plastiloc::methods::plastogram::{Architecture, Lower, Plastogram, Upper};
//! use plastiloc::{Class::*, Model, Table, core::Seed};
//!
//! let lower = vec![
//!     Lower::against_rest("stroma", &[NuclearStroma, PlastidStroma]),
//!     Lower::forest("envelope", &[NuclearEnvelope], &[NuclearThylakoidMembrane]).with_smote(),
//!     Lower::profile("tat", &[NuclearLumenTat]).only_if("stroma", false),
//! ];
//! let architecture = Architecture { lower, filtering: true, upper: Upper::Multinomial };
//! let stack = Plastogram::fit(&architecture, &Table::read("labelled.tsv")?.examples, Seed(1))?;
//! Model::Plastogram(stack.into()).save("stack.plm")?;
//! # Ok::<(), plastiloc::Error>(())
//! ```

mod architecture;
mod baseline;
mod catalogue;
mod lower;
mod search;
#[cfg(test)]
mod tests;
mod training;

use ndarray::{Array2, ArrayView1};
use plastiloc_core::{Seed, math::argmax};
use plastiloc_seq::{Protein, Residue};
use serde::{Deserialize, Serialize};

use self::{
    architecture::UpperModel,
    lower::{LowerModel, Queries},
    training::Training,
};
pub use self::{
    architecture::{Architecture, Upper},
    baseline::Baseline,
    lower::Lower,
    search::LowerScores,
};
use crate::{
    Class, EnvelopeMembrane, Example, Location, Options, Result,
    stages::{Answer, Stage, Stages, in_chunks},
};

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plastogram {
    architecture: Architecture,
    lower: Vec<LowerModel>,
    upper: UpperModel,
    outer_membrane: LowerModel,
}

impl Plastogram {
    /// Fits the published architecture to the examples that have a [`Class`].
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        Self::fit(&Architecture::published(), examples, options.seed)
    }

    /// Fits any architecture to the examples that have a [`Class`].
    pub fn fit(architecture: &Architecture, examples: &[Example], seed: Seed) -> Result<Self> {
        architecture.validate()?;
        let training = Training::new(examples, seed)?;
        let lower = training.fit_each(&architecture.lower)?;
        // As in the paper, the upper model learns from scores of the lower models' own examples.
        let scores = training.queries().scores(&lower)?;
        let upper = architecture.fit_upper(scores, &training.classes, seed)?;
        let outer_membrane = training.fit_forest(is_in_outer_membrane, false)?;
        Ok(Self { architecture: architecture.clone(), lower, upper, outer_membrane })
    }

    /// One row per sequence and one column for each of [`Class::ALL`].
    pub fn probabilities(&self, sequences: &[impl AsRef<[Residue]>]) -> Result<Array2<f32>> {
        let scores = Queries::new(sequences).scores(&self.lower)?;
        self.upper.probabilities(&self.architecture.filter(scores)?)
    }

    fn answer_chunk(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        let queries = Queries::new(proteins);
        let scores = self.architecture.filter(queries.scores(&self.lower)?)?;
        let probabilities = self.upper.probabilities(&scores)?;
        let outer = self.outer_membrane.scores(&queries)?;
        let answer = |row: usize| {
            let location = location(probabilities.row(row), outer[row]);
            let applies = location.class() == Some(Class::NuclearEnvelope);
            let all = probabilities.row(row).into_iter().chain(scores.row(row)).copied();
            let outer = if applies { outer[row] } else { f32::NAN };
            Answer::new(location, all.chain([outer]).collect())
        };
        Ok((0..proteins.len()).map(answer).collect())
    }
}

/// Plastid-encoded proteins of the inner membrane count as negatives too.
fn is_in_outer_membrane(example: &Example, class: Class) -> Option<bool> {
    match (class, &example.labels.envelope_membranes[..]) {
        (Class::NuclearEnvelope, &[membrane]) => Some(membrane == EnvelopeMembrane::Outer),
        (Class::PlastidInnerMembrane, _) => Some(false),
        _ => None,
    }
}

fn location(probabilities: ArrayView1<'_, f32>, p_outer: f32) -> Location {
    let class = Class::ALL[argmax(probabilities)];
    let (origin, compartment, pathway) = class.parts();
    let alike = Class::ALL.iter().filter(|other| other.parts().1 == compartment);
    let p_compartment: f32 = alike.map(|&other| probabilities[other as usize]).sum();
    let envelope_membrane = match class {
        Class::NuclearEnvelope if p_outer > 0.5 => Some(EnvelopeMembrane::Outer),
        Class::NuclearEnvelope if p_outer <= 0.5 => Some(EnvelopeMembrane::Inner),
        Class::PlastidInnerMembrane => Some(EnvelopeMembrane::Inner),
        _ => None,
    };
    Location {
        origin: Some(origin),
        compartments: vec![compartment],
        p_compartment: Some(p_compartment.min(1.0)),
        envelope_membrane,
        pathway,
        ..Location::default()
    }
}

impl Stages for Plastogram {
    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self)
    }
}

impl Stage<Location> for Plastogram {
    fn score_names(&self) -> Vec<String> {
        let classes = Class::ALL.iter().map(|class| format!("p_{class}").to_lowercase());
        let lower = self.architecture.lower.iter().map(|lower| lower.name().into());
        classes.chain(lower).chain(["outer_membrane".into()]).collect()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        in_chunks(proteins, |chunk| self.answer_chunk(chunk))
    }
}
