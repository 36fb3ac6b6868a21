//! Which proteins are tested against which references, and with whose choice of features.

use anyhow::{Result, ensure};
use ndarray::Array2;
use plastiloc::{
    Compartment, Table,
    align::families,
    core::{Folds, Seed, math::argmax},
    knn::{Knn, Validation, nearest},
    methods::bsknn::{Comparison, Design},
    seq::Residue,
};

/// A protein's compartment, and the one predicted.
pub type Call = (Compartment, Compartment);

pub struct Protocols {
    all: Comparison,
    families: Vec<usize>,
    folds: Folds,
    /// For each fold, what was chosen without it.
    designs: Vec<Design>,
}

impl Protocols {
    pub fn new(table: &Table) -> Result<Self> {
        let all = Comparison::new(&table.examples)?;
        let folds =
            Folds::from_keys(&Vec::from_iter(table.examples.iter().map(|e| e.note("fold"))));
        let complete = all.bits().nrows() == table.examples.len() && folds.count() == 5;
        ensure!(complete, "every protein needs one compartment and one of five folds");
        let designs = designs_without(&all, &folds)?;
        Ok(Self {
            families: families(&table.examples, plastiloc::evaluate::Split::FAMILY_EVALUE)?,
            all,
            folds,
            designs,
        })
    }

    pub fn designs(&self) -> &[Design] {
        &self.designs
    }

    /// What was chosen on S60_A.
    pub fn paper_design(&self) -> &Design {
        &self.designs[self.last_fold()]
    }

    fn last_fold(&self) -> usize {
        self.folds.count() - 1
    }

    pub fn five_folds(&self) -> Result<Vec<Call>> {
        nested(&self.all, &self.folds, &self.designs, &self.folds)
    }

    pub fn jackknife(&self) -> Result<Vec<Call>> {
        nested(&self.all, &self.folds, &self.designs, &Folds::leave_one_out(self.families.len()))
    }

    pub fn family_folds(&self) -> Result<Vec<Call>> {
        let folds = self.all.samples()?.with_groups(&self.families)?.folds(5, Seed::default())?;
        nested(&self.all, &folds, &designs_without(&self.all, &folds)?, &folds)
    }

    /// The cross-validation of S60_A, and the test on S60_B.
    pub fn paper_split(&self) -> Result<(Vec<Call>, Vec<Call>)> {
        let Design { knn, selection, .. } = self.paper_design();
        let (part, folds) = without(&self.all, &self.folds, self.last_fold())?;
        let all = held_out(&self.all, true, &self.folds, *knn, &selection.features)?;
        let independent = self.folds.split(self.last_fold()).1.into_iter().map(|row| all[row]);
        Ok((held_out(&part, true, &folds, *knn, &selection.features)?, independent.collect()))
    }

    /// The cross-validation of S60_A on the composition: weighted, then Euclidean.
    pub fn with_k(&self, k: usize) -> Result<[Vec<Call>; 2]> {
        let (part, folds) = without(&self.all, &self.folds, self.last_fold())?;
        let calls = |weighted| held_out(&part, weighted, &folds, Knn { k }, &composition());
        Ok([calls(true)?, calls(false)?])
    }

    /// Five folds with no feature selection, and K chosen inside each.
    pub fn composition_alone(&self, weighted: bool) -> Result<Vec<Call>> {
        let mut calls = Vec::new();
        for (fold, test) in self.folds.members().into_iter().enumerate() {
            let (part, inner) = without(&self.all, &self.folds, fold)?;
            let samples = part.samples()?;
            let knn = Validation::new(&samples, similarities(&part, weighted).view(), &inner)?
                .best_k(Comparison::HIGHEST_K, &composition())?;
            let all = held_out(&self.all, weighted, &self.folds, knn, &composition())?;
            calls.extend(test.into_iter().map(|row| all[row]));
        }
        Ok(calls)
    }

    /// The compartment of the highest bit score outside the fold, however low that is.
    pub fn best_hit(&self) -> Result<Vec<Call>> {
        let (samples, bits) = (self.all.samples()?, self.all.bits());
        let best = |(row, &fold): (usize, &usize)| {
            let train = self.folds.split(fold).0;
            samples.labels()[train[argmax(train.iter().map(|&other| bits[[row, other]]))]]
        };
        paired(&self.all, self.folds.fold_of().iter().enumerate().map(best).collect())
    }

    /// Each protein is among its own references.
    pub fn self_consistency(&self) -> Result<Vec<Call>> {
        let (Design { knn, selection, .. }, samples) = (self.paper_design(), self.all.samples()?);
        let features = samples.features().select(ndarray::Axis(1), &selection.features);
        let model = knn.fit(&samples.with_features(features.view())?)?;
        paired(&self.all, nearest(model.distances(features.view(), self.all.bits())?.view()))
    }
}

fn composition() -> Vec<usize> {
    (0..Residue::STANDARD).collect()
}

/// The proteins outside one fold, in their remaining folds.
fn without(all: &Comparison, folds: &Folds, fold: usize) -> Result<(Comparison, Folds)> {
    let rows = folds.split(fold).0;
    let inner = Vec::from_iter(rows.iter().map(|&row| folds.fold_of()[row]));
    Ok((all.select(&rows)?, Folds::from_keys(&inner)))
}

fn designs_without(all: &Comparison, folds: &Folds) -> Result<Vec<Design>> {
    let design = |fold| {
        let (part, inner) = without(all, folds, fold)?;
        Ok(part.design(&inner)?)
    };
    (0..folds.count()).map(design).collect()
}

/// Tests each protein with the design chosen without its fold, and references outside its part
/// of `hidden`.
fn nested(
    all: &Comparison,
    folds: &Folds,
    designs: &[Design],
    hidden: &Folds,
) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    for (test, Design { knn, selection, .. }) in folds.members().into_iter().zip(designs) {
        let all = held_out(all, true, hidden, *knn, &selection.features)?;
        calls.extend(test.into_iter().map(|row| all[row]));
    }
    Ok(calls)
}

fn held_out(
    proteins: &Comparison,
    weighted: bool,
    folds: &Folds,
    knn: Knn,
    features: &[usize],
) -> Result<Vec<Call>> {
    let samples = proteins.samples()?;
    let validation = Validation::new(&samples, similarities(proteins, weighted).view(), folds)?;
    paired(proteins, nearest(validation.distances(knn, features)?.view()))
}

fn similarities(proteins: &Comparison, weighted: bool) -> Array2<f32> {
    proteins.bits().mapv(|bits| if weighted { bits } else { 1.0 })
}

fn paired(proteins: &Comparison, classes: Vec<usize>) -> Result<Vec<Call>> {
    let (samples, named) = (proteins.samples()?, proteins.compartments());
    Ok(samples.labels().iter().zip(classes).map(|(&own, call)| (named[own], named[call])).collect())
}
