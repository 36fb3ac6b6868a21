//! The predictors, each a recipe over the numeric crates.

pub mod bsknn;
pub mod default;
pub mod esm;
pub mod plastogram;
pub mod plpred;
pub mod schloro;

use std::path::PathBuf;

use plastiloc_core::Seed;

use crate::{Error, Result, labels::vocabulary};

vocabulary! {
    /// A way to predict.
    Method {
        /// Plastiloc's own: targeting signals and homology under a stack of SVMs and forests.
        Default,
        /// PLpred (Kaundal et al. 2013): plastid or not, then the plastid type.
        Plpred,
        /// BS-KNN (Hu and Yan 2012): one of four compartments.
        Bsknn,
        /// SChloro (Savojardo et al. 2017): any of six compartments.
        Schloro,
        /// PlastoGram (Sidorczuk et al. 2023): origin, compartment and lumen pathway.
        Plastogram,
        /// The default with ESM-2 embeddings as further evidence. It needs the `esm` feature.
        Esm,
    }
}

/// Settings for training and for opening a model. Setting one that the method lacks is an error.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Seeds everything random in training.
    pub seed: Seed,
    /// PLpred: the encoding; by default the best under cross-validation.
    pub encoding: Option<plpred::Encoding>,
    /// SChloro: a FASTA to build profiles from, in place of the small embedded database.
    pub database: Option<PathBuf>,
    /// SChloro: a folder of PSI-BLAST ASCII profiles, in place of building them.
    pub pssm: Option<PathBuf>,
    /// ESM: a folder with the language model, in place of the Hugging Face hub.
    pub weights: Option<PathBuf>,
    /// ESM: the open language model and its recent embeddings, which clones of these options share.
    pub session: esm::Session,
}

impl Options {
    pub(crate) fn check_for(&self, method: Method) -> Result<()> {
        let owners = [
            (self.encoding.is_some(), "encoding", Method::Plpred),
            (self.database.is_some(), "database", Method::Schloro),
            (self.pssm.is_some(), "pssm", Method::Schloro),
            (self.weights.is_some(), "weights", Method::Esm),
        ];
        match owners.into_iter().find(|&(given, _, owner)| given && owner != method) {
            Some((_, option, owner)) => Err(Error::Usage(format!(
                "`{option}` is an option of `{owner}`, not of `{method}`"
            ))),
            None => Ok(()),
        }
    }
}
