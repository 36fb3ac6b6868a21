/// The result of this crate's fallible calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an alignment or a profile could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no sequences, or no column that enough of them share.
    #[error("there are no residues to build a profile from")]
    Empty,
    /// A row of an alignment is not as long as the first.
    #[error("row {row} of the alignment has {found} columns, but the first has {expected}")]
    Ragged {
        /// The row, counted from 1.
        row: usize,
        /// Its length.
        found: usize,
        /// The first row's length.
        expected: usize,
    },
    /// A character of an alignment is neither a residue nor a gap.
    #[error("{0:?} is neither a residue nor a gap")]
    Character(char),
    /// The input is beyond a stated limit.
    #[error("too many {what}: the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The largest count accepted.
        limit: usize,
    },
    /// A stored profile holds numbers that are not probabilities.
    #[error("the probabilities of node {0} do not sum to 1")]
    Probabilities(usize),
    /// A HMMER file is malformed.
    #[error("line {line}: expected {expected}")]
    Format {
        /// The line, counted from 1.
        line: usize,
        /// What should have been there.
        expected: &'static str,
    },
    /// A HMMER file could not be read as text.
    #[error("line {line}: {cause}")]
    Read {
        /// The line, counted from 1.
        line: usize,
        /// The reader's error.
        cause: std::io::Error,
    },
}

impl Error {
    pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<()> {
        if count > limit { Err(Self::TooLarge { what, limit }) } else { Ok(()) }
    }
}
