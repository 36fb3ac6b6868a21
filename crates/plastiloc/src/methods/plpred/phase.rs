use plastiloc_core::{Folds, Samples, Seed};
use plastiloc_encode::Encoder;
use plastiloc_svm::{ClassWeights, Kernel, Storage, Svm, SvmModel, Trial};

use super::Encoding;
use crate::{Example, Labels, PlastidType, Result};

/// Proteins this alike are one family, and stay in one fold.
const FAMILY_EVALUE: f64 = 1e-10;
const FOLDS: usize = 5;

/// One of PLpred's two questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Class 1 for plastid, and 0 for not.
    Plastid,
    /// The position of the [`PlastidType`].
    Type,
}

impl Phase {
    /// The class to learn from `labels`, if there is one. Most proteins of the other types are in
    /// chloroplasts too, so that type counts only when it stands alone.
    pub fn class(self, labels: &Labels) -> Option<usize> {
        use PlastidType::Chloroplast;
        match (self, &labels.plastid_types[..]) {
            (Self::Plastid, _) => labels.plastid.map(usize::from),
            (Self::Type, &([kind] | [Chloroplast, kind] | [kind, Chloroplast])) => {
                Some(kind as usize)
            }
            (Self::Type, _) => None,
        }
    }

    /// The number of classes.
    pub fn classes(self) -> usize {
        if self == Self::Plastid { 2 } else { PlastidType::ALL.len() }
    }

    /// The paper's settings (its Tables 6 and 8). Its cost factor j goes to every class but the
    /// first: to plastid proteins, and to the types other than chloroplast.
    pub fn svm(self, encoding: Encoding) -> Svm {
        let (gamma, c, j) = match (self, encoding) {
            (Self::Plastid, Encoding::Aac) => (370.0, 3.0, 1.0),
            (Self::Plastid, Encoding::Dipeptide) => (265.0, 6.0, 1.0),
            (Self::Plastid, Encoding::Pseaac) => (385.0, 2.0, 2.0),
            (Self::Plastid, Encoding::Ncc) => (20.0, 3.0, 2.0),
            (Self::Plastid, Encoding::Physicochemical) => (135.0, 2.0, 1.0),
            (Self::Type, Encoding::Aac) => (246.0, 1.0, 2.0),
            (Self::Type, Encoding::Dipeptide) => (210.0, 1.0, 2.0),
            (Self::Type, Encoding::Pseaac) => (225.0, 1.0, 2.0),
            (Self::Type, Encoding::Ncc) => (5.0, 2.0, 3.0),
            (Self::Type, Encoding::Physicochemical) => (37.0, 9.0, 1.0),
        };
        let weights = (0..self.classes()).map(|class| if class == 0 { 1.0 } else { j });
        Svm {
            kernel: Kernel::Rbf { gamma },
            c,
            class_weights: ClassWeights::Given(weights.collect()),
            ..Svm::default()
        }
    }
}

/// The examples that have a class in one phase.
#[derive(Debug, Clone)]
pub struct Dataset<'a> {
    /// The question.
    pub phase: Phase,
    /// The examples, in their order.
    pub examples: Vec<&'a Example>,
    /// Each one's class.
    pub classes: Vec<usize>,
}

impl<'a> Dataset<'a> {
    /// Picks them out; `None` unless they are of two classes or more.
    pub fn new(phase: Phase, examples: &'a [Example]) -> Option<Self> {
        let labelled = examples.iter().filter_map(|e| Some((e, phase.class(&e.labels)?)));
        let (examples, classes): (_, Vec<usize>) = labelled.unzip();
        classes.iter().any(|&class| class != classes[0]).then_some(Self {
            phase,
            examples,
            classes,
        })
    }

    /// Each example's family by homology.
    pub fn families(&self) -> Result<Vec<usize>> {
        Ok(plastiloc_align::families(&self.examples, FAMILY_EVALUE)?)
    }

    /// Five folds that keep `families` whole, or random ones if there are too few families.
    pub fn folds(&self, families: &[usize], seed: Seed) -> Result<Folds> {
        let grouped = Folds::grouped(&self.classes, families, FOLDS, seed)?;
        Ok(if grouped.count() == FOLDS {
            grouped
        } else {
            Folds::stratified(&self.classes, FOLDS, seed)?
        })
    }

    /// The model of all the examples, calibrated on their held-out answers, and those answers.
    pub fn fit(
        &self,
        encoding: Encoding,
        storage: Storage,
        folds: &Folds,
    ) -> Result<(SvmModel, Trial)> {
        let features = encoding.encode_all(&self.examples);
        let samples =
            Samples::new(features.view(), &self.classes)?.with_classes(self.phase.classes())?;
        let svm = Svm { storage, ..self.phase.svm(encoding) };
        let (machines, decision_values) = svm.fit_with_held_out(&samples, folds)?;
        let predictions = machines.winners(decision_values.view())?;
        let model = SvmModel::calibrate(machines, decision_values.view(), &self.classes)?;
        Ok((model, Trial { svm, decision_values, predictions }))
    }
}
