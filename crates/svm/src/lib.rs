#![doc = include_str!("../README.md")]

mod block;
mod calibration;
mod chunking;
mod dots;
mod dual;
mod grid;
mod kernel;
pub mod libsvm;
mod machines;
mod points;
mod problem;
mod settings;
mod shrinking;
mod smo;
mod support;
mod training;

pub use calibration::SvmModel;
pub use grid::{Grid, Trial};
pub use kernel::Kernel;
pub use machines::Machines;
pub use plastiloc_core::{
    ClassWeights, Classifier, Error, Estimator, Folds, Result, Samples, Seed, ndarray,
};
pub use settings::Svm;
pub use support::Storage;
pub use training::Solution;
