use plastiloc_core::{BitMatrix, Seed};
use plastiloc_encode::Ngrams;
use plastiloc_forest::{BitSamples, Forest, Quipt, Smote};
use plastiloc_hmm::Profile;
use rayon::prelude::*;

use super::lower::{Learner, Lower, LowerModel, Queries};
use crate::{Class, Error, Example, Method, Result};

/// Between small or similar classes few n-grams are significant, or none; a forest then takes this
/// many of the best.
const FEWEST_NGRAMS: usize = 100;

/// The examples that have a class, encoded once for all models.
pub(super) struct Training<'a> {
    examples: Vec<&'a Example>,
    pub(super) classes: Vec<usize>,
    pub(super) ngrams: BitMatrix,
    pub(super) forest: Forest,
}

/// Whether an example is positive or negative, if it takes part.
pub(super) trait Side: Fn(&Example, Class) -> Option<bool> {}
impl<F: Fn(&Example, Class) -> Option<bool>> Side for F {}

impl<'a> Training<'a> {
    pub(super) fn new(examples: &'a [Example], seed: Seed) -> Result<Self> {
        let labelled = examples.iter().filter_map(|e| Some((e, e.labels.class()? as usize)));
        let (examples, classes): (Vec<_>, Vec<_>) = labelled.unzip();
        if classes.iter().all(|&class| class == classes[0]) {
            let needs = "proteins of two of its classes, each with an `origin`, one compartment \
                as its `location` and, in the lumen, a `pathway`";
            return Err(Error::NoLabels { method: Method::Plastogram, needs });
        }
        let (ngrams, forest) = (Ngrams::bits(&examples), Forest { seed, ..Forest::default() });
        Ok(Self { examples, classes, ngrams, forest })
    }

    pub(super) fn queries(&self) -> Queries<'a> {
        Queries::encoded(&self.ngrams, self.examples.iter().map(|&e| e.as_ref()).collect())
    }

    pub(super) fn fit_each(&self, models: &[Lower]) -> Result<Vec<LowerModel>> {
        let fit = |lower: &Lower| match lower.learner {
            Learner::Forest { smote, .. } => self.fit_forest(|_, class| lower.side(class), smote),
            Learner::Profile => self.fit_profile(lower),
        };
        models.par_iter().map(fit).collect()
    }

    pub(super) fn fit_forest(&self, side: impl Side, smote: bool) -> Result<LowerModel> {
        let (rows, labels) = self.sides(side);
        Ok(match self.select(&rows, &labels, smote)? {
            Some((samples, _)) => LowerModel::Forest(self.forest.fit_bits(&samples)?),
            None => LowerModel::Constant(labels.first().map(|&label| label == 1)),
        })
    }

    pub(super) fn important_ngrams(&self, lower: &Lower) -> Result<Vec<(usize, f32)>> {
        let (rows, labels) = self.sides(|_, class| lower.side(class));
        let smote = matches!(lower.learner, Learner::Forest { smote: true, .. });
        let Some((samples, selected)) = self.select(&rows, &labels, smote)? else {
            return Ok(Vec::new());
        };
        let importance = self.forest.grow_bits(&samples)?.importance;
        let mut ranked = Vec::from_iter(selected.iter().map(|&ngram| (ngram, importance[ngram])));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked)
    }

    fn fit_profile(&self, lower: &Lower) -> Result<LowerModel> {
        let (rows, _) = self.sides(|_, class| lower.side(class));
        if rows.is_empty() {
            return Ok(LowerModel::Constant(None));
        }
        let family = Vec::from_iter(rows.iter().map(|&row| self.examples[row]));
        let failed = |error| Error::Usage(format!("the `{}` profile: {error}", lower.name()));
        Profile::from_sequences(&family).map(LowerModel::Profile).map_err(failed)
    }

    /// The rows that take part, and 1 for each positive one.
    fn sides(&self, side: impl Side) -> (Vec<usize>, Vec<usize>) {
        let label = |row: usize| side(self.examples[row], Class::ALL[self.classes[row]]);
        (0..self.examples.len()).filter_map(|row| Some((row, usize::from(label(row)?)))).unzip()
    }

    /// The rows with their informative n-grams; `None` unless both labels occur.
    fn select(
        &self,
        rows: &[usize],
        labels: &[usize],
        smote: bool,
    ) -> Result<Option<(BitSamples, Vec<usize>)>> {
        if !(labels.contains(&0) && labels.contains(&1)) {
            return Ok(None);
        }
        let samples = BitSamples::from_rows(&self.ngrams, rows, labels)?;
        let selected = Quipt { at_least: FEWEST_NGRAMS, ..Quipt::default() }.select(&samples)?;
        let mut samples = samples.with_features(&selected)?;
        if smote {
            samples = Smote { seed: self.forest.seed, ..Smote::default() }.balance(&samples)?;
        }
        Ok(Some((samples, selected)))
    }
}
