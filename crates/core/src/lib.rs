#![doc = include_str!("../README.md")]

mod bits;
#[cfg(feature = "conformance")]
pub mod conformance;
mod error;
mod estimator;
mod folds;
pub mod math;
mod platt;
mod product;
mod samples;
mod scale;
mod seed;
pub mod simd;
mod weights;

pub use bits::BitMatrix;
pub use error::{Error, Result};
pub use estimator::{Classifier, Estimator};
pub use folds::Folds;
pub use ndarray;
pub use platt::Platt;
pub use product::PackedRows;
pub use samples::{Samples, check_features};
pub use scale::{Scaled, ScaledModel, Standardizer};
pub use seed::{Generator, Seed};
pub use weights::{ClassWeights, class_sizes};
