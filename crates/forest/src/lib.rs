#![doc = include_str!("../README.md")]

mod bins;
mod bit_forest;
mod bit_samples;
mod dense;
mod grower;
mod growth;
mod histogram;
mod program;
mod quipt;
mod score;
mod settings;
mod smote;
mod split;
mod trees;

pub use bit_forest::{BitForestModel, BitQueries};
pub use bit_samples::BitSamples;
pub use dense::ForestModel;
pub use plastiloc_core::ClassWeights;
pub use quipt::{FeatureTest, Quipt};
pub use settings::{Forest, Grown, Splits};
pub use smote::Smote;
