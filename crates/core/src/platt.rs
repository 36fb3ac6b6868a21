use serde::{Deserialize, Serialize};

use crate::{Error, Result, math::sigmoid};

/// A logistic curve from scores to probabilities (Platt 1999), fitted by damped Newton steps.
///
/// Targets are pulled in from 0 and 1 by the class sizes, which keeps the fit finite when the
/// scores separate the classes. Fit it on scores of samples that the scorer did not train on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Platt {
    /// Log-odds gained per unit of score.
    pub slope: f32,
    /// Log-odds at score 0.
    pub intercept: f32,
}

impl Platt {
    /// Fits the curve to scores and their true classes.
    pub fn fit(scores: &[f32], positive: &[bool]) -> Result<Self> {
        Error::check_size("labels", scores.len(), positive.len())?;
        if let Some(row) = scores.iter().position(|score| !score.is_finite()) {
            return Err(Error::NotFinite { row, column: 0 });
        }
        let positives = positive.iter().filter(|&&is| is).count() as f64;
        let negatives = positive.len() as f64 - positives;
        let targets = [1.0 / (negatives + 2.0), (positives + 1.0) / (positives + 2.0)];
        let points = || {
            scores.iter().zip(positive).map(|(&x, &is)| (f64::from(x), targets[usize::from(is)]))
        };
        let loss = |[slope, intercept]: [f64; 2]| -> f64 {
            let cross_entropy = |(x, target): (f64, f64)| {
                let z = slope * x + intercept;
                z.max(0.0) + (-z.abs()).exp().ln_1p() - target * z
            };
            points().map(cross_entropy).sum()
        };

        let mut curve = [0.0, ((positives + 1.0) / (negatives + 1.0)).ln()];
        for _ in 0..100 {
            let (mut gx, mut g1, mut hxx, mut hx1, mut h11) = (0.0, 0.0, 1e-9, 0.0, 1e-9);
            for (x, target) in points() {
                let p = 1.0 / (1.0 + (-curve[0] * x - curve[1]).exp());
                let (error, variance) = (p - target, p * (1.0 - p));
                (gx, g1) = (gx + error * x, g1 + error);
                (hxx, hx1, h11) = (hxx + variance * x * x, hx1 + variance * x, h11 + variance);
            }
            let determinant = hxx * h11 - hx1 * hx1;
            let step = [(h11 * gx - hx1 * g1) / determinant, (hxx * g1 - hx1 * gx) / determinant];
            let current = loss(curve);
            let improved = (0..30)
                .map(|halvings| [0, 1].map(|i| curve[i] - step[i] * 0.5f64.powi(halvings)))
                .find(|&candidate| loss(candidate) < current);
            match improved {
                Some(better) if gx.abs().max(g1.abs()) > 1e-5 => curve = better,
                _ => break,
            }
        }
        Ok(Self { slope: curve[0] as f32, intercept: curve[1] as f32 })
    }

    /// The probability of the positive class.
    pub fn probability(&self, score: f32) -> f32 {
        sigmoid(self.slope * score + self.intercept)
    }
}

#[test]
fn recovers_the_curve_that_made_the_labels() {
    use rand::RngExt;
    let mut generator = crate::Seed(1).generator();
    let scores: Vec<f32> = (0..20_000).map(|_| generator.random_range(-3.0..3.0)).collect();
    let positive: Vec<bool> =
        scores.iter().map(|x| generator.random::<f32>() < sigmoid(2.0 * x - 1.0)).collect();
    let Platt { slope, intercept } = Platt::fit(&scores, &positive).unwrap();
    assert!((slope - 2.0).abs() < 0.1 && (intercept + 1.0).abs() < 0.1, "{slope} {intercept}");
}
