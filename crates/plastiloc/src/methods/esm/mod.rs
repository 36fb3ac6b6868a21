//! The default predictor with a protein language model as one more source of evidence.
//!
//! For a topic that gains from it, a head adds the margins of an SVM on ESM-2 embeddings to the
//! default's evidence and blends them anew. Prediction is a cascade: the language model reads only
//! the proteins that the default is unsure of, and only the part that bears on the doubt.

mod cascade;
mod part;
mod session;

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, Array3, ArrayView3, Axis, concatenate};
use plastiloc_core::Error as NumericError;
use plastiloc_stack::BlendModel;
use serde::{Deserialize, Serialize};

pub use self::session::Session;
use self::{cascade::Cascade, part::Part};
use super::default::{DefaultModel, Machine, Recipe, SOURCES, Topic};
use crate::{Error, Example, ModelFault, Options, Result};

const GAMMA: f32 = 0.4;
const COST: f32 = 3.0;

/// The fitted `esm` method. It holds no weights of the language model itself.
#[derive(Debug, Serialize, Deserialize)]
pub struct EsmModel {
    base: Option<DefaultModel>,
    heads: BTreeMap<Topic, Head>,
    /// The embedding of a fixed peptide, by which the right language model is known.
    fingerprint: Array1<f32>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Head {
    svm: Machine,
    blend: BlendModel,
}

impl EsmModel {
    /// Fits the default [`Recipe`] and the heads.
    pub fn train(examples: &[Example], options: &Options) -> Result<Self> {
        Self::fit(&Recipe { seed: options.seed, ..Recipe::default() }, examples, options)
    }

    /// Fits any recipe and the heads.
    pub fn fit(recipe: &Recipe, examples: &[Example], options: &Options) -> Result<Self> {
        let embedder = options.session.open(options.weights.as_deref())?;
        let (base, held_out) = recipe.fit_with_held_out(examples)?;
        let mut heads = BTreeMap::new();
        for (topic, (lesson, evidence)) in held_out {
            let Some(part) = Part::for_topic(topic) else { continue };
            let features =
                embedder.features(part, lesson.rows.iter().map(|&row| examples[row].as_ref()));
            let (svm, margins) = Machine::fit(
                &lesson,
                features.view(),
                &Array1::ones(features.ncols()),
                GAMMA,
                COST,
            )?;
            let prior = SOURCES.iter().map(|(_, prior)| prior * 0.7).chain([1.0]).collect();
            heads.insert(
                topic,
                Head {
                    svm,
                    blend: lesson.blend(with_source(evidence.view(), margins)?.view(), prior)?,
                },
            );
        }
        Ok(Self { base: Some(base), heads, fingerprint: embedder.fingerprint() })
    }

    /// Swaps the default model under the heads, so that the two can be stored apart. The heads
    /// need the very model that they were fitted on.
    #[doc(hidden)]
    pub fn replace_base(&mut self, base: Option<DefaultModel>) -> Option<DefaultModel> {
        std::mem::replace(&mut self.base, base)
    }

    pub(crate) fn open(self, options: &Options) -> Result<Cascade> {
        let base =
            self.base.ok_or_else(|| ModelFault::Damaged("it holds only the heads".into()))?;
        let embedder = options.session.open(options.weights.as_deref())?;
        let (theirs, ours) = (embedder.fingerprint(), self.fingerprint);
        // Processors round differently, so the two need only be close.
        if theirs.len() != ours.len() || (&theirs - &ours).pow2().sum() > 0.02 * ours.pow2().sum() {
            return Err(Error::Usage(
                "the model was trained with another language model than this one; see `weights`"
                    .into(),
            ));
        }
        Ok(Cascade { base, heads: self.heads, embedder })
    }
}

fn with_source(evidence: ArrayView3<'_, f32>, source: Array2<f32>) -> Result<Array3<f32>> {
    let joined = concatenate(Axis(2), &[evidence.view(), source.insert_axis(Axis(2)).view()]);
    Ok(joined.map_err(|_| NumericError::Inconsistent("a head does not fit the model under it"))?)
}
