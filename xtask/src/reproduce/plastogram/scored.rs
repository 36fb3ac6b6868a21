//! Class probabilities beside the truth, and the paper's measures on any subset of them.

use std::collections::BTreeSet;

use ndarray::{Array2, Axis};
use plastiloc::{
    Class, Example,
    core::math::argmax,
    metrics::{Confusion, Estimate, au1u, auc, bootstrap, mean},
};

pub struct Scored {
    pub truth: Vec<usize>,
    pub calls: Vec<usize>,
    probabilities: Array2<f32>,
}

pub fn classes<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Vec<usize> {
    examples.into_iter().filter_map(|example| Some(example.labels.class()? as usize)).collect()
}

/// A measure's mean over repeats on the same proteins, with its bootstrap interval over proteins.
pub fn estimate(repeats: &[Scored], measure: impl Fn(&Scored, &[usize]) -> f64 + Sync) -> Estimate {
    let rows = repeats.first().map(Scored::rows).unwrap_or_default();
    bootstrap(&rows, |rows| mean(repeats.iter().map(|scored| measure(scored, rows))))
}

impl Scored {
    pub fn new(truth: Vec<usize>, probabilities: Array2<f32>) -> Self {
        Self { truth, calls: probabilities.outer_iter().map(argmax).collect(), probabilities }
    }

    pub fn rows(&self) -> Vec<usize> {
        (0..self.truth.len()).collect()
    }

    pub fn kappa(&self, rows: &[usize]) -> f64 {
        self.confusion(rows).kappa()
    }

    pub fn au1u(&self, rows: &[usize]) -> f64 {
        let truth = Vec::from_iter(rows.iter().map(|&row| self.truth[row]));
        au1u(&truth, self.probabilities.select(Axis(0), rows).view())
    }

    /// The share of a class's proteins that are called right.
    pub fn accuracy(&self, class: Class, rows: &[usize]) -> f64 {
        let members = rows.iter().filter(|&&row| self.truth[row] == class as usize);
        mean(members.map(|&row| f64::from(self.calls[row] == self.truth[row])))
    }

    /// κ as R's `measures` package gives it for labels passed as strings: a class that is never
    /// called has no column, which shifts the later ones off the diagonal.
    pub fn shifted_kappa(&self, rows: &[usize]) -> f64 {
        let confusion = self.confusion(rows);
        let (truths, calls) = (present(&self.truth, rows), present(&self.calls, rows));
        let share = |count: usize| count as f64 / rows.len() as f64;
        let diagonal =
            truths.iter().zip(&calls).map(|(&truth, &call)| confusion.count(truth, call));
        let share_of =
            |values: &[usize], class| share(rows.iter().filter(|&&r| values[r] == class).count());
        // R recycles the shorter vector of margins.
        let margins =
            truths.iter().cycle().zip(calls.iter().cycle()).take(truths.len().max(calls.len()));
        let chance: f64 =
            margins.map(|(&t, &c)| share_of(&self.truth, t) * share_of(&self.calls, c)).sum();
        (share(diagonal.sum()) - chance) / (1.0 - chance)
    }

    /// AU1U as that package gives it: every pair of classes is ranked by the first class's score.
    pub fn first_column_au1u(&self, rows: &[usize]) -> f64 {
        let classes = present(&self.truth, rows);
        let pairs = classes.iter().flat_map(|&a| classes.iter().map(move |&b| (a, b)));
        mean(pairs.filter(|(a, b)| a < b).map(|(a, b)| {
            let pair = rows.iter().filter(|&&row| [a, b].contains(&self.truth[row]));
            let area = auc(&Vec::from_iter(
                pair.map(|&r| (self.truth[r] == a, self.probabilities[[r, 0]])),
            ));
            area.max(1.0 - area)
        }))
    }

    fn confusion(&self, rows: &[usize]) -> Confusion {
        rows.iter().map(|&row| (self.truth[row], self.calls[row])).collect()
    }
}

fn present(values: &[usize], rows: &[usize]) -> Vec<usize> {
    BTreeSet::from_iter(rows.iter().map(|&row| values[row])).into_iter().collect()
}

#[test]
fn the_faulty_measures_match_what_r_returns() {
    let scored = |calls: [usize; 8]| {
        Scored::new(
            (0..8).collect(),
            Array2::from_shape_fn((8, 8), |(r, c)| f32::from(calls[r] == c)),
        )
    };
    let (perfect, no_sec) = (scored([0, 1, 2, 3, 4, 5, 6, 7]), scored([0, 1, 1, 3, 4, 5, 6, 7]));
    let rows = perfect.rows();
    assert_eq!((perfect.au1u(&rows), perfect.first_column_au1u(&rows)), (1.0, 0.625));
    assert!((no_sec.kappa(&rows) - 0.857).abs() < 1e-3);
    assert!((no_sec.shifted_kappa(&rows) - 0.127).abs() < 1e-3);
}
