/// Why a call was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database is over [`Sequences::MAX_RESIDUES`](crate::Sequences::MAX_RESIDUES).
    #[error("a database holds at most {} residues", crate::Sequences::MAX_RESIDUES)]
    TooLarge,
    /// A setting is outside its range, or stored data contradicts itself.
    #[error(transparent)]
    Invalid(#[from] plastiloc_core::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
