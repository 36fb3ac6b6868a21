//! Phase II: the type of plastid, where the evidence supports one.

use std::collections::BTreeSet;

use ndarray::ArrayView1;
use plastiloc_core::Error as NumericError;
use plastiloc_encode::Encoder;
use plastiloc_metrics::Confusion;
use plastiloc_seq::Protein;
use plastiloc_svm::{Storage, SvmModel};
use serde::{Deserialize, Serialize};

use super::{Encoding, Training};
use crate::{
    Location, PlastidType, Result,
    stages::{Answer, Stage, in_chunks},
};

/// The winner of a vote is named only when it is twice as likely as not.
const CONFIDENT: f32 = 2.0 / 3.0;

/// A type that was recognised in fewer families has only shown that it can recognise those.
const LEAST_FAMILIES: usize = 3;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Typing {
    pub(super) encoding: Encoding,
    model: SvmModel,
    /// The types whose confident held-out calls were mostly right, in enough families.
    supported: Vec<PlastidType>,
}

impl Typing {
    /// The model and the κ of its held-out votes.
    pub(super) fn fit(training: &Training<'_>, encoding: Encoding) -> Result<(Self, f64)> {
        let (model, trial) = training.data.fit(encoding, Storage::Bits8, &training.folds)?;
        let probabilities = model.probabilities_of(trial.decision_values.view())?;
        let (truths, winners) = (&training.data.classes, &trial.predictions);
        let is_supported = |&kind: &PlastidType| {
            let called =
                |&row: &usize| confident(winners[row], probabilities.row(row)) == Some(kind);
            let (right, wrong): (Vec<_>, Vec<_>) =
                (0..truths.len()).filter(called).partition(|&row| truths[row] == kind as usize);
            let families = BTreeSet::from_iter(right.iter().map(|&row| training.families[row]));
            right.len() > wrong.len() && families.len() >= LEAST_FAMILIES
        };
        let supported = PlastidType::ALL.iter().copied().filter(is_supported).collect();
        let kappa = Confusion::from_iter(truths.iter().copied().zip(trial.predictions)).kappa();
        Ok((Self { encoding, model, supported }, kappa))
    }
}

fn confident(winner: usize, probabilities: ArrayView1<'_, f32>) -> Option<PlastidType> {
    (probabilities[winner] >= CONFIDENT).then(|| PlastidType::ALL[winner])
}

impl Stage<Location> for Typing {
    fn score_names(&self) -> Vec<String> {
        let named = |prefix| PlastidType::ALL.iter().map(move |kind| format!("{prefix}_{kind}"));
        named("p").chain(named("votes")).collect()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        let machines = self.model.machines();
        NumericError::check_size("classes", PlastidType::ALL.len(), machines.classes())?;
        in_chunks(proteins, |chunk| {
            let values = machines.decision_values(self.encoding.encode_all(chunk).view())?;
            let probabilities = self.model.probabilities_of(values.view())?;
            let votes = machines.votes_of(values.view())?;
            let answer = |(row, winner)| {
                let call = confident(winner, probabilities.row(row));
                let plastid_type = call.filter(|kind| self.supported.contains(kind));
                let mut scores = probabilities.row(row).to_vec();
                scores.extend(votes.row(row).iter().map(|&votes| votes as f32));
                Answer::new(Location { plastid_type, ..Location::default() }, scores)
            };
            Ok(machines.winners(values.view())?.into_iter().enumerate().map(answer).collect())
        })
    }
}
