//! Plastiloc's own predictor.
//!
//! The whole question is cut into [`Topic`]s, such as "which genome?" and "Sec or Tat?". Each is
//! answered the same way: an SVM and a forest read the protein's targeting signals, a search finds
//! its annotated relatives, and a blend fitted on held-out families turns the three into
//! probabilities. Two linear scans place the cleavage sites.

mod cleavage;
mod lesson;
mod locate;
mod machine;
mod question;
mod references;
mod screen;
mod topic;
mod train;

use std::collections::BTreeMap;

use ndarray::{Array2, Array3};
use plastiloc_encode::{Encoder, Signals};
use plastiloc_seq::Protein;
use serde::{Deserialize, Serialize};

use self::{
    cleavage::Cleavage,
    question::Question,
    references::{Reference, References, Relatives},
};
pub(crate) use self::{lesson::Lesson, machine::Machine, question::SOURCES, topic::YES};
pub use self::{topic::Topic, train::Recipe};
use crate::{
    Homologue, Location, Result,
    stages::{Stage, Stages},
};

/// The fitted default predictor.
#[derive(Debug, Serialize, Deserialize)]
pub struct DefaultModel {
    /// The topics whose examples showed at least two answers.
    pub(crate) questions: BTreeMap<Topic, Question>,
    /// The topics whose examples all agreed, and on what.
    constants: BTreeMap<Topic, usize>,
    references: References,
    transit_site: Option<Cleavage>,
    thylakoid_site: Option<Cleavage>,
}

/// What a batch of proteins has shown, and what follows from it.
pub(crate) struct Findings {
    relatives: Vec<Relatives>,
    pub(crate) verdicts: BTreeMap<Topic, Verdict>,
}

/// One topic's answers for a batch.
pub(crate) struct Verdict {
    /// By protein, class seen in training and source.
    pub(crate) evidence: Array3<f32>,
    /// By protein and class of the topic.
    pub(crate) probabilities: Array2<f32>,
}

/// The two stages, which differ in their topics and in how hard they look for relatives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Screen,
    Locate,
}

impl DefaultModel {
    pub(crate) fn examine(&self, proteins: &[&Protein], step: Step) -> Result<Findings> {
        let signals = Signals.encode_all(proteins);
        let search = |protein: &&Protein| {
            self.references.relatives(&protein.residues, step == Step::Locate, None)
        };
        let relatives = Vec::from_iter(proteins.iter().map(search));
        let mut verdicts = BTreeMap::new();
        for (&topic, question) in
            self.questions.iter().filter(|(topic, _)| step == Step::Locate || topic.screens())
        {
            let homology = self.references.support(topic, relatives.iter());
            verdicts.insert(topic, question.ask(topic, signals.view(), homology.view())?);
        }
        Ok(Findings { relatives, verdicts })
    }

    /// The probability of one class of a topic, if the examples said anything about the topic.
    fn probability(
        &self,
        findings: &Findings,
        row: usize,
        topic: Topic,
        class: usize,
    ) -> Option<f32> {
        let learned =
            findings.verdicts.get(&topic).map(|verdict| verdict.probabilities[[row, class]]);
        learned.or_else(|| self.constants.get(&topic).map(|&only| f32::from(only == class)))
    }
}

impl Stages for DefaultModel {
    fn screen(&self) -> Option<&dyn Stage<f32>> {
        self.questions.contains_key(&Topic::Import).then_some(self)
    }

    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self)
    }

    fn homologues(&self, protein: &Protein) -> Vec<Homologue> {
        let Relatives { close, located } = self.references.relatives(&protein.residues, true, None);
        let mut relatives = [close, located].concat();
        relatives.sort_by(|a, b| b.bits.total_cmp(&a.bits).then(a.entry.cmp(&b.entry)));
        relatives.dedup_by_key(|relative| relative.entry);
        let homologue = |relative| {
            let Reference { id, labels } = self.references.get(relative)?;
            Some(Homologue { id: id.clone(), labels: labels.clone(), bits: relative.bits })
        };
        relatives.iter().filter_map(homologue).collect()
    }
}
