/// Why fitting or predicting was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two things that must have the same size do not.
    #[error("expected {expected} {what}, found {found}")]
    Shape {
        /// What was counted.
        what: &'static str,
        /// The size required.
        expected: usize,
        /// The size given.
        found: usize,
    },
    /// A value is NaN or infinite.
    #[error("row {row}, column {column} is not a finite number")]
    NotFinite {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    },
    /// There is nothing to tell apart.
    #[error("training needs samples of at least two classes")]
    OneClass,
    /// A setting is outside its range.
    #[error("`{name}` must be {requirement}")]
    Parameter {
        /// The setting.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// An iterative solver ran out of iterations.
    #[error("the solver did not converge in {iterations} iterations")]
    NotConverged {
        /// The iterations spent.
        iterations: u64,
    },
    /// The parts of a deserialised model contradict each other.
    #[error("the model is inconsistent: {0}")]
    Inconsistent(&'static str),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// [`Error::Shape`] unless the sizes agree.
    pub fn check_size(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::Shape { what, expected, found }) }
    }

    /// [`Error::Parameter`] unless `holds`.
    pub fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, requirement }) }
    }
}
