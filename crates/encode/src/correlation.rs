use std::sync::LazyLock;

use ndarray::{Array1, ArrayView1, s};
use plastiloc_seq::Residue;

use crate::{
    Composition, Encoder,
    scales::{HOPP_WOODS, Scale},
};

static HYDROPHILICITY: LazyLock<Scale> = LazyLock::new(|| HOPP_WOODS.standardized());

/// The composition and two sets of sequence-order factors (Chou and Cai 2003), unweighted. For each
/// lag, the delta-function factor is the share of pairs that far apart that are the same amino acid,
/// and the hydrophilicity factor is the mean product of their standardised Hopp-Woods values.
///
/// Letters that are not standard amino acids match nothing and have the mean hydrophilicity. A lag
/// that is not shorter than the sequence gives 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct CorrelationFactors;

impl CorrelationFactors {
    /// The factors in each set.
    pub const LAGS: usize = 20;
}

impl Encoder for CorrelationFactors {
    fn names(&self) -> Vec<String> {
        let set = |name| (1..=Self::LAGS).map(move |lag| format!("{name}_{lag}"));
        Composition.names().into_iter().chain(set("delta")).chain(set("hydrophilicity")).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let delta = |lag| {
            let later = residues.get(lag..).unwrap_or_default();
            let same = residues.iter().zip(later).filter(|(a, b)| (a == b) & a.is_standard());
            same.count() as f32 / later.len().max(1) as f32
        };
        let track = Array1::from_iter(residues.iter().map(|&residue| HYDROPHILICITY.of(residue)));
        let hydrophilicity = (1..=Self::LAGS).map(|lag| mean_product(track.view(), lag));
        let composition = Composition::of(residues).into_iter();
        composition.chain((1..=Self::LAGS).map(delta)).chain(hydrophilicity).collect()
    }
}

/// The mean product of the values that lie `lag` apart; 0 if there are none.
pub(crate) fn mean_product(track: ArrayView1<'_, f32>, lag: usize) -> f32 {
    lag_product(track, lag) / track.len().saturating_sub(lag).max(1) as f32
}

/// The summed product of the values that lie `lag` apart.
pub(crate) fn lag_product(track: ArrayView1<'_, f32>, lag: usize) -> f32 {
    let pairs = track.len().saturating_sub(lag);
    track.slice(s![..pairs]).dot(&track.slice(s![track.len() - pairs..]))
}

#[test]
fn factors_match_a_sequence_worked_out_by_hand() {
    let encode =
        |letters| CorrelationFactors.encode(&plastiloc_seq::parse_residues(letters).unwrap());
    let values = encode("KWKWK");
    assert_eq!(values.len(), CorrelationFactors.width());
    assert_eq!(values[20..26], [0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    // Hopp-Woods has mean −0.215 and population variance 3.521275; K is 3 and W is −3.4.
    let (k, w, variance) = (3.215, -3.185, 3.521_275);
    let expected = [k * w, (2.0 * k * k + w * w) / 3.0, k * w, k * k, 0.0];
    for (value, product) in values[40..].iter().zip(expected) {
        assert!((value - product / variance).abs() < 1e-4, "{value}");
    }
    assert_eq!(encode("XXXX"), [0.0; 60]);
    assert_eq!(encode(""), [0.0; 60]);
}
