//! Many sequences in one allocation.

use std::ops::Range;

use plastiloc_core::Error::Inconsistent;
use plastiloc_seq::Residue;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A list of sequences that serialises to five bits a residue.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Packed")]
pub struct Sequences {
    residues: Vec<Residue>,
    ends: Vec<u32>,
}

impl Sequences {
    /// The most residues, and the most sequences, that a list holds.
    pub const MAX_RESIDUES: usize = 4_000_000_000;

    /// Copies `sequences`.
    pub fn new(sequences: impl IntoIterator<Item = impl AsRef<[Residue]>>) -> Result<Self> {
        let mut list = Self::default();
        sequences.into_iter().try_for_each(|sequence| list.push(sequence.as_ref()))?;
        Ok(list)
    }

    /// Appends a sequence.
    pub fn push(&mut self, sequence: &[Residue]) -> Result<()> {
        if (self.residues.len() + sequence.len()).max(self.len() + 1) > Self::MAX_RESIDUES {
            return Err(Error::TooLarge);
        }
        self.residues.extend_from_slice(sequence);
        self.ends.push(self.residues.len() as u32);
        Ok(())
    }

    /// The number of sequences.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no sequence.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Every residue, one sequence after another.
    pub fn residues(&self) -> &[Residue] {
        &self.residues
    }

    /// The sequences in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Residue]> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    /// Where sequence `index` lies in [`Sequences::residues`].
    #[inline]
    pub(crate) fn span(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[index] as usize
    }
}

impl std::ops::Index<usize> for Sequences {
    type Output = [Residue];

    #[inline]
    fn index(&self, index: usize) -> &[Residue] {
        &self.residues[self.span(index)]
    }
}

/// Eight residues to five bytes.
#[derive(Serialize, Deserialize)]
struct Packed {
    lengths: Vec<u32>,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Serialize for Sequences {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pack = |eight: &[Residue]| eight.iter().rfold(0, |word, &r| word << 5 | r as u64);
        let words = self.residues.chunks(8).map(pack);
        Packed {
            lengths: self.iter().map(|sequence| sequence.len() as u32).collect(),
            bytes: words.flat_map(|word| word.to_le_bytes().into_iter().take(5)).collect(),
        }
        .serialize(serializer)
    }
}

impl TryFrom<Packed> for Sequences {
    type Error = Error;

    fn try_from(Packed { lengths: mut ends, bytes }: Packed) -> Result<Self> {
        let mut total = 0u32;
        for end in &mut ends {
            total = total.saturating_add(*end);
            *end = total;
        }
        let total = total as usize;
        if total.max(ends.len()) > Self::MAX_RESIDUES {
            return Err(Error::TooLarge);
        }
        if bytes.len() != total.div_ceil(8) * 5 {
            return Err(Inconsistent("sequence lengths do not match the residues").into());
        }
        let mut highest = 0;
        let unpack = |&[a, b, c, d, e]: &[u8; 5]| {
            let word = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
            let codes: [u8; 8] = std::array::from_fn(|place| (word >> (5 * place)) as u8 & 31);
            highest = codes.into_iter().fold(highest, u8::max);
            codes.map(|code| Residue::ALL[usize::from(code).min(Residue::COUNT - 1)])
        };
        let mut residues =
            bytes.as_chunks().0.iter().map(unpack).collect::<Vec<_>>().into_flattened();
        if usize::from(highest) >= Residue::COUNT {
            return Err(Inconsistent("a residue code is unknown").into());
        }
        residues.truncate(total);
        Ok(Self { residues, ends })
    }
}

#[test]
fn contradictory_bytes_are_refused() {
    let load = |lengths: &[u32], bytes: &[u8]| {
        Sequences::try_from(Packed { lengths: lengths.to_vec(), bytes: bytes.to_vec() })
    };
    assert!(load(&[3, 5], &[0; 5]).is_ok());
    assert!(load(&[3, 6], &[0; 5]).is_err());
    assert!(load(&[8], &[255; 5]).is_err());
    assert!(load(&[u32::MAX, 9], &[0; 5]).is_err());
}
