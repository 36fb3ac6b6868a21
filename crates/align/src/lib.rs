#![doc = include_str!("../README.md")]

mod error;
mod exact;
mod homology;
mod kernel;
mod profile;
mod rows;
mod scoring;
mod search;
mod sequences;
#[cfg(test)]
mod testing;

pub use error::{Error, Result};
pub use exact::{Targets, all_against_all, score};
pub use homology::{Identity, Partitioning, families, identities, identity, representatives};
pub use profile::{Iterations, Pssm};
pub use scoring::{GAP_EXTEND, GAP_OPEN, SearchSpace, bits, blosum62};
pub use search::{Hit, Index, Sensitivity, Settings};
pub use sequences::Sequences;
