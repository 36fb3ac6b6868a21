//! Where a presequence ends: a softmax over the candidate sites.

use std::sync::OnceLock;

use ndarray::{Array1, s};
use plastiloc_core::math::{argmax, softmax};
use plastiloc_encode::{SiteWeights, Sites};
use plastiloc_seq::Residue;
use plastiloc_stack::minimize;
use serde::{Deserialize, Serialize};

const PENALTY: f32 = 2.0;
/// Annotated sites are often a residue or two off, so this share of each goes to its neighbours.
const BLUR: f32 = 0.25;
/// A site is chosen for the probability that the true one is this near,
const NEAR: usize = 5;
/// plus this much of the probability that it is the true one.
const EXACT: f32 = 0.4;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cleavage {
    weights: Vec<f32>,
    #[serde(skip)]
    tables: OnceLock<SiteWeights>,
}

impl Cleavage {
    /// Learns from sequences and their peptides' lengths; `None` if no length is in range.
    pub fn fit<'a>(peptides: impl Iterator<Item = (&'a [Residue], usize)>) -> Option<Self> {
        let examples = Vec::from_iter(peptides.filter_map(|(residues, end)| {
            let sites = Sites::new(residues);
            let nearness = Array1::from_iter(
                sites.lengths().map(|length| (-(length.abs_diff(end).min(40) as f32) / 2.0).exp()),
            );
            let mut target = &nearness * (BLUR / nearness.sum());
            target[sites.lengths().position(|length| length == end)?] += 1.0 - BLUR;
            Some((sites, target))
        }));
        if examples.is_empty() {
            return None;
        }
        let weights = minimize(Array1::zeros(SiteWeights::width()), 50, |weights| {
            let (tables, mut gradient) =
                (SiteWeights::new(&weights.to_vec()), SiteWeights::new(&[]));
            let mut loss = f64::from(PENALTY * weights.dot(weights)) / 2.0;
            for (sites, target) in &examples {
                let scores = sites.scores(&tables);
                let mut errors = scores.to_vec();
                loss += f64::from(softmax(&mut errors) - scores.dot(target));
                errors.iter_mut().zip(target).for_each(|(error, wanted)| *error -= wanted);
                sites.accumulate(&errors, &mut gradient);
            }
            (loss, gradient.totals() + weights * PENALTY)
        });
        Some(Self { weights: weights.to_vec(), tables: OnceLock::new() })
    }

    /// The best peptide length up to `longest`, if there is a site that early.
    pub fn place(&self, sites: &Sites, longest: usize) -> Option<usize> {
        let mut scores =
            sites.scores(self.tables.get_or_init(|| SiteWeights::new(&self.weights))).to_vec();
        scores.truncate(sites.lengths().take_while(|&length| length <= longest).count());
        softmax(&mut scores);
        let p = Array1::from(scores);
        let merit = |site: usize| {
            EXACT * p[site]
                + p.slice(s![site.saturating_sub(NEAR)..(site + NEAR + 1).min(p.len())]).sum()
        };
        (!p.is_empty()).then(|| sites.lengths().start + argmax((0..p.len()).map(merit)))
    }
}
