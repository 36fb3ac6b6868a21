use std::{collections::BTreeSet, io::Write, ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use plastiloc::{
    Explanation, Homologue, Protein,
    report::{Cell, Document, Table, cells},
};
use rayon::prelude::*;

use crate::{
    arguments::PredictorArguments,
    destination::Destination,
    input::Input,
    output::columns::{self, COLUMNS, Value},
};

/// Longer stretches of sequence are cut to this many residues.
const SHOWN_RESIDUES: usize = 150;

#[derive(clap::Args)]
pub struct Explain {
    #[command(flatten)]
    input: Input,
    /// A protein to explain; repeat it for several [default: all]
    #[arg(long = "id", value_name = "ID", allow_hyphen_values = true)]
    ids: Vec<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    predictor: PredictorArguments,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let mut destination = Destination::open(
            self.output.as_deref(),
            self.input.files.iter().chain(self.predictor.files()),
        )?;
        let batches = self.input.batches(true)?;
        let predictor = self.predictor.predictor()?;
        let wanted = BTreeSet::from_iter(self.ids.iter().map(String::as_str));
        let mut missing = wanted.clone();
        for batch in batches {
            let mut proteins = batch?;
            proteins.retain(|protein| wanted.is_empty() || wanted.contains(protein.id.as_str()));
            missing.retain(|id| proteins.iter().all(|protein| protein.id != *id));
            let explained = proteins.par_iter().zip(predictor.explain(&proteins)?);
            let pages: Vec<String> = explained
                .map(|(protein, explanation)| document(protein, &explanation).markdown())
                .collect();
            pages.iter().try_for_each(|page| writeln!(destination, "{page}"))?;
        }
        ensure!(
            missing.is_empty(),
            "no record has the identifier `{}`",
            Vec::from_iter(missing).join("`, `")
        );
        destination.finish()
    }
}

fn document(protein: &Protein, explanation: &Explanation) -> Document {
    let mut document = Document::new(format!("{} {}", protein.id, protein.description).trim());
    let fields = COLUMNS.into_iter().zip(columns::values(protein, &explanation.prediction)).skip(1);
    let known = fields.filter(|(_, value)| !matches!(value, Value::Missing));
    let scores =
        explanation.scores.iter().map(|(name, score)| cells![name.as_str(), f64::from(*score)]);
    let sections: [(_, &[_], Vec<Vec<Cell>>); 4] = [
        (
            "Call",
            &["field", "value"],
            known.map(|(name, value)| cells![name, value.to_string()]).collect(),
        ),
        ("Signals", &["signal", "first", "last", "residues"], signals(protein, explanation)),
        (
            "Annotated homologues",
            &["id", "bits", "location", "origin"],
            explanation.homologues.iter().map(homologue).collect(),
        ),
        ("Scores", &["score", "value"], scores.collect()),
    ];
    for (title, columns, rows) in sections.into_iter().filter(|(.., rows)| !rows.is_empty()) {
        let mut table = Table::new(title, columns.iter().copied());
        for row in rows {
            table.row(row);
        }
        document.table(table);
    }
    document
}

fn signals(protein: &Protein, explanation: &Explanation) -> Vec<Vec<Cell>> {
    let (location, lumen) = (&explanation.prediction.location, explanation.lumen_signal.as_ref());
    let peptides = [
        ("transit peptide", location.transit_end.map(|end| 0..end)),
        (
            "thylakoid transit peptide",
            location.thylakoid_transit_end.map(|end| location.transit_end.unwrap_or(0)..end),
        ),
        (
            "twin arginines",
            lumen.and_then(|signal| signal.twin_arginine).map(|first| first..first + 2),
        ),
        ("hydrophobic core", lumen.map(|signal| signal.core.clone())),
    ];
    let helices = explanation.helices.iter().map(|helix| ("membrane helix", Some(helix.clone())));
    let row = |(name, span): (&str, Option<Range<usize>>)| {
        let span = span?;
        let letters = protein
            .residues
            .get(span.clone())?
            .iter()
            .take(SHOWN_RESIDUES)
            .map(|residue| residue.letter());
        Some(cells![name, span.start + 1, span.end, String::from_iter(letters)])
    };
    peptides.into_iter().chain(helices).filter_map(row).collect()
}

fn homologue(Homologue { id, labels, bits }: &Homologue) -> Vec<Cell> {
    cells![
        id.as_str(),
        Cell::decimals(f64::from(*bits), 0),
        labels.location(),
        labels.origin.map(|origin| origin.to_string())
    ]
}
