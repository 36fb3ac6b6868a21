//! Files for BLAST+ and MMseqs2. Sequence `n` is named `s<n>`.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use plastiloc::{
    Protein,
    seq::{Residue, fasta},
};

use crate::bench::timing::run_peer;

pub fn write_numbered(
    path: &Path,
    sequences: impl IntoIterator<Item: AsRef<[Residue]>>,
) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    for (number, sequence) in sequences.into_iter().enumerate() {
        let protein = Protein {
            id: format!("s{number}"),
            residues: sequence.as_ref().to_vec(),
            ..Protein::default()
        };
        fasta::write(&mut out, &protein)?;
    }
    Ok(out.flush()?)
}

pub fn number(name: &str) -> Result<usize> {
    name.strip_prefix('s')
        .and_then(|digits| digits.parse().ok())
        .with_context(|| format!("a peer reported the unknown sequence {name}"))
}

pub struct Database {
    pub fasta: PathBuf,
}

impl Database {
    /// The BLAST database in `folder`, built unless it is there; `None` without BLAST+.
    pub fn open(
        folder: &Path,
        sequences: impl IntoIterator<Item: AsRef<[Residue]>>,
    ) -> Result<Option<Self>> {
        let (fasta, built) = (folder.join("database.fasta"), folder.join("built"));
        if !built.exists() {
            std::fs::create_dir_all(folder)?;
            write_numbered(&fasta, sequences)?;
            if run_peer(Command::new("makeblastdb").args(["-dbtype", "prot", "-in"]).arg(&fasta))?
                .is_none()
            {
                return Ok(None);
            }
            File::create(built)?;
        }
        Ok(Some(Self { fasta }))
    }

    pub fn command(&self, program: &str, queries: &Path) -> Command {
        let mut command = Command::new(program);
        command.arg("-db").arg(&self.fasta).arg("-query").arg(queries);
        command
    }
}
