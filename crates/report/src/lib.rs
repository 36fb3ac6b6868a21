#![doc = include_str!("../README.md")]

mod cell;
mod document;
mod error;
mod escape;
pub mod page;
mod plot;
mod table;

pub use cell::Cell;
pub use document::Document;
pub use error::Error;
pub use plot::Plot;
pub use table::Table;
