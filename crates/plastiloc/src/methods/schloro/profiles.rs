//! From a protein to its profile, and from the profile to features.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use plastiloc_align::{Index, Iterations, Pssm, Sequences};
use plastiloc_encode::scales::KYTE_DOOLITTLE;
use plastiloc_seq::{Protein, Residue, fasta};
use rayon::prelude::*;

use super::Signal;
use crate::{Error, Options, Result};

/// The twenty profile columns and hydropathy.
pub(super) const WIDTH: usize = Residue::STANDARD + 1;

/// All that SChloro sees of a protein: its mean profile and mean hydropathy, over the whole
/// sequence and over the first 90 and 120 residues.
#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub(super) whole: [f32; WIDTH],
    transit: [f32; WIDTH],
    thylakoid_transit: [f32; WIDTH],
}

impl Description {
    fn new(residues: &[Residue], pssm: &Pssm) -> Self {
        let means = |end: usize| {
            let stretch = &residues[..end.min(residues.len())];
            // Isoleucine is 0 and arginine 1.
            let hydropathy = stretch.iter().map(|&r| (4.5 - KYTE_DOOLITTLE.of(r)) / 9.0);
            let mut means = [hydropathy.sum::<f32>() / stretch.len().max(1) as f32; WIDTH];
            means[..Residue::STANDARD].copy_from_slice(&pssm.mean_logistic(..stretch.len()));
            means
        };
        Self { whole: means(usize::MAX), transit: means(90), thylakoid_transit: means(120) }
    }

    /// The features from which `signal` is predicted.
    pub(super) fn for_signal(&self, signal: Signal) -> &[f32; WIDTH] {
        match signal {
            Signal::Transit => &self.transit,
            Signal::ThylakoidTransit => &self.thylakoid_transit,
            _ => &self.whole,
        }
    }
}

/// Where profiles come from.
#[derive(Debug, Clone)]
pub enum Profiles {
    /// Three rounds of search at E = 0.001 among these sequences.
    Database(Index),
    /// PSI-BLAST's ASCII files, named `ID.pssm`.
    Folder(PathBuf),
}

impl Profiles {
    /// Indexes the proteins in a FASTA file, plain or gzipped.
    pub fn from_fasta(path: &Path) -> Result<Self> {
        Error::in_file(path, || {
            let mut sequences = Sequences::default();
            for protein in fasta::Reader::new(File::open(path)?) {
                sequences.push(&protein?.residues)?;
            }
            if sequences.residues().is_empty() {
                return Err(Error::Usage("the database holds no sequence".into()));
            }
            Ok(Self::Database(sequences.into()))
        })
    }

    pub(super) fn named_by(options: &Options) -> Result<Option<Self>> {
        match (&options.database, &options.pssm) {
            (Some(_), Some(_)) => Err(Error::Usage("give `database` or `pssm`, not both".into())),
            (Some(fasta), None) => Self::from_fasta(fasta).map(Some),
            (None, Some(folder)) => {
                Error::in_file(folder, || Ok(folder.read_dir()?))?;
                Ok(Some(Self::Folder(folder.clone())))
            }
            (None, None) => Ok(None),
        }
    }

    /// Describes each protein, in parallel. An error is that of the first protein that has one.
    pub fn describe<'a>(
        &self,
        proteins: impl IntoIterator<Item = &'a Protein>,
    ) -> Result<Vec<Description>> {
        let describe = |protein: &Protein| {
            let pssm = match self {
                Self::Database(index) => index.profile(&protein.residues, Iterations::default()),
                Self::Folder(folder) => read(folder, protein)?,
            };
            Ok(Description::new(&protein.residues, &pssm))
        };
        let proteins = Vec::from_iter(proteins).into_par_iter().with_max_len(1);
        proteins.map(describe).collect::<Vec<_>>().into_iter().collect()
    }
}

fn read(folder: &Path, Protein { id, residues, .. }: &Protein) -> Result<Pssm> {
    let name = format!("{id}.pssm");
    // A name that is its own last component has no separator, root or drive on this system.
    if Path::new(&name).file_name() != Some(name.as_ref()) {
        let why = "it holds a path separator; rename the protein and its profile";
        return Err(Error::Usage(format!("the id `{id}` cannot name a profile file: {why}")));
    }
    let path = folder.join(name);
    Error::in_file(&path, || {
        let unreadable =
            |error| Error::Usage(format!("cannot open the profile of `{id}`: {error}"));
        let pssm = Pssm::read_ascii(File::open(&path).map_err(unreadable)?)?;
        match mismatch(residues, pssm.query()) {
            Some(how) => Err(Error::Usage(format!("this is not the profile of `{id}`: {how}"))),
            None => Ok(pssm),
        }
    })
}

/// How a profile's sequence differs from the protein's, if it does. PSI-BLAST keeps a final stop
/// and rewrites letters that are not standard amino acids.
fn mismatch(own: &[Residue], profiled: &[Residue]) -> Option<String> {
    let extra = profiled.get(own.len()..);
    if !extra.is_some_and(|extra| extra.iter().all(|&residue| residue == Residue::Stop)) {
        return Some(format!("it has {} positions, the protein {}", profiled.len(), own.len()));
    }
    let at = own.iter().zip(profiled).position(|(a, b)| a != b && a.is_standard())?;
    let (found, expected) = (profiled[at].letter(), own[at].letter());
    Some(format!("position {} is {found}, in the protein {expected}", at + 1))
}
