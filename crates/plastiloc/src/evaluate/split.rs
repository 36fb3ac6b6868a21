use std::collections::HashSet;

use plastiloc_align::{Index, Settings};
use plastiloc_core::{Folds, Seed};
use rayon::prelude::*;

use crate::{Error, Example, Result, Table, table::normalize};

/// Rows of a table to train on, and rows to test on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Split {
    /// The training rows.
    pub train: Vec<usize>,
    /// The test rows.
    pub test: Vec<usize>,
}

impl Split {
    /// Proteins linked by alignments with at most this E-value are one family.
    pub const FAMILY_EVALUE: f64 = 1e-3;

    /// The splits that a column names: one if it holds `train` and `test`, else one for each of its
    /// values. Rows where it is blank or `NA` take no part.
    pub fn by_column(table: &Table, column: &str) -> Result<Vec<Self>> {
        let name = normalize(column);
        let cells = table.examples.iter().map(|example| example.note(&name).to_lowercase());
        let (rows, keys): (Vec<usize>, Vec<String>) =
            cells.enumerate().filter(|(_, key)| !["", "na"].contains(&key.as_str())).unzip();
        let rows_with = |wanted: &str| -> Vec<usize> {
            rows.iter().zip(&keys).filter(|(_, key)| *key == wanted).map(|(&row, _)| row).collect()
        };
        let (train, test, folds) = (rows_with("train"), rows_with("test"), Folds::from_keys(&keys));
        let refuse = |why: &str| Err(Error::Usage(format!("cannot split by `{column}`: {why}")));
        if rows.is_empty() {
            let notes = table.examples.iter().flat_map(|example| example.notes.keys().cloned());
            let columns = Vec::from_iter(std::collections::BTreeSet::from_iter(notes));
            refuse(&format!("the table has no such column (it has: {})", columns.join(", ")))
        } else if folds.count() < 2 {
            refuse("it holds only one value")
        } else if train.is_empty() && test.is_empty() {
            let to_rows = |part: Vec<usize>| part.into_iter().map(|index| rows[index]).collect();
            Ok(folds
                .splits()
                .map(|(train, test)| Self { train: to_rows(train), test: to_rows(test) })
                .collect())
        } else if train.len() + test.len() < rows.len() {
            refuse("it mixes `train` or `test` with other values")
        } else {
            Ok(vec![Self { train, test }])
        }
    }

    /// `count` folds with each combination of labels spread evenly. Rows of the same `group` stay
    /// together.
    pub fn by_groups(
        table: &Table,
        groups: &[usize],
        count: usize,
        seed: Seed,
    ) -> Result<Vec<Self>> {
        Ok(Self::by_folds(&Folds::grouped(&table.strata(), groups, count, seed)?))
    }

    /// `count` random folds with each combination of labels spread evenly.
    pub fn at_random(table: &Table, count: usize, seed: Seed) -> Result<Vec<Self>> {
        Self::by_groups(table, &Vec::from_iter(0..table.examples.len()), count, seed)
    }

    /// `count` folds that keep families whole.
    pub fn by_families(table: &Table, count: usize, seed: Seed) -> Result<Vec<Self>> {
        Self::by_groups(
            table,
            &plastiloc_align::families(&table.examples, Self::FAMILY_EVALUE)?,
            count,
            seed,
        )
    }

    /// The number of test proteins, over all the splits, with a close homologue among their training
    /// proteins: one that scores at least 0.8 bits per residue, which is about 45% identity.
    pub fn close_homologues(table: &Table, splits: &[Self]) -> Result<usize> {
        let index = Index::new(&table.examples)?;
        let in_split = |split: &Self| {
            let train: HashSet<usize> = split.train.iter().copied().collect();
            let has_homologue = |example: &&Example| {
                let hits = index
                    .search_among(example.as_ref(), Settings::FAST, |row| train.contains(&row));
                hits.iter().any(|hit| hit.bits >= 0.8 * example.as_ref().len() as f32)
            };
            split
                .test
                .par_iter()
                .filter_map(|&row| table.examples.get(row))
                .filter(has_homologue)
                .count()
        };
        Ok(splits.iter().map(in_split).sum())
    }

    /// One split for each fold.
    pub fn by_folds(folds: &Folds) -> Vec<Self> {
        folds.splits().map(|(train, test)| Self { train, test }).collect()
    }
}
