use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use plastiloc::{
    Table,
    core::Folds,
    evaluate::{self, Assessment, Outcome, Split},
    report::Document,
};

use crate::{arguments::TrainingArguments, tell};

#[derive(clap::Args)]
pub struct Evaluate {
    #[command(flatten)]
    protocol: Protocol,
    /// Also write evaluation.md, evaluation.json and SVG plots into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingArguments,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Protocol {
    /// Split by a column that holds `train` and `test`, or fold names
    #[arg(long, value_name = "COLUMN")]
    split: Option<String>,
    /// Cross-validate over K random, stratified folds
    #[arg(long, value_name = "K")]
    folds: Option<usize>,
    /// Cross-validate over K folds that keep protein families whole
    #[arg(long, value_name = "K")]
    family_folds: Option<usize>,
    /// Leave each protein out in turn
    #[arg(long)]
    jackknife: bool,
    /// Train nothing: score this table, which has `id` and any columns of `plastiloc predict`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "seed"])]
    predictions: Option<PathBuf>,
}

impl Evaluate {
    pub fn run(self) -> Result<()> {
        let table = self.training.table()?;
        let (title, outcomes) = match &self.protocol.predictions {
            Some(path) => (path.display().to_string(), evaluate::read_predictions(&table, path)?),
            None => (format!("Method {}", self.training.method), self.train_and_test(&table)?),
        };
        if self.protocol.predictions.is_some() && outcomes.len() < table.examples.len() {
            let missing = table.examples.len() - outcomes.len();
            tell(format_args!(
                "warning: {missing} labelled proteins have no prediction and are left out"
            ));
        }
        let assessment = Assessment::of(&outcomes);
        ensure!(
            !assessment.measures.is_empty(),
            "no test protein has a label for anything that was predicted"
        );
        let mut document = Document::new(title);
        document.text(format!("{} test proteins, pooled.", outcomes.len()));
        assessment.add_tables(&mut document);
        let text = document.markdown();
        if let Some(folder) = &self.output {
            assessment.add_plots(&mut document);
            document.write(folder, "evaluation")?;
        }
        Ok(std::io::stdout().write_all(text.as_bytes())?)
    }

    fn train_and_test<'a>(&self, table: &'a Table) -> Result<Vec<Outcome<'a>>> {
        let options = self.training.options();
        let splits = match &self.protocol {
            Protocol { split: Some(column), .. } => Split::by_column(table, column)?,
            Protocol { folds: Some(count), .. } => Split::at_random(table, *count, options.seed)?,
            Protocol { family_folds: Some(count), .. } => {
                Split::by_families(table, *count, options.seed)?
            }
            _ => Split::by_folds(&Folds::leave_one_out(table.examples.len())),
        };
        let related = Split::close_homologues(table, &splits)?;
        if related > 0 {
            let tested: usize = splits.iter().map(|split| split.test.len()).sum();
            tell(format_args!(
                "warning: {related} of {tested} test proteins have a close homologue in training; \
                 --family-folds measures accuracy on new families"
            ));
        }
        let mut outcomes = Vec::new();
        for split in splits.chunks(1).progress() {
            outcomes.extend(evaluate::run(table, split, self.training.method, &options)?);
        }
        Ok(outcomes)
    }
}
