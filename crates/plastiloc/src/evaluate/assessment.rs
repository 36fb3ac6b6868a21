use std::fmt::Display;

use plastiloc_metrics::{
    Binary, Confusion, Estimate, MultiLabel, auc, bootstrap, calibration_error, mean,
};

use super::Outcome;
use crate::{Class, Compartment, EnvelopeMembrane, Labels, Location, Origin, Pathway, PlastidType};

/// One figure of an [`Assessment`].
#[derive(Debug, Clone, PartialEq)]
pub struct Measure {
    /// The question and the score, such as `plastid_mcc` or `class_kappa`.
    pub name: String,
    /// Its value, with the 95% bootstrap interval over proteins.
    pub estimate: Estimate,
    /// The number of proteins that it is measured on.
    pub proteins: usize,
}

/// The calls for one single-answer question.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassCounts {
    /// The question, such as `compartment`.
    pub question: &'static str,
    /// The name of each class; the last stands for any other answer, or none.
    pub classes: Vec<String>,
    /// The counts, by position in `classes`.
    pub confusion: Confusion,
}

/// Every figure that some outcomes support: a question counts if it has both labels and answers.
/// A protein without an answer then counts as wrong.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    /// The figures.
    pub measures: Vec<Measure>,
    /// The confusion matrices.
    pub counts: Vec<ClassCounts>,
    /// Whether each protein is plastid, and its `p_plastid`.
    pub plastid_scores: Vec<(bool, f32)>,
    /// Whether each first compartment is right, and its `p_compartment`.
    pub compartment_scores: Vec<(bool, f32)>,
}

type Pair<'a> = (&'a Labels, &'a Location);

impl Assessment {
    /// Measures pooled outcomes.
    pub fn of(outcomes: &[Outcome<'_>]) -> Self {
        let mut assessment = Self::default();
        assessment.first_stage(outcomes);
        let pairs =
            outcomes.iter().map(|outcome| (&outcome.example.labels, &outcome.prediction.location));
        let pairs: Vec<Pair<'_>> =
            pairs.filter(|(labels, _)| labels.plastid != Some(false)).collect();
        assessment.single_answers(&pairs);
        assessment.compartment_sets(&pairs);
        assessment.cleavage_sites(&pairs);
        assessment
    }

    /// The measure with this name, if the outcomes support it.
    pub fn get(&self, name: &str) -> Option<Estimate> {
        self.measures.iter().find(|measure| measure.name == name).map(|measure| measure.estimate)
    }

    fn add<T: Clone + Sync>(
        &mut self,
        name: impl Into<String>,
        samples: &[T],
        score: impl Fn(&[T]) -> f64 + Sync,
    ) {
        if !samples.is_empty() && !score(samples).is_nan() {
            self.measures.push(Measure {
                name: name.into(),
                estimate: bootstrap(samples, score),
                proteins: samples.len(),
            });
        }
    }

    fn first_stage(&mut self, outcomes: &[Outcome<'_>]) {
        let labelled =
            outcomes.iter().filter_map(|o| Some((o.example.labels.plastid?, &o.prediction)));
        if labelled.clone().all(|(_, prediction)| prediction.plastid.is_none()) {
            return;
        }
        let calls =
            Vec::from_iter(labelled.clone().map(|(truth, p)| (truth, p.plastid == Some(true))));
        let binary = |calls: &[(bool, bool)]| Binary::from_iter(calls.iter().copied());
        if calls.iter().any(|(truth, _)| *truth != calls[0].0) {
            self.add("plastid_mcc", &calls, |calls| binary(calls).mcc());
            self.add("plastid_precision", &calls, |calls| binary(calls).precision());
        }
        self.add("plastid_sensitivity", &calls, |calls| binary(calls).sensitivity());
        self.add("plastid_specificity", &calls, |calls| binary(calls).specificity());
        self.add("plastid_accuracy", &calls, |calls| binary(calls).accuracy());
        let scores = Vec::from_iter(labelled.filter_map(|(truth, p)| Some((truth, p.p_plastid?))));
        self.add("plastid_auc", &scores, auc);
        self.add("plastid_calibration_error", &scores, calibration_error);
        self.plastid_scores = scores;
        let confusion =
            calls.iter().map(|&(truth, call)| (usize::from(!truth), usize::from(!call))).collect();
        self.counts.push(ClassCounts {
            question: "plastid",
            classes: ["yes", "no", "NA"].map(String::from).into(),
            confusion,
        });
    }

    fn single_answers(&mut self, pairs: &[Pair<'_>]) {
        fn sole<T: Copy>(values: &[T]) -> Option<T> {
            values.first().copied().filter(|_| values.len() == 1)
        }
        let pairs = || pairs.iter();
        self.question("class", Class::ALL, pairs().map(|(l, p)| (l.class(), p.class())));
        self.question(
            "compartment",
            Compartment::ALL,
            pairs().map(|(l, p)| (l.sole_compartment(), p.compartments.first().copied())),
        );
        self.question("origin", Origin::ALL, pairs().map(|(l, p)| (l.origin, p.origin)));
        self.question(
            "plastid_type",
            PlastidType::ALL,
            pairs().map(|(l, p)| (sole(&l.plastid_types), p.plastid_type)),
        );
        // These two are asked only once the compartment is right.
        let membranes = pairs().map(|(l, p)| (sole(&l.envelope_membranes), p.envelope_membrane));
        self.question(
            "envelope_membrane",
            EnvelopeMembrane::ALL,
            membranes.filter(|(_, call)| call.is_some()),
        );
        let pathways = pairs().map(|(l, p)| (l.pathway, p.pathway));
        self.question("pathway", Pathway::ALL, pathways.filter(|(_, call)| call.is_some()));
    }

    fn question<T: Copy + PartialEq + Display>(
        &mut self,
        question: &'static str,
        classes: &[T],
        pairs: impl Iterator<Item = (Option<T>, Option<T>)>,
    ) {
        let index =
            |value: Option<T>| classes.iter().take_while(|&&class| Some(class) != value).count();
        let calls = Vec::from_iter(
            pairs
                .filter(|(truth, _)| truth.is_some())
                .map(|(truth, call)| (index(truth), index(call))),
        );
        if calls.iter().all(|&(_, call)| call == classes.len()) {
            return;
        }
        let confusion = |calls: &[(usize, usize)]| Confusion::from_iter(calls.iter().copied());
        self.add(format!("{question}_kappa"), &calls, |calls| confusion(calls).kappa());
        self.add(format!("{question}_accuracy"), &calls, |calls| confusion(calls).accuracy());
        self.add(format!("{question}_mean_recall"), &calls, |calls| confusion(calls).mean_recall());
        let classes = classes.iter().map(T::to_string).chain(["NA".into()]).collect();
        self.counts.push(ClassCounts { question, classes, confusion: confusion(&calls) });
    }

    fn compartment_sets(&mut self, pairs: &[Pair<'_>]) {
        let known = Vec::from_iter(
            pairs.iter().copied().filter(|(labels, _)| !labels.compartments.is_empty()),
        );
        if known.iter().all(|(_, location)| location.compartments.is_empty()) {
            return;
        }
        let sets = |pairs: &[Pair<'_>]| {
            MultiLabel::new(pairs.iter().map(|(l, p)| (&l.compartments[..], &p.compartments[..])))
        };
        self.add("multilabel_exact_match", &known, |pairs| sets(pairs).exact_match);
        self.add("multilabel_accuracy", &known, |pairs| sets(pairs).accuracy);
        self.add("multilabel_precision", &known, |pairs| sets(pairs).precision);
        self.add("multilabel_recall", &known, |pairs| sets(pairs).recall);
        self.add("multilabel_f1", &known, |pairs| sets(pairs).f1);
        let scored = |(l, p): &Pair<'_>| {
            Some((l.compartments.contains(p.compartments.first()?), p.p_compartment?))
        };
        let scores = Vec::from_iter(known.iter().filter_map(scored));
        self.add("compartment_calibration_error", &scores, calibration_error);
        self.compartment_scores = scores;
    }

    fn cleavage_sites(&mut self, pairs: &[Pair<'_>]) {
        let transit = pairs.iter().map(|(l, p)| (l.transit_end, p.transit_end));
        let thylakoid =
            pairs.iter().map(|(l, p)| (l.thylakoid_transit_end, p.thylakoid_transit_end));
        for (name, sites) in [
            ("transit_end", Vec::from_iter(transit)),
            ("thylakoid_transit_end", Vec::from_iter(thylakoid)),
        ] {
            let misses = sites.iter().filter_map(|&(truth, call)| {
                truth.map(|truth| call.map(|call| call.abs_diff(truth)))
            });
            let misses: Vec<Option<usize>> = misses.collect();
            for (tolerance, suffix) in [(0, "exact"), (5, "within_5")] {
                let hit =
                    |miss: &Option<usize>| f64::from(miss.is_some_and(|miss| miss <= tolerance));
                if misses.iter().any(Option::is_some) {
                    self.add(format!("{name}_{suffix}"), &misses, |misses| {
                        mean(misses.iter().map(hit))
                    });
                }
            }
        }
    }
}
