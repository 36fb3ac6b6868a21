#![doc = include_str!("../README.md")]

mod calibration;
mod decomposition;
mod dots;
mod kernel;
mod machines;
mod matrix;
mod points;
mod settings;
mod smo;
mod support;
mod training;

pub use calibration::SvmModel;
pub use kernel::Kernel;
pub use machines::Machines;
pub use plastiloc_core::{Classifier, Error, Estimator, Folds, Result, Samples, Seed, ndarray};
pub use settings::{ClassWeights, Svm};
pub use support::Storage;
