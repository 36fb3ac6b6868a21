use fearless_simd::{dispatch, prelude::*};
use ndarray::{ArrayView2, Axis};
use plastiloc_core::{Error, Result, simd};
use serde::{Deserialize, Serialize};

use crate::{
    dots::{TILE, dots},
    points::{PANEL, Panel, Points},
    settings::is_positive,
};

/// The similarity of two samples x and y.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kernel {
    /// x · y
    Linear,
    /// (γ x · y + `coef0`) to the power `degree`
    Polynomial {
        /// γ, above 0.
        gamma: f32,
        /// The constant term.
        coef0: f32,
        /// From 1 to 32.
        degree: u32,
    },
    /// exp(−γ ‖x − y‖²)
    Rbf {
        /// γ, above 0. One over the number of features suits standardised ones.
        gamma: f32,
    },
}

/// The kernel values of one point with the points of a panel.
pub(crate) type Strip = [f32; PANEL];

impl Kernel {
    pub(crate) fn check(self) -> Result<()> {
        if let Self::Polynomial { coef0, degree, .. } = self {
            Error::require(coef0.is_finite(), "coef0", "finite")?;
            Error::require((1..=32).contains(&degree), "degree", "from 1 to 32")?;
        }
        match self {
            Self::Linear => Ok(()),
            Self::Polynomial { gamma, .. } | Self::Rbf { gamma } => {
                Error::require(is_positive(gamma), "gamma", "positive and finite")
            }
        }
    }

    /// This kernel with each of `gammas`, or just itself if it has no γ.
    pub(crate) fn with_gammas(self, gammas: &[f32]) -> Vec<Self> {
        match self {
            Self::Linear => vec![self],
            Self::Polynomial { coef0, degree, .. } => {
                gammas.iter().map(|&gamma| Self::Polynomial { gamma, coef0, degree }).collect()
            }
            Self::Rbf { .. } => gammas.iter().map(|&gamma| Self::Rbf { gamma }).collect(),
        }
    }

    /// Where to measure points from: their mean, which keeps the most digits, unless moving them
    /// would change the machine.
    pub(crate) fn origin(self, features: ArrayView2<'_, f32>) -> Vec<f32> {
        let mut sums = ndarray::Array1::<f64>::zeros(features.ncols());
        if !matches!(self, Self::Polynomial { .. }) {
            for row in features.axis_iter(Axis(0)) {
                sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value));
            }
        }
        sums.iter().map(|sum| (sum / features.nrows().max(1) as f64) as f32).collect()
    }

    /// Fills one strip for each of the given `rows` of `points`.
    pub(crate) fn strips(self, points: &Points, rows: &[usize], panel: &Panel, out: &mut [Strip]) {
        dispatch!(simd::level(), simd => self.strips_on(simd, points, rows, panel, out));
    }

    #[inline(always)]
    fn strips_on<S: Simd>(
        self,
        simd: S,
        points: &Points,
        rows: &[usize],
        panel: &Panel,
        out: &mut [Strip],
    ) {
        let mut products = [[0; PANEL]; TILE];
        for (rows, out) in rows.chunks(TILE).zip(out.chunks_mut(TILE)) {
            if let Ok(rows) = <[usize; TILE]>::try_from(rows) {
                dots(simd.level(), rows.map(|row| points.row(row)), &panel.lines, &mut products);
            } else {
                for (&row, product) in rows.iter().zip(&mut products) {
                    let product = std::array::from_mut(product);
                    dots(simd.level(), [points.row(row)], &panel.lines, product);
                }
            }
            for ((&row, products), strip) in rows.iter().zip(&products).zip(out) {
                for start in (0..PANEL).step_by(S::f32s::LEN) {
                    let lanes = start..start + S::f32s::LEN;
                    let units: S::f32s =
                        S::i32s::from_slice(simd, &products[lanes.clone()]).to_float();
                    let scales = S::f32s::from_slice(simd, &panel.scales[lanes.clone()]);
                    let norms = S::f32s::from_slice(simd, &panel.norms[lanes.clone()]);
                    let dot = scales * points.scales[row] * units;
                    self.value(simd, dot, norms + points.norms[row]).store_slice(&mut strip[lanes]);
                }
            }
        }
    }

    /// The kernel of a point of squared length `norm` with others, from their dot products.
    pub(crate) fn of_dots(self, dots: &[f32], norm: f32, norms: &[f32], out: &mut [f32]) {
        dispatch!(simd::level(), simd => self.of_dots_on(simd, dots, norm, norms, out));
    }

    #[inline(always)]
    fn of_dots_on<S: Simd>(self, simd: S, dots: &[f32], norm: f32, norms: &[f32], out: &mut [f32]) {
        let inputs = dots.chunks_exact(S::f32s::LEN).zip(norms.chunks_exact(S::f32s::LEN));
        for (out, (dots, norms)) in out.chunks_exact_mut(S::f32s::LEN).zip(inputs) {
            let norms = S::f32s::from_slice(simd, norms) + norm;
            self.value(simd, S::f32s::from_slice(simd, dots), norms).store_slice(out);
        }
    }

    /// The kernel of two points from their dot product and the sum of their squared lengths.
    #[inline(always)]
    fn value<S: Simd>(self, simd: S, dot: S::f32s, norms: S::f32s) -> S::f32s {
        match self {
            Self::Linear => dot,
            Self::Polynomial { gamma, coef0, degree } => {
                let base = dot.mul_add(gamma, coef0);
                let mut power = base;
                for _ in 1..degree {
                    power *= base;
                }
                power
            }
            // The floor keeps later products clear of subnormal numbers, which are slow.
            Self::Rbf { gamma } => {
                simd::exp(simd, (dot.mul_sub(2.0, norms) * gamma).min(0.0).max(-50.0))
            }
        }
    }
}

/// Takes `factor` times some kernel values from `sums`.
#[inline(always)]
pub(crate) fn subtract_scaled(sums: &mut [f64], values: &[f32], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum -= factor * f64::from(value));
}
