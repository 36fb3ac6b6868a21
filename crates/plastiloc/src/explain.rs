use std::ops::Range;

use plastiloc_encode::{LumenSignal, membrane_helices};
use plastiloc_seq::Protein;
use rayon::prelude::*;

use crate::{Compartment, Labels, Prediction, Predictor, Result};

/// The evidence behind one prediction. Ranges count positions from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// The prediction, as [`Predictor::predict`] gives it.
    pub prediction: Prediction,
    /// The scores that were computed, by name; the first stage's also if the call is "not plastid".
    pub scores: Vec<(String, f32)>,
    /// The likely membrane helices after any cleaved peptide.
    pub helices: Vec<Range<usize>>,
    /// The parts of the thylakoid transit peptide, if the protein is thought to have one.
    pub lumen_signal: Option<LumenSignal>,
    /// The model's annotated proteins that are related to this one, the best first.
    pub homologues: Vec<Homologue>,
}

/// An annotated relative.
#[derive(Debug, Clone, PartialEq)]
pub struct Homologue {
    /// Its identifier; in embedded models, a UniProt accession.
    pub id: String,
    /// What the model was told about it.
    pub labels: Labels,
    /// The score of their alignment.
    pub bits: f32,
}

impl Predictor {
    /// Predicts, and gathers the evidence.
    pub fn explain(&self, proteins: &[Protein]) -> Result<Vec<Explanation>> {
        let names = self.score_names()?;
        let explain = |(protein, prediction): (&Protein, Prediction)| {
            let (location, scored) = (&prediction.location, prediction.plastid.is_some());
            let crosses = location.thylakoid_transit_end.is_some()
                || location.compartments.contains(&Compartment::ThylakoidLumen);
            let scores = names.iter().cloned().zip(prediction.scores.iter().copied());
            Explanation {
                scores: scores.filter(|(_, score)| !score.is_nan()).collect(),
                helices: if scored { location.mature_helices(protein) } else { Vec::new() },
                lumen_signal: LumenSignal::find(&protein.residues).filter(|_| crosses),
                homologues: if scored { self.model.homologues(protein) } else { Vec::new() },
                prediction,
            }
        };
        Ok(proteins.par_iter().zip(self.predict(proteins)?).map(explain).collect())
    }
}

impl crate::Location {
    /// The likely membrane helices of `protein` whose middles lie after its cleaved peptides.
    pub fn mature_helices(&self, protein: &Protein) -> Vec<Range<usize>> {
        let cleaved = self.thylakoid_transit_end.or(self.transit_end).unwrap_or(0);
        let mut helices = membrane_helices(&protein.residues);
        helices.retain(|helix| helix.start.midpoint(helix.end) >= cleaved);
        helices
    }
}
