//! `cargo xtask bench`. Each topic times our code, and beside it the peers that are installed.

mod align;
mod esm;
mod forest;
mod hmm;
mod product;
mod reproduce;
mod svm;
mod timing;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use plastiloc::report::Document;

use crate::{datasets::Datasets, results::Results};

#[derive(clap::Args)]
pub struct Bench {
    /// What to time [default: everything]
    topics: Vec<Topic>,
    /// Threads for us and for the peers
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// The Python that has the peers' packages
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Also time `--method esm`, which downloads its language model
    #[arg(long)]
    esm: bool,
    /// A FASTA of all of Swiss-Prot, for the profile search
    #[arg(long, value_name = "FASTA")]
    database: Option<PathBuf>,
    #[command(flatten)]
    data: Datasets,
    #[command(flatten)]
    results: Results,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Topic {
    Product,
    Reproduce,
    Svm,
    Grid,
    Libsvm,
    Forest,
    Hmm,
    Align,
    Profiles,
    Esm,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        self.data.check()?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?;
        for topic in if self.topics.is_empty() { Topic::value_variants() } else { &self.topics } {
            let name = format!("{topic:?}").to_lowercase();
            let mut document = Document::new(format!("Benchmark: {name}"));
            document.text(format!("{} threads.", self.threads));
            match topic {
                Topic::Reproduce => reproduce::run(&self, &mut document),
                Topic::Product => product::run(&self, &mut document),
                Topic::Svm => svm::run(&self, &mut document),
                Topic::Grid => svm::grid(&self, &mut document),
                Topic::Libsvm => svm::agreement::run(&self, &mut document),
                Topic::Forest => forest::run(&self, &mut document),
                Topic::Hmm => hmm::run(&self, &mut document),
                Topic::Align => align::run(&self, &mut document),
                Topic::Profiles => align::profiles::run(&self, &mut document),
                Topic::Esm => esm::run(&self, &mut document),
            }?;
            self.results.publish(&format!("bench-{name}"), &document)?;
        }
        Ok(())
    }
}
