use anyhow::{Result, bail};
use plastiloc::Model;

use crate::datasets::Datasets;

pub fn model(_data: &Datasets) -> Result<Model> {
    bail!("not implemented yet")
}
