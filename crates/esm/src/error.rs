use std::{
    io,
    path::{Path, PathBuf},
};

/// The result of this crate's fallible calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be fetched or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// `config.json` does not describe an ESM-2 model.
    #[error("config.json does not describe an ESM-2 model: {0}")]
    Config(String),
    /// `model.safetensors` is damaged, or does not go with `config.json`.
    #[error("model.safetensors cannot be used: {0}")]
    Weights(String),
    /// The model is not in the cache and could not be downloaded.
    #[error(
        "cannot download the ESM-2 weights: {reason}\nFetch\n  {}\nand put them in\n  {}",
        urls.join("\n  "),
        folder.display()
    )]
    Unavailable {
        /// What went wrong.
        reason: String,
        /// The files that the model needs.
        urls: Vec<String>,
        /// Where they are looked for.
        folder: PathBuf,
    },
    /// Nothing says where the cache should be.
    #[error("there is no home folder to keep the ESM-2 weights in: set HF_HOME")]
    NoCache,
}

impl Error {
    /// Names the file that an I/O error is about.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
