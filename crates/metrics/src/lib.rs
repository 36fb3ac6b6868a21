#![doc = include_str!("../README.md")]

mod binary;
mod calibration;
mod confusion;
mod interval;
mod multilabel;
mod ranking;
mod significance;

pub use binary::Binary;
pub use calibration::{Bin, calibration_error, reliability};
pub use confusion::Confusion;
pub use interval::{Estimate, bootstrap};
pub use multilabel::MultiLabel;
pub use ranking::{au1u, auc, roc};
pub use significance::{Test, kruskal_wallis, t_test};

/// The mean of some values; NaN if there are none.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, n), value| (sum + value, n + 1));
    sum / f64::from(count)
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}
