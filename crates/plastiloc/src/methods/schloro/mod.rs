//! SChloro (Savojardo et al. 2017): averages of a sequence profile feed five SVMs for targeting
//! signals and membrane types, and with their answers one SVM for each compartment.
//!
//! Nearly all the time goes into the profile search.

mod detector;
mod layers;
mod profiles;
mod questions;
#[cfg(test)]
mod tests;
mod verdict;
mod whitening;

use plastiloc_align::Sequences;
use plastiloc_core::{Error as NumericError, Seed};
use plastiloc_seq::Protein;
use serde::{Deserialize, Serialize};

pub use self::{
    layers::{FirstLayer, Layers, Row, SecondLayer},
    profiles::{Description, Profiles},
    questions::{Signal, Site},
    verdict::Verdict,
};
use crate::{
    Error, Example, Location, Method, Model, Options, Result,
    stages::{Answer, Stage, Stages},
};

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Schloro {
    layers: Layers,
    /// The database that it was trained with, unless an option named one.
    database: Option<Sequences>,
    /// Where profiles come from once the model is opened.
    #[serde(skip)]
    profiles: Option<Profiles>,
}

impl Schloro {
    /// Fits each classifier to the examples that have its label. Unless `options` name a database
    /// or a folder of profiles, the model takes a copy of the embedded database.
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        Site::learnable(examples.iter().map(|example| &example.labels))?;
        let Some(profiles) = Profiles::named_by(options)? else {
            return Self::train_with(examples, Self::embedded_database()?, options.seed);
        };
        Ok(Self { layers: fit(examples, &profiles, options.seed)?, database: None, profiles: None })
    }

    /// Fits a model that carries `database`.
    pub fn train_with(examples: &[Example], database: Sequences, seed: Seed) -> Result<Self> {
        let layers = fit(examples, &Profiles::Database(database.clone().into()), seed)?;
        Ok(Self { layers, database: Some(database), profiles: None })
    }

    /// The small, unlabelled profile database that ships inside this crate.
    pub fn embedded_database() -> Result<Sequences> {
        let database = match Model::embedded(Method::Schloro)? {
            Model::Schloro(model) => model.database,
            _ => None,
        };
        Ok(database.ok_or(NumericError::Inconsistent("it holds no profile database"))?)
    }
}

fn fit(examples: &[Example], profiles: &Profiles, seed: Seed) -> Result<Layers> {
    let useful = |Example { labels, .. }: &&Example| {
        !labels.compartments.is_empty() || Signal::ALL.iter().any(|s| s.of(labels).is_some())
    };
    let examples = Vec::from_iter(examples.iter().filter(useful));
    let descriptions = profiles.describe(examples.iter().map(|example| &example.protein))?;
    let rows = examples.iter().zip(&descriptions).enumerate();
    let rows = rows.map(|(family, (example, description))| Row {
        description,
        labels: &example.labels,
        family,
    });
    Layers::fit(&Vec::from_iter(rows), seed, None)
}

impl Stages for Schloro {
    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self)
    }

    fn configure(&mut self, options: &Options) -> Result<()> {
        let own = || self.database.take().map(|database| Profiles::Database(database.into()));
        let missing = "this model was trained with `--database` or `--pssm`, and needs one of them";
        let profiles = Profiles::named_by(options)?.or_else(own);
        self.profiles = Some(profiles.ok_or_else(|| Error::Usage(missing.into()))?);
        Ok(())
    }
}

impl Stage<Location> for Schloro {
    fn score_names(&self) -> Vec<String> {
        let sites = Verdict::names(self.layers.second.sites());
        sites
            .into_iter()
            .chain(self.layers.first.signals().map(|s| format!("signal_{s}")))
            .collect()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        let profiles =
            self.profiles.as_ref().ok_or(NumericError::Inconsistent("it is not open"))?;
        let descriptions = profiles.describe(proteins.iter().copied())?;
        let descriptions = Vec::from_iter(&descriptions);
        let signals = self.layers.first.probabilities(&descriptions)?;
        let verdicts = self.layers.second.verdicts(&descriptions, signals.view())?;
        let answer = |(verdict, signals): (Verdict, ndarray::ArrayView1<'_, f32>)| {
            let scores = verdict.scores().into_iter().chain(signals.iter().copied());
            Answer::new(verdict.location(), scores.collect())
        };
        Ok(verdicts.into_iter().zip(signals.outer_iter()).map(answer).collect())
    }
}
