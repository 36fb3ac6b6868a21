use std::collections::BTreeMap;

use ndarray::{Array3, Axis};
use plastiloc_core::{Seed, math::argmax};
use plastiloc_encode::{Encoder, SignalGroup, Signals};
use rayon::prelude::*;

use super::{
    DefaultModel, Lesson, Topic, cleavage::Cleavage, question::Question, references::References,
};
use crate::{Error, Example, Labels, Method, Options, Origin, Result};

/// The E-value that joins two proteins into a family.
const FAMILY_EVALUE: f64 = 1e-5;

/// The choices behind a [`DefaultModel`]. The defaults are those of `plastiloc train`; the switches
/// are there to measure what each part is worth.
#[derive(Debug, Clone)]
pub struct Recipe {
    /// Seeds the folds and the forests.
    pub seed: Seed,
    /// Calibrate for a whole proteome, a tenth of it plastid, instead of for the examples' own mix.
    pub for_proteomes: bool,
    /// For each example, whether the model may carry its sequence to search for relatives; by
    /// default it carries all.
    pub references: Option<Vec<bool>>,
    /// Whether forests join the SVMs.
    pub forests: bool,
    /// Whether members of large families count for less.
    pub family_weights: bool,
    /// The signals to leave out.
    pub without_signals: Vec<SignalGroup>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            seed: Seed::default(),
            for_proteomes: false,
            references: None,
            forests: true,
            family_weights: true,
            without_signals: Vec::new(),
        }
    }
}

/// A topic's examples, and their evidence from members that did not see them.
pub(crate) type HeldOut = BTreeMap<Topic, (Lesson, Array3<f32>)>;

impl Recipe {
    /// The share of each class among the proteins to be predicted, if it differs from the examples'.
    pub(super) fn shares(&self, topic: Topic) -> Option<&'static [f32]> {
        match topic {
            // The organelles' shares exceed a proteome's, because their genomes are also run alone.
            Topic::Genome if self.for_proteomes => Some(&[0.94, 0.035, 0.025]),
            Topic::Import if self.for_proteomes => Some(&[0.9, 0.1]),
            _ => None,
        }
    }

    /// Fits every topic and cleavage site for which the examples hold labels.
    pub fn fit(&self, examples: &[Example]) -> Result<DefaultModel> {
        Ok(self.fit_with_held_out(examples)?.0)
    }

    pub(crate) fn fit_with_held_out(
        &self,
        examples: &[Example],
    ) -> Result<(DefaultModel, HeldOut)> {
        let signals = Signals.encode_all(examples);
        let families = plastiloc_align::families(examples, FAMILY_EVALUE)?;
        let is_reference = |row: &usize| {
            self.references.as_ref().is_none_or(|allowed| allowed.get(*row) == Some(&true))
        };
        let reference_rows = Vec::from_iter((0..examples.len()).filter(is_reference));
        let references =
            References::new(&Vec::from_iter(reference_rows.iter().map(|&row| &examples[row])))?;
        let search = |(row, example): (usize, &Example)| {
            references.relatives(
                example.as_ref(),
                example.labels.plastid != Some(false),
                reference_rows.binary_search(&row).ok(),
            )
        };
        let relatives: Vec<_> = examples.par_iter().enumerate().map(search).collect();

        let mut labels = Vec::from_iter(examples.iter().map(|example| example.labels.clone()));
        let (mut questions, mut constants, mut held_out) =
            (BTreeMap::new(), BTreeMap::new(), HeldOut::new());
        for &topic in Topic::ALL {
            let answers = Vec::from_iter(labels.iter().map(|labels| topic.answers(labels)));
            let mut given = answers.iter().flatten();
            let Some(first) = given.next() else { continue };
            if given.all(|class| class == first) {
                constants.insert(topic, *first);
                continue;
            }
            let features = |rows: &[usize]| {
                (
                    signals.select(Axis(0), rows),
                    references.support(topic, rows.iter().map(|&row| &relatives[row])),
                )
            };
            let lesson = Lesson::new(topic, &answers, &families, self)?;
            let (signals, homology) = features(&lesson.rows);
            let (question, evidence) =
                Question::fit(topic, &lesson, signals.view(), homology.view(), self)?;
            if topic == Topic::Genome {
                // The later topics differ by origin, so proteins that lack one get the likeliest.
                let unknown =
                    Vec::from_iter((0..labels.len()).filter(|&row| labels[row].origin.is_none()));
                let (signals, homology) = features(&unknown);
                let verdict = question.ask(topic, signals.view(), homology.view())?;
                for (&row, p) in unknown.iter().zip(verdict.probabilities.outer_iter()) {
                    labels[row].origin = Some(Origin::ALL[argmax(p)]);
                }
            }
            questions.insert(topic, question);
            held_out.insert(topic, (lesson, evidence));
        }

        let site = |end: fn(&Labels) -> Option<usize>| {
            Cleavage::fit(
                examples
                    .iter()
                    .filter_map(|example| Some((example.as_ref(), end(&example.labels)?))),
            )
        };
        let (transit_site, thylakoid_site) =
            rayon::join(|| site(|l| l.transit_end), || site(|l| l.thylakoid_transit_end));
        if questions.is_empty() && transit_site.is_none() && thylakoid_site.is_none() {
            let needs =
                "proteins of at least two locations, origins or pathways, or cleavage sites";
            return Err(Error::NoLabels { method: Method::Default, needs });
        }
        Ok((
            DefaultModel { questions, constants, references, transit_site, thylakoid_site },
            held_out,
        ))
    }
}

impl DefaultModel {
    /// Fits the default [`Recipe`].
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        Recipe { seed: options.seed, ..Recipe::default() }.fit(examples)
    }
}
