use ndarray::Array2;
use plastiloc_core::{Classifier, Error as NumericError, Estimator, Samples, Seed, check_features};
use plastiloc_forest::{Forest, ForestModel};
use plastiloc_stack::{Multinomial, MultinomialModel};
use serde::{Deserialize, Serialize};

use super::Lower;
use crate::{Class, Error, Result};

/// Which models make up a stack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Architecture {
    /// The models that see the sequence. Their names must differ.
    pub lower: Vec<Lower>,
    /// Whether a score becomes 0 when its model's [conditions](Lower::only_if) are not met.
    pub filtering: bool,
    /// The model that sees their scores.
    pub upper: Upper,
}

/// The higher-level model of a stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upper {
    /// A probability forest.
    Forest {
        /// Its number of trees.
        trees: usize,
    },
    /// Multinomial logistic regression without a penalty.
    Multinomial,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum UpperModel {
    Forest(ForestModel),
    Multinomial(MultinomialModel),
}

impl Architecture {
    pub(super) fn validate(&self) -> Result<()> {
        NumericError::require(!self.lower.is_empty(), "lower", "at least one model")?;
        for (column, lower) in self.lower.iter().enumerate() {
            lower.validate()?;
            if column_of(&self.lower, lower.name())? != column {
                return Err(Error::Usage(format!("two models are named `{}`", lower.name())));
            }
        }
        self.filter(Array2::zeros((0, self.lower.len()))).map(drop)
    }

    /// What the upper model sees of the lower models' scores.
    pub(super) fn filter(&self, scores: Array2<f32>) -> Result<Array2<f32>> {
        check_features(scores.view(), self.lower.len())?;
        let mut kept = scores.clone();
        for (column, lower) in self.lower.iter().enumerate().filter(|_| self.filtering) {
            for (name, wanted) in &lower.conditions {
                let deciding = scores.column(column_of(&self.lower, name)?);
                kept.column_mut(column).zip_mut_with(&deciding, |score, &deciding| {
                    *score = if (deciding > 0.5) == *wanted { *score } else { 0.0 };
                });
            }
        }
        Ok(kept)
    }

    pub(super) fn fit_upper(
        &self,
        scores: Array2<f32>,
        classes: &[usize],
        seed: Seed,
    ) -> Result<UpperModel> {
        let scores = self.filter(scores)?;
        let samples = Samples::new(scores.view(), classes)?.with_classes(Class::ALL.len())?;
        Ok(match self.upper {
            Upper::Forest { trees } => {
                UpperModel::Forest(Forest { trees, seed, ..Forest::default() }.fit(&samples)?)
            }
            Upper::Multinomial => UpperModel::Multinomial(
                Multinomial { penalty: 0.0, iterations: 100 }.fit(&samples)?,
            ),
        })
    }
}

impl UpperModel {
    pub(super) fn probabilities(&self, scores: &Array2<f32>) -> Result<Array2<f32>> {
        let probabilities = match self {
            Self::Forest(model) => model.probabilities(scores.view()),
            Self::Multinomial(model) => model.probabilities(scores.view()),
        }?;
        check_features(probabilities.view(), Class::ALL.len())?;
        Ok(probabilities)
    }
}

fn column_of(models: &[Lower], name: &str) -> Result<usize> {
    let column = models.iter().position(|lower| lower.name() == name);
    column.ok_or_else(|| Error::Usage(format!("no lower-level model is named `{name}`")))
}
