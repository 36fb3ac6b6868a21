//! Phase I: plastid or not.

use plastiloc_core::Error as NumericError;
use plastiloc_encode::Encoder;
use plastiloc_metrics::Binary;
use plastiloc_seq::Protein;
use plastiloc_svm::{Storage, SvmModel};
use serde::{Deserialize, Serialize};

use super::{Encoding, Training};
use crate::{
    Result,
    stages::{Answer, Stage, in_chunks},
};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Screen {
    pub(super) encoding: Encoding,
    model: SvmModel,
}

impl Screen {
    /// The model and its held-out MCC.
    pub(super) fn fit(training: &Training<'_>, encoding: Encoding) -> Result<(Self, f64)> {
        let (model, trial) = training.data.fit(encoding, Storage::Bits8, &training.folds)?;
        let calls = training.data.classes.iter().zip(trial.predictions);
        let outcomes = Binary::from_iter(calls.map(|(&truth, call)| (truth == 1, call == 1)));
        Ok((Self { encoding, model }, outcomes.mcc()))
    }
}

impl Stage<f32> for Screen {
    fn score_names(&self) -> Vec<String> {
        vec!["svm_plastid".into()]
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<f32>>> {
        NumericError::check_size("classes", 2, self.model.machines().classes())?;
        in_chunks(proteins, |chunk| {
            let values =
                self.model.machines().decision_values(self.encoding.encode_all(chunk).view())?;
            let probabilities = self.model.probabilities_of(values.view())?;
            let rows = probabilities.column(1).into_iter().zip(values);
            Ok(rows.map(|(&p_plastid, value)| Answer::new(p_plastid, vec![value])).collect())
        })
    }
}
