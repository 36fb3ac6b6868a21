use std::sync::OnceLock;

use plastiloc_core::Error as NumericError;
use plastiloc_seq::Protein;
use rayon::prelude::*;

use crate::{
    Error, Flag, Method, Model, Options, Prediction, Result,
    stages::{Answer, Stage, Stages},
};

/// Answers first "plastid or not?", then "where?".
///
/// A model with no first stage of its own runs behind that of the embedded default, so that a
/// whole proteome never comes back as all plastid.
pub struct Predictor {
    pub(crate) model: Box<dyn Stages>,
    /// The embedded default, opened only once its first stage is needed.
    fallback: OnceLock<Box<dyn Stages>>,
    /// `None` when every protein is taken to be plastid.
    threshold: Option<f32>,
}

impl Predictor {
    /// The cut-off on `p_plastid` unless [`with_threshold`](Self::with_threshold) moves it.
    pub const DEFAULT_THRESHOLD: f32 = 0.5;

    /// The predictor with the embedded model of `method`.
    pub fn embedded(method: Method) -> Result<Self> {
        Self::new(Model::embedded(method)?, &Options::default())
    }

    /// The predictor with any model.
    pub fn new(model: Model, options: &Options) -> Result<Self> {
        let threshold = Some(Self::DEFAULT_THRESHOLD);
        Ok(Self { model: model.open(options)?, fallback: OnceLock::new(), threshold })
    }

    /// Calls a protein plastid when `p_plastid`, to three decimals, is at least `threshold`.
    pub fn with_threshold(self, threshold: f32) -> Result<Self> {
        NumericError::require((0.0..=1.0).contains(&threshold), "threshold", "from 0 to 1")?;
        Ok(Self { threshold: Some(threshold), ..self })
    }

    /// Skips the first stage, for proteins known to be plastid.
    pub fn assuming_plastid(self) -> Self {
        Self { threshold: None, ..self }
    }

    /// Whether the model itself has learned "plastid or not?".
    pub fn has_first_stage(&self) -> bool {
        self.model.screen().is_some()
    }

    /// The names of [`Prediction::scores`].
    pub fn score_names(&self) -> Result<Vec<String>> {
        let first = self.first_stage()?.map(|stage| stage.score_names());
        let second = self.model.locate().map(|stage| stage.score_names());
        Ok(second.into_iter().chain(first).flatten().collect())
    }

    /// One prediction per protein, in order, using every thread of the current rayon pool. A
    /// protein's prediction does not depend on the others.
    pub fn predict(&self, proteins: &[Protein]) -> Result<Vec<Prediction>> {
        self.predict_locating(proteins, |_, prediction| prediction.plastid == Some(true))
    }

    /// Predicts, running the second stage on the scorable rows that `wanted` picks.
    pub(crate) fn predict_locating(
        &self,
        proteins: &[Protein],
        wanted: impl Fn(usize, &Prediction) -> bool,
    ) -> Result<Vec<Prediction>> {
        let width = self.score_names()?.len();
        let blank = |protein| Prediction {
            flags: Flag::of(protein),
            scores: vec![f32::NAN; width],
            ..Default::default()
        };
        let mut predictions: Vec<Prediction> =
            proteins.par_iter().with_min_len(256).map(blank).collect();
        let mut rows: Vec<usize> = (0..proteins.len()).collect();
        rows.retain(|&row| !predictions[row].flags.iter().any(|flag| flag.prevents_scoring()));

        if let Some((stage, threshold)) = self.first_stage()?.zip(self.threshold) {
            for (&row, Answer { value, scores, flags }) in
                rows.iter().zip(ask(stage, proteins, &rows)?)
            {
                let prediction = &mut predictions[row];
                // Deciding on the printed value keeps the two columns consistent.
                let p_plastid = (value * 1000.0).round() / 1000.0;
                let plastid = p_plastid >= threshold;
                (prediction.plastid, prediction.p_plastid) = (Some(plastid), Some(p_plastid));
                prediction.scores[width - scores.len()..].copy_from_slice(&scores);
                prediction.flags.extend(Flag::those([(
                    0.25 < p_plastid && p_plastid < 0.75,
                    Flag::UncertainPlastid,
                )]));
                prediction.flags.extend(flags);
            }
        } else {
            rows.iter().for_each(|&row| predictions[row].plastid = Some(true));
        }

        if let Some(stage) = self.model.locate() {
            rows.retain(|&row| wanted(row, &predictions[row]));
            for (&row, Answer { value, scores, flags }) in
                rows.iter().zip(ask(stage, proteins, &rows)?)
            {
                let prediction = &mut predictions[row];
                let doubtful = value.p_compartment.is_some_and(|p| p < 0.4995);
                prediction.location = value;
                prediction.scores[..scores.len()].copy_from_slice(&scores);
                prediction
                    .flags
                    .extend(Flag::those([(doubtful, Flag::UncertainCompartment)]).chain(flags));
            }
        }
        predictions.iter_mut().for_each(|prediction| prediction.flags.sort());
        Ok(predictions)
    }

    fn first_stage(&self) -> Result<Option<&dyn Stage<f32>>> {
        if self.threshold.is_none() {
            return Ok(None);
        }
        if !self.has_first_stage() && self.fallback.get().is_none() {
            let default = Model::embedded(Method::Default)?.open(&Options::default())?;
            self.fallback.get_or_init(|| default);
        }
        let stage = self.model.screen().or_else(|| self.fallback.get()?.screen());
        stage.map(Some).ok_or_else(|| Error::Usage("the embedded model has no first stage".into()))
    }
}

impl std::fmt::Debug for Predictor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Predictor").field("threshold", &self.threshold).finish_non_exhaustive()
    }
}

/// The stage's answers for some rows, checked for shape because a model file shapes them.
fn ask<T>(stage: &dyn Stage<T>, proteins: &[Protein], rows: &[usize]) -> Result<Vec<Answer<T>>> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let answers = stage.answer(&Vec::from_iter(rows.iter().map(|&row| &proteins[row])))?;
    NumericError::check_size("answers", rows.len(), answers.len())?;
    let width = stage.score_names().len();
    answers
        .iter()
        .try_for_each(|answer| NumericError::check_size("scores", width, answer.scores.len()))?;
    Ok(answers)
}
