#![doc = include_str!("../README.md")]

mod bins;
mod dense;
mod grow;
mod histogram;
mod program;
mod settings;
mod trees;

pub use dense::ForestModel;
pub use settings::{ClassWeights, Forest, Grown, Splits};
