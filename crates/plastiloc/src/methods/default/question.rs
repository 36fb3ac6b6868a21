//! The stack that answers one topic.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, Array3, ArrayView2, ArrayView3, Axis, concatenate, s};
use plastiloc_core::{
    Classifier, Error as NumericError, Estimator, Folds, Samples, Seed, Standardizer,
};
use plastiloc_encode::Signals;
use plastiloc_forest::{Forest, ForestModel};
use plastiloc_stack::{Blend, BlendModel, Target, out_of_fold};
use plastiloc_svm::{Kernel, Machines, Storage, Svm};
use serde::{Deserialize, Serialize};

use super::{Recipe, Topic, Verdict, references::SUPPORTS};
use crate::Result;

const FOLDS: usize = 5;
/// The share of its weight that a sample carries as if it had no relatives.
const ORPHANED: f32 = 0.15;
/// The sources of evidence, and the weight of each before any is learned.
pub(crate) const SOURCES: [(&str, f32); 2 + SUPPORTS] =
    [("svm", 0.7), ("forest", 0.5), ("homology", 0.5), ("closeness", 1.5)];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Question {
    /// The topic's classes that had examples; the members know them by position here.
    classes: Vec<usize>,
    standardizer: Standardizer,
    emphasis: Array1<f32>,
    svm: Machines,
    forest: Option<ForestModel>,
    blend: BlendModel,
}

/// A topic's examples. A protein with several right answers has a sample for each.
pub(crate) struct Lesson {
    /// The example behind each sample.
    pub rows: Vec<usize>,
    pub classes: Vec<usize>,
    labels: Vec<usize>,
    weights: Vec<f32>,
    targets: Vec<Target>,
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
        Ok(Self { rows, classes, labels, weights, targets, folds })
    }

    /// The weighted samples, given one row of features for each.
    pub fn samples<'a>(&'a self, features: ArrayView2<'a, f32>) -> Result<Samples<'a>> {
        Ok(Samples::new(features, &self.labels)?.with_weights(&self.weights)?)
    }

    /// Fits the blend of held-out evidence, whose sources start with [`SOURCES`].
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
        let targets = Vec::from_iter(share(1.0 - ORPHANED).chain(share(ORPHANED)));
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

impl Question {
    /// Fits on one row of `signals` and of `homology` per sample. It also returns the held-out
    /// evidence that the blend learned from.
    pub fn fit(
        topic: Topic,
        lesson: &Lesson,
        signals: ArrayView2<'_, f32>,
        homology: ArrayView3<'_, f32>,
        recipe: &Recipe,
    ) -> Result<(Self, Array3<f32>)> {
        let tuning = topic.tuning();
        let kept = |group| if recipe.without_signals.contains(&group) { 0.0 } else { 1.0 };
        let emphasis =
            Array1::from_iter(Signals.groups().map(|group| (tuning.emphasis)(group) * kept(group)));
        let emphasis = (&emphasis / emphasis.sum().max(f32::MIN_POSITIVE)).sqrt();
        let standardizer = Standardizer::fit(signals)?;
        let features = standardizer.transform(signals)? * &emphasis;
        let samples = lesson.samples(features.view())?;

        let settings = Svm {
            kernel: Kernel::Rbf { gamma: tuning.gamma },
            c: tuning.cost,
            storage: Storage::Bits8,
            ..Svm::default()
        };
        let (svm, decisions) = settings.fit_with_held_out(&samples, &lesson.folds)?;
        let (forest, votes) = match recipe.forests && tuning.trees > 0 {
            true => {
                fit_forest(&samples, &lesson.folds, tuning.trees, recipe.seed.child(topic as usize))
                    .map(|(f, v)| (Some(f), Some(v)))?
            }
            false => (None, None),
        };
        let evidence = gather(&lesson.classes, margins(&svm, decisions.view()), votes, homology)?;
        let blend = lesson.blend(evidence.view(), SOURCES.map(|(_, prior)| prior).into())?;
        Ok((
            Self { classes: lesson.classes.clone(), standardizer, emphasis, svm, forest, blend },
            evidence,
        ))
    }

    pub fn ask(
        &self,
        topic: Topic,
        signals: ArrayView2<'_, f32>,
        homology: ArrayView3<'_, f32>,
    ) -> Result<Verdict> {
        NumericError::check_size("signals", self.emphasis.len(), signals.ncols())?;
        let features = self.standardizer.transform(signals)? * &self.emphasis;
        let decisions = self.svm.decision_values(features.view())?;
        let votes =
            self.forest.as_ref().map(|forest| forest.probabilities(features.view())).transpose()?;
        let evidence =
            gather(&self.classes, margins(&self.svm, decisions.view()), votes, homology)?;
        let probabilities = self.spread(topic, self.blend.probabilities(evidence.view())?);
        Ok(Verdict { evidence, probabilities })
    }

    /// Widens probabilities to all the topic's classes.
    pub fn spread(&self, topic: Topic, probabilities: Array2<f32>) -> Array2<f32> {
        Array2::from_shape_fn((probabilities.nrows(), topic.classes().len()), |(row, class)| {
            let column = self.classes.iter().position(|&seen| seen == class);
            column.and_then(|column| probabilities.get([row, column])).copied().unwrap_or(0.0)
        })
    }

    /// The classes that had examples.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }
}

/// The forest, and each sample's votes from smaller ones that did not see its family.
fn fit_forest(
    samples: &Samples<'_>,
    folds: &Folds,
    trees: usize,
    seed: Seed,
) -> Result<(ForestModel, Array2<f32>)> {
    let settings = |trees| Forest {
        trees,
        features_per_split: Some(16),
        min_node_size: 5,
        seed,
        ..Forest::default()
    };
    let votes = out_of_fold(folds, |train, test| match samples.select(train) {
        Err(NumericError::OneClass) => Ok(Array2::zeros((test.len(), samples.classes()))),
        part => settings(trees / 2)
            .fit(&part?)?
            .probabilities(samples.features().select(Axis(0), test).view()),
    })?;
    Ok((settings(trees).fit(samples)?, votes))
}

/// For each class, its narrowest margin over any other.
pub(crate) fn margins(svm: &Machines, decisions: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut margins = Array2::from_elem((decisions.nrows(), svm.classes()), f32::INFINITY);
    for ([lower, higher], values) in svm.pairs().zip(decisions.columns()) {
        margins
            .column_mut(higher)
            .zip_mut_with(&values, |margin, value| *margin = margin.min(*value));
        margins
            .column_mut(lower)
            .zip_mut_with(&values, |margin, value| *margin = margin.min(-value));
    }
    margins
}

/// The evidence of each of [`SOURCES`] for each of `classes`.
fn gather(
    classes: &[usize],
    margins: Array2<f32>,
    votes: Option<Array2<f32>>,
    homology: ArrayView3<'_, f32>,
) -> Result<Array3<f32>> {
    let fits = |scores: &Array2<f32>| scores.ncols() == classes.len();
    if !(fits(&margins)
        && votes.iter().all(fits)
        && classes.iter().all(|&class| class < homology.dim().1))
    {
        return Err(
            NumericError::Inconsistent("the members of a stack disagree on its classes").into()
        );
    }
    Ok(Array3::from_shape_fn(
        (margins.nrows(), classes.len(), SOURCES.len()),
        |(row, class, source)| match source {
            0 => margins[[row, class]],
            1 => votes.as_ref().map_or(0.0, |votes| (votes[[row, class]] + 0.02).ln()),
            _ => homology[[row, classes[class], source - 2]],
        },
    ))
}
