use std::collections::{BTreeMap, BTreeSet};

use crate::{Binary, mean, ratio};

/// How often each true class was given each predicted class, collected from
/// `(truth, prediction)` pairs. A class need not appear on both sides.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Confusion(BTreeMap<(usize, usize), usize>);

impl FromIterator<(usize, usize)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        let mut counts = BTreeMap::new();
        pairs.into_iter().for_each(|pair| *counts.entry(pair).or_default() += 1);
        Self(counts)
    }
}

impl Confusion {
    fn sum(&self, wanted: impl Fn(usize, usize) -> bool) -> usize {
        self.0.iter().filter(|((truth, call), _)| wanted(*truth, *call)).map(|(_, n)| n).sum()
    }

    fn true_classes(&self) -> BTreeSet<usize> {
        self.0.keys().map(|&(truth, _)| truth).collect()
    }

    /// The samples of class `truth` that were called `prediction`.
    pub fn count(&self, truth: usize, prediction: usize) -> usize {
        self.0.get(&(truth, prediction)).copied().unwrap_or(0)
    }

    /// The number of samples.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The share of right calls.
    pub fn accuracy(&self) -> f64 {
        ratio(self.sum(|truth, call| truth == call), self.total())
    }

    /// Cohen's κ: accuracy above that of chance calls with the same class shares.
    pub fn kappa(&self) -> f64 {
        let share = |count| ratio(count, self.total());
        let by_chance = |class| {
            share(self.sum(|truth, _| truth == class)) * share(self.sum(|_, call| call == class))
        };
        let chance: f64 = self.true_classes().into_iter().map(by_chance).sum();
        (self.accuracy() - chance) / (1.0 - chance)
    }

    /// One class against all the others.
    pub fn class(&self, class: usize) -> Binary {
        let cell = |is, called| self.sum(|t, c| (t == class) == is && (c == class) == called);
        Binary {
            true_positives: cell(true, true),
            false_positives: cell(false, true),
            true_negatives: cell(false, false),
            false_negatives: cell(true, false),
        }
    }

    /// The mean recall of the classes that have samples.
    pub fn mean_recall(&self) -> f64 {
        mean(self.true_classes().into_iter().map(|class| self.class(class).sensitivity()))
    }
}
