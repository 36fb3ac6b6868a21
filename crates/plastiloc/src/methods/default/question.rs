//! The stack that answers one topic.

use ndarray::{Array1, Array2, Array3, ArrayView2, ArrayView3, Axis};
use plastiloc_core::{Classifier, Error as NumericError, Estimator, Folds, Samples, Seed};
use plastiloc_encode::Signals;
use plastiloc_forest::{Forest, ForestModel};
use plastiloc_stack::{BlendModel, out_of_fold};
use serde::{Deserialize, Serialize};

use super::{Lesson, Machine, Recipe, Topic, Verdict, references::SUPPORTS};
use crate::Result;

/// The sources of evidence, and the weight of each before any is learned.
pub(crate) const SOURCES: [(&str, f32); 2 + SUPPORTS] =
    [("svm", 0.7), ("forest", 0.5), ("homology", 0.5), ("closeness", 1.5)];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Question {
    /// The topic's classes that had examples; the members know them by position here.
    classes: Vec<usize>,
    svm: Machine,
    forest: Option<ForestModel>,
    blend: BlendModel,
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
        let kept = Array1::from_iter(
            Signals.groups().map(|group| f32::from(!recipe.without_signals.contains(&group))),
        );
        let signals = &signals * &kept;
        let emphasis = Array1::from_iter(Signals.groups().map(tuning.emphasis)) * kept;
        let (svm, margins) =
            Machine::fit(lesson, signals.view(), &emphasis, tuning.gamma, tuning.cost)?;
        let seed = recipe.seed.child(topic as usize);
        let grow =
            || fit_forest(&lesson.samples(signals.view())?, &lesson.folds, tuning.trees, seed);
        let (forest, votes) = (recipe.forests && tuning.trees > 0).then(grow).transpose()?.unzip();
        let evidence = gather(&lesson.classes, margins, votes, homology)?;
        let blend = lesson.blend(evidence.view(), SOURCES.map(|(_, prior)| prior).into())?;
        Ok((Self { classes: lesson.classes.clone(), svm, forest, blend }, evidence))
    }

    pub fn ask(
        &self,
        topic: Topic,
        signals: ArrayView2<'_, f32>,
        homology: ArrayView3<'_, f32>,
    ) -> Result<Verdict> {
        let votes = self.forest.as_ref().map(|forest| forest.probabilities(signals)).transpose()?;
        let evidence = gather(&self.classes, self.svm.margins(signals)?, votes, homology)?;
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
