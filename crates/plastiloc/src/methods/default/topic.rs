use plastiloc_encode::SignalGroup;
use strum::VariantNames;

use crate::{Compartment, EnvelopeMembrane, Labels, Origin, Pathway, labels::vocabulary};

vocabulary! {
    /// One question that the default predictor learns to answer.
    Topic {
        /// Which genome encodes the protein?
        Genome,
        /// If the nucleus encodes it, does the plastid import it?
        Import,
        /// If the nucleus encodes it, does the mitochondrion import it?
        Mitochondrion,
        /// Where does an imported protein go?
        ImportedCompartment,
        /// Where does a plastid-encoded protein go?
        NativeCompartment,
        /// In which membrane is an imported envelope protein?
        Membrane,
        /// By which route does a lumen protein arrive?
        Route,
        /// Does an imported protein have a transit peptide?
        Transit,
        /// Does an imported protein have a thylakoid transit peptide?
        ThylakoidTransit,
    }
}

/// The class of "yes" in a topic that is answered yes or no.
pub(crate) const YES: usize = 1;

/// How a topic is learned. The values were chosen by cross-validation over families.
pub(super) struct Tuning {
    /// What each group of standardised signals counts for in the SVM's distance.
    pub emphasis: fn(SignalGroup) -> f32,
    pub gamma: f32,
    pub cost: f32,
    pub trees: usize,
    /// A protein weighs its family's size to minus this power.
    pub family_discount: f32,
    /// In the SVM and the forest, a class weighs its size to minus this power.
    pub class_discount: f32,
    /// In the blend, the share of its weight that a protein carries as if it had no relatives.
    pub orphan_share: f32,
}

impl Topic {
    /// The possible answers.
    pub fn classes(self) -> &'static [&'static str] {
        match self {
            Self::Genome => Origin::VARIANTS,
            Self::ImportedCompartment | Self::NativeCompartment => Compartment::VARIANTS,
            Self::Membrane => EnvelopeMembrane::VARIANTS,
            Self::Route => Pathway::VARIANTS,
            Self::Import | Self::Mitochondrion | Self::Transit | Self::ThylakoidTransit => {
                &["no", "yes"]
            }
        }
    }

    /// Whether it bears on "plastid or not?".
    pub(crate) fn screens(self) -> bool {
        matches!(self, Self::Genome | Self::Import)
    }

    /// The right answers for a protein; none if they are unknown or the topic does not apply.
    /// A protein of unknown origin counts as nuclear-encoded, as nearly all are.
    pub(super) fn answers(self, labels: &Labels) -> Vec<usize> {
        let nuclear = labels.origin.is_none_or(|origin| origin == Origin::Nuclear);
        let imported = nuclear && labels.plastid != Some(false);
        let yes_or_no = |label: Option<bool>, applies: bool| {
            label.filter(|_| applies).map(usize::from).into_iter().collect()
        };
        let compartments = |applies: bool| {
            labels.compartments.iter().filter(|_| applies).map(|&c| c as usize).collect()
        };
        match self {
            Self::Genome => labels.origin.iter().map(|&origin| origin as usize).collect(),
            Self::Import => yes_or_no(labels.plastid, nuclear),
            Self::Mitochondrion => yes_or_no(labels.mitochondrion, nuclear),
            Self::ImportedCompartment => compartments(nuclear),
            Self::NativeCompartment => compartments(labels.origin == Some(Origin::Plastid)),
            Self::Membrane => {
                labels.envelope_membranes.iter().filter(|_| nuclear).map(|&m| m as usize).collect()
            }
            Self::Route => labels.pathway.iter().map(|&pathway| pathway as usize).collect(),
            Self::Transit => yes_or_no(labels.transit, imported),
            Self::ThylakoidTransit => yes_or_no(labels.thylakoid_transit, imported),
        }
    }

    pub(super) fn tuning(self) -> Tuning {
        use SignalGroup::*;
        let presequence = |group| match group {
            Start | Middle | Gradient | SecondResidue | Lumen => 1.0,
            Landmarks | Anchors | Whole => 2.0,
            Helices | Mature => 0.5,
            HelixComposition => 0.0,
        };
        let destination = |group| match group {
            Start | Middle | SecondResidue => 0.4,
            Whole | HelixComposition => 0.5,
            Gradient | Landmarks | Anchors => 1.0,
            Mature => 2.5,
            Lumen => 4.5,
            Helices => 6.0,
        };
        let lumen = |group| match group {
            Lumen => 1.0,
            _ => 0.01,
        };
        let usual = Tuning {
            emphasis: destination,
            gamma: 0.7,
            cost: 1.5,
            trees: 200,
            family_discount: 0.3,
            class_discount: 0.5,
            orphan_share: 0.15,
        };
        match self {
            // Nearly every organellar example has a relative, so the lack of one would count too much.
            Self::Genome => Tuning {
                emphasis: presequence,
                orphan_share: 0.5,
                gamma: 0.8,
                cost: 3.0,
                trees: 0,
                ..usual
            },
            Self::Import | Self::Mitochondrion => Tuning {
                emphasis: presequence,
                gamma: 1.1,
                cost: 2.0,
                trees: 0,
                family_discount: 0.0,
                class_discount: 0.0,
                ..usual
            },
            Self::Transit => Tuning { emphasis: presequence, trees: 0, ..usual },
            Self::Route | Self::ThylakoidTransit => {
                Tuning { emphasis: lumen, gamma: 0.2, trees: 0, ..usual }
            }
            Self::ImportedCompartment | Self::NativeCompartment | Self::Membrane => usual,
        }
    }
}
