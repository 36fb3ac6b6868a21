use ndarray::{Array2, ArrayView2, Axis, concatenate};
use plastiloc_core::{
    Classifier, Error, Estimator, Result, Samples, Seed, check_features, math::logit,
};
use serde::{Deserialize, Serialize};

use crate::out_of_fold;

/// The lower level of a [`Stack`]: a tuple of one to four estimators.
pub trait Layer: Sync {
    /// The tuple of their models.
    type Model: LayerModel;

    /// Fits every member.
    fn fit_all(&self, samples: &Samples<'_>) -> Result<Self::Model>;
}

/// A fitted [`Layer`].
pub trait LayerModel: Send + Sync {
    /// Every member's log-odds for every class, side by side.
    fn scores(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>>;
}

macro_rules! tuple_layer {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Estimator),+> Layer for ($($member,)+) {
            type Model = ($($member::Model,)+);

            fn fit_all(&self, samples: &Samples<'_>) -> Result<Self::Model> {
                Ok(($(self.$index.fit(samples)?,)+))
            }
        }

        impl<$($member: Classifier),+> LayerModel for ($($member,)+) {
            fn scores(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
                let joined = concatenate(Axis(1), &[$(self.$index.probabilities(features)?.view()),+]);
                Ok(joined.map_err(|_| Error::Inconsistent("members disagree on rows"))?.mapv(logit))
            }
        }
    };
}
tuple_layer!(A 0);
tuple_layer!(A 0, B 1);
tuple_layer!(A 0, B 1, C 2);
tuple_layer!(A 0, B 1, C 2, D 3);

/// Stacked generalisation (Wolpert 1992): `upper` learns from the scores that `lower` gives to
/// samples it has not seen, so it trusts each member as far as that member generalises. Folds keep
/// the samples' groups whole. Fitting costs `folds + 1` fits of each member.
#[derive(Debug, Clone)]
pub struct Stack<L, U> {
    /// The members that see the features.
    pub lower: L,
    /// The estimator that combines their scores.
    pub upper: U,
    /// The number of folds behind the out-of-fold scores.
    pub folds: usize,
    /// Draws the folds.
    pub seed: Seed,
}

impl<L, U> Stack<L, U> {
    /// A stack with five folds.
    pub fn new(lower: L, upper: U) -> Self {
        Self { lower, upper, folds: 5, seed: Seed::default() }
    }
}

/// A fitted [`Stack`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StackModel<L, U> {
    width: usize,
    lower: L,
    upper: U,
}

impl<L: Layer, U: Estimator> Estimator for Stack<L, U> {
    type Model = StackModel<L::Model, U::Model>;

    fn fit(&self, samples: &Samples<'_>) -> Result<Self::Model> {
        let held_out = out_of_fold(&samples.folds(self.folds, self.seed)?, |train, test| {
            let lower = self.lower.fit_all(&samples.select(train)?)?;
            lower.scores(samples.features().select(Axis(0), test).view())
        })?;
        let upper = self.upper.fit(&samples.with_features(held_out.view())?)?;
        Ok(StackModel {
            width: samples.features().ncols(),
            lower: self.lower.fit_all(samples)?,
            upper,
        })
    }
}

impl<L: LayerModel, U: Classifier> Classifier for StackModel<L, U> {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        check_features(features, self.width)?;
        self.upper.probabilities(self.lower.scores(features)?.view())
    }
}

#[test]
fn conforms() {
    use crate::{Columns, Multinomial};
    let lower =
        (Columns(0..2, Multinomial::default()), plastiloc_core::Scaled(Multinomial::default()));
    plastiloc_core::conformance::check(&Stack::new(lower, Multinomial::default()));
}
