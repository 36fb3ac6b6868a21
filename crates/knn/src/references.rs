//! The arithmetic of one query against every reference.
//!
//! References are sorted by class and stored feature by feature, so that each loop runs over one
//! contiguous slice and vectorises. Distances stay squared until the K shortest are known.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayView2};
use plastiloc_core::{Error, Result, Samples};

/// Distances that are compared with the K-th shortest at once.
const LANES: usize = 16;

#[derive(Debug, Clone)]
pub(crate) struct References {
    /// The sample at each place.
    order: Vec<usize>,
    /// The places of each class.
    classes: Vec<Range<usize>>,
    /// For each feature, its value at each place.
    columns: Vec<Vec<f32>>,
}

impl References {
    pub fn new(samples: &Samples<'_>) -> Self {
        let (labels, features) = (samples.labels(), samples.features());
        let mut order = Vec::from_iter(0..labels.len());
        order.sort_by_key(|&sample| labels[sample]);
        let start = |class| order.partition_point(|&sample| labels[sample] < class);
        let classes = (0..samples.classes()).map(|class| start(class)..start(class + 1)).collect();
        let sorted = |column: ArrayView1<'_, f32>| order.iter().map(|&row| column[row]).collect();
        Self { columns: features.columns().into_iter().map(sorted).collect(), order, classes }
    }

    /// For each place, the factor on the squared distance; infinite where a sample is `hidden`.
    pub fn factors(
        &self,
        similarities: ArrayView1<'_, f32>,
        hidden: impl Fn(usize) -> bool,
    ) -> Vec<f32> {
        let factor = |&sample: &usize| match hidden(sample) {
            true => f32::INFINITY,
            false => similarities[sample].powi(2).recip(),
        };
        self.order.iter().map(factor).collect()
    }

    /// For each place, the squared Euclidean distance to `query` over the given `features`.
    #[inline(always)]
    pub fn squares(&self, query: ArrayView1<'_, f32>, features: &[usize]) -> Vec<f32> {
        let mut squares = vec![0.0; self.order.len()];
        for &feature in features {
            self.add_feature(&mut squares, query, feature, 1.0);
        }
        squares
    }

    /// Adds one feature's term to `squares`, or with a `sign` of −1 takes it away.
    #[inline(always)]
    pub fn add_feature(
        &self,
        squares: &mut [f32],
        query: ArrayView1<'_, f32>,
        feature: usize,
        sign: f32,
    ) {
        let own = query[feature];
        for (square, value) in squares.iter_mut().zip(&self.columns[feature]) {
            *square += sign * (own - value) * (own - value);
        }
    }

    /// For each class, the mean of its `k` shortest weighted distances, or of all if it has fewer.
    /// It is infinite for a class with none in sight. Overwrites `squares`.
    #[inline(always)]
    pub fn class_distances(&self, squares: &mut [f32], factors: &[f32], k: usize) -> Vec<f32> {
        for (square, factor) in squares.iter_mut().zip(factors) {
            // Taking a term away can leave a rounding error below zero. A hidden reference becomes
            // infinite or NaN, and neither is shorter than anything.
            *square = square.abs() * factor;
        }
        let mut distances = Vec::with_capacity(self.classes.len());
        for places in &self.classes {
            distances.push(mean_of_shortest(&squares[places.clone()], k));
        }
        distances
    }
}

#[inline(always)]
fn mean_of_shortest(squares: &[f32], k: usize) -> f32 {
    let mut shortest = Vec::with_capacity(k.min(squares.len()) + 1);
    let mut limit = f32::INFINITY;
    for chunk in squares.chunks(LANES) {
        if !chunk.iter().fold(false, |any, &square| any | (square < limit)) {
            continue;
        }
        for &square in chunk {
            if square < limit {
                shortest.insert(shortest.partition_point(|&kept| kept <= square), square);
                shortest.truncate(k);
                limit = shortest.get(k - 1).copied().unwrap_or(limit);
            }
        }
    }
    if shortest.is_empty() {
        return f32::INFINITY;
    }
    shortest.iter().map(|square| square.sqrt()).sum::<f32>() / shortest.len() as f32
}

/// Refuses anything but `queries` × `references` positive, finite numbers.
pub(crate) fn check_similarities(
    similarities: ArrayView2<'_, f32>,
    queries: usize,
    references: usize,
) -> Result<()> {
    Error::check_size("rows of similarities", queries, similarities.nrows())?;
    Error::check_size("columns of similarities", references, similarities.ncols())?;
    // Beyond these bounds the inverse square leaves the range of `f32`.
    let valid = similarities.fold(true, |valid, value| valid & (1e-18..=1e18).contains(value));
    Error::require(valid, "similarities", "from 1e-18 to 1e18")
}
