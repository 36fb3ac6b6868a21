//! PLpred (Kaundal et al. 2013): an RBF support vector machine on one of five encodings decides
//! plastid or not, and one-versus-one machines then vote on the type of plastid.
//!
//! Each phase is fitted with every encoding, and answers with the one that did best over folds that
//! keep families whole. The same folds calibrate its probabilities.

mod encoding;
mod phase;
mod screen;
#[cfg(test)]
mod tests;
mod typing;

use plastiloc_core::{Folds, Seed};
use serde::{Deserialize, Serialize};

pub use self::{
    encoding::Encoding,
    phase::{Dataset, Phase},
};
use self::{screen::Screen, typing::Typing};
use crate::{
    Error, Example, Location, Method, Options, Result,
    stages::{Stage, Stages},
};

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plpred {
    /// Each phase's models, the best first; none if it had no labels.
    screens: Vec<Screen>,
    typings: Vec<Typing>,
}

impl Plpred {
    /// Fits each phase for which the examples have two classes or more, with the encoding of
    /// `options` or else with all five.
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        let encodings =
            if options.encoding.is_some() { options.encoding.as_slice() } else { Encoding::ALL };
        let [first, second] =
            [Phase::Plastid, Phase::Type].map(|phase| Dataset::new(phase, examples));
        if first.is_none() && second.is_none() {
            let needs = "both plastid and `other` in `location`, or two values of `plastid_type`";
            return Err(Error::NoLabels { method: Method::Plpred, needs });
        }
        Ok(Self {
            screens: best_first(first, encodings, options.seed, Screen::fit)?,
            typings: best_first(second, encodings, options.seed, Typing::fit)?,
        })
    }

    /// The encodings that it has for `phase`, the one it answers with first.
    pub fn encodings(&self, phase: Phase) -> Vec<Encoding> {
        match phase {
            Phase::Plastid => self.screens.iter().map(|screen| screen.encoding).collect(),
            Phase::Type => self.typings.iter().map(|typing| typing.encoding).collect(),
        }
    }
}

/// What a phase learns from.
struct Training<'a> {
    data: Dataset<'a>,
    families: Vec<usize>,
    folds: Folds,
}

/// A model for each encoding, in order of the merit that `fit` gives with it.
fn best_first<T>(
    data: Option<Dataset<'_>>,
    encodings: &[Encoding],
    seed: Seed,
    fit: impl Fn(&Training<'_>, Encoding) -> Result<(T, f64)>,
) -> Result<Vec<T>> {
    let Some(data) = data else { return Ok(Vec::new()) };
    let families = data.families()?;
    let training = Training { folds: data.folds(&families, seed)?, families, data };
    let mut models =
        encodings.iter().map(|&encoding| fit(&training, encoding)).collect::<Result<Vec<_>>>()?;
    models.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(models.into_iter().map(|(model, _)| model).collect())
}

impl Stages for Plpred {
    fn screen(&self) -> Option<&dyn Stage<f32>> {
        Some(self.screens.first()?)
    }

    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self.typings.first()?)
    }

    fn configure(&mut self, options: &Options) -> Result<()> {
        let Some(wanted) = options.encoding else { return Ok(()) };
        self.screens.retain(|screen| screen.encoding == wanted);
        self.typings.retain(|typing| typing.encoding == wanted);
        if self.screens.is_empty() && self.typings.is_empty() {
            return Err(Error::Usage(format!(
                "this model was trained without the `{wanted}` encoding"
            )));
        }
        Ok(())
    }
}
