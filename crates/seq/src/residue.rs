use serde::{Deserialize, Serialize};

/// One position of a protein. The twenty standard amino acids come first, in BLAST's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
#[allow(missing_docs, reason = "the variants are the IUPAC letters")]
#[rustfmt::skip]
pub enum Residue {
    A, R, N, D, C, Q, E, G, H, I, L, K, M, F, P, S, T, W, Y, V,
    B, J, Z, X, U, O,
    /// A stop codon inside the sequence.
    Stop,
}

impl Residue {
    /// The number of standard amino acids; their indices are below it.
    pub const STANDARD: usize = 20;
    /// The number of residues of every kind.
    pub const COUNT: usize = 27;
    /// Every residue, in index order.
    pub const ALL: [Self; Self::COUNT] = {
        use Residue::*;
        [A, R, N, D, C, Q, E, G, H, I, L, K, M, F, P, S, T, W, Y, V, B, J, Z, X, U, O, Stop]
    };
    const LETTERS: &[u8; Self::COUNT] = b"ARNDCQEGHILKMFPSTWYVBJZXUO*";
    const BY_LETTER: [Option<Self>; 256] = {
        let mut table = [None; 256];
        let mut index = 0;
        while index < Self::COUNT {
            table[Self::LETTERS[index] as usize] = Some(Self::ALL[index]);
            table[Self::LETTERS[index].to_ascii_lowercase() as usize] = Some(Self::ALL[index]);
            index += 1;
        }
        table
    };

    /// The residue of an ASCII letter in either case, or of `*`.
    #[inline]
    pub const fn from_letter(letter: u8) -> Option<Self> {
        Self::BY_LETTER[letter as usize]
    }

    /// The upper-case letter, or `*`.
    #[inline]
    pub const fn letter(self) -> char {
        Self::LETTERS[self.index()] as char
    }

    /// The position in [`Residue::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Whether this is one of the twenty standard amino acids.
    #[inline]
    pub const fn is_standard(self) -> bool {
        self.index() < Self::STANDARD
    }
}

#[test]
fn letters_and_indices_agree() {
    for (index, residue) in Residue::ALL.into_iter().enumerate() {
        assert_eq!(residue.index(), index);
        assert_eq!(Residue::from_letter(residue.letter() as u8), Some(residue));
    }
    assert!((b'a'..=b'z').all(|letter| Residue::from_letter(letter).is_some()));
}
