use std::path::PathBuf;

use crate::{Method, ModelFault, table::TableFault};

/// Why an operation of this crate failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A FASTA is malformed.
    #[error(transparent)]
    Fasta(#[from] plastiloc_seq::Error),
    /// A labelled table is malformed.
    #[error("line {line}: {fault}")]
    Table {
        /// The line, counted from 1.
        line: u64,
        /// The cause.
        fault: TableFault,
    },
    /// A model file cannot be used.
    #[error(transparent)]
    Model(#[from] ModelFault),
    /// An estimator refused its input or its settings.
    #[error(transparent)]
    Numeric(#[from] plastiloc_core::Error),
    /// A database or a profile cannot be used.
    #[error(transparent)]
    Align(#[from] plastiloc_align::Error),
    /// The language model could not be fetched or opened.
    #[cfg(feature = "esm")]
    #[error(transparent)]
    Esm(#[from] plastiloc_esm::Error),
    /// The examples lack the labels that the method learns from.
    #[error("`{method}` has nothing to learn: it needs {needs}")]
    NoLabels {
        /// The method being trained.
        method: Method,
        /// The labels that it needs.
        needs: &'static str,
    },
    /// The options or the split asked for cannot be used.
    #[error("{0}")]
    Usage(String),
    /// Something went wrong with one file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Does `work` on the file at `path`, naming the file in any error.
    pub(crate) fn in_file<T>(
        path: &std::path::Path,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        work().map_err(|cause| Self::File { path: path.into(), cause: cause.into() })
    }
}
