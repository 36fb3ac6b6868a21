//! `cargo xtask data`: labelled tables from the published benchmarks, or fresh from UniProt.

mod benchmarks;
mod http;
#[cfg(test)]
mod loopback;
mod sources;
mod uniprot;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use plastiloc::{AtomicFile, Table};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Data {
    #[command(subcommand)]
    fresh: Option<Fresh>,
    #[command(flatten)]
    benchmarks: benchmarks::Benchmarks,
    /// The folder to fill [default: data/ in the checkout]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Fresh {
    /// Build a labelled table from today's UniProtKB instead
    Uniprot(uniprot::Download),
}

impl Data {
    pub fn run(self) -> Result<()> {
        let folder = self.data.unwrap_or_else(|| crate::in_workspace("data"));
        match self.fresh {
            Some(Fresh::Uniprot(download)) => download.run(&folder),
            None => self.benchmarks.run(&folder),
        }
    }
}

/// Writes a whole file or none of it, making its folder.
fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = AtomicFile::create(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Saves `name.tsv.gz`, having checked that training would accept it.
fn save_table(folder: &Path, name: &str, table: &Table) -> Result<()> {
    let mut text = Vec::new();
    table.write(&mut text)?;
    Table::from_reader(text.as_slice()).with_context(|| format!("the new {name} is not valid"))?;
    let path = folder.join(format!("{name}.tsv.gz"));
    save(&path, &gzip(&text)?)?;
    eprintln!("wrote {} ({} proteins)", path.display(), table.examples.len());
    Ok(())
}

fn tsv_reader(text: &[u8]) -> csv::Reader<&[u8]> {
    // UniProt's features are full of quotes that enclose nothing.
    csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_reader(text)
}
