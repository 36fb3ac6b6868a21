use plastiloc_seq::Residue::{self, *};

use crate::{Composition, Encoder};

/// The pK of each group that gains a proton in acid and of each that loses one in base (EMBOSS's).
const BASES: [(Residue, f64); 3] = [(K, 10.8), (R, 12.5), (H, 6.5)];
const ACIDS: [(Residue, f64); 4] = [(D, 3.9), (E, 4.1), (C, 8.5), (Y, 10.1)];
const AMINO_END: f64 = 8.6;
const CARBOXYL_END: f64 = 3.6;

/// The share of each of 19 overlapping classes of amino acids (Kaundal et al. 2013), then the
/// isoelectric point divided by 100, which puts it on the scale of percentages made into shares.
#[derive(Debug, Clone, Copy, Default)]
pub struct Physicochemical;

impl Physicochemical {
    /// Each class's name and members.
    pub const CLASSES: [(&str, &[Residue]); 19] = [
        ("charged", &[D, R, E, K, H]),
        ("polar_neutral", &[N, Q, S, T, Y]),
        ("basic", &[H, K, R]),
        ("acidic", &[D, E]),
        ("aliphatic", &[A, G, I, L, V]),
        ("aromatic", &[F, W, Y]),
        ("small", &[T, D, N]),
        ("tiny", &[G, A, S, P]),
        ("large", &[F, R, W, Y]),
        ("hydrophobic_aromatic", &[W, F]),
        ("hydrophobic_neutral", &[A, C, G, I, L, M, F, P, W, V]),
        ("amidic", &[N, Q]),
        ("cyclic", &[P]),
        ("hydroxylic", &[S, T]),
        ("sulfur", &[C, M]),
        ("hydrogen_bonding", &[C, W, N, Q, S, T, Y, K, R, H, D, E]),
        ("acidic_or_amide", &[D, E, N, Q]),
        ("ionizable", &[D, E, H, C, Y, K, R]),
        ("disulfide", &[C]),
    ];

    /// The pH from 0 to 14 at which the chain's net charge is nearest to none, to within 0.001.
    pub fn isoelectric_point(residues: &[Residue]) -> f32 {
        let mut counts = [0u32; Residue::COUNT];
        residues.iter().for_each(|residue| counts[residue.index()] += 1);
        let group =
            |(residue, pk): (Residue, f64)| (f64::from(counts[residue.index()]), 10f64.powf(-pk));
        let (bases, acids) = (BASES.map(group), ACIDS.map(group));
        let ends = [AMINO_END, CARBOXYL_END].map(|pk| (1.0, 10f64.powf(-pk)));
        // With every proton off, each acid is a charge of −1; each proton bound adds 1.
        let bare = -1.0 - acids.iter().map(|(count, _)| count).sum::<f64>();
        let (mut low, mut high) = (0.0f64, 14.0);
        while high - low > 0.001 {
            let middle = low.midpoint(high);
            let protons = (-middle * std::f64::consts::LN_10).exp();
            let groups = bases.iter().chain(&acids).chain(&ends);
            let bound: f64 =
                groups.map(|(count, constant)| count * protons / (protons + constant)).sum();
            if bare + bound > 0.0 { low = middle } else { high = middle }
        }
        low.midpoint(high) as f32
    }
}

impl Encoder for Physicochemical {
    fn names(&self) -> Vec<String> {
        Self::CLASSES
            .iter()
            .map(|class| class.0)
            .chain(["isoelectric_point"])
            .map(String::from)
            .collect()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        let shares = Composition::of(residues);
        let class =
            |(_, members): &(_, &[Residue])| members.iter().map(|r| shares[r.index()]).sum();
        Self::CLASSES.iter().map(class).chain([Self::isoelectric_point(residues) / 100.0]).collect()
    }
}

#[test]
fn isoelectric_points_lie_between_the_pk_values_that_bracket_no_charge() {
    for (residues, expected) in
        [(&[][..], 6.1), (&[G, X], 6.1), (&[K], 9.7), (&[H], 7.55), (&[D], 3.75)]
    {
        assert!((Physicochemical::isoelectric_point(residues) - expected).abs() < 0.01);
    }
    assert!(Physicochemical::isoelectric_point(&[R; 35_000]) > 13.99);
    let values = Physicochemical.encode(&[D, K, A, S]);
    assert_eq!((values.len(), &values[..6]), (20, &[0.5, 0.25, 0.25, 0.25, 0.25, 0.0][..]));
}
