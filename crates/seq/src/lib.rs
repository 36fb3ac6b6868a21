#![doc = include_str!("../README.md")]

mod error;
pub mod fasta;
mod protein;
mod residue;
mod sequence;
mod text;

pub use error::{Error, Fault};
pub use protein::Protein;
pub use residue::Residue;
pub use sequence::{MAX_RESIDUES, parse_residues};
pub use text::decode;
