//! Scoring a method on proteins that it did not train on.
//!
//! The two stages are judged apart: "plastid or not?" on every protein with that label, and
//! "where?" on the proteins that are plastid, whatever the first stage said of them. Predictions
//! are pooled over folds.

mod assessment;
#[cfg(feature = "report")]
mod document;
mod external;
mod split;

pub use assessment::{Assessment, ClassCounts, Measure};
pub use external::read_predictions;
pub use split::Split;

use crate::{Example, Method, Model, Options, Prediction, Predictor, Result, Table};

/// A test protein and what was predicted for it.
#[derive(Debug, Clone)]
pub struct Outcome<'a> {
    /// The protein and its labels.
    pub example: &'a Example,
    /// Its prediction. `plastid` and `p_plastid` are `None` if the model has no first stage.
    pub prediction: Prediction,
}

/// Trains `method` on each split's training rows and predicts its test rows. No embedded model
/// takes part.
pub fn run<'a>(
    table: &'a Table,
    splits: &[Split],
    method: Method,
    options: &Options,
) -> Result<Vec<Outcome<'a>>> {
    run_with(table, splits, options, |examples| Model::train(method, examples, options))
}

/// [`run`], with any way of training.
pub fn run_with<'a>(
    table: &'a Table,
    splits: &[Split],
    options: &Options,
    mut train: impl FnMut(&[Example]) -> Result<Model>,
) -> Result<Vec<Outcome<'a>>> {
    let mut outcomes = Vec::new();
    for split in splits {
        let model = train(&table.select(&split.train))?;
        let test = split.test.iter().filter_map(|&row| table.examples.get(row));
        outcomes.extend(test_model(Predictor::new(model, options)?, test)?);
    }
    Ok(outcomes)
}

/// Predicts test proteins with the predictor's own stages alone.
pub fn test_model<'a>(
    predictor: Predictor,
    examples: impl IntoIterator<Item = &'a Example>,
) -> Result<Vec<Outcome<'a>>> {
    let examples: Vec<&Example> = examples.into_iter().collect();
    let proteins = Vec::from_iter(examples.iter().map(|example| example.protein.clone()));
    let screens = predictor.has_first_stage();
    let predictor = if screens { predictor } else { predictor.assuming_plastid() };
    let predictions = predictor.predict_locating(&proteins, |row, prediction| {
        examples[row].labels.plastid != Some(false) || prediction.plastid == Some(true)
    })?;
    let outcome = |(example, prediction): (_, Prediction)| Outcome {
        example,
        prediction: Prediction { plastid: prediction.plastid.filter(|_| screens), ..prediction },
    };
    Ok(examples.into_iter().zip(predictions).map(outcome).collect())
}
