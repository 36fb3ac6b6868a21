#![doc = include_str!("../README.md")]

mod atomic;
mod error;
pub mod evaluate;
mod explain;
mod flags;
mod labels;
pub mod methods;
mod model;
mod model_file;
mod prediction;
mod predictor;
mod stages;
pub mod table;

pub use atomic::AtomicFile;
pub use error::{Error, Result};
pub use explain::{Explanation, Homologue};
pub use flags::Flag;
pub use labels::{
    Class, Compartment, EnvelopeMembrane, Labels, MembraneType, Origin, Pathway, PlastidType,
};
pub use methods::{Method, Options};
pub use model::Model;
pub use model_file::ModelFault;
pub use prediction::{Location, Prediction};
pub use predictor::Predictor;
pub use seq::Protein;
pub use table::{Example, Table};

pub use plastiloc_align as align;
pub use plastiloc_core as core;
pub use plastiloc_encode as encode;
#[cfg(feature = "esm")]
pub use plastiloc_esm as esm;
pub use plastiloc_forest as forest;
pub use plastiloc_hmm as hmm;
pub use plastiloc_knn as knn;
pub use plastiloc_metrics as metrics;
#[cfg(feature = "report")]
pub use plastiloc_report as report;
pub use plastiloc_seq as seq;
pub use plastiloc_stack as stack;
pub use plastiloc_svm as svm;
