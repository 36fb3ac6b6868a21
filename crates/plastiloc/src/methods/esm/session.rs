//! The language model, opened once, with a memory of what it has read.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use ndarray::{Array1, Array2};
use plastiloc_seq::Residue;

use self::backend::Backend;
use super::Part;
use crate::Result;

/// The memory starts afresh past this many embeddings: about 150 MB, and more than any benchmark has.
const REMEMBERED: usize = 60_000;

/// Keeps the language model open between trainings and predictions, so that cross-validation embeds
/// each protein once. Clones share it.
#[derive(Clone, Default)]
pub struct Session {
    /// The folder that was asked for, and its model.
    open: Arc<Mutex<Option<Opened>>>,
    progress: Option<fn(u64, u64)>,
}

type Opened = (Option<PathBuf>, Arc<Embedder>);

impl Session {
    /// A session that reports any download as the bytes received and the bytes to receive.
    pub fn with_progress(progress: fn(u64, u64)) -> Self {
        Self { progress: Some(progress), ..Self::default() }
    }

    pub(super) fn open(&self, weights: Option<&Path>) -> Result<Arc<Embedder>> {
        // Loading runs on the thread pool, so no lock may be held meanwhile.
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, embedder)) =
            lock().as_ref().filter(|(folder, _)| folder.as_deref() == weights)
        {
            return Ok(embedder.clone());
        }
        let backend = Backend::open(weights, self.progress.unwrap_or(|_, _| ()))?;
        let embedder = Arc::new(Embedder { backend, memory: Mutex::default() });
        *lock() = Some((weights.map(Path::to_owned), embedder.clone()));
        Ok(embedder)
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

type Memory = HashMap<(Part, Vec<Residue>), Array1<f32>>;

pub(super) struct Embedder {
    backend: Backend,
    memory: Mutex<Memory>,
}

impl Embedder {
    /// One row per sequence.
    pub fn features<'a>(
        &self,
        part: Part,
        sequences: impl Iterator<Item = &'a [Residue]>,
    ) -> Array2<f32> {
        let lock = || self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let pieces = Vec::from_iter(sequences.map(|sequence| part.of(sequence)));
        let remembered =
            |&piece: &&'a [Residue]| Some((piece, lock().get(&(part, piece.into()))?.clone()));
        let mut vectors: HashMap<_, _> = pieces.iter().filter_map(remembered).collect();
        let mut seen = HashSet::new();
        let new = Vec::from_iter(
            pieces
                .iter()
                .copied()
                .filter(|piece| !vectors.contains_key(piece) && seen.insert(*piece)),
        );
        let embedded = self.backend.embed(part, &new);

        let mut memory = lock();
        if memory.len() > REMEMBERED {
            memory.clear();
        }
        memory.extend(new.iter().map(|&piece| (part, piece.into())).zip(embedded.iter().cloned()));
        vectors.extend(new.into_iter().zip(embedded));
        let mut features = Array2::zeros((pieces.len(), self.backend.width()));
        features
            .outer_iter_mut()
            .zip(&pieces)
            .for_each(|(mut row, piece)| row.assign(&vectors[piece]));
        features
    }

    pub fn fingerprint(&self) -> Array1<f32> {
        self.features(Part::Body, [&Residue::ALL[..Residue::STANDARD]].into_iter())
            .row(0)
            .to_owned()
    }
}

#[cfg(feature = "esm")]
mod backend {
    use plastiloc_esm::{Checkpoint, Esm, Hub, Precision};

    use super::*;

    pub struct Backend(Esm);

    impl Backend {
        pub fn open(weights: Option<&Path>, progress: fn(u64, u64)) -> Result<Self> {
            let folder = match weights {
                Some(folder) => folder.to_owned(),
                None => Hub::from_env()?.fetch(&Checkpoint::ESM2_35M, progress)?,
            };
            Ok(Self(Esm::load(folder, Precision::Reduced)?))
        }

        pub fn width(&self) -> usize {
            self.0.width()
        }

        pub fn embed(&self, part: Part, pieces: &[&[Residue]]) -> Vec<Array1<f32>> {
            self.0.embed_each(pieces, |_, embeddings| part.pool(embeddings))
        }
    }
}

/// Without the feature, models still load and save, but none can be opened.
#[cfg(not(feature = "esm"))]
mod backend {
    use super::*;

    pub enum Backend {}

    impl Backend {
        pub fn open(_weights: Option<&Path>, _progress: fn(u64, u64)) -> Result<Self> {
            Err(crate::Error::Usage(
                "the `esm` method needs the `esm` feature of the `plastiloc` crate".into(),
            ))
        }

        pub fn width(&self) -> usize {
            match *self {}
        }

        pub fn embed(&self, _part: Part, _pieces: &[&[Residue]]) -> Vec<Array1<f32>> {
            match *self {}
        }
    }
}
