use anyhow::Result;
use plastiloc::{Method, Model, Options};

use crate::datasets::Datasets;

/// All of the authors' curated table. The model holds n-gram splits and two profiles, no sequence.
pub fn model(data: &Datasets) -> Result<Model> {
    let table = data.required("plastogram")?;
    Ok(Model::train(Method::Plastogram, &table.examples, &Options::default())?)
}
