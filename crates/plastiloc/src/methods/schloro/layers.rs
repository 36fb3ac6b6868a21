//! The two layers of SVMs. They work on descriptions, so that folds can share the profile search.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};
use plastiloc_core::{Error as NumericError, Seed};
use serde::{Deserialize, Serialize};

use super::{Description, Signal, Site, Verdict, detector::Detector, profiles::WIDTH};
use crate::{Labels, Result};

/// With fewer plastid proteins than this on either side, a signal is learned from all proteins.
const ENOUGH_PLASTID: usize = 30;

/// A protein to learn from.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    /// Its features.
    pub description: &'a Description,
    /// What is known about it.
    pub labels: &'a Labels,
    /// Rows of one family are held out together while settings are tuned.
    pub family: usize,
}

/// Both layers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Layers {
    /// Predicts signals.
    pub first: FirstLayer,
    /// Predicts compartments from the description and those signals.
    pub second: SecondLayer,
}

impl Layers {
    /// Fits the first layer, then the second on the first's held-out predictions. With `tuned`,
    /// each SVM takes its settings from there instead of searching, which is several times faster.
    pub fn fit(rows: &[Row<'_>], seed: Seed, tuned: Option<&Self>) -> Result<Self> {
        let (first, signals) = FirstLayer::fit(rows, seed, tuned.map(|tuned| &tuned.first))?;
        let second = SecondLayer::fit(rows, signals.view(), seed, tuned.map(|t| &t.second))?;
        Ok(Self { first, second })
    }

    /// One verdict per description.
    pub fn verdicts(&self, descriptions: &[&Description]) -> Result<Vec<Verdict>> {
        self.second.verdicts(descriptions, self.first.probabilities(descriptions)?.view())
    }
}

/// One SVM for each signal whose labels held both answers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FirstLayer(Vec<(Signal, Detector)>);

impl FirstLayer {
    /// The layer, and for each row the [probabilities](Self::probabilities) of SVMs that did not
    /// train on it.
    pub fn fit(rows: &[Row<'_>], seed: Seed, tuned: Option<&Self>) -> Result<(Self, Array2<f32>)> {
        let (descriptions, families) = split(rows);
        let (mut detectors, mut columns) = (Vec::new(), Vec::new());
        for &signal in Signal::ALL {
            let features = matrix(descriptions.iter().map(|d| d.for_signal(signal)));
            let tuned = tuned.and_then(|tuned| find(&tuned.0, signal));
            let answers = answers_for(signal, rows);
            let fitted = Detector::fit(features.view(), &answers, &families, seed, tuned)?;
            if let Some((detector, held_out)) = fitted {
                detectors.push((signal, detector));
                columns.push(held_out);
            }
        }
        Ok((Self(detectors), side_by_side(rows.len(), &columns)))
    }

    /// The signals that it predicts.
    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        self.0.iter().map(|(signal, _)| *signal)
    }

    /// One row per description and one column for each of the [`signals`](Self::signals).
    pub fn probabilities(&self, descriptions: &[&Description]) -> Result<Array2<f32>> {
        let column = |(signal, detector): &(Signal, Detector)| {
            detector
                .probabilities(matrix(descriptions.iter().map(|d| d.for_signal(*signal))).view())
        };
        let columns: Vec<_> = self.0.iter().map(column).collect::<Result<_>>()?;
        Ok(side_by_side(descriptions.len(), &columns))
    }
}

/// The known answers, from plastid proteins alone where those are enough.
fn answers_for(signal: Signal, rows: &[Row<'_>]) -> Vec<Option<bool>> {
    let answer = |row: &Row<'_>| signal.of(row.labels);
    let in_plastid = |row: &Row<'_>| answer(row).filter(|_| row.labels.plastid == Some(true));
    let plastid = Vec::from_iter(rows.iter().map(in_plastid));
    let enough = |side| plastid.iter().filter(|&&a| a == Some(side)).count() >= ENOUGH_PLASTID;
    if enough(true) && enough(false) { plastid } else { rows.iter().map(answer).collect() }
}

/// One SVM for each site that had proteins, or none for a site that had them all.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SecondLayer(Vec<(Site, Option<Detector>)>);

impl SecondLayer {
    /// Learns from the rows that have compartments. `signals` has any number of further features,
    /// for every row.
    pub fn fit(
        rows: &[Row<'_>],
        signals: ArrayView2<'_, f32>,
        seed: Seed,
        tuned: Option<&Self>,
    ) -> Result<Self> {
        let (descriptions, families) = split(rows);
        let features = with_signals(&descriptions, signals)?;
        let fit = |site: Site| {
            let answers = Vec::from_iter(rows.iter().map(|row| site.of(row.labels)));
            let tuned = tuned.and_then(|tuned| find(&tuned.0, site)?.as_ref());
            let fitted = Detector::fit(features.view(), &answers, &families, seed, tuned)?;
            Ok((site, fitted.map(|(detector, _)| detector)))
        };
        let sites = Site::learnable(rows.iter().map(|row| row.labels))?;
        sites.into_iter().map(fit).collect::<Result<_>>().map(Self)
    }

    /// The sites that it predicts.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.0.iter().map(|(site, _)| *site)
    }

    /// One verdict per description, given the same further features as in training.
    pub fn verdicts(
        &self,
        descriptions: &[&Description],
        signals: ArrayView2<'_, f32>,
    ) -> Result<Vec<Verdict>> {
        let features = with_signals(descriptions, signals)?;
        let column = |(_, detector): &(Site, Option<Detector>)| match detector {
            Some(detector) => detector.probabilities(features.view()),
            None => Ok(Array1::ones(descriptions.len())),
        };
        let columns: Vec<_> = self.0.iter().map(column).collect::<Result<_>>()?;
        let verdict = |row| self.sites().zip(columns.iter().map(move |c| c[row])).collect();
        Ok((0..descriptions.len()).map(verdict).collect())
    }
}

fn split<'a>(rows: &[Row<'a>]) -> (Vec<&'a Description>, Vec<usize>) {
    rows.iter().map(|row| (row.description, row.family)).unzip()
}

fn find<K: PartialEq, V>(pairs: &[(K, V)], wanted: K) -> Option<&V> {
    pairs.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value)
}

fn matrix<'a>(rows: impl Iterator<Item = &'a [f32; WIDTH]>) -> Array2<f32> {
    Vec::from_iter(rows.copied()).into()
}

fn side_by_side(rows: usize, columns: &[Array1<f32>]) -> Array2<f32> {
    Array2::from_shape_fn((rows, columns.len()), |(row, column)| columns[column][row])
}

fn with_signals(
    descriptions: &[&Description],
    signals: ArrayView2<'_, f32>,
) -> Result<Array2<f32>> {
    NumericError::check_size("rows of signals", descriptions.len(), signals.nrows())?;
    let basic = matrix(descriptions.iter().map(|description| &description.whole));
    Ok(concatenate![Axis(1), basic, signals])
}
