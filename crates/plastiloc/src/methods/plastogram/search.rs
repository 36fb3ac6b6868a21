use ndarray::{Array2, Axis};
use plastiloc_core::Seed;
use plastiloc_seq::Residue;

use super::{Architecture, Lower, lower::Queries, training::Training};
use crate::{Error, Example, Result};

/// The scores of many lower-level models on one training set and one test set, so that trying an
/// architecture made of them costs only its upper model.
#[derive(Debug)]
pub struct LowerScores {
    models: Vec<Lower>,
    train: Array2<f32>,
    classes: Vec<usize>,
    test: Array2<f32>,
    seed: Seed,
}

impl LowerScores {
    /// Fits each model to `train`, and scores both sets.
    pub fn fit(
        models: &[Lower],
        train: &[Example],
        test: &[impl AsRef<[Residue]>],
        seed: Seed,
    ) -> Result<Self> {
        let training = Training::new(train, seed)?;
        let fitted = training.fit_each(models)?;
        let (train, test) =
            (training.queries().scores(&fitted)?, Queries::new(test).scores(&fitted)?);
        Ok(Self { models: models.into(), train, classes: training.classes, test, seed })
    }

    /// The test set's class probabilities under `architecture`: the same as those of
    /// [`Plastogram::fit`](super::Plastogram::fit).
    pub fn probabilities(&self, architecture: &Architecture) -> Result<Array2<f32>> {
        architecture.validate()?;
        let column = |lower: &Lower| {
            let missing = || Error::Usage(format!("`{}` was not fitted", lower.name()));
            self.models.iter().position(|model| model == lower).ok_or_else(missing)
        };
        let columns = architecture.lower.iter().map(column).collect::<Result<Vec<_>>>()?;
        let (train, test) =
            (self.train.select(Axis(1), &columns), self.test.select(Axis(1), &columns));
        let upper = architecture.fit_upper(train, &self.classes, self.seed)?;
        upper.probabilities(&architecture.filter(test)?)
    }
}
