#![doc = include_str!("../README.md")]

mod model;
mod references;
mod selection;
mod sharpness;
mod validation;

pub use model::{Knn, KnnModel, nearest};
pub use plastiloc_core::{Error, Folds, Result, Samples, ndarray};
pub use selection::{Selection, Stage, Step};
pub use sharpness::Sharpness;
pub use validation::Validation;
