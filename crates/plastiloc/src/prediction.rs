use crate::{Class, Compartment, EnvelopeMembrane, Flag, Origin, Pathway, PlastidType};

/// The answer for one protein.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prediction {
    /// Whether it lives in the plastid; `None` if the record could not be scored.
    pub plastid: Option<bool>,
    /// The probability of that; `None` also when plastid was assumed.
    pub p_plastid: Option<f32>,
    /// Where inside the plastid; empty unless `plastid` is true.
    pub location: Location,
    /// Why the answer deserves doubt, or why there is none.
    pub flags: Vec<Flag>,
    /// One value for each of [`Predictor::score_names`](crate::Predictor::score_names); NaN where
    /// it was not computed.
    pub scores: Vec<f32>,
}

/// Where a plastid protein comes from and goes. `None` or an empty list marks what does not apply,
/// or what the method does not predict.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Location {
    /// The genome that encodes it.
    pub origin: Option<Origin>,
    /// Its compartments, the likeliest first.
    pub compartments: Vec<Compartment>,
    /// The probability of the first compartment.
    pub p_compartment: Option<f32>,
    /// The membrane, for a protein of the envelope.
    pub envelope_membrane: Option<EnvelopeMembrane>,
    /// The route, for a protein of the lumen.
    pub pathway: Option<Pathway>,
    /// The kind of plastid.
    pub plastid_type: Option<PlastidType>,
    /// The transit peptide's last residue, counted from 1.
    pub transit_end: Option<usize>,
    /// The thylakoid transit peptide's last residue, counted from 1.
    pub thylakoid_transit_end: Option<usize>,
}

impl Location {
    /// The PlastoGram class of its origin, first compartment and pathway, if they make one.
    pub fn class(&self) -> Option<Class> {
        Class::of(self.origin?, *self.compartments.first()?, self.pathway)
    }
}
