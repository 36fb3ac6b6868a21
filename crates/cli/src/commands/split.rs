use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use plastiloc::{
    Table,
    align::{Partitioning, families, representatives},
    core::Seed,
    evaluate,
};

use crate::{arguments::read_tables, destination::Destination, tell};

/// The column that names each row's part.
const COLUMN: &str = "part";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").required(true).multiple(true))]
#[command(group = clap::ArgGroup::new("division"), group = clap::ArgGroup::new("partitioning"))]
pub struct Split {
    /// Labelled tables; the first one wins a conflict
    #[arg(long, value_name = "TABLE", num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// Write the new table to this file, atomically, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// First keep only the longest of proteins this alike (0.4 to 1)
    #[arg(long, value_name = "IDENTITY", value_parser = fraction, group = "work")]
    reduce: Option<f32>,
    /// Make K folds that keep each family of homologues whole
    #[arg(long, value_name = "K", groups = ["work", "division"])]
    family_folds: Option<u16>,
    /// Make K equal parts, dropping proteins until no two parts are alike beyond --identity
    #[arg(long, value_name = "K", groups = ["work", "division", "partitioning"])]
    #[arg(value_parser = clap::value_parser!(u16).range(2..))]
    parts: Option<u16>,
    /// Likewise, but make `train` and a `test` part with this share, such as 0.15
    #[arg(long, value_name = "SHARE", value_parser = fraction, groups = ["work", "division", "partitioning"])]
    test: Option<f32>,
    /// The highest global identity between two parts
    #[arg(long, value_parser = fraction, default_value_t = Partitioning::default().threshold, requires = "partitioning")]
    identity: f32,
    /// Seeds the dealing of families
    #[arg(long, value_name = "N", default_value_t = 0, requires = "family_folds")]
    seed: u64,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|&number| number > 0.0 && number <= 1.0);
    number.ok_or("give a fraction above 0 and up to 1, such as 0.4 for 40%")
}

impl Split {
    pub fn run(self) -> Result<()> {
        let mut destination = Destination::open(self.output.as_deref(), &self.data)?;
        let mut table = read_tables(&self.data)?;
        let spinner = ProgressBar::new_spinner().with_message("aligning");
        spinner.enable_steady_tick(std::time::Duration::from_millis(250));
        let summary = self.apply(&mut table);
        spinner.finish_and_clear();
        let summary = summary?;
        table.write(&mut destination)?;
        destination.finish()?;
        tell(summary.join("; "));
        Ok(())
    }

    /// Changes the table and says what it did.
    fn apply(&self, table: &mut Table) -> Result<Vec<String>> {
        let mut summary = vec![format!("{} proteins", table.examples.len())];
        if let Some(identity) = self.reduce {
            let chosen = representatives(&table.examples, identity).context("--reduce")?;
            let kept = (0..chosen.len()).filter(|&row| chosen[row] == row);
            table.examples = table.select(&Vec::from_iter(kept));
            summary.push(format!("{} after reduction", table.examples.len()));
        }
        let (names, parts) = match (self.family_folds, self.parts, self.test) {
            (Some(count), ..) => (numbered(count), self.deal_families(table, count)?),
            (_, Some(count), _) => {
                (numbered(count), self.partition(table, vec![1.0; count.into()])?)
            }
            (.., Some(share)) => {
                ensure!(share < 1.0, "--test 1 leaves nothing to train on");
                let shares = vec![1.0 - f64::from(share), share.into()];
                (vec!["train".into(), "test".into()], self.partition(table, shares)?)
            }
            _ => return Ok(summary),
        };

        let mut sizes = BTreeMap::<usize, usize>::new();
        for (mut example, part) in std::mem::take(&mut table.examples).into_iter().zip(&parts) {
            if let Some(part) = *part {
                *sizes.entry(part).or_default() += 1;
                example.notes.insert(COLUMN.into(), names[part].clone());
                table.examples.push(example);
            }
        }
        ensure!(
            sizes.len() == names.len(),
            "too few unrelated proteins to fill {} parts",
            names.len()
        );
        summary.push(format!("{} dropped between parts", parts.len() - table.examples.len()));
        summary.extend(
            sizes.iter().map(|(&part, size)| format!("{size} in {COLUMN} {}", names[part])),
        );
        Ok(summary)
    }

    fn deal_families(&self, table: &mut Table, count: u16) -> Result<Vec<Option<usize>>> {
        let families = families(&table.examples, evaluate::Split::FAMILY_EVALUE)?;
        let folds = evaluate::Split::by_groups(table, &families, count.into(), Seed(self.seed));
        let mut parts = vec![None; families.len()];
        for (fold, split) in folds.context("--family-folds")?.into_iter().enumerate() {
            for row in split.test {
                parts[row] = Some(fold);
                table.examples[row].notes.insert("family".into(), families[row].to_string());
            }
        }
        Ok(parts)
    }

    fn partition(&self, table: &Table, shares: Vec<f64>) -> Result<Vec<Option<usize>>> {
        let partitioning = Partitioning { threshold: self.identity, shares };
        Ok(partitioning.split(&table.examples, &table.strata())?)
    }
}

fn numbered(count: u16) -> Vec<String> {
    (0..count).map(|part| part.to_string()).collect()
}
