use serde::{Deserialize, Serialize};

use crate::{Fault, Residue, parse_residues};

/// A named sequence. It may be empty, or turn out to be [nucleotides](Protein::is_nucleotide).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protein {
    /// The header up to its first white space.
    pub id: String,
    /// The rest of the header.
    pub description: String,
    /// The sequence, without gaps or a final stop.
    pub residues: Vec<Residue>,
}

impl Protein {
    /// A protein from its letters, cleaned as by [`parse_residues`].
    pub fn new(id: impl Into<String>, letters: &str) -> Result<Self, Fault> {
        Ok(Self { id: id.into(), description: String::new(), residues: parse_residues(letters)? })
    }

    /// The sequence in upper case.
    pub fn letters(&self) -> String {
        self.residues.iter().map(|residue| residue.letter()).collect()
    }

    /// Whether this is DNA or RNA: ten letters or more, 90% of them A, C, G, T, U or N.
    pub fn is_nucleotide(&self) -> bool {
        is_nucleotide(&self.residues)
    }
}

pub(crate) fn is_nucleotide(residues: &[Residue]) -> bool {
    use Residue::{A, C, G, N, T, U};
    let mut others = residues.iter().filter(|residue| !matches!(residue, A | C | G | T | U | N));
    residues.len() >= 10 && others.nth(residues.len() / 10).is_none()
}

impl AsRef<[Residue]> for Protein {
    fn as_ref(&self) -> &[Residue] {
        &self.residues
    }
}
