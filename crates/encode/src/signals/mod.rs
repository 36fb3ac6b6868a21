//! Features that describe targeting signals rather than families, so that they carry over to
//! proteins with no known relative.

mod body;
mod lumen;
mod presequence;

use std::sync::LazyLock;

use plastiloc_seq::Residue;

pub use self::lumen::LumenSignal;
pub(crate) use self::lumen::hydrophobic_cores;
use crate::Encoder;

/// The N-terminal residues that presequence features look at.
pub(crate) const HEAD: usize = 200;

/// The first [`HEAD`] residues, padded with X.
pub(crate) fn head(residues: &[Residue]) -> [Residue; HEAD] {
    std::array::from_fn(|position| residues.get(position).copied().unwrap_or(Residue::X))
}

/// The targeting signals of a protein: the make-up of its N-terminus at several scales, the
/// thylakoid lumen signal, its membrane helices and its mature part. Each value belongs to one
/// [`SignalGroup`]. The cost is linear in the length.
#[derive(Debug, Clone, Copy, Default)]
pub struct Signals;

/// What a feature of [`Signals`] describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignalGroup {
    /// Composition of roughly the first 8, 20 and 45 residues.
    Start,
    /// Composition around residues 45 and 90.
    Middle,
    /// Shares of eight kinds of residue in six windows along the presequence.
    Gradient,
    /// The residue after the first methionine.
    SecondResidue,
    /// How far in the first acidic, basic and other telling residues are.
    Landmarks,
    /// Hydrophobic stretches and amphipathic helices near the N-terminus, and the length.
    Anchors,
    /// The best Sec and Tat signals.
    Lumen,
    /// Composition of the whole protein.
    Whole,
    /// The strength, number and place of membrane helices.
    Helices,
    /// Composition of those helices.
    HelixComposition,
    /// Charge, hydropathy and periodicity of the mature protein and its C-terminus.
    Mature,
}

/// Collects values and, when asked, their names, so that the two cannot drift apart.
struct Features {
    values: Vec<f32>,
    labels: Option<Vec<(SignalGroup, String)>>,
}

impl Features {
    fn add(&mut self, group: SignalGroup, name: impl std::fmt::Display, value: f32) {
        self.values.push(value);
        if let Some(labels) = &mut self.labels {
            labels.push((group, name.to_string()));
        }
    }

    /// Square roots even out the noise of rare and common residues.
    fn add_share(&mut self, group: SignalGroup, name: impl std::fmt::Display, share: f32) {
        self.add(group, name, (share + 0.01).sqrt());
    }

    fn add_composition(
        &mut self,
        group: SignalGroup,
        name: &str,
        shares: &[f32; Residue::STANDARD],
    ) {
        for (residue, &share) in Residue::ALL.iter().zip(shares) {
            self.add_share(group, format_args!("{name}_{}", residue.letter()), share);
        }
    }

    fn describe(mut self, residues: &[Residue]) -> Self {
        let head = head(residues);
        presequence::describe(&head, &mut self);
        lumen::describe(&head, &mut self);
        body::describe(residues, &mut self);
        self
    }
}

static LABELS: LazyLock<Vec<(SignalGroup, String)>> = LazyLock::new(|| {
    Features { values: Vec::new(), labels: Some(Vec::new()) }
        .describe(&[])
        .labels
        .unwrap_or_default()
});

impl Signals {
    /// The group of each feature.
    pub fn groups(&self) -> impl Iterator<Item = SignalGroup> + use<> {
        LABELS.iter().map(|(group, _)| *group)
    }
}

impl Encoder for Signals {
    fn names(&self) -> Vec<String> {
        LABELS.iter().map(|(_, name)| name.clone()).collect()
    }

    fn width(&self) -> usize {
        LABELS.len()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        Features { values: Vec::with_capacity(self.width()), labels: None }
            .describe(residues)
            .values
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn names_are_distinct() {
        assert_eq!(
            std::collections::HashSet::<String>::from_iter(Signals.names()).len(),
            Signals.width()
        );
    }

    #[test]
    fn named_features_follow_their_definitions() {
        let residues = plastiloc_seq::parse_residues(&format!("MASSSD{}", "S".repeat(94))).unwrap();
        let values = Signals.encode(&residues);
        let value = |name: &str| values[Signals.names().iter().position(|n| n == name).unwrap()];
        assert_eq!((value("second_A"), value("second_S")), (1.0, 0.0));
        assert_eq!(value("before_DE_1"), 6f32.ln());
        assert_eq!(value("log_length"), 100f32.ln());
        assert!((value("whole_S") - 0.98f32.sqrt()).abs() < 1e-6);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_sequence_gets_finite_values(letters in vec(select(&Residue::ALL[..]), 1..4), picks in vec(0..12usize, 0..300)) {
            let residues = Vec::from_iter(picks.iter().map(|pick| letters[pick % letters.len()]));
            let values = Signals.encode(&residues);
            prop_assert_eq!(values.len(), Signals.width());
            prop_assert!(values.iter().all(|value| value.is_finite()));
        }
    }
}
