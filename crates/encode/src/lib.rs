#![doc = include_str!("../README.md")]

mod composition;
pub use composition::Composition;

mod encoder;
pub use encoder::Encoder;

pub mod scales;
