//! What is known of proteins before any alignment is seen.
//!
//! Emissions use the nine-component Dirichlet mixture "Blocks9" of Sjölander et al. (1996).
//! The background and the transition prior have the values that HMMER3 profiles assume.

use std::sync::LazyLock;

use plastiloc_seq::Residue;
use statrs::function::gamma::ln_gamma;

/// One number for each standard amino acid, in the order of [`Residue::ALL`].
pub(crate) type PerAcid = [f32; Residue::STANDARD];

/// Amino acid frequencies in Swiss-Prot 50.8: the null model.
#[rustfmt::skip]
pub(crate) const BACKGROUND: PerAcid = [
    0.078795, 0.054098, 0.041439, 0.053522, 0.015160, 0.039564, 0.066830,
    0.069507, 0.022920, 0.059009, 0.096373, 0.059442, 0.023772, 0.039706,
    0.048290, 0.068336, 0.054069, 0.011414, 0.030413, 0.067342,
];

/// Pseudocounts of the transitions, in the order of [`Node::moves`](crate::profile::Node).
pub(crate) const MOVE_PRIOR: [f32; 7] = [0.7939, 0.0278, 0.0135, 0.1551, 0.1331, 0.9002, 0.5630];

/// Each component's share and pseudocounts.
#[rustfmt::skip]
const MIXTURE: [(f32, PerAcid); 9] = [
    (0.178091, [0.270671, 0.023612, 0.048298, 0.017576, 0.039848, 0.020662, 0.016415,
                0.131916, 0.012391, 0.022599, 0.030727, 0.020358, 0.015315, 0.014268,
                0.053803, 0.216147, 0.147226, 0.003758, 0.009621, 0.065438]),
    (0.056591, [0.021465, 0.018866, 0.028593, 0.011741, 0.010300, 0.023011, 0.010883,
                0.016416, 0.076196, 0.035329, 0.093517, 0.013921, 0.022034, 0.385651,
                0.013086, 0.029156, 0.018153, 0.071770, 0.419641, 0.036100]),
    (0.096019, [0.561459, 0.465529, 0.441564, 0.438366, 0.045448, 0.530840, 0.764167,
                0.259114, 0.214940, 0.145928, 0.247320, 0.762204, 0.118662, 0.087364,
                0.174822, 0.583402, 0.445586, 0.029510, 0.121090, 0.227050]),
    (0.078123, [0.070143, 0.506783, 0.080372, 0.019479, 0.011140, 0.185037, 0.094657,
                0.048038, 0.077000, 0.032939, 0.072293, 0.576639, 0.028240, 0.013162,
                0.037661, 0.073732, 0.071587, 0.011254, 0.028723, 0.042532]),
    (0.083498, [0.041103, 0.014509, 0.006127, 0.005610, 0.014794, 0.019798, 0.010216,
                0.007797, 0.007175, 0.299635, 0.999446, 0.010849, 0.210189, 0.153602,
                0.013021, 0.012049, 0.035799, 0.012744, 0.026466, 0.180085]),
    (0.090412, [0.115607, 0.012696, 0.014548, 0.012414, 0.037381, 0.011382, 0.018179,
                0.017255, 0.004911, 0.796882, 0.285858, 0.017074, 0.075811, 0.051778,
                0.015092, 0.027535, 0.088333, 0.004373, 0.016741, 0.944340]),
    (0.114468, [0.093461, 0.038668, 0.187869, 0.387252, 0.004737, 0.110039, 0.347841,
                0.105877, 0.049776, 0.014963, 0.027761, 0.094276, 0.010040, 0.010822,
                0.050018, 0.119471, 0.065802, 0.003215, 0.018742, 0.025430]),
    (0.068213, [0.452171, 0.143634, 0.118569, 0.062460, 0.114613, 0.126673, 0.115702,
                0.140204, 0.100358, 0.550230, 0.700649, 0.143995, 0.276580, 0.284246,
                0.097470, 0.278983, 0.358482, 0.061533, 0.199373, 0.661750]),
    (0.234585, [0.005193, 0.006583, 0.004158, 0.006722, 0.004039, 0.003630, 0.006121,
                0.016931, 0.003647, 0.002184, 0.005990, 0.005019, 0.001473, 0.003468,
                0.009055, 0.003172, 0.003690, 0.002772, 0.002686, 0.002967]),
];

/// The emissions of a column in which one amino acid was seen once.
pub(crate) static AFTER_ONE: LazyLock<[PerAcid; Residue::STANDARD]> =
    LazyLock::new(|| std::array::from_fn(|acid| posterior_mean(&shares(Residue::ALL[acid]))));

/// How one residue is shared among the amino acids that it may stand for. A stop has no shares.
pub(crate) fn shares(residue: Residue) -> PerAcid {
    use Residue::*;
    let meanings: &[Residue] = match residue {
        B => &[D, N],
        J => &[I, L],
        Z => &[E, Q],
        U => &[C],
        O => &[K],
        X => &Residue::ALL[..Residue::STANDARD],
        Stop => &[],
        _ => &[residue],
    };
    let total: f32 = meanings.iter().map(|acid| BACKGROUND[acid.index()]).sum();
    let mut shares = PerAcid::default();
    meanings.iter().for_each(|acid| shares[acid.index()] = BACKGROUND[acid.index()] / total);
    shares
}

/// The expected emissions of a column with these weighted counts.
pub(crate) fn posterior_mean(counts: &PerAcid) -> PerAcid {
    let seen: f32 = counts.iter().sum();
    let gain = |prior: f32, count: f32| ln_gamma(f64::from(prior + count)) - ln_gamma(prior.into());
    let mut fits = MIXTURE.map(|(share, prior)| {
        let acids = prior.iter().zip(counts).filter(|(_, count)| **count > 0.0);
        let evidence: f64 = acids.map(|(&prior, &count)| gain(prior, count)).sum();
        share.ln() + (evidence - gain(prior.iter().sum(), seen)) as f32
    });
    plastiloc_core::math::softmax(&mut fits);
    let mut mean = PerAcid::default();
    for (fit, (_, prior)) in fits.iter().zip(&MIXTURE) {
        let scale = fit / (seen + prior.iter().sum::<f32>());
        for ((mean, prior), count) in mean.iter_mut().zip(prior).zip(counts) {
            *mean += scale * (prior + count);
        }
    }
    mean
}

/// Bits by which `emissions` differ from the background.
pub(crate) fn relative_entropy(emissions: &PerAcid) -> f32 {
    emissions.iter().zip(BACKGROUND).map(|(p, background)| p * (p / background).log2()).sum()
}
