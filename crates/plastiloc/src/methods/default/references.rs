//! Annotated proteins, and what they say about their relatives.

use ndarray::{Array3, s};
use plastiloc_align::{Hit, Index, Sensitivity, Sequences, Settings};
use plastiloc_seq::Residue;
use serde::{Deserialize, Serialize};

use super::Topic;
use crate::{Example, Labels, Result};

/// How to search, and with how many of the query's first residues; more of them find little more.
type Search = (Settings, usize);
/// The first stage sees every protein, so it looks only for close relatives.
const CLOSE: Search = (Settings { max_hits: 2, ..Settings::FAST }, 256);
const REMOTE: Search =
    (Settings { sensitivity: Sensitivity::Sensitive, evalue: 0.01, max_hits: 5 }, 600);
/// The number of values by which relatives support a class.
pub(super) const SUPPORTS: usize = 2;

#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "(Sequences, Vec<Reference>)")]
pub(super) struct References {
    index: Index,
    entries: Vec<Reference>,
    /// The entries with a compartment or a pathway, and an index of them alone.
    #[serde(skip)]
    located: (Vec<usize>, Index),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reference {
    pub id: String,
    pub labels: Labels,
}

/// A protein's relatives, the best first.
#[derive(Debug, Clone, Default)]
pub(super) struct Relatives {
    /// Among all the references.
    pub close: Vec<Relative>,
    /// Among those with a place inside the plastid.
    pub located: Vec<Relative>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Relative {
    pub entry: usize,
    pub bits: f32,
    /// Bits per residue of the shorter protein: about 2 for identical ones.
    pub closeness: f32,
}

impl TryFrom<(Sequences, Vec<Reference>)> for References {
    type Error = crate::Error;

    fn try_from((sequences, entries): (Sequences, Vec<Reference>)) -> Result<Self> {
        plastiloc_core::Error::check_size("references", sequences.len(), entries.len())?;
        let is_located = |Reference { labels, .. }: &Reference| {
            !labels.compartments.is_empty() || labels.pathway.is_some()
        };
        let located =
            Vec::from_iter((0..entries.len()).filter(|&entry| is_located(&entries[entry])));
        let few = Sequences::new(located.iter().map(|&entry| &sequences[entry]))?;
        let (index, few) = rayon::join(|| Index::from(sequences), || Index::from(few));
        Ok(Self { index, entries, located: (located, few) })
    }
}

impl References {
    pub fn new(examples: &[&Example]) -> Result<Self> {
        let entry = |example: &&Example| Reference {
            id: example.protein.id.clone(),
            labels: example.labels.clone(),
        };
        Self::try_from((Sequences::new(examples)?, examples.iter().map(entry).collect()))
    }

    pub fn get(&self, relative: &Relative) -> Option<&Reference> {
        self.entries.get(relative.entry)
    }

    /// Searches every entry but `left_out`; the located ones only if `thorough`.
    pub fn relatives(
        &self,
        query: &[Residue],
        thorough: bool,
        left_out: Option<usize>,
    ) -> Relatives {
        let search =
            |index: &Index, (settings, reach): Search, entry_of: &dyn Fn(usize) -> usize| {
                let query = &query[..query.len().min(reach)];
                let relative = |hit: Hit| {
                    // A short perfect match is weaker evidence than a long one.
                    let shorter = query.len().min(index.sequences()[hit.target].len()) + 20;
                    Relative {
                        entry: entry_of(hit.target),
                        bits: hit.bits,
                        closeness: hit.bits / shorter as f32,
                    }
                };
                index
                    .search_among(query, settings, |target| Some(entry_of(target)) != left_out)
                    .into_iter()
                    .map(relative)
                    .collect()
            };
        let (entries, few) = &self.located;
        Relatives {
            close: search(&self.index, CLOSE, &|target| target),
            located: if thorough {
                search(few, REMOTE, &|target| entries[target])
            } else {
                Vec::new()
            },
        }
    }

    /// By protein and class of the topic: the joint significance of the relatives that have the
    /// class, and the closeness of the nearest.
    pub fn support<'a>(
        &self,
        topic: Topic,
        relatives: impl ExactSizeIterator<Item = &'a Relatives>,
    ) -> Array3<f32> {
        let mut support = Array3::<f32>::zeros((relatives.len(), topic.classes().len(), SUPPORTS));
        for (row, Relatives { close, located }) in relatives.enumerate() {
            for relative in close.iter().chain(located.iter().filter(|_| !topic.screens())) {
                let significance = ((relative.bits - 25.0).max(0.0) / 20.0).ln_1p().min(3.0);
                for class in self
                    .get(relative)
                    .map_or(Vec::new(), |reference| topic.answers(&reference.labels))
                {
                    let mut own = support.slice_mut(s![row, class, ..]);
                    (own[0], own[1]) = (own[0].hypot(significance), own[1].max(relative.closeness));
                }
            }
        }
        support
    }
}
