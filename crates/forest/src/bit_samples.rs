use plastiloc_core::{BitMatrix, Error, Result};

use crate::trees::MAX_CLASSES;

/// A checked training set of yes-or-no features, laid out for counting: feature by feature, with
/// the samples of each class together.
#[derive(Debug, Clone)]
pub struct BitSamples {
    /// One row per feature and one column per sample.
    pub(crate) by_feature: BitMatrix,
    /// The class of each column, ascending.
    pub(crate) labels: Vec<usize>,
    /// Each column's place among the samples as they were given.
    pub(crate) order: Vec<usize>,
    pub(crate) classes: usize,
    /// The features in use, ascending.
    pub(crate) features: Vec<u32>,
}

impl BitSamples {
    /// Pairs each row of `features` with its class, counted from 0.
    pub fn new(features: &BitMatrix, labels: &[usize]) -> Result<Self> {
        Self::from_rows(features, &Vec::from_iter(0..features.rows()), labels)
    }

    /// Pairs the given rows of `features` with one label each.
    pub fn from_rows(features: &BitMatrix, rows: &[usize], labels: &[usize]) -> Result<Self> {
        Error::check_size("labels", rows.len(), labels.len())?;
        Error::require(rows.iter().all(|&row| row < features.rows()), "rows", "in range")?;
        let width = u32::try_from(features.columns()).unwrap_or(0);
        Error::require(width > 0, "features", "from 1 to 2³² − 1 columns wide")?;
        let highest = labels.iter().copied().max().unwrap_or(0);
        Error::require(highest < MAX_CLASSES, "labels", "class indices below 256")?;
        if labels.iter().all(|&label| label == highest) {
            return Err(Error::OneClass);
        }
        let mut order = Vec::from_iter(0..labels.len());
        order.sort_by_key(|&sample| labels[sample]);
        let in_order = |values: &[usize]| Vec::from_iter(order.iter().map(|&place| values[place]));
        Ok(Self {
            by_feature: features.transpose_rows(&in_order(rows)),
            labels: in_order(labels),
            order,
            classes: highest + 1,
            features: (0..width).collect(),
        })
    }

    /// Declares more classes than the labels show, so that models answer with that many columns.
    pub fn with_classes(self, classes: usize) -> Result<Self> {
        let fits = (self.classes..=MAX_CLASSES).contains(&classes);
        Error::require(fits, "classes", "above every label and at most 256")?;
        Ok(Self { classes, ..self })
    }

    /// Uses only the given features. They keep their numbers, so a model fitted afterwards still
    /// takes rows of the full width. With none, a forest answers with the classes' shares.
    pub fn with_features(self, features: &[usize]) -> Result<Self> {
        let known = features.iter().all(|&feature| feature < self.width());
        Error::require(known, "features", "in range")?;
        let mut features = Vec::from_iter(features.iter().map(|&feature| feature as u32));
        features.sort_unstable();
        features.dedup();
        Ok(Self { features, ..self })
    }

    /// The number of samples in each class.
    pub fn class_sizes(&self) -> Vec<usize> {
        plastiloc_core::class_sizes(&self.labels, self.classes)
    }

    pub(crate) fn width(&self) -> usize {
        self.by_feature.rows()
    }
}
