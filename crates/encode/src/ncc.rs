use plastiloc_seq::Residue;

use crate::{Composition, Encoder};

const TERMINUS: usize = 25;

/// The [`Composition`] of the first 25 residues, of the centre and of the last 25. In a sequence of
/// 50 or fewer the ends may overlap, and the whole stands in for the centre.
#[derive(Debug, Clone, Copy, Default)]
pub struct NCenterC;

impl Encoder for NCenterC {
    fn names(&self) -> Vec<String> {
        let named =
            |part| Composition.names().into_iter().map(move |name| format!("{part}_{name}"));
        ["n", "center", "c"].into_iter().flat_map(named).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let (start, end) = (residues.len().min(TERMINUS), residues.len().saturating_sub(TERMINUS));
        let center = if start < end { &residues[start..end] } else { residues };
        [&residues[..start], center, &residues[end..]].map(Composition::of).concat()
    }
}

#[test]
fn parts_meet_at_25_residues_from_each_end() {
    use Residue::{A, N, R};
    let values = NCenterC.encode(&[&[A; 25][..], &[R], &[N; 25]].concat());
    assert_eq!([values[0], values[21], values[42]], [1.0; 3]);
    assert_eq!(NCenterC.encode(&[A, R]), Composition::of(&[A, R]).repeat(3));
    assert_eq!(NCenterC.encode(&[]), [0.0; 60]);
}
