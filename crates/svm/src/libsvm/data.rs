use std::io::BufRead;

use ndarray::Array2;

use super::{ReadError, text::Lines};

/// The samples of a data file.
#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    /// One row per sample; feature 1 is column 0.
    pub features: Array2<f32>,
    /// Each sample's class, counted from 0.
    pub classes: Vec<usize>,
    /// Each class's label in the file, ascending.
    pub labels: Vec<f64>,
}

/// Reads lines of `label index:value …` into at least `width` columns.
pub fn read_data(reader: impl BufRead, width: usize) -> Result<Data, ReadError> {
    let rows = Lines::new(reader).rows(1, width)?;
    let mut labels = rows.leading.clone();
    labels.sort_by(f64::total_cmp);
    labels.dedup();
    let class_of = |label| labels.partition_point(|lower| lower < label);
    Ok(Data {
        classes: rows.leading.iter().map(class_of).collect(),
        labels,
        features: rows.features,
    })
}
