//! Cohen's κ of some predictions, with its 95% bootstrap interval.

use plastiloc_metrics::{Confusion, bootstrap};

fn main() {
    let pairs: Vec<(usize, usize)> =
        (0..300).map(|i| (i % 3, if i % 7 == 0 { 0 } else { i % 3 })).collect();
    let kappa = bootstrap(&pairs, |sample| sample.iter().copied().collect::<Confusion>().kappa());
    println!("κ = {:.3} ({:.3} to {:.3})", kappa.value, kappa.low, kappa.high);
}
