use std::f32::consts::LN_2;

use ndarray::{Array2, ShapeBuilder};
use plastiloc_core::{BitMatrix, Error as NumericError, Seed, math::sigmoid};
use plastiloc_encode::Ngrams;
use plastiloc_forest::{BitForestModel, BitQueries};
use plastiloc_hmm::Profile;
use plastiloc_seq::Residue;
use serde::{Deserialize, Serialize};

use super::training::Training;
use crate::{Class, Example, Result};

/// A weaker profile hit scores 0. The paper's `hmmsearch` drops hits whose Forward p-value is above
/// 1e-5, which for profiles of a few hundred states is this many bits.
const WEAKEST_HIT_BITS: f32 = 11.0;

/// A lower-level model: one yes-or-no question about a protein's class, answered from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lower {
    name: String,
    pub(super) positive: Vec<Class>,
    pub(super) learner: Learner,
    /// Other models, each with the answer that it must give for this one's score to be kept.
    pub(super) conditions: Vec<(String, bool)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Learner {
    Forest { negative: Vec<Class>, smote: bool },
    Profile,
}

impl Lower {
    /// A forest on selected n-grams that tells `positive` from those of `others` that are not
    /// positive. The name, in lower snake case, is its `--scores` column.
    pub fn forest(name: &str, positive: &[Class], others: &[Class]) -> Self {
        let negative = others.iter().copied().filter(|class| !positive.contains(class)).collect();
        Self {
            learner: Learner::Forest { negative, smote: false },
            ..Self::profile(name, positive)
        }
    }

    /// A [`forest`](Self::forest) that tells `positive` from every other class.
    pub fn against_rest(name: &str, positive: &[Class]) -> Self {
        Self::forest(name, positive, Class::ALL)
    }

    /// A profile HMM of the whole sequences of `positive`. A hit of s bits scores 2ˢ / (1 + 2ˢ).
    pub fn profile(name: &str, positive: &[Class]) -> Self {
        let (name, positive) = (name.into(), positive.into());
        Self { name, positive, learner: Learner::Profile, conditions: Vec::new() }
    }

    /// Makes a forest even out its two sides with SMOTE, and adds `_smote` to its name.
    pub fn with_smote(mut self) -> Self {
        if let Learner::Forest { smote: smote @ false, .. } = &mut self.learner {
            *smote = true;
            self.name.push_str("_smote");
        }
        self
    }

    /// Under filtering, keeps the score only if the model named `other` gives this `answer`: yes
    /// is a score above 0.5.
    pub fn only_if(mut self, other: &str, answer: bool) -> Self {
        self.conditions.push((other.into(), answer));
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The columns of [`Ngrams`] that this model selects from the examples, each with its Gini
    /// importance, the most important first. A profile has none.
    pub fn important_ngrams(&self, examples: &[Example], seed: Seed) -> Result<Vec<(usize, f32)>> {
        Training::new(examples, seed)?.important_ngrams(self)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
        let named = !self.name.is_empty() && self.name.bytes().all(plain);
        Ok(NumericError::require(named, "name", "in lower snake case")?)
    }

    /// Whether a class is a positive or a negative example, if it is either.
    pub(super) fn side(&self, class: Class) -> Option<bool> {
        match &self.learner {
            Learner::Forest { negative, .. } if negative.contains(&class) => Some(false),
            _ => self.positive.contains(&class).then_some(true),
        }
    }
}

/// A fitted [`Lower`].
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum LowerModel {
    Forest(BitForestModel),
    Profile(Profile),
    /// The only answer that the examples showed, if they showed any.
    Constant(Option<bool>),
}

impl LowerModel {
    /// NaN where nothing was learned.
    pub(super) fn scores(&self, queries: &Queries<'_>) -> Result<Vec<f32>> {
        Ok(match self {
            Self::Forest(forest) => {
                let probabilities = forest.probabilities(&queries.ngrams)?;
                NumericError::check_size("classes", 2, probabilities.ncols())?;
                probabilities.column(1).to_vec()
            }
            Self::Profile(profile) => {
                let score = |bits| if bits < WEAKEST_HIT_BITS { 0.0 } else { sigmoid(bits * LN_2) };
                profile.score_all(&queries.sequences).into_iter().map(score).collect()
            }
            Self::Constant(answer) => {
                vec![answer.map_or(f32::NAN, f32::from); queries.sequences.len()]
            }
        })
    }
}

/// Sequences, encoded once for all lower-level models.
pub(super) struct Queries<'a> {
    sequences: Vec<&'a [Residue]>,
    pub(super) ngrams: BitQueries,
}

impl<'a> Queries<'a> {
    pub(super) fn new(sequences: &'a [impl AsRef<[Residue]>]) -> Self {
        let sequences = Vec::from_iter(sequences.iter().map(AsRef::as_ref));
        Self::encoded(&Ngrams::bits(&sequences), sequences)
    }

    pub(super) fn encoded(ngrams: &BitMatrix, sequences: Vec<&'a [Residue]>) -> Self {
        Self { sequences, ngrams: BitQueries::new(ngrams) }
    }

    /// One column per model; 0 from a model that learned nothing.
    pub(super) fn scores(&self, models: &[LowerModel]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((self.sequences.len(), models.len()).f());
        for (mut column, model) in scores.columns_mut().into_iter().zip(models) {
            column.iter_mut().zip(model.scores(self)?).for_each(|(cell, s)| *cell = s.max(0.0));
        }
        Ok(scores)
    }
}
