//! Finding the data: `benchmarks/`, `swissprot/`, `peers/` and `proteomes/` under `--data`, and the
//! committed Swiss-Prot tables whatever `--data` holds.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plastiloc::{Protein, Table, seq::fasta};

use crate::in_workspace;

#[derive(clap::Args, Clone)]
pub struct Datasets {
    /// The data folder [default: data/ in the checkout, which `cargo xtask data` fills]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
}

impl Datasets {
    /// Refuses a `--data` that is not a folder, which would otherwise pass for missing data.
    pub fn check(&self) -> Result<()> {
        self.data.iter().try_for_each(|folder| {
            ensure!(folder.is_dir(), "{} is not a folder", folder.display());
            Ok(())
        })
    }

    /// The arguments that name the same data to another `cargo xtask` command.
    pub fn arguments(&self) -> impl Iterator<Item = &std::ffi::OsStr> {
        self.data.iter().flat_map(|folder| ["--data".as_ref(), folder.as_os_str()])
    }

    /// A file under the data folder, if it is there.
    pub fn file(&self, name: &str) -> Option<PathBuf> {
        let folder = self.data.clone().unwrap_or_else(|| in_workspace("data"));
        Some(folder.join(name)).filter(|path| path.exists())
    }

    /// A benchmark table such as `plastogram`, if it is there.
    pub fn benchmark(&self, name: &str) -> Result<Option<Table>> {
        Ok(self.file(&format!("benchmarks/{name}.tsv.gz")).map(Table::read).transpose()?)
    }

    /// A benchmark table that the command cannot do without.
    pub fn required(&self, name: &str) -> Result<Table> {
        self.benchmark(name)?.with_context(|| {
            format!("benchmarks/{name}.tsv.gz is not under --data; see docs/data.md")
        })
    }

    /// One of `plants-labelled`, `scexp-rebuilt` and `s60-rebuilt`.
    pub fn swissprot(&self, name: &str) -> Result<Table> {
        let file = format!("swissprot/{name}.tsv.gz");
        Ok(Table::read(self.file(&file).unwrap_or_else(|| in_workspace("fixtures").join(file)))?)
    }

    /// A proteome such as `ostreococcus-tauri.faa.gz`, if it is there.
    pub fn proteome(&self, name: &str) -> Result<Option<Vec<Protein>>> {
        let read = |path: PathBuf| fasta::read(&path).with_context(|| path.display().to_string());
        self.file(&format!("proteomes/{name}")).map(read).transpose()
    }
}
