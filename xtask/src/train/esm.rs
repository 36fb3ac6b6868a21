//! The embedded language-model heads, which learn from the default model's data.

use anyhow::{Result, ensure};
use plastiloc::{Model, Options, methods::esm::EsmModel};

use super::default;
use crate::{datasets::Datasets, in_workspace};

pub fn model(data: &Datasets) -> Result<Model> {
    let examples = default::table(data)?.examples;
    let mut model =
        EsmModel::fit(&default::recipe(data, &examples)?, &examples, &Options::default())?;
    let base =
        model.replace_base(None).map(|base| Model::Default(base.into()).to_bytes()).transpose()?;
    let embedded = std::fs::read(in_workspace("crates/plastiloc/models/default.plm")).ok();
    ensure!(
        base == embedded,
        "the heads would not fit the embedded default; train `default` first"
    );
    Ok(Model::Esm(model.into()))
}
