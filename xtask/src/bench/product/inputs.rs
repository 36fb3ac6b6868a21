//! Files of every size, in a temporary folder.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Result;
use plastiloc::{Example, Protein, Table, seq::fasta};
use tempfile::TempDir;

use crate::datasets::Datasets;

pub struct Inputs {
    folder: TempDir,
    pool: Vec<Protein>,
    pub source: &'static str,
    /// Each is also a FASTA file of that name.
    pub sets: Vec<(&'static str, Vec<Protein>)>,
    /// The rows of `small.tsv`; `large.tsv` has all of Swiss-Prot's.
    pub labelled: Vec<Example>,
}

impl Inputs {
    pub fn new(data: &Datasets) -> Result<Self> {
        let large = data.swissprot("plants-labelled")?;
        let (source, pool) = match data.proteome("ostreococcus-lucimarinus.faa.gz")? {
            Some(proteins) => ("Ostreococcus lucimarinus, on which nothing was tuned", proteins),
            None => (
                "the committed Swiss-Prot table",
                large.examples.iter().map(|e| e.protein.clone()).collect(),
            ),
        };
        let small =
            Table { examples: large.examples.iter().step_by(12).take(1000).cloned().collect() };
        let inputs = Self {
            folder: tempfile::tempdir()?,
            pool,
            source,
            sets: Vec::new(),
            labelled: Vec::new(),
        };
        small.write(File::create(inputs.folder().join("small.tsv"))?)?;
        large.write(File::create(inputs.folder().join("large.tsv"))?)?;

        let residues =
            Vec::from_iter(inputs.pool.iter().flat_map(|protein| protein.residues.iter().copied()));
        let cut = |length, count| {
            let piece = |(number, piece): (usize, &[_])| Protein {
                id: number.to_string(),
                residues: piece.into(),
                ..Protein::default()
            };
            residues.chunks(length).take(count).enumerate().map(piece).collect()
        };
        let mut sets = Vec::from(
            [("1", 1), ("1,000", 1000), ("30,000", 30_000)]
                .map(|(name, count)| (name, inputs.proteins(count).collect())),
        );
        sets.extend([("short", cut(30, 30_000)), ("long", cut(35_000, 30))]);
        for (name, proteins) in &sets {
            inputs.save(name, Vec::clone(proteins))?;
        }
        Ok(Self { sets, labelled: small.examples, ..inputs })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a FASTA of `count` proteins.
    pub fn write(&self, name: &str, count: usize) -> Result<()> {
        self.save(name, self.proteins(count))
    }

    /// Each round through the pool trims one more residue, so that few sequences repeat.
    fn proteins(&self, count: usize) -> impl Iterator<Item = Protein> {
        self.pool.iter().cycle().take(count).enumerate().map(|(number, protein)| {
            let length = protein.residues.len()
                - (number / self.pool.len()) % (protein.residues.len() / 10).max(1);
            Protein {
                id: number.to_string(),
                residues: protein.residues[..length].into(),
                ..Protein::default()
            }
        })
    }

    fn save(&self, name: &str, proteins: impl IntoIterator<Item = Protein>) -> Result<()> {
        let mut file = BufWriter::new(File::create(self.folder().join(name))?);
        proteins.into_iter().try_for_each(|protein| fasta::write(&mut file, &protein))?;
        Ok(file.flush()?)
    }
}
