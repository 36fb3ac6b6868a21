//! The two questions that a method may answer. Both see only scorable proteins, in batches of any
//! size, and give one answer per protein that does not depend on the rest of the batch.

use plastiloc_seq::Protein;
use rayon::prelude::*;

use crate::{Flag, Homologue, Location, Options, Result};

/// A fitted method.
pub(crate) trait Stages: Send + Sync {
    /// Its answer to "plastid or not?", if it has learned one.
    fn screen(&self) -> Option<&dyn Stage<f32>> {
        None
    }

    /// Its answer to "where in the plastid?", if it has learned one.
    fn locate(&self) -> Option<&dyn Stage<Location>>;

    /// The annotated proteins that it finds related to `protein`, the best first.
    fn homologues(&self, _protein: &Protein) -> Vec<Homologue> {
        Vec::new()
    }

    /// Opens whatever it needs from outside the model file.
    fn configure(&mut self, _options: &Options) -> Result<()> {
        Ok(())
    }
}

/// One step of a prediction.
pub(crate) trait Stage<T>: Sync {
    /// The `--scores` columns: class probabilities as `p_<class>`, then lower-level scores.
    fn score_names(&self) -> Vec<String>;

    /// Answers for each protein, using every thread.
    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<T>>>;
}

/// What a [`Stage`] says about one protein.
#[derive(Debug, Clone)]
pub(crate) struct Answer<T> {
    pub(crate) value: T,
    /// One for each of the stage's score names; NaN where it does not apply.
    pub(crate) scores: Vec<f32>,
    pub(crate) flags: Vec<Flag>,
}

impl<T> Answer<T> {
    pub(crate) fn new(value: T, scores: Vec<f32>) -> Self {
        Self { value, scores, flags: Vec::new() }
    }
}

/// Runs `work` in parallel on chunks small enough for their features to stay in the cache.
pub(crate) fn in_chunks<T: Send>(
    proteins: &[&Protein],
    work: impl Fn(&[&Protein]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    // Few proteins reach the second stage, and they too must be shared out evenly.
    let size = (proteins.len() / (6 * rayon::current_num_threads())).clamp(8, 64);
    let chunks: Vec<Vec<T>> =
        proteins.par_chunks(size).with_max_len(1).map(&work).collect::<Result<_>>()?;
    Ok(chunks.into_iter().flatten().collect())
}
