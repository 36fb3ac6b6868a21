//! The paper's multi-label and single-label measures, as table cells.

use plastiloc::{
    methods::schloro::Site,
    metrics::{MultiLabel, bootstrap, mean},
    report::Cell,
};

use super::benchmark::Tested;
use crate::results::interval;

pub const MULTI_LABEL: [&str; 5] = ["exact match", "accuracy", "precision", "recall", "F1"];

/// Each protein's true sites, and those called with the likeliest first.
pub struct Calls(Vec<(Vec<Site>, Vec<Site>)>);

impl Calls {
    /// Over the sites of `scheme`.
    pub fn new(tested: &[Tested<'_>], scheme: &[Site]) -> Self {
        let truth =
            |labels| scheme.iter().copied().filter(move |site| site.of(labels) == Some(true));
        Self(
            tested
                .iter()
                .map(|(labels, verdict)| (truth(labels).collect(), verdict.sites()))
                .collect(),
        )
    }

    pub fn proteins(&self) -> usize {
        self.0.len()
    }

    /// The columns [`MULTI_LABEL`].
    pub fn multi_label(&self) -> [Cell; 5] {
        let pairs = Vec::from_iter(self.0.iter().map(|(truth, calls)| (&truth[..], &calls[..])));
        std::array::from_fn(|column| {
            interval(bootstrap(&pairs, |pairs| {
                let scores = MultiLabel::new(pairs.iter().copied());
                [scores.exact_match, scores.accuracy, scores.precision, scores.recall, scores.f1]
                    [column]
            }))
        })
    }

    /// The share of each site's proteins that were called there, then true calls per protein.
    pub fn single_label(&self, scheme: &[Site]) -> Vec<Cell> {
        let found = |site| {
            let own = self.0.iter().filter(move |(truth, _)| truth.contains(site));
            average(own.map(|(_, calls)| usize::from(calls.contains(site))))
        };
        let right =
            self.0.iter().map(|(truth, calls)| calls.iter().filter(|c| truth.contains(c)).count());
        scheme.iter().map(found).chain([average(right)]).collect()
    }

    /// The same proteins with only their likeliest call.
    pub fn likeliest(&self) -> Self {
        Self(self.0.iter().map(|(truth, calls)| (truth.clone(), calls[..1].into())).collect())
    }
}

fn average(counts: impl Iterator<Item = usize>) -> Cell {
    let values = Vec::from_iter(counts.map(|count| count as f64));
    interval(bootstrap(&values, |values| mean(values.iter().copied())))
}
