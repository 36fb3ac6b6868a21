#![doc = include_str!("../README.md")]

mod attention;
mod batch;
mod checkpoint;
mod error;
mod layer;
mod linear;
mod model;
mod tile;

pub use error::{Error, Result};
pub use model::{Esm, Precision};
