use std::sync::LazyLock;

use plastiloc_seq::Residue;

use crate::{
    Composition, Encoder,
    correlation::mean_product,
    scales::{EISENBERG, HOPP_WOODS, Scale},
};

const LAGS: usize = 5;
const WEIGHT: f32 = 0.1;

/// Correlations can be negative, and in a contrived sequence would cancel the composition.
const LEAST_DIVISOR: f32 = 0.1;

static SCALES: LazyLock<[Scale; 2]> =
    LazyLock::new(|| [EISENBERG.standardized(), HOPP_WOODS.standardized()]);

/// Amphiphilic pseudo amino acid composition (Chou 2005) with λ = 5 and w = 0.1: the twenty shares,
/// then the correlation of hydrophobicity and of hydrophilicity at each lag, all divided by their sum.
///
/// Letters that are not standard amino acids have the mean of each scale, and a lag longer than the
/// sequence has no correlation.
#[derive(Debug, Clone, Copy, Default)]
pub struct PseudoComposition;

impl Encoder for PseudoComposition {
    fn names(&self) -> Vec<String> {
        let named = |lag| [format!("hydrophobicity_{lag}"), format!("hydrophilicity_{lag}")];
        Composition.names().into_iter().chain((1..=LAGS).flat_map(named)).collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let tracks =
            SCALES.map(|scale| ndarray::Array1::from_iter(residues.iter().map(|&r| scale.of(r))));
        let mut values = Composition::of(residues).to_vec();
        for lag in 1..=LAGS {
            values.extend(tracks.iter().map(|track| WEIGHT * mean_product(track.view(), lag)));
        }
        let divisor = values.iter().sum::<f32>().max(LEAST_DIVISOR);
        values.into_iter().map(|value| value / divisor).collect()
    }
}

#[test]
fn matches_a_sequence_worked_out_in_double_precision() {
    let residues = plastiloc_seq::parse_residues("MASTLSRKLIVDEWFG").unwrap();
    let values = PseudoComposition.encode(&residues);
    for (index, expected) in
        [(0, 0.0641), (10, 0.1282), (20, 0.045317), (21, 0.026681), (24, -0.071739), (29, 0.083116)]
    {
        assert!((values[index] - expected).abs() < 1e-5, "{index}: {}", values[index]);
    }
    for length in 0..=LAGS {
        let short = PseudoComposition.encode(&residues[..length]);
        assert!(short.iter().all(|value| value.is_finite()) && short[28..] == [0.0, 0.0]);
    }
}
