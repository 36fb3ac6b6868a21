//! The paper's two divisions of its data, and what it reports for each.

use anyhow::Result;
use plastiloc::{
    Example, Table, align,
    core::{Folds, Seed},
    evaluate::Split,
    report::Document,
};

use super::{SEED, scored::classes};
use crate::datasets::Datasets;

/// The paper's seeds, although its folds came from R's generator.
pub const REPEAT_SEEDS: [u64; 5] = [427_244, 58_713_042, 6513, 901_374, 388_123_648];

pub struct Version {
    pub name: &'static str,
    pub train: Vec<Example>,
    pub test: Vec<Example>,
    pub paper: &'static Paper,
}

pub struct Paper {
    pub test_kappa: f64,
    /// Between the training and the test part, in percent.
    pub identity: f64,
    /// In cross-validation, for the ensemble and for the baseline.
    pub kappa: [f64; 2],
    pub au1u: [f64; 2],
    /// The n-grams in each forest of the released model, in the order of `ngrams::FORESTS`.
    pub ngrams: [usize; 6],
}

const HOLDOUT: Paper = Paper {
    test_kappa: 0.893,
    identity: 13.68,
    kappa: [0.869, 0.229],
    au1u: [0.791, 0.818],
    ngrams: [12_617, 11_391, 16_490, 649, 108, 4062],
};

const PARTITIONING: Paper = Paper {
    test_kappa: 0.530,
    identity: 9.02,
    kappa: [0.875, 0.241],
    au1u: [0.800, 0.822],
    ngrams: [12_982, 12_035, 16_553, 848, 62, 4443],
};

impl Version {
    /// The holdout version and the partitioning one; says in `document` what they are made of.
    pub fn load(data: &Datasets, document: &mut Document) -> Result<[Self; 2]> {
        let (table, holdout, partitioning);
        if let Some(benchmark) = data.benchmark("plastogram")? {
            table = benchmark;
            holdout = Split::by_column(&table, "holdout")?;
            partitioning = Split::by_column(&table, "partitioning")?;
            document.text(
                "The data are the authors' table of July 2021, with 2,647 proteins; the paper's final \
                 set of 2,583 is not public. The holdout test is the paper's, and the partitioning \
                 test is 310 of its 312 proteins.",
            );
        } else {
            let mut examples = data.swissprot("plants-labelled")?.examples;
            examples.retain(|example| example.labels.class().is_some());
            table = Table { examples };
            holdout = Split::at_random(&table, 7, SEED)?;
            partitioning = Split::by_groups(
                &table,
                &align::families(&table.examples, Split::FAMILY_EVALUE)?,
                7,
                SEED,
            )?;
            document.text(format!(
                "The benchmark data are absent (see docs/data.md), so this ran on the {} committed \
                 Swiss-Prot proteins that have one of the eight classes. A seventh is held out, at \
                 random or in whole families. The paper's figures are context only.",
                table.examples.len()
            ));
        }
        let version = |name, split: &Split, paper| {
            let part = |rows| {
                let mut examples = table.select(rows);
                examples.retain(|example| example.labels.class().is_some());
                examples
            };
            Self { name, train: part(&split.train), test: part(&split.test), paper }
        };
        Ok([
            version("holdout", &holdout[0], &HOLDOUT),
            version("partitioning", &partitioning[0], &PARTITIONING),
        ])
    }

    /// Five stratified folds of the training part, for each repeat.
    pub fn folds(&self, repeats: usize) -> Result<Vec<Folds>> {
        let draw = |&seed| Ok(Folds::stratified(&classes(&self.train), 5, Seed(seed))?);
        REPEAT_SEEDS.iter().take(repeats).map(draw).collect()
    }

    pub fn training_rows(&self, rows: &[usize]) -> Vec<Example> {
        rows.iter().map(|&row| self.train[row].clone()).collect()
    }
}
