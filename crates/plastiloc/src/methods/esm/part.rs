//! What the language model reads of a protein, and how its output becomes one vector.

use ndarray::{Array1, ArrayView2, Axis, s};
use plastiloc_core::Seed;
use plastiloc_seq::Residue;
use rand::RngExt;

use crate::methods::default::Topic;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// The presequence and a little more, which decide whether a protein gets in.
    Start,
    /// Enough of the protein to show what kind it is, which decides where it goes.
    Body,
}

impl Part {
    /// `None` for the topics that have no head.
    pub fn for_topic(topic: Topic) -> Option<Self> {
        match topic {
            Topic::Import => Some(Self::Start),
            Topic::ImportedCompartment | Topic::NativeCompartment | Topic::Membrane => {
                Some(Self::Body)
            }
            Topic::Genome
            | Topic::Mitochondrion
            | Topic::Route
            | Topic::Transit
            | Topic::ThylakoidTransit => None,
        }
    }

    pub fn of(self, residues: &[Residue]) -> &[Residue] {
        &residues[..residues.len().min(if self == Self::Start { 160 } else { 400 })]
    }

    /// One vector, as wide as an embedding, from one embedding per residue.
    #[cfg_attr(not(feature = "esm"), expect(dead_code))]
    pub fn pool(self, embeddings: ArrayView2<'_, f32>) -> Array1<f32> {
        let (length, width) = embeddings.dim();
        let mean = |from: usize, to: usize| {
            let stretch = embeddings.slice(s![from.min(length / 2)..to.min(length), ..]);
            stretch.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(width))
        };
        if self == Self::Body {
            return mean(0, length);
        }
        // Where a signal lies matters, so four stretches are pooled apart. Adding them shifted and
        // with random signs keeps their distances, in a quarter of the room.
        let mut signs = Seed(0).generator();
        let mut sketch = Array1::zeros(width);
        for (index, (from, to)) in
            [(0, 20), (20, 50), (50, 100), (100, length)].into_iter().enumerate()
        {
            for (feature, value) in mean(from, to).into_iter().enumerate() {
                sketch[(feature + 37 * index) % width] +=
                    if signs.random() { value } else { -value };
            }
        }
        sketch
    }
}
