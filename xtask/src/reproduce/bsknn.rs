use anyhow::{Result, bail};

use crate::{datasets::Datasets, results::Results};

#[derive(clap::Args, Default)]
pub struct Experiment {}

impl Experiment {
    pub fn run(self, _data: &Datasets, _results: &Results) -> Result<()> {
        bail!("not implemented yet")
    }
}
