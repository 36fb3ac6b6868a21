use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use plastiloc::{Labels, Protein, Table, encode, encode::Encoder};
use rayon::prelude::*;

use crate::{destination::Destination, input::Input, tell};

/// Rows held as text at once; a row of n-grams takes 67 kB.
const ROWS_AT_ONCE: usize = 256;

#[derive(clap::Args)]
pub struct Encode {
    #[command(flatten)]
    input: Input,
    /// Encode the proteins of this labelled table instead
    #[arg(long, value_name = "TABLE", conflicts_with = "files")]
    data: Option<PathBuf>,
    /// Write this label too, leaving out the rows that do not have exactly one
    #[arg(long, value_enum, ignore_case = true, requires = "data", conflicts_with = "files")]
    label: Option<Label>,
    /// The encodings to write, side by side, separated by commas
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', required = true)]
    encoding: Vec<Encoding>,
    /// The output format
    #[arg(long, value_enum, ignore_case = true, default_value = "tsv")]
    format: Format,
    /// Write to this file, atomically, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Encoding {
    /// Amino acid composition
    Aac,
    /// Dipeptide composition
    Dipeptide,
    /// Amphiphilic pseudo amino acid composition
    Pseaac,
    /// The compositions of the N-terminus, the centre and the C-terminus
    Ncc,
    /// Physicochemical classes and the isoelectric point
    Physicochemical,
    /// Composition with BS-KNN's delta-function and hydrophilicity factors
    Correlation,
    /// The presence of each gapped n-gram
    Ngrams,
    /// The targeting-signal features of the default method
    Signals,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A header row, then the identifier and values of each protein
    Tsv,
    /// A line of `label index:value …` for each protein, zeros left out
    Libsvm,
}

#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
enum Label {
    Plastid,
    Origin,
    Compartment,
    Class,
    Pathway,
    PlastidType,
    Membrane,
}

/// A label's number and name.
type Value = (usize, String);

impl Encoding {
    fn encoder(self) -> Box<dyn Encoder> {
        match self {
            Self::Aac => Box::new(encode::Composition),
            Self::Dipeptide => Box::new(encode::Dipeptides),
            Self::Pseaac => Box::new(encode::PseudoComposition),
            Self::Ncc => Box::new(encode::NCenterC),
            Self::Physicochemical => Box::new(encode::Physicochemical),
            Self::Correlation => Box::new(encode::CorrelationFactors),
            Self::Ngrams => Box::new(encode::Ngrams),
            Self::Signals => Box::new(encode::Signals),
        }
    }
}

impl Label {
    /// A number never depends on the table, so that training and test files agree.
    fn of(self, labels: &Labels) -> Option<Value> {
        macro_rules! numbered {
            ($label:expr) => {
                $label.map(|value| (value as usize, value.to_string()))
            };
        }
        match self {
            Self::Plastid => {
                labels.plastid.map(|yes| (yes.into(), if yes { "yes" } else { "no" }.into()))
            }
            Self::Origin => numbered!(labels.origin),
            Self::Compartment => numbered!(labels.sole_compartment()),
            Self::Class => numbered!(labels.class()),
            Self::Pathway => numbered!(labels.pathway),
            Self::PlastidType => numbered!(
                labels.plastid_types.first().copied().filter(|_| labels.plastid_types.len() == 1)
            ),
            Self::Membrane => numbered!(labels.membrane),
        }
    }
}

impl Encode {
    pub fn run(self) -> Result<()> {
        let inputs = self.input.files.iter().chain(&self.data);
        let mut destination = Destination::open(self.output.as_deref(), inputs)?;
        let mut writer = Writer::new(&self);
        let warning = if let Some(path) = &self.data {
            let table = Table::read(path)?;
            let labelled = table.examples.iter().map(|example| {
                (&example.protein, self.label.and_then(|label| label.of(&example.labels)))
            });
            let rows = Vec::from_iter(
                labelled.filter(|(_, label)| label.is_some() == self.label.is_some()),
            );
            let left_out = table.examples.len() - rows.len();
            ensure!(
                left_out == 0 || !rows.is_empty(),
                "no row of {} has that label",
                path.display()
            );
            writer.write(&rows, &mut destination)?;
            (left_out > 0)
                .then(|| format!("rows left out, without exactly one such label: {left_out}"))
        } else {
            let mut batches = self.input.batches(false)?;
            let mut blank = 0;
            while let Some(proteins) = batches.next().transpose()? {
                blank += proteins.iter().filter(|protein| !is_encodable(protein)).count();
                let rows = Vec::from_iter(proteins.iter().map(|protein| (protein, None)));
                batches.suspend(|| writer.write(&rows, &mut destination))?;
            }
            (blank > 0).then(|| format!("empty or nucleotide records, without values: {blank}"))
        };
        destination.finish()?;
        warning.into_iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        Ok(())
    }
}

fn is_encodable(protein: &Protein) -> bool {
    !protein.residues.is_empty() && !protein.is_nucleotide()
}

struct Writer {
    format: Format,
    encoders: Vec<Box<dyn Encoder>>,
    width: usize,
    /// It waits for the first rows, so that a file of the wrong kind prints nothing.
    header: Option<String>,
}

impl Writer {
    fn new(Encode { encoding, format, label, .. }: &Encode) -> Self {
        let encoders = Vec::from_iter(encoding.iter().map(|encoding| encoding.encoder()));
        let mut names = Vec::new();
        for (kind, encoder) in encoding.iter().zip(&encoders) {
            // Different encodings use the same names.
            let prefix = if encoders.len() > 1 { format!("{kind}_") } else { String::new() };
            names.extend(encoder.names().iter().map(|name| format!("\t{prefix}{name}")));
        }
        let start = if label.is_some() { "id\tlabel" } else { "id" };
        let header = (*format == Format::Tsv).then(|| format!("{start}{}\n", names.concat()));
        Self { format: *format, encoders, width: names.len(), header }
    }

    fn write(
        &mut self,
        rows: &[(&Protein, Option<Value>)],
        out: &mut impl Write,
    ) -> io::Result<()> {
        out.write_all(self.header.take().unwrap_or_default().as_bytes())?;
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let lines = rows.par_iter().map(|(protein, label)| self.line(protein, label.as_ref()));
            lines
                .collect::<io::Result<Vec<_>>>()?
                .iter()
                .try_for_each(|line| out.write_all(line))?;
        }
        out.flush()
    }

    fn line(&self, protein: &Protein, label: Option<&Value>) -> io::Result<Vec<u8>> {
        let encoders = if is_encodable(protein) { &self.encoders[..] } else { &[] };
        let values = encoders.iter().flat_map(|encoder| encoder.encode(&protein.residues));
        let mut line = Vec::new();
        if self.format == Format::Libsvm {
            write!(line, "{}", label.map_or(0, |(number, _)| *number))?;
            for (index, value) in (1..).zip(values).filter(|&(_, value)| value != 0.0) {
                write!(line, " {index}:{value}")?;
            }
        } else {
            line.extend(protein.id.replace(['\t', '\n'], " ").bytes());
            label.map(|(_, name)| write!(line, "\t{name}")).transpose()?;
            for value in values {
                // Nearly all n-grams are zero, and formatting a float is slow.
                if value == 0.0 { line.write_all(b"\t0") } else { write!(line, "\t{value}") }?;
            }
            if encoders.is_empty() {
                line.extend(b"\tNA".repeat(self.width));
            }
        }
        line.push(b'\n');
        Ok(line)
    }
}
