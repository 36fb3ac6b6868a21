/// Why a call was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database is over [`Sequences::MAX_RESIDUES`](crate::Sequences::MAX_RESIDUES).
    #[error("a database holds at most {} residues", crate::Sequences::MAX_RESIDUES)]
    TooLarge,
    /// A PSSM file is malformed.
    #[error("line {line}: expected {expected}")]
    Pssm {
        /// The line, from 1.
        line: usize,
        /// What should have been there.
        expected: &'static str,
    },
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A setting is outside its range, or stored data contradicts itself.
    #[error(transparent)]
    Invalid(#[from] plastiloc_core::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
