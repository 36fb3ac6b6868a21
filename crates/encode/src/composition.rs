use plastiloc_seq::Residue;

use crate::Encoder;

/// The share of each standard amino acid among the standard ones; all 0 if there are none.
#[derive(Debug, Clone, Copy, Default)]
pub struct Composition;

impl Composition {
    /// The twenty shares, in the order of [`Residue::ALL`].
    pub fn of(residues: &[Residue]) -> [f32; Residue::STANDARD] {
        let mut counts = [0u32; Residue::COUNT];
        residues.iter().for_each(|residue| counts[residue.index()] += 1);
        let total = counts[..Residue::STANDARD].iter().sum::<u32>().max(1) as f32;
        std::array::from_fn(|index| counts[index] as f32 / total)
    }
}

impl Encoder for Composition {
    fn names(&self) -> Vec<String> {
        Residue::ALL[..Residue::STANDARD].iter().map(|residue| residue.letter().into()).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        Self::of(residues).into()
    }
}

#[test]
fn ambiguous_letters_do_not_count() {
    use Residue::{A, R, X};
    assert_eq!(Composition::of(&[A, X, R, A, A])[..3], [0.75, 0.25, 0.0]);
    assert_eq!(Composition::of(&[X]), [0.0; 20]);
}
