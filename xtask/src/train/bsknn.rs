use anyhow::Result;
use plastiloc::{Method, Model, Options};

use crate::datasets::Datasets;

/// The model carries its references, so they come from Swiss-Prot alone.
pub fn model(data: &Datasets) -> Result<Model> {
    let references = data.swissprot("s60-rebuilt")?;
    Ok(Model::train(Method::Bsknn, &references.examples, &Options::default())?)
}
