//! Predictions as text.

pub mod columns;
mod gff3;

use std::io::{self, Write};

use plastiloc::{Prediction, Protein, seq::fasta};

use self::columns::{COLUMNS, Value};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A header row, then a tab-separated row per record
    Tsv,
    /// A JSON object per record, with the same fields
    Jsonl,
    /// GFF3 with Gene Ontology terms
    Gff3,
    /// The sequences themselves; for use with --only
    Fasta,
}

/// Writes predictions in one format.
pub struct Writer {
    pub format: Format,
    /// Empty unless scores are wanted.
    pub score_names: Vec<String>,
}

impl Writer {
    fn names(&self) -> impl Iterator<Item = &str> {
        COLUMNS.into_iter().chain(self.score_names.iter().map(String::as_str))
    }

    pub fn header(&self, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Tsv => writeln!(out, "{}", Vec::from_iter(self.names()).join("\t")),
            Format::Gff3 => writeln!(out, "##gff-version 3"),
            Format::Jsonl | Format::Fasta => Ok(()),
        }
    }

    /// Writes the record that is `number`th in the input.
    pub fn record(
        &self,
        out: &mut impl Write,
        number: usize,
        protein: &Protein,
        prediction: &Prediction,
    ) -> io::Result<()> {
        let fields = self.names().zip(columns::values(protein, prediction));
        match self.format {
            Format::Tsv => {
                for (column, (_, value)) in fields.enumerate() {
                    write!(out, "{}{value}", if column == 0 { "" } else { "\t" })?;
                }
                writeln!(out)
            }
            Format::Jsonl => {
                for (column, (name, value)) in fields.enumerate() {
                    out.write_all(if column == 0 { b"{" } else { b"," })?;
                    serde_json::to_writer(&mut *out, name)?;
                    out.write_all(b":")?;
                    match value {
                        Value::Missing => out.write_all(b"null")?,
                        Value::Text(text) => serde_json::to_writer(&mut *out, &text)?,
                        Value::List(items) => serde_json::to_writer(&mut *out, &items)?,
                        Value::Count(_) | Value::Number(_) => write!(out, "{value}")?,
                    }
                }
                writeln!(out, "}}")
            }
            Format::Gff3 => gff3::write(out, number, protein, prediction, fields),
            Format::Fasta => fasta::write(out, protein),
        }
    }
}
