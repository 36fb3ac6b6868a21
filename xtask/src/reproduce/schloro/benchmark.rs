//! A labelled table with its profiles, made once, and the ways to test on it.

use anyhow::Result;
use indicatif::ProgressBar;
use ndarray::{Array2, Axis};
use plastiloc::{
    Example, Labels, Table,
    core::{Folds, Seed},
    methods::schloro::{
        Description, FirstLayer, Layers, Profiles, Row, SecondLayer, Signal, Verdict,
    },
};
use rayon::prelude::*;

const SEED: Seed = Seed(0);

/// A test protein's labels, and what was predicted for it.
pub type Tested<'a> = (&'a Labels, Verdict);

/// Proteins with their descriptions.
pub struct Described {
    examples: Vec<Example>,
    descriptions: Vec<Description>,
}

impl Described {
    pub fn new(examples: &[Example], profiles: &Profiles) -> Result<Self> {
        let (progress, mut descriptions) = (ProgressBar::new(examples.len() as u64), Vec::new());
        for chunk in examples.chunks(128) {
            descriptions.extend(profiles.describe(chunk.iter().map(|example| &example.protein))?);
            progress.inc(chunk.len() as u64);
        }
        progress.finish_and_clear();
        Ok(Self { examples: examples.into(), descriptions })
    }

    /// Its rows, each a family of its own from `first_family` on.
    fn rows(&self, first_family: usize) -> impl Iterator<Item = Row<'_>> {
        let rows = self.examples.iter().zip(&self.descriptions).zip(first_family..);
        rows.map(|((example, description), family)| Row {
            description,
            labels: &example.labels,
            family,
        })
    }
}

/// What the second layer is told besides the profile and hydropathy.
#[derive(Clone, Copy)]
pub enum Evidence {
    Predicted(&'static [Signal]),
    /// The recorded signals: 1, 0, or 0.5 where there is no record.
    Observed,
}

/// The results of the feature ablation.
pub struct Ablation<'a> {
    /// For each kind of evidence.
    pub tested: Vec<Vec<Tested<'a>>>,
    /// For each of [`Signal::ALL`], the known answers with their probabilities.
    pub signals: Vec<Vec<(bool, f32)>>,
}

pub struct Benchmark<'a> {
    proteins: Described,
    /// Unrelated proteins that teach only the first layer.
    outside: &'a Described,
}

impl<'a> Benchmark<'a> {
    pub fn new(table: &Table, outside: &'a Described, profiles: &Profiles) -> Result<Self> {
        Ok(Self { proteins: Described::new(&table.examples, profiles)?, outside })
    }

    /// The folds of a column. If they keep families whole, so does the tuning inside them.
    pub fn plan(&self, column: &str, by_family: bool) -> Plan<'_> {
        let keys = |column| Vec::from_iter(self.proteins.examples.iter().map(|e| e.note(column)));
        let mut rows = Vec::from_iter(self.proteins.rows(0));
        if by_family {
            let families = Folds::from_keys(&keys("family"));
            rows.iter_mut().zip(families.fold_of()).for_each(|(row, &family)| row.family = family);
        }
        let outside = self.outside.rows(rows.len()).collect();
        Plan { rows, outside, folds: Folds::from_keys(&keys(column)) }
    }

    /// Trains on the proteins that `other` does not hold by accession or sequence, and tests on it.
    pub fn test_on<'b>(&self, other: &'b Described) -> Result<Vec<Tested<'b>>> {
        let is_new = |row: &usize| {
            let own = &self.proteins.examples[*row].protein;
            !other
                .examples
                .iter()
                .any(|e| e.protein.id == own.id || e.protein.residues == own.residues)
        };
        let training =
            self.plan("fold", false).training((0..self.proteins.examples.len()).filter(is_new));
        test(&Layers::fit(&training, SEED, None)?, &Vec::from_iter(other.rows(0)))
    }
}

/// A benchmark divided into folds.
pub struct Plan<'a> {
    rows: Vec<Row<'a>>,
    outside: Vec<Row<'a>>,
    folds: Folds,
}

impl<'a> Plan<'a> {
    fn training(&self, rows: impl IntoIterator<Item = usize>) -> Vec<Row<'a>> {
        rows.into_iter().map(|row| self.rows[row]).chain(self.outside.iter().copied()).collect()
    }

    /// The training and the test rows of a fold.
    fn split(&self, fold: usize) -> (Vec<Row<'a>>, Vec<Row<'a>>) {
        let (train, test) = self.folds.split(fold);
        (self.training(train), test.into_iter().map(|row| self.rows[row]).collect())
    }

    /// For each fold, the layers tuned and fitted without it.
    pub fn fit(&self) -> Result<Vec<Layers>> {
        let fit = |fold| Ok(Layers::fit(&self.split(fold).0, SEED, None)?);
        (0..self.folds.count()).into_par_iter().map(fit).collect()
    }

    pub fn cross_validation(&self, fitted: &[Layers]) -> Result<Vec<Tested<'a>>> {
        let tested =
            fitted.iter().enumerate().map(|(fold, layers)| test(layers, &self.split(fold).1));
        Ok(tested.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Refits both layers without each protein, with the settings that were tuned without its fold.
    pub fn jackknife(&self, fitted: &[Layers]) -> Result<Vec<Tested<'a>>> {
        let progress = ProgressBar::new(self.rows.len() as u64);
        let without = |(row, &fold): (usize, &usize)| {
            let training = self.training((0..self.rows.len()).filter(|&other| other != row));
            let layers = Layers::fit(&training, SEED, Some(&fitted[fold]))?;
            progress.inc(1);
            test(&layers, &self.rows[row..=row])
        };
        let tested: Result<Vec<_>> =
            self.folds.fold_of().par_iter().enumerate().map(without).collect();
        progress.finish_and_clear();
        Ok(tested?.concat())
    }

    /// Trains and tests on every protein.
    pub fn self_consistency(&self) -> Result<Vec<Tested<'a>>> {
        test(&Layers::fit(&self.training(0..self.rows.len()), SEED, None)?, &self.rows)
    }

    /// Cross-validates a second layer for each kind of evidence, over one first layer per fold.
    pub fn ablation(&self, kinds: &[Evidence]) -> Result<Ablation<'a>> {
        let mut ablation = Ablation {
            tested: vec![Vec::new(); kinds.len()],
            signals: vec![Vec::new(); Signal::ALL.len()],
        };
        for fold in 0..self.folds.count() {
            let (train, test) = self.split(fold);
            let (first, held_out) = FirstLayer::fit(&train, SEED, None)?;
            let predicted = first.probabilities(&descriptions(&test))?;
            for (signal, column) in first.signals().zip(predicted.columns()) {
                let scored = test
                    .iter()
                    .zip(column)
                    .filter_map(|(row, &p)| Some((signal.of(row.labels)?, p)));
                ablation.signals[signal as usize].extend(scored);
            }
            kinds.par_iter().zip(&mut ablation.tested).try_for_each(|(kind, tested)| {
                let evidence = kind.of(&train, &first, &held_out);
                let second = SecondLayer::fit(&train, evidence.view(), SEED, None)?;
                let evidence = kind.of(&test, &first, &predicted);
                let verdicts = second.verdicts(&descriptions(&test), evidence.view())?;
                tested.extend(test.iter().map(|row| row.labels).zip(verdicts));
                anyhow::Ok(())
            })?;
        }
        Ok(ablation)
    }
}

impl Evidence {
    fn of(self, rows: &[Row<'_>], first: &FirstLayer, predicted: &Array2<f32>) -> Array2<f32> {
        match self {
            Self::Predicted(wanted) => {
                let columns = first.signals().enumerate().filter(|(_, s)| wanted.contains(s));
                predicted.select(Axis(1), &Vec::from_iter(columns.map(|(column, _)| column)))
            }
            Self::Observed => {
                Array2::from_shape_fn((rows.len(), Signal::ALL.len()), |(row, at)| {
                    Signal::ALL[at].of(rows[row].labels).map_or(0.5, f32::from)
                })
            }
        }
    }
}

fn descriptions<'a>(rows: &[Row<'a>]) -> Vec<&'a Description> {
    rows.iter().map(|row| row.description).collect()
}

fn test<'a>(layers: &Layers, rows: &[Row<'a>]) -> Result<Vec<Tested<'a>>> {
    Ok(rows.iter().map(|row| row.labels).zip(layers.verdicts(&descriptions(rows))?).collect())
}
