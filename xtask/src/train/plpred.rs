use anyhow::Result;
use plastiloc::{Method, Model, Options};

use crate::datasets::Datasets;

/// Each phase learns from the table that it is measured on, and from no other.
pub fn model(data: &Datasets) -> Result<Model> {
    let mut examples = data.required("plastid-types")?.examples;
    examples.iter_mut().for_each(|example| example.labels.plastid = None);
    examples.extend(data.required("deeploc2-plants")?.examples);
    Ok(Model::train(Method::Plpred, &examples, &Options::default())?)
}
