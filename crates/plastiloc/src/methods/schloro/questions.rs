//! The yes-or-no questions of the two layers, and what labels say about them.

use crate::{
    Compartment, EnvelopeMembrane, Error, Labels, MembraneType, Method, Result, labels::vocabulary,
};

vocabulary! {
    /// A question of the first layer.
    Signal {
        /// Has a chloroplast transit peptide.
        Transit,
        /// Has a thylakoid transit peptide.
        ThylakoidTransit,
        /// Crosses a membrane once.
        SinglePass,
        /// Crosses a membrane several times.
        MultiPass,
        /// Is attached to the surface of a membrane.
        Peripheral,
    }
}

impl Signal {
    /// The answer, if the labels hold it.
    pub fn of(self, labels: &Labels) -> Option<bool> {
        let passes = labels.membrane.filter(|&kind| kind != MembraneType::Integral);
        match self {
            Self::Transit => labels.transit,
            Self::ThylakoidTransit => labels.thylakoid_transit,
            Self::SinglePass => Some(passes? == MembraneType::SinglePass),
            Self::MultiPass => Some(passes? == MembraneType::MultiPass),
            Self::Peripheral => Some(labels.membrane? == MembraneType::Peripheral),
        }
    }
}

vocabulary! {
    /// A question of the second layer: the paper's six compartments, and the envelope as a whole for
    /// tables that do not name its membranes.
    Site {
        /// Either envelope membrane.
        Envelope,
        /// The outer envelope membrane.
        OuterMembrane,
        /// The inner envelope membrane.
        InnerMembrane,
        /// The stroma.
        Stroma,
        /// The thylakoid membrane.
        ThylakoidMembrane,
        /// The thylakoid lumen.
        ThylakoidLumen,
        /// The plastoglobules.
        Plastoglobule,
    }
}

impl Site {
    /// The compartment that it is, or is part of.
    pub fn compartment(self) -> Compartment {
        match self {
            Self::Envelope | Self::OuterMembrane | Self::InnerMembrane => Compartment::Envelope,
            Self::Stroma => Compartment::Stroma,
            Self::ThylakoidMembrane => Compartment::ThylakoidMembrane,
            Self::ThylakoidLumen => Compartment::ThylakoidLumen,
            Self::Plastoglobule => Compartment::Plastoglobule,
        }
    }

    pub(super) fn membrane(self) -> Option<EnvelopeMembrane> {
        match self {
            Self::OuterMembrane => Some(EnvelopeMembrane::Outer),
            Self::InnerMembrane => Some(EnvelopeMembrane::Inner),
            _ => None,
        }
    }

    /// The answer, if the labels hold it.
    pub fn of(self, labels: &Labels) -> Option<bool> {
        let among = |known: bool, holds: bool| known.then_some(holds);
        let (compartments, membranes) = (&labels.compartments, &labels.envelope_membranes);
        let inside = among(!compartments.is_empty(), compartments.contains(&self.compartment()))?;
        match self.membrane() {
            Some(membrane) if inside => among(!membranes.is_empty(), membranes.contains(&membrane)),
            _ => Some(inside),
        }
    }

    /// The sites that have proteins; an error unless one of them also has outsiders.
    pub(super) fn learnable<'a>(
        labels: impl Iterator<Item = &'a Labels> + Clone,
    ) -> Result<Vec<Self>> {
        let has = |site: Self, answer| labels.clone().any(|labels| site.of(labels) == answer);
        let unnamed_membrane = |labels: &Labels| {
            Self::Envelope.of(labels) == Some(true) && labels.envelope_membranes.is_empty()
        };
        let mut sites = Self::ALL.to_vec();
        sites.retain(|&site| match site {
            Self::Envelope => labels.clone().any(unnamed_membrane),
            _ => has(site, Some(true)),
        });
        if !sites.iter().any(|&site| has(site, Some(false))) {
            let needs = "proteins of two or more compartments in `location`";
            return Err(Error::NoLabels { method: Method::Schloro, needs });
        }
        Ok(sites)
    }
}
