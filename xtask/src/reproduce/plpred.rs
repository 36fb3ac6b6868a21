//! PLpred's tables and figures. The paper's own sets are lost, so its figures are context only.

mod composition;
mod plastid;
mod similarity;
mod types;

use anyhow::{Context, Result};
use plastiloc::{
    Origin,
    core::{Folds, Seed},
    methods::plpred::{Dataset, Encoding, Phase},
    report::{Cell, Document},
    svm::{Storage, Trial},
};

use crate::{datasets::Datasets, results::Results};

#[derive(clap::Args, Default)]
pub struct Experiment {}

impl Experiment {
    pub fn run(self, data: &Datasets, results: &Results) -> Result<()> {
        let mut document = Document::new("PLpred");
        document.code("cargo xtask reproduce plpred").text(
            "The paper's protein sets are lost, so its figures are context and not targets. Every \
             machine has the paper's γ, C and j. Predictions are pooled over folds, and brackets \
             hold 95% bootstrap intervals over proteins. Table and figure numbers are the paper's.",
        );

        document.heading("Phase I: plastid or not");
        let plants = if let Some(table) = data.benchmark("deeploc2-plants")? {
            document.text("The plant proteins of DeepLoc 2, over its five homology partitions.");
            table
        } else {
            document.text(
                "The DeepLoc 2 plant proteins are not under --data. This is the nuclear-encoded \
                 part of the Swiss-Prot table, over five folds that keep families whole.",
            );
            let mut table = data.swissprot("plants-labelled")?;
            table.examples.retain(|example| example.labels.origin == Some(Origin::Nuclear));
            table
        };
        let first = Dataset::new(Phase::Plastid, &plants.examples).context("no plastid labels")?;
        similarity::report(&first, &mut document)?;
        plastid::report(&Study::of(first)?, data, &mut document)?;

        document.heading("Phase II: the type of plastid");
        let typed = data.benchmark("plastid-types")?;
        if let Some(table) = &typed {
            let second = Dataset::new(Phase::Type, &table.examples).context("no type labels")?;
            similarity::report(&second, &mut document)?;
            types::report(&Study::of(second)?, table, &mut document)?;
        } else {
            document.text("Not run: the plastid-types table is not under --data.");
        }
        results.publish("plpred", &document)
    }
}

/// One phase under both of the paper's protocols, with a trial for each encoding.
struct Study<'a> {
    data: Dataset<'a>,
    folds: Folds,
    crossed: Vec<Trial>,
    /// The rows of a tenth of the families, and trials in which those rows were one fold.
    set_aside: Vec<usize>,
    independent: Vec<Trial>,
}

impl<'a> Study<'a> {
    fn of(data: Dataset<'a>) -> Result<Self> {
        let families = data.families()?;
        let mut folds =
            Folds::from_keys(&Vec::from_iter(data.examples.iter().map(|e| e.note("fold"))));
        if folds.count() < 2 {
            folds = data.folds(&families, Seed(0))?;
        }
        // The largest families are dealt first, so the last fold is free of them.
        let tenths = Folds::grouped(&data.classes, &families, 10, Seed(0))?;
        let last = tenths.count() - 1;
        let halves =
            Folds::from_keys(&Vec::from_iter(tenths.fold_of().iter().map(|&fold| fold == last)));
        let trials = |folds| -> Result<Vec<Trial>> {
            Encoding::ALL
                .iter()
                .map(|&encoding| Ok(data.fit(encoding, Storage::Bits16, folds)?.1))
                .collect()
        };
        let (crossed, independent) = (trials(&folds)?, trials(&halves)?);
        Ok(Self { data, folds, crossed, set_aside: tenths.split(last).1, independent })
    }

    /// Each protocol's test rows and trials.
    fn protocols(&self) -> [(Vec<usize>, &[Trial]); 2] {
        let all = Vec::from_iter(0..self.data.classes.len());
        [(all, &self.crossed), (self.set_aside.clone(), &self.independent)]
    }
}

fn percent(share: f64) -> Cell {
    Cell::decimals(100.0 * share, 1)
}
