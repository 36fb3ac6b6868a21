//! Real and generated problems, and the files in which the peers take them.

use anyhow::Result;
use ndarray::Array2;
use plastiloc::{
    Example,
    core::{Samples, Seed},
    encode::Encoder,
    methods::plpred::Encoding,
    metrics::mean,
    seq::Residue,
};
use rand::RngExt;

use crate::datasets::Datasets;

pub struct Problem {
    pub features: Array2<f32>,
    pub classes: Vec<usize>,
}

/// About five thousand plant proteins, and where they are from.
pub fn plants(data: &Datasets) -> Result<(&'static str, Vec<Example>)> {
    if let Some(table) = data.benchmark("deeploc2-plants")? {
        return Ok(("DeepLoc 2's plant proteins", table.examples));
    }
    let examples = data.swissprot("plants-labelled")?.examples;
    Ok(("half of the Swiss-Prot table", examples.into_iter().step_by(2).collect()))
}

/// So many `copies` of each example, with three residues in ten replaced at random.
pub fn mutants(examples: &[Example], copies: usize) -> Vec<Example> {
    let mut generator = Seed(1).generator();
    let mut mutants =
        Vec::from_iter(examples.iter().flat_map(|e| std::iter::repeat_n(e.clone(), copies)));
    for residue in mutants.iter_mut().flat_map(|mutant| &mut mutant.protein.residues) {
        if generator.random_bool(0.3) {
            *residue = Residue::ALL[generator.random_range(0..Residue::STANDARD)];
        }
    }
    mutants
}

/// The share of calls that are the same.
pub fn share_alike(ours: &[usize], theirs: &[usize]) -> f64 {
    mean(ours.iter().zip(theirs).map(|(ours, theirs)| f64::from(ours == theirs)))
}

impl Problem {
    /// Plastid or not.
    pub fn encoded(examples: &[Example], encoding: Encoding) -> Self {
        let classes =
            examples.iter().map(|e| usize::from(e.labels.plastid == Some(true))).collect();
        Self { features: encoding.encode_all(examples), classes }
    }

    /// Overlapping cubes, one for each class.
    pub fn generated(rows: usize, width: usize, classes: usize) -> Self {
        let mut generator = Seed(2).generator();
        let features = Array2::from_shape_fn((rows, width), |(row, column)| {
            generator.random_range(-1.0..1.0) + 0.5 * f32::from(column % classes == row % classes)
        });
        Self { features, classes: (0..rows).map(|row| row % classes).collect() }
    }

    pub fn samples(&self) -> Result<Samples<'_>> {
        Ok(Samples::new(self.features.view(), &self.classes)?)
    }

    /// Each row's class and features as little-endian floats.
    pub fn floats(&self) -> Vec<u8> {
        let rows = self.classes.iter().zip(self.features.outer_iter());
        let values = rows
            .flat_map(|(&class, row)| [class as f32].into_iter().chain(row.into_iter().copied()));
        values.flat_map(f32::to_le_bytes).collect()
    }

    /// Some rows in libsvm's format.
    pub fn text(&self, rows: &[usize]) -> String {
        let line = |&row: &usize| {
            let entries =
                self.features.row(row).into_iter().zip(1..).filter(|(value, _)| **value != 0.0);
            let fields =
                String::from_iter(entries.map(|(value, index)| format!(" {index}:{value}")));
            format!("{}{fields}\n", self.classes[row])
        };
        rows.iter().map(line).collect()
    }
}
