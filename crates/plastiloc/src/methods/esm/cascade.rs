//! Prediction: the default answers first, and the heads revise what it is unsure of.

use std::{collections::BTreeMap, sync::Arc};

use ndarray::Axis;
use plastiloc_seq::Protein;

use super::{Head, Part, session::Embedder, with_source};
use crate::{
    Compartment, Homologue, Location, Result,
    methods::default::{DefaultModel, Findings, Step, Topic, YES},
    stages::{Answer, Stage, Stages, in_chunks},
};

/// With less than this chance of being wrong, the default's answer stands. Import concerns the
/// whole proteome; the other topics concern few proteins, so they can afford a second look.
fn tolerance(topic: Topic) -> f32 {
    if topic == Topic::Import { 0.015 } else { 0.002 }
}

pub(crate) struct Cascade {
    pub(super) base: DefaultModel,
    pub(super) heads: BTreeMap<Topic, Head>,
    pub(super) embedder: Arc<Embedder>,
}

/// Proteins, and what is known of them so far.
type Chunk<'a> = (&'a [&'a Protein], Findings);

impl Cascade {
    fn examine<'a>(&self, proteins: &'a [&'a Protein], step: Step) -> Result<Vec<Chunk<'a>>> {
        let findings =
            in_chunks(proteins, |chunk| Ok(vec![(chunk.len(), self.base.examine(chunk, step)?)]))?;
        let mut rest = proteins;
        let mut chunks = Vec::from_iter(
            findings
                .into_iter()
                .map(|(size, findings)| (rest.split_off(..size).unwrap_or_default(), findings)),
        );
        // Earlier topics come first, because they decide how much the later ones matter.
        for (&topic, head) in &self.heads {
            self.revise(topic, head, &mut chunks)?;
        }
        Ok(chunks)
    }

    fn revise(&self, topic: Topic, head: &Head, chunks: &mut [Chunk<'_>]) -> Result<()> {
        let Some((part, question)) = Part::for_topic(topic).zip(self.base.questions.get(&topic))
        else {
            return Ok(());
        };
        let doubtful = |(proteins, findings): &Chunk<'_>| {
            Vec::from_iter(
                (0..proteins.len())
                    .filter(|&row| self.doubt(topic, findings, row) > tolerance(topic)),
            )
        };
        let rows = Vec::from_iter(chunks.iter().map(doubtful));
        // All the chunks are embedded together, so that the language model gets full batches.
        let sequences = chunks
            .iter()
            .zip(&rows)
            .flat_map(|((proteins, _), rows)| rows.iter().map(|&row| proteins[row].as_ref()));
        let margins = head.svm.margins(self.embedder.features(part, sequences).view())?;
        let mut rest = margins.view();
        for ((_, findings), rows) in chunks.iter_mut().zip(rows) {
            let Some(verdict) = findings.verdicts.get_mut(&topic) else { continue };
            let own;
            (own, rest) = rest.split_at(Axis(0), rows.len());
            let evidence =
                with_source(verdict.evidence.select(Axis(0), &rows).view(), own.to_owned())?;
            let revised = question.spread(topic, head.blend.probabilities(evidence.view())?);
            for (&row, probabilities) in rows.iter().zip(revised.outer_iter()) {
                verdict.probabilities.row_mut(row).assign(&probabilities);
            }
        }
        Ok(())
    }

    /// The chance that the topic applies to a protein and that its answer is wrong.
    fn doubt(&self, topic: Topic, findings: &Findings, row: usize) -> f32 {
        let Some(verdict) = findings.verdicts.get(&topic) else { return 0.0 };
        let stories = self.base.stories(findings, row);
        let both_origins = [Topic::ImportedCompartment, Topic::NativeCompartment]
            .iter()
            .all(|topic| self.heads.contains_key(topic));
        let applies = match topic {
            Topic::Import => {
                stories.imported / verdict.probabilities[[row, YES]].max(f32::MIN_POSITIVE)
            }
            Topic::ImportedCompartment if both_origins => 1.0 - stories.native(),
            Topic::NativeCompartment if both_origins => stories.native(),
            Topic::Membrane => {
                let places = findings.verdicts.get(&Topic::ImportedCompartment);
                (1.0 - stories.native())
                    * places.map_or(1.0, |places| {
                        places.probabilities[[row, Compartment::Envelope as usize]]
                    })
            }
            _ => 1.0,
        };
        applies
            * (1.0 - verdict.probabilities.row(row).fold(0.0, |highest: f32, &p| highest.max(p)))
    }

    fn answers<T>(
        &self,
        proteins: &[&Protein],
        step: Step,
        answer: impl Fn(&Findings, usize, &Protein) -> Answer<T>,
    ) -> Result<Vec<Answer<T>>> {
        let chunks = self.examine(proteins, step)?;
        let rows = chunks.iter().flat_map(|(proteins, findings)| {
            proteins.iter().enumerate().map(move |(row, protein)| (findings, row, protein))
        });
        Ok(rows.map(|(findings, row, protein)| answer(findings, row, protein)).collect())
    }
}

impl Stages for Cascade {
    fn screen(&self) -> Option<&dyn Stage<f32>> {
        self.base.screen().and(Some(self))
    }

    fn locate(&self) -> Option<&dyn Stage<Location>> {
        Some(self)
    }

    fn homologues(&self, protein: &Protein) -> Vec<Homologue> {
        self.base.homologues(protein)
    }
}

impl Stage<f32> for Cascade {
    fn score_names(&self) -> Vec<String> {
        Stage::<f32>::score_names(&self.base)
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<f32>>> {
        self.answers(proteins, Step::Screen, |findings, row, _| self.base.screening(findings, row))
    }
}

impl Stage<Location> for Cascade {
    fn score_names(&self) -> Vec<String> {
        Stage::<Location>::score_names(&self.base)
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        self.answers(proteins, Step::Locate, |findings, row, protein| {
            self.base.location(findings, row, protein)
        })
    }
}
