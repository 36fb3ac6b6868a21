use plastiloc_seq::Residue;

use crate::{Composition, Encoder};

/// The share of each of the 400 pairs of neighbouring standard amino acids among all such pairs;
/// all 0 if there are none.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dipeptides;

impl Encoder for Dipeptides {
    fn names(&self) -> Vec<String> {
        let letters = Composition.names();
        letters.iter().flat_map(|a| letters.iter().map(move |b| format!("{a}{b}"))).collect()
    }

    fn width(&self) -> usize {
        Residue::STANDARD * Residue::STANDARD
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let mut counts = vec![0u32; self.width()];
        for pair in residues.windows(2).filter(|pair| pair.iter().all(|r| r.is_standard())) {
            counts[pair[0].index() * Residue::STANDARD + pair[1].index()] += 1;
        }
        let total = counts.iter().sum::<u32>().max(1) as f32;
        counts.into_iter().map(|count| count as f32 / total).collect()
    }
}

#[test]
fn pairs_are_ordered_and_do_not_bridge_unknown_letters() {
    use Residue::{A, R, V, X};
    let named = Dipeptides.names().into_iter().zip(Dipeptides.encode(&[A, R, A, R, X, V, V]));
    let found = Vec::from_iter(named.filter(|(_, share)| *share > 0.0));
    assert_eq!(found, [("AR".into(), 0.5), ("RA".into(), 0.25), ("VV".into(), 0.25)]);
    assert_eq!(Dipeptides.encode(&[A]), [0.0; 400]);
}
