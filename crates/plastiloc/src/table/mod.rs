//! The labelled table that training and evaluation read.

mod columns;
mod sheet;

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{Read, Write},
    path::Path,
};

use plastiloc_seq::{Protein, Residue};

pub(crate) use self::columns::{Cells, normalize};
pub(crate) use self::sheet::read_rows;
use crate::{Error, Labels, Result};

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableFault {
    /// No line names the required columns.
    #[error("no header row with the columns {0}; save the table as tab-separated or CSV text")]
    NoHeader(String),
    /// Two columns share a name.
    #[error("there are two columns named `{0}`")]
    DuplicateColumn(String),
    /// A row has more cells than the header.
    #[error("the row has more cells than the header; quote any cell that holds the separator")]
    ExtraCells,
    /// A quote swallowed the rows after it.
    #[error("a quote opened in this row is not closed")]
    OpenQuote,
    /// A required cell is blank.
    #[error("the row has no `{0}`")]
    Missing(&'static str),
    /// A cell holds something that its column does not allow.
    #[error("`{value}` is not a valid `{column}`; allowed: {allowed}")]
    Value {
        /// The column.
        column: &'static str,
        /// The cell, shortened.
        value: String,
        /// What the column takes.
        allowed: String,
    },
    /// Two labels of a row cannot both be true.
    #[error("{0}")]
    Contradiction(&'static str),
    /// The text or a sequence in it is unreadable.
    #[error(transparent)]
    Text(#[from] plastiloc_seq::Fault),
    /// The table is past the size limit.
    #[error("the table is larger than the limit of 256 MiB")]
    TooLarge,
}

/// A protein with what is known about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Example {
    /// The protein.
    pub protein: Protein,
    /// Its labels.
    pub labels: Labels,
    /// The cells of the other columns, such as `fold`, by their names in lower case.
    pub notes: BTreeMap<String, String>,
}

impl Example {
    /// The cell of a column that is not a label; empty if there is none.
    pub fn note(&self, column: &str) -> &str {
        self.notes.get(column).map_or("", String::as_str)
    }
}

impl AsRef<[Residue]> for Example {
    fn as_ref(&self) -> &[Residue] {
        &self.protein.residues
    }
}

/// Labelled proteins.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// One per row, in order.
    pub examples: Vec<Example>,
}

impl Table {
    /// Reads a file; see [`from_reader`](Self::from_reader).
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Error::in_file(path.as_ref(), || Self::from_reader(File::open(&path)?))
    }

    /// Reads a table separated by tabs, commas or semicolons, plain or gzipped. Letter case, blank
    /// rows and lines above the header do not matter.
    pub fn from_reader(source: impl Read) -> Result<Self> {
        Ok(Self { examples: read_rows(source, &["id", "sequence"], |cells| cells.example())? })
    }

    /// Writes the table tab-separated, leaving out label columns that are blank throughout.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let rows: Vec<Vec<(&str, String)>> = self.examples.iter().map(columns::cells_of).collect();
        let mut header = vec!["id", "sequence"];
        let used = |name: &&str| rows.iter().flatten().any(|(column, _)| column == name);
        header.extend(columns::LABELS.into_iter().filter(used));
        let notes =
            self.examples.iter().flat_map(|example| example.notes.keys().map(String::as_str));
        header.extend(std::collections::BTreeSet::from_iter(notes));

        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
        let failed = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => std::io::Error::other(format!("{other:?}")),
        };
        writer.write_record(&header).map_err(failed)?;
        for row in &rows {
            let cell =
                |name| row.iter().find(|(column, _)| column == name).map_or("", |(_, cell)| cell);
            writer.write_record(header.iter().map(cell)).map_err(failed)?;
        }
        Ok(writer.flush()?)
    }

    /// Joins tables. A protein that an earlier table holds keeps its labels and gains only those
    /// it lacks. It is known by its sequence, or by its identifier with one end of the sequence,
    /// since databases revise sequences and unrelated tables reuse identifiers.
    pub fn merge(tables: impl IntoIterator<Item = Self>) -> Self {
        let mut merged: Vec<Example> = Vec::new();
        for table in tables {
            let index = || merged.iter().map(|example| &example.protein).enumerate().rev();
            let by_sequence: HashMap<_, _> = index().map(|(row, p)| (&p.residues, row)).collect();
            let by_id: HashMap<_, _> = index().map(|(row, p)| (&p.id, row)).collect();
            let earlier_row = |Example { protein, .. }: &Example| {
                let revised = by_id
                    .get(&protein.id)
                    .filter(|&&row| share_an_end(merged[row].as_ref(), &protein.residues));
                by_sequence.get(&protein.residues).or(revised).copied()
            };
            let rows: Vec<Option<usize>> = table.examples.iter().map(earlier_row).collect();
            for (mut example, row) in table.examples.into_iter().zip(rows) {
                let Some(row) = row else {
                    merged.push(example);
                    continue;
                };
                if merged[row].protein.residues != example.protein.residues {
                    (example.labels.transit_end, example.labels.thylakoid_transit_end) =
                        (None, None);
                }
                merged[row].labels.fill_from(&example.labels);
                example.notes.append(&mut merged[row].notes);
                merged[row].notes = example.notes;
            }
        }
        Self { examples: merged }
    }

    /// For each example, a number that it shares with those of the same labels, to stratify by.
    pub fn strata(&self) -> Vec<usize> {
        let strata = self.examples.iter().map(|example| {
            let labels = &example.labels;
            (
                labels.plastid,
                &labels.compartments,
                labels.origin,
                labels.pathway,
                &labels.plastid_types,
            )
        });
        plastiloc_core::Folds::from_keys(&Vec::from_iter(strata)).fold_of().into()
    }

    /// Copies of the examples in `rows`; rows out of range are skipped.
    pub fn select(&self, rows: &[usize]) -> Vec<Example> {
        rows.iter().filter_map(|&row| self.examples.get(row)).cloned().collect()
    }
}

fn share_an_end(a: &[Residue], b: &[Residue]) -> bool {
    a.iter().take(20).eq(b.iter().take(20)) || a.iter().rev().take(20).eq(b.iter().rev().take(20))
}

#[cfg(test)]
mod tests;
