//! "Plastid or not?": a protein is in the plastid if the plastome encodes it, or if the nucleus
//! does and the plastid imports it.

use plastiloc_seq::Protein;

use super::{DefaultModel, Findings, Step, Topic, topic::YES};
use crate::{
    Flag, Origin, Result,
    stages::{Answer, Stage, in_chunks},
};

/// The probabilities of a protein's possible stories.
pub(crate) struct Stories {
    pub imported: f32,
    pub plastid_encoded: f32,
    pub mitochondrion_encoded: f32,
}

impl Stories {
    /// The probability that the plastome encodes the protein, given that it is in the plastid.
    pub fn native(&self) -> f32 {
        self.plastid_encoded / (self.plastid_encoded + self.imported).max(f32::MIN_POSITIVE)
    }
}

impl DefaultModel {
    pub(crate) fn stories(&self, findings: &Findings, row: usize) -> Stories {
        let genome =
            |origin: Origin| self.probability(findings, row, Topic::Genome, origin as usize);
        let import = findings
            .verdicts
            .get(&Topic::Import)
            .map_or(1.0, |verdict| verdict.probabilities[[row, YES]]);
        Stories {
            imported: genome(Origin::Nuclear).unwrap_or(1.0) * import,
            plastid_encoded: genome(Origin::Plastid).unwrap_or(0.0),
            mitochondrion_encoded: genome(Origin::Mitochondrial).unwrap_or(0.0),
        }
    }

    pub(crate) fn screening(&self, findings: &Findings, row: usize) -> Answer<f32> {
        let Stories { imported, plastid_encoded, mitochondrion_encoded } =
            self.stories(findings, row);
        let [svm, _, homology, _] = self.evidence_for(findings, row, Topic::Import, YES);
        Answer {
            value: (imported + plastid_encoded).min(1.0),
            scores: vec![imported, plastid_encoded, mitochondrion_encoded, svm, homology],
            flags: Flag::those([(mitochondrion_encoded > 0.5, Flag::MitochondrionEncoded)])
                .collect(),
        }
    }

    /// What each source says for one class; NaN if the topic or the class was not learned.
    pub(super) fn evidence_for(
        &self,
        findings: &Findings,
        row: usize,
        topic: Topic,
        class: usize,
    ) -> [f32; 4] {
        let value = |source| {
            let position =
                self.questions.get(&topic)?.classes().iter().position(|&seen| seen == class)?;
            findings.verdicts.get(&topic)?.evidence.get([row, position, source]).copied()
        };
        std::array::from_fn(|source| value(source).unwrap_or(f32::NAN))
    }
}

impl Stage<f32> for DefaultModel {
    fn score_names(&self) -> Vec<String> {
        [
            "p_imported",
            "p_plastid_encoded",
            "p_mitochondrion_encoded",
            "svm_import",
            "homology_import",
        ]
        .map(String::from)
        .into()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<f32>>> {
        in_chunks(proteins, |chunk| {
            let findings = self.examine(chunk, Step::Screen)?;
            Ok((0..chunk.len()).map(|row| self.screening(&findings, row)).collect())
        })
    }
}
