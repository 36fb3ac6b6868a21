//! Not implemented yet.

use serde::{Deserialize, Serialize};

use crate::{
    Error, Example, Location, Options, Result,
    stages::{Stage, Stages},
};

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plpred;

impl Plpred {
    /// Fits the method to the examples that have the labels it needs.
    pub fn train(_examples: &[Example], _options: &Options) -> Result<Self> {
        Err(Error::Usage("this method is not implemented yet".into()))
    }
}

impl Stages for Plpred {
    fn locate(&self) -> Option<&dyn Stage<Location>> {
        None
    }
}

crate::labels::vocabulary! {
    /// How PLpred describes a protein.
    Encoding {
        /// Amino acid composition.
        Aac,
        /// Dipeptide composition.
        Dipeptide,
        /// Amphiphilic pseudo amino acid composition.
        Pseaac,
        /// The compositions of the N-terminus, the centre and the C-terminus.
        Ncc,
        /// The shares of physicochemical classes, and the isoelectric point.
        Physicochemical,
    }
}
