use serde::{Deserialize, Serialize};

/// Declares an enum whose variants are written in snake case in tables, on the command line and in JSON.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($(#[$variant_meta])* $variant,)+ }

        impl $name {
            /// Every value; `value as usize` is its position.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
        }
    };
}
pub(crate) use vocabulary;

vocabulary! {
    /// A part of the plastid.
    Compartment {
        /// The outer or inner envelope membrane.
        Envelope,
        /// The fluid around the thylakoids.
        Stroma,
        /// The photosynthetic membrane.
        ThylakoidMembrane,
        /// The space inside the thylakoids.
        ThylakoidLumen,
        /// A lipid droplet on the thylakoids.
        Plastoglobule,
    }
}

vocabulary! {
    /// One of the two membranes of the envelope.
    EnvelopeMembrane {
        /// The membrane that faces the cytosol.
        Outer,
        /// The membrane that faces the stroma.
        Inner,
    }
}

vocabulary! {
    /// The genome that encodes a protein.
    Origin {
        /// The nuclear genome.
        Nuclear,
        /// The plastome.
        Plastid,
        /// The mitochondrial genome.
        Mitochondrial,
    }
}

vocabulary! {
    /// The route into the thylakoid lumen.
    Pathway {
        /// The secretory route, for unfolded proteins.
        Sec,
        /// The twin-arginine route, for folded proteins.
        Tat,
    }
}

vocabulary! {
    /// A kind of plastid.
    PlastidType {
        /// Photosynthetic.
        Chloroplast,
        /// Stores pigments.
        Chromoplast,
        /// Of seedlings grown in the dark.
        Etioplast,
        /// Stores starch.
        Amyloplast,
    }
}

vocabulary! {
    /// How a protein sits in a membrane.
    MembraneType {
        /// Crosses it once.
        SinglePass,
        /// Crosses it several times.
        MultiPass,
        /// Crosses it an unknown number of times.
        Integral,
        /// Is attached to its surface.
        Peripheral,
    }
}

vocabulary! {
    /// PlastoGram's eight classes, by origin, compartment and pathway. They print as `N_E` and so on.
    Class {
        /// Nuclear-encoded, envelope.
        #[strum(serialize = "N_E")]
        NuclearEnvelope,
        /// Nuclear-encoded, stroma.
        #[strum(serialize = "N_S")]
        NuclearStroma,
        /// Nuclear-encoded, thylakoid lumen by Sec.
        #[strum(serialize = "N_TL_SEC")]
        NuclearLumenSec,
        /// Nuclear-encoded, thylakoid lumen by Tat.
        #[strum(serialize = "N_TL_TAT")]
        NuclearLumenTat,
        /// Nuclear-encoded, thylakoid membrane.
        #[strum(serialize = "N_TM")]
        NuclearThylakoidMembrane,
        /// Plastid-encoded, inner envelope membrane.
        #[strum(serialize = "P_IM")]
        PlastidInnerMembrane,
        /// Plastid-encoded, stroma.
        #[strum(serialize = "P_S")]
        PlastidStroma,
        /// Plastid-encoded, thylakoid membrane.
        #[strum(serialize = "P_TM")]
        PlastidThylakoidMembrane,
    }
}

impl Class {
    /// The origin, compartment and pathway that make up this class.
    pub fn parts(self) -> (Origin, Compartment, Option<Pathway>) {
        use {Compartment::*, Origin::*};
        match self {
            Self::NuclearEnvelope => (Nuclear, Envelope, None),
            Self::NuclearStroma => (Nuclear, Stroma, None),
            Self::NuclearLumenSec => (Nuclear, ThylakoidLumen, Some(Pathway::Sec)),
            Self::NuclearLumenTat => (Nuclear, ThylakoidLumen, Some(Pathway::Tat)),
            Self::NuclearThylakoidMembrane => (Nuclear, ThylakoidMembrane, None),
            Self::PlastidInnerMembrane => (Plastid, Envelope, None),
            Self::PlastidStroma => (Plastid, Stroma, None),
            Self::PlastidThylakoidMembrane => (Plastid, ThylakoidMembrane, None),
        }
    }

    /// The class with these parts, if there is one. The pathway matters only in the lumen.
    pub fn of(origin: Origin, compartment: Compartment, pathway: Option<Pathway>) -> Option<Self> {
        let pathway = pathway.filter(|_| compartment == Compartment::ThylakoidLumen);
        Self::ALL.iter().copied().find(|class| class.parts() == (origin, compartment, pathway))
    }
}

/// What is known about a protein. `None` or an empty list means unknown, never "no".
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    /// Whether it lives in the plastid.
    pub plastid: Option<bool>,
    /// Its compartments.
    pub compartments: Vec<Compartment>,
    /// Its envelope membranes, if `compartments` has the envelope.
    pub envelope_membranes: Vec<EnvelopeMembrane>,
    /// The genome that encodes it.
    pub origin: Option<Origin>,
    /// Its route into the lumen.
    pub pathway: Option<Pathway>,
    /// The kinds of plastid that it is found in.
    pub plastid_types: Vec<PlastidType>,
    /// Whether it has a transit peptide.
    pub transit: Option<bool>,
    /// The transit peptide's last residue, counted from 1.
    pub transit_end: Option<usize>,
    /// Whether it has a thylakoid transit peptide.
    pub thylakoid_transit: Option<bool>,
    /// The thylakoid transit peptide's last residue, counted from 1.
    pub thylakoid_transit_end: Option<usize>,
    /// How it sits in a membrane.
    pub membrane: Option<MembraneType>,
    /// Whether it lives in the mitochondrion, perhaps as well as in the plastid.
    pub mitochondrion: Option<bool>,
}

impl Labels {
    /// Its compartment, if it has exactly one.
    pub fn sole_compartment(&self) -> Option<Compartment> {
        (self.compartments.len() == 1).then(|| self.compartments[0])
    }

    /// Its PlastoGram class, if it has one.
    pub fn class(&self) -> Option<Class> {
        Class::of(self.origin?, self.sole_compartment()?, self.pathway)
    }

    /// Takes from `other` what is unknown here, unless the two disagree on plastid or not.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        fn fill<T: Clone>(own: &mut Vec<T>, other: &[T]) {
            if own.is_empty() {
                own.extend_from_slice(other);
            }
        }
        if self.plastid.zip(other.plastid).is_some_and(|(own, other)| own != other) {
            return;
        }
        self.plastid = self.plastid.or(other.plastid);
        fill(&mut self.compartments, &other.compartments);
        if self.compartments.contains(&Compartment::Envelope) {
            fill(&mut self.envelope_membranes, &other.envelope_membranes);
        }
        fill(&mut self.plastid_types, &other.plastid_types);
        self.origin = self.origin.or(other.origin);
        self.pathway = self.pathway.or(other.pathway);
        self.membrane = self.membrane.or(other.membrane);
        self.mitochondrion = self.mitochondrion.or(other.mitochondrion);
        self.transit = self.transit.or(other.transit);
        self.transit_end =
            self.transit_end.or(other.transit_end).filter(|_| self.transit != Some(false));
        self.thylakoid_transit = self.thylakoid_transit.or(other.thylakoid_transit);
        self.thylakoid_transit_end = (self.thylakoid_transit_end.or(other.thylakoid_transit_end))
            .filter(|_| self.thylakoid_transit != Some(false));
    }
}
