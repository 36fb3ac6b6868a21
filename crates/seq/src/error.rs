/// Why a FASTA could not be read, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct Error {
    /// The line, counted from 1.
    pub line: u64,
    /// The cause.
    pub fault: Fault,
}

/// What is wrong with the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Reading failed.
    #[error("{0}")]
    Io(std::io::Error),
    /// A compressed stream stops before its end.
    #[error("the gzip file is truncated; copy or download it again")]
    Truncated,
    /// The input is in another known format.
    #[error("this is {0}, not protein FASTA")]
    OtherFormat(&'static str),
    /// There is text before the first header.
    #[error("not FASTA: expected a header line that starts with `>`")]
    NoHeader,
    /// No record is a protein.
    #[error("the sequences are nucleotides; translate them to proteins first")]
    Nucleotides,
    /// A sequence holds something that is neither a residue nor layout.
    #[error("{0:?} is not an amino acid letter")]
    Character(char),
    /// An identifier is in a legacy encoding, so it could not be passed on unchanged.
    #[error("the identifier is not UTF-8 text; save the file as UTF-8")]
    Encoding,
    /// A sequence is past [`MAX_RESIDUES`](crate::MAX_RESIDUES).
    #[error("the sequence is longer than the limit of 1,000,000 residues")]
    SequenceTooLong,
    /// A header is past its limit.
    #[error("the header is longer than the limit of 1 MiB")]
    HeaderTooLong,
    /// A line is longer than any sequence within the limit needs.
    #[error("the line is longer than the limit of 8 MiB")]
    LineTooLong,
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Io(error),
        }
    }
}
