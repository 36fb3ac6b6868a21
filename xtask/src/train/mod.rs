//! `cargo xtask train`. One file per method says which data its embedded model learns from.

mod bsknn;
pub mod default;
mod esm;
mod plastogram;
mod plpred;
pub mod schloro;

use std::time::Instant;

use anyhow::{Result, ensure};
use plastiloc::Method;

use crate::{datasets::Datasets, in_workspace};

#[derive(clap::Args)]
pub struct Train {
    /// The methods to train [default: all]
    methods: Vec<Method>,
    /// Write nothing; fail if a model differs from the one in the checkout
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    data: Datasets,
}

impl Train {
    pub fn run(self) -> Result<()> {
        self.data.check()?;
        for &method in if self.methods.is_empty() { Method::ALL } else { &self.methods } {
            let start = Instant::now();
            let model = match method {
                Method::Default => default::model(&self.data)?,
                Method::Esm => esm::model(&self.data)?,
                Method::Plpred => plpred::model(&self.data)?,
                Method::Bsknn => bsknn::model(&self.data)?,
                Method::Schloro => schloro::model(&self.data)?,
                Method::Plastogram => plastogram::model(&self.data)?,
            };
            let bytes = model.to_bytes()?;
            eprintln!("{method}: {} bytes in {:.1?}", bytes.len(), start.elapsed());
            // Together they must keep the crate under the registry's 10 MB.
            let budget = if method == Method::Default { 4_000_000 } else { 1_500_000 };
            ensure!(
                bytes.len() <= budget,
                "the `{method}` model is over its budget of {budget} bytes"
            );
            let path = in_workspace(&format!("crates/plastiloc/models/{method}.plm"));
            if self.check {
                ensure!(std::fs::read(&path)? == bytes, "{} is out of date", path.display());
            } else {
                model.save(path)?;
            }
        }
        Ok(())
    }
}
