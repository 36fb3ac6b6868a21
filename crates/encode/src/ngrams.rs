use plastiloc_core::BitMatrix;
use plastiloc_seq::Residue;

use crate::Encoder;

const LETTERS: usize = Residue::STANDARD;

/// For each kind of n-gram, in column order, where its residues lie.
const PATTERNS: [&[usize]; 9] =
    [&[0], &[0, 1], &[0, 2], &[0, 3], &[0, 4], &[0, 1, 2], &[0, 1, 3], &[0, 2, 3], &[0, 2, 4]];

/// Whether each gapped n-gram occurs anywhere in a sequence: 20 single residues, 1,600 pairs with a
/// gap of up to three, and 32,000 triples with gaps of up to one (Sidorczuk et al. 2023).
///
/// A letter outside the standard twenty fills a gap but is part of no n-gram.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ngrams;

impl Ngrams {
    /// The number of n-grams.
    pub const COUNT: usize = LETTERS + 4 * LETTERS.pow(2) + 4 * LETTERS.pow(3);

    /// One row per sequence and one bit per n-gram, computed in parallel.
    pub fn bits(sequences: &[impl AsRef<[Residue]> + Sync]) -> BitMatrix {
        BitMatrix::from_rows(sequences.len(), Self::COUNT, |row, words| {
            each_column(sequences[row].as_ref(), |column| words[column / 64] |= 1 << (column % 64));
        })
    }
}

fn each_column(residues: &[Residue], mut visit: impl FnMut(usize)) {
    // Any other letter pushes the column out of range.
    let digit = |residue: Residue| if residue.is_standard() { residue.index() } else { 1 << 16 };
    let mut first = 0;
    for pattern in PATTERNS {
        let count = LETTERS.pow(pattern.len() as u32);
        for window in residues.windows(pattern[pattern.len() - 1] + 1) {
            let number = pattern.iter().fold(0, |n, &offset| n * LETTERS + digit(window[offset]));
            if number < count {
                visit(first + number);
            }
        }
        first += count;
    }
}

impl Encoder for Ngrams {
    /// Each n-gram's letters, with `_` for a gap: `DP_G`.
    fn names(&self) -> Vec<String> {
        let name = |pattern: &[usize], mut number: usize| {
            let mut letters = vec!['_'; pattern[pattern.len() - 1] + 1];
            for &offset in pattern.iter().rev() {
                letters[offset] = Residue::ALL[number % LETTERS].letter();
                number /= LETTERS;
            }
            String::from_iter(letters)
        };
        let of_kind = |pattern: &'static [usize]| {
            (0..LETTERS.pow(pattern.len() as u32)).map(move |number| name(pattern, number))
        };
        PATTERNS.into_iter().flat_map(of_kind).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let mut values = vec![0.0; Self::COUNT];
        each_column(residues, |column| values[column] = 1.0);
        values
    }

    fn width(&self) -> usize {
        Self::COUNT
    }
}

#[test]
fn a_bit_is_set_when_its_name_matches_the_sequence() {
    let names = Ngrams.names();
    assert_eq!(std::collections::HashSet::<_>::from_iter(&names).len(), 33_620);
    for letters in ["", "M", "DPLG", "MAXSV*VVVVVKUDPLGLAEDPEAFAELKVKEIKNGRLAMWBYHCQT"] {
        let residues = plastiloc_seq::parse_residues(letters).unwrap();
        let (bits, values) = (Ngrams::bits(&[&residues]), Ngrams.encode(&residues));
        for (column, name) in names.iter().enumerate() {
            let fits = |part: &[u8]| name.bytes().zip(part).all(|(n, &l)| n == b'_' || n == l);
            let occurs = letters.as_bytes().windows(name.len()).any(fits);
            assert_eq!((bits.get(0, column), values[column] == 1.0), (occurs, occurs), "{name}");
        }
    }
}
