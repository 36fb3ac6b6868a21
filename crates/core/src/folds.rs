use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use crate::{Error, Result, Seed};

/// A division of samples into folds for cross-validation. No fold is empty, so there may be fewer
/// than were asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folds {
    fold_of: Vec<usize>,
    count: usize,
}

impl Folds {
    /// One fold for each distinct key, in the keys' order.
    pub fn from_keys<K: Ord>(keys: &[K]) -> Self {
        let mut numbers: BTreeMap<&K, usize> = keys.iter().map(|key| (key, 0)).collect();
        numbers.values_mut().enumerate().for_each(|(fold, number)| *number = fold);
        Self { fold_of: keys.iter().map(|key| numbers[key]).collect(), count: numbers.len() }
    }

    /// The jackknife: every sample is a fold.
    pub fn leave_one_out(samples: usize) -> Self {
        Self { fold_of: (0..samples).collect(), count: samples }
    }

    /// Random folds with each class spread evenly.
    pub fn stratified(labels: &[usize], count: usize, seed: Seed) -> Result<Self> {
        Self::grouped(labels, &Vec::from_iter(0..labels.len()), count, seed)
    }

    /// Folds that keep each group whole and spread each class as evenly as that allows.
    pub fn grouped(labels: &[usize], groups: &[usize], count: usize, seed: Seed) -> Result<Self> {
        Error::check_size("groups", labels.len(), groups.len())?;
        Error::require(count >= 2, "folds", "at least 2")?;
        let classes = Self::from_keys(labels);
        let class_sizes: Vec<usize> = classes.members().iter().map(Vec::len).collect();
        let mut groups = Self::from_keys(groups).members();
        groups.shuffle(&mut seed.generator());
        // Large groups go first, so that small ones can even out what they leave.
        groups.sort_by_key(|members| std::cmp::Reverse(members.len()));

        let count = count.min(groups.len());
        let mut held = vec![vec![0usize; classes.count]; count];
        let mut fold_of = vec![0; labels.len()];
        for members in groups {
            let crowding = |fold: usize| {
                let share = |&sample: &usize| {
                    let class = classes.fold_of[sample];
                    held[fold][class] as f64 / (class_sizes[class] as f64).powi(2)
                };
                // The bits of a non-negative float sort as the float does.
                (members.iter().map(share).sum::<f64>().to_bits(), held[fold].iter().sum::<usize>())
            };
            let fold = (0..count).min_by_key(|&fold| crowding(fold)).unwrap_or(0);
            for sample in members {
                held[fold][classes.fold_of[sample]] += 1;
                fold_of[sample] = fold;
            }
        }
        Ok(Self::from_keys(&fold_of))
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each sample's fold.
    pub fn fold_of(&self) -> &[usize] {
        &self.fold_of
    }

    /// The samples of each fold.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        self.fold_of.iter().enumerate().for_each(|(sample, &fold)| members[fold].push(sample));
        members
    }

    /// The training and the test samples when `fold` is held out.
    pub fn split(&self, fold: usize) -> (Vec<usize>, Vec<usize>) {
        (0..self.fold_of.len()).partition(|&sample| self.fold_of[sample] != fold)
    }

    /// Every fold's [`split`](Self::split).
    pub fn splits(&self) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
        (0..self.count).map(|fold| self.split(fold))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn groups_stay_whole(samples in vec((0..3usize, 0..12usize), 0..60), count in 2..6usize) {
            let (labels, groups): (Vec<_>, Vec<_>) = samples.into_iter().unzip();
            let folds = Folds::grouped(&labels, &groups, count, Seed(1)).unwrap();
            for (train, test) in folds.splits() {
                prop_assert!(!test.is_empty());
                prop_assert!(test.iter().all(|&a| train.iter().all(|&b| groups[a] != groups[b])));
            }
        }

        #[test]
        fn classes_spread_evenly(labels in vec(0..3usize, 6..60), count in 2..6usize) {
            let folds = Folds::stratified(&labels, count, Seed(1)).unwrap().members();
            prop_assert_eq!(folds.len(), count);
            for class in 0..3 {
                let sizes = folds.iter().map(|f| f.iter().filter(|&&s| labels[s] == class).count());
                prop_assert!(sizes.clone().max().unwrap() - sizes.min().unwrap() <= 1);
            }
        }
    }
}
