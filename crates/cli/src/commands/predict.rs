use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use plastiloc::{Compartment, Prediction};
use strum::VariantNames;

use crate::{
    arguments::PredictorArguments,
    destination::Destination,
    input::Input,
    output::{Format, Writer},
    page::{self, Report},
    summary::Summary,
    tell,
};

#[derive(clap::Args)]
pub struct Predict {
    #[command(flatten)]
    input: Input,
    /// Write to this file, atomically, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output format
    #[arg(long, value_enum, ignore_case = true, default_value = "tsv")]
    format: Format,
    /// Append each class's probability and the lower-level scores
    #[arg(long)]
    scores: bool,
    /// Write only the plastid proteins, or those of one compartment
    #[arg(long, value_name = "PLACE", required_if_eq("format", "fasta"))]
    #[arg(value_parser = PossibleValuesParser::new(["plastid"].iter().chain(Compartment::VARIANTS)))]
    only: Option<String>,
    /// Also write a self-contained HTML page with counts, confidence and a searchable table
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Show no progress bar and no summary
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    predictor: PredictorArguments,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let inputs = self.input.files.iter().chain(self.predictor.files());
        let mut destination = Destination::open(self.output.as_deref(), inputs.clone())?;
        let page = page::blank(&self.input.files, &self.predictor);
        let open = |path| Report::open(path, page, self.output.as_deref(), inputs);
        let mut report = self.report.as_deref().map(open).transpose()?;
        let mut batches = self.input.batches(self.quiet)?;
        let predictor = self.predictor.predictor()?;
        let score_names = if self.scores { predictor.score_names()? } else { Vec::new() };
        let writer = Writer { format: self.format, score_names };

        // The header waits for the first batch, so that a file of the wrong kind prints nothing.
        let mut text = Vec::new();
        writer.header(&mut text)?;
        let (mut summary, mut number) = (Summary::default(), 0);
        while let Some(proteins) = batches.next().transpose()? {
            for (protein, prediction) in proteins.iter().zip(predictor.predict(&proteins)?) {
                number += 1;
                summary.add(protein, &prediction);
                report.iter_mut().for_each(|report| report.add(protein, &prediction));
                if self.wants(&prediction) {
                    writer.record(&mut text, number, protein, &prediction)?;
                }
            }
            batches.suspend(|| destination.write_all(&text).and_then(|()| destination.flush()))?;
            text.clear();
        }
        drop(batches);
        destination.finish()?;
        report.map(Report::finish).transpose()?;
        if let Some(warning) = summary.warning() {
            tell(warning);
        }
        if !self.quiet {
            tell(summary);
        }
        Ok(())
    }

    fn wants(&self, prediction: &Prediction) -> bool {
        match self.only.as_deref().map(str::parse::<Compartment>) {
            None => true,
            Some(Ok(compartment)) => prediction.location.compartments.contains(&compartment),
            Some(Err(_)) => prediction.plastid == Some(true),
        }
    }
}
