#![doc = include_str!("../README.md")]

mod alignment;
mod build;
mod error;
mod forward;
mod hmmer;
mod merge;
mod prior;
mod profile;
mod progressive;

pub use alignment::Alignment;
pub use error::{Error, Result};
pub use profile::Profile;
