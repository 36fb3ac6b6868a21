//! Reads libsvm's data and model files.
//!
//! Both leave out zeros, so a file does not say how wide it is. Each reader therefore takes a least
//! `width`: to score data with a model, give both the larger of their two widths.
//!
//! A line may have 64 MB, a feature index may be up to 2²⁰, and rows times width up to 2²⁸.

mod data;
mod model;
mod text;

pub use data::{Data, read_data};
pub use model::{Model, read_model};

/// Why a file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Reading failed, or the file is not text.
    #[error("line {line}: {source}")]
    Io {
        /// The line, from 1.
        line: usize,
        /// The cause.
        source: std::io::Error,
    },
    /// The file breaks the format or a limit.
    #[error("line {line}: {problem}")]
    Format {
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        problem: String,
    },
    /// The values do not make a model.
    #[error(transparent)]
    Model(#[from] crate::Error),
}
