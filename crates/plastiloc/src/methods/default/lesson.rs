//! What a topic is learned from: its samples, their weights and their folds.

use std::collections::BTreeMap;

use ndarray::{ArrayView2, ArrayView3, Axis, concatenate, s};
use plastiloc_core::{Folds, Samples};
use plastiloc_stack::{Blend, BlendModel, Target};

use super::{Recipe, Topic, references::SUPPORTS};
use crate::Result;

const FOLDS: usize = 5;

/// A topic's examples. A protein with several right answers has a sample for each.
pub(crate) struct Lesson {
    /// The example behind each sample.
    pub rows: Vec<usize>,
    pub classes: Vec<usize>,
    labels: Vec<usize>,
    weights: Vec<f32>,
    targets: Vec<Target>,
    orphan_share: f32,
    /// Folds that keep families whole.
    pub folds: Folds,
}

impl Lesson {
    /// `answers` and `families` have one entry per example.
    pub fn new(
        topic: Topic,
        answers: &[Vec<usize>],
        families: &[usize],
        recipe: &Recipe,
    ) -> Result<Self> {
        let classes = Vec::from_iter(std::collections::BTreeSet::from_iter(
            answers.iter().flatten().copied(),
        ));
        let position = |class: &usize| classes.partition_point(|other| other < class);
        let samples = answers
            .iter()
            .enumerate()
            .flat_map(|(row, right)| right.iter().map(move |class| (row, class)));
        let (rows, labels): (Vec<usize>, Vec<usize>) =
            samples.map(|(row, class)| (row, position(class))).unzip();
        let mut sizes = BTreeMap::<(usize, usize), f32>::new();
        rows.iter()
            .zip(&labels)
            .for_each(|(&row, &label)| *sizes.entry((label, families[row])).or_default() += 1.0);

        let tuning = topic.tuning();
        let discount = if recipe.family_weights { tuning.family_discount } else { 0.0 };
        let own_weight = |(&row, &label): (&usize, &usize)| {
            sizes[&(label, families[row])].powf(-discount) / answers[row].len() as f32
        };
        let natural = Vec::from_iter(rows.iter().zip(&labels).map(own_weight));
        let weights =
            rebalance(&natural, &labels, |_, total| total.powf(1.0 - tuning.class_discount));
        let shares = recipe.shares(topic);
        let in_use = rebalance(&natural, &labels, |label, total| {
            shares.map_or(total, |shares| shares[classes[label]])
        });
        let target = |(&row, weight): (&usize, f32)| Target {
            classes: answers[row].iter().map(position).collect(),
            weight,
        };
        let targets = rows.iter().zip(in_use).map(target).collect();

        // Holding out a class's only family would teach nothing about it, so such a family is split.
        let has_families = Vec::from_iter(
            (0..classes.len()).map(|label| sizes.range((label, 0)..(label + 1, 0)).count() > 1),
        );
        let group = |(&row, &label): (&usize, &usize)| {
            if has_families[label] { families[row] } else { answers.len() + row }
        };
        let groups = Vec::from_iter(rows.iter().zip(&labels).map(group));
        let folds = Folds::grouped(&labels, &groups, FOLDS, recipe.seed.child(topic as usize))?;
        Ok(Self {
            rows,
            classes,
            labels,
            weights,
            targets,
            orphan_share: tuning.orphan_share,
            folds,
        })
    }

    /// The weighted samples, given one row of features for each.
    pub fn samples<'a>(&'a self, features: ArrayView2<'a, f32>) -> Result<Samples<'a>> {
        Ok(Samples::new(features, &self.labels)?.with_weights(&self.weights)?)
    }

    /// Fits the blend of held-out evidence, whose sources start with those of a `Question`.
    ///
    /// A proteome mixes known families with new ones, so each sample counts twice: with its
    /// relatives, and as if it had none.
    pub fn blend(&self, evidence: ArrayView3<'_, f32>, prior: Vec<f32>) -> Result<BlendModel> {
        let mut orphaned = evidence.to_owned();
        orphaned.slice_mut(s![.., .., 2..2 + SUPPORTS]).fill(0.0);
        let both = concatenate![Axis(0), evidence, orphaned];
        let share = |share: f32| {
            self.targets
                .iter()
                .map(move |target| Target { weight: target.weight * share, ..target.clone() })
        };
        let targets =
            Vec::from_iter(share(1.0 - self.orphan_share).chain(share(self.orphan_share)));
        Ok(Blend { prior, penalty: 2.0, class_penalty: 30.0 }.fit(both.view(), &targets)?)
    }
}

/// Scales weights so that each class's total is proportional to `wanted(class, present total)` and
/// their mean is 1.
fn rebalance(weights: &[f32], labels: &[usize], wanted: impl Fn(usize, f32) -> f32) -> Vec<f32> {
    let mut totals = BTreeMap::<usize, f32>::new();
    weights
        .iter()
        .zip(labels)
        .for_each(|(weight, &label)| *totals.entry(label).or_default() += weight);
    let scale = weights.len() as f32
        / totals.iter().map(|(&label, &total)| wanted(label, total)).sum::<f32>();
    weights
        .iter()
        .zip(labels)
        .map(|(weight, label)| weight * scale * wanted(*label, totals[label]) / totals[label])
        .collect()
}
