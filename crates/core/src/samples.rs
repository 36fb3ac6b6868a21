use std::borrow::Cow;

use ndarray::{ArrayView2, Axis, CowArray, Ix2};

use crate::{Error, Folds, Result, Seed};

/// More classes than this are taken for identifiers passed by mistake.
const MAX_CLASSES: usize = 1 << 16;

/// A checked training set: finite features, one class index per row, at least two classes.
#[derive(Debug, Clone)]
pub struct Samples<'a> {
    features: CowArray<'a, f32, Ix2>,
    labels: Cow<'a, [usize]>,
    classes: usize,
    weights: Option<Cow<'a, [f32]>>,
    groups: Option<Cow<'a, [usize]>>,
}

impl<'a> Samples<'a> {
    /// Pairs each row of `features` with its class, counted from 0.
    pub fn new(features: ArrayView2<'a, f32>, labels: &'a [usize]) -> Result<Self> {
        Error::check_size("labels", features.nrows(), labels.len())?;
        Error::require(features.ncols() > 0, "features", "at least one column wide")?;
        check_features(features, features.ncols())?;
        check_two_classes(labels)?;
        let highest = labels.iter().copied().max().unwrap_or(0);
        Error::require(highest < MAX_CLASSES, "labels", "class indices below 65,536")?;
        let (features, labels) = (features.into(), labels.into());
        Ok(Self { features, labels, classes: highest + 1, weights: None, groups: None })
    }

    /// Declares more classes than the labels show, so that models answer with that many columns.
    pub fn with_classes(mut self, classes: usize) -> Result<Self> {
        let fits = (self.classes..=MAX_CLASSES).contains(&classes);
        Error::require(fits, "classes", "above every label and at most 65,536")?;
        self.classes = classes;
        Ok(self)
    }

    /// Gives each sample an importance; 1 is that of an unweighted sample.
    pub fn with_weights(mut self, weights: &'a [f32]) -> Result<Self> {
        Error::check_size("weights", self.labels.len(), weights.len())?;
        let positive = weights.iter().all(|w| w.is_finite() && *w > 0.0);
        Error::require(positive, "weights", "positive and finite")?;
        self.weights = Some(weights.into());
        Ok(self)
    }

    /// Marks related samples, which [`Samples::folds`] then keeps together.
    pub fn with_groups(mut self, groups: &'a [usize]) -> Result<Self> {
        Error::check_size("groups", self.labels.len(), groups.len())?;
        self.groups = Some(groups.into());
        Ok(self)
    }

    /// The same samples, described by other features.
    pub fn with_features<'b>(&'b self, features: ArrayView2<'b, f32>) -> Result<Samples<'b>> {
        Ok(Samples {
            classes: self.classes,
            weights: self.weights.as_deref().map(Cow::from),
            groups: self.groups.as_deref().map(Cow::from),
            ..Samples::new(features, &self.labels)?
        })
    }

    /// A copy of the given rows, with the same number of classes.
    pub fn select(&self, rows: &[usize]) -> Result<Samples<'static>> {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Cow<'static, [T]> {
            rows.iter().map(|&row| values[row]).collect()
        }
        Error::require(rows.iter().all(|&row| row < self.labels.len()), "rows", "in range")?;
        let labels = pick(&self.labels, rows);
        check_two_classes(&labels)?;
        Ok(Samples {
            features: self.features.select(Axis(0), rows).into(),
            labels,
            classes: self.classes,
            weights: self.weights.as_deref().map(|weights| pick(weights, rows)),
            groups: self.groups.as_deref().map(|groups| pick(groups, rows)),
        })
    }

    /// Stratified folds that keep groups whole, if there are groups.
    pub fn folds(&self, count: usize, seed: Seed) -> Result<Folds> {
        match &self.groups {
            Some(groups) => Folds::grouped(&self.labels, groups, count, seed),
            None => Folds::stratified(&self.labels, count, seed),
        }
    }

    /// One row per sample, in any memory layout.
    pub fn features(&self) -> ArrayView2<'_, f32> {
        self.features.view()
    }

    /// Each sample's class.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The number of classes, of which some may have no sample.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The samples' weights, if they were given any.
    pub fn weights(&self) -> Option<&[f32]> {
        self.weights.as_deref()
    }

    /// The weight of the sample in `row`; 1 if none was given.
    pub fn weight(&self, row: usize) -> f32 {
        self.weights().and_then(|weights| weights.get(row)).copied().unwrap_or(1.0)
    }
}

fn check_two_classes(labels: &[usize]) -> Result<()> {
    if labels.iter().any(|label| *label != labels[0]) { Ok(()) } else { Err(Error::OneClass) }
}

/// Refuses features that are not `width` columns of finite numbers.
pub fn check_features(features: ArrayView2<'_, f32>, width: usize) -> Result<()> {
    Error::check_size("features", width, features.ncols())?;
    // No early exit, so that the usual case vectorises.
    if features.fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let bad = features.indexed_iter().find(|(_, value)| !value.is_finite());
    bad.map_or(Ok(()), |((row, column), _)| Err(Error::NotFinite { row, column }))
}
