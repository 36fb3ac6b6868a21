//! Not implemented yet.

use serde::{Deserialize, Serialize};

use crate::{
    Error, Example, Location, Options, Result,
    stages::{Stage, Stages},
};

/// The fitted method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plastogram;

impl Plastogram {
    /// Fits the method to the examples that have the labels it needs.
    pub fn train(_examples: &[Example], _options: &Options) -> Result<Self> {
        Err(Error::Usage("this method is not implemented yet".into()))
    }
}

impl Stages for Plastogram {
    fn locate(&self) -> Option<&dyn Stage<Location>> {
        None
    }
}
