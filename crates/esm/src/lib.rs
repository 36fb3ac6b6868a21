#![doc = include_str!("../README.md")]

mod attention;
mod batch;
mod error;
mod files;
mod hub;
mod layer;
mod linear;
mod model;
mod quantize;
mod tile;

pub use error::{Error, Result};
pub use hub::{Checkpoint, Hub, RemoteFile};
pub use model::{Esm, Precision};
