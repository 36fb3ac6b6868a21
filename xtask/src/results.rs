//! Where `reproduce` and `bench` put what they measure.

use std::path::PathBuf;

use anyhow::Result;
use plastiloc::{
    metrics::Estimate,
    report::{Cell, Document},
};

#[derive(clap::Args, Clone)]
pub struct Results {
    /// The folder for Markdown, JSON and SVG [default: results/ in the checkout]
    #[arg(long, value_name = "DIR", global = true)]
    out: Option<PathBuf>,
}

impl Results {
    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| crate::in_workspace("results"))
    }

    /// Saves a document under `name` and prints it.
    pub fn publish(&self, name: &str, document: &Document) -> Result<()> {
        document.write(self.folder(), name)?;
        println!("{}", document.markdown());
        eprintln!("wrote {}", self.folder().join(name).with_extension("md").display());
        Ok(())
    }
}

/// A figure with its interval; `NA` if there is none.
pub fn interval(estimate: impl Into<Option<Estimate>>) -> Cell {
    estimate.into().map_or(f64::NAN.into(), |e| Cell::estimate(e.value, e.low, e.high))
}
