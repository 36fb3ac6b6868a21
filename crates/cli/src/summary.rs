//! What a run found, in a few lines for standard error.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
    hash::{BuildHasher, RandomState},
};

use plastiloc::{Compartment, Origin, Prediction, Protein};

/// Identifiers are remembered up to this many, so that memory stays flat.
const REMEMBERED_IDS: usize = 900_000;

#[derive(Default)]
pub struct Summary {
    records: usize,
    plastid: usize,
    plastid_encoded: usize,
    unscored: usize,
    compartments: BTreeMap<Compartment, usize>,
    hasher: RandomState,
    id_hashes: HashSet<u64>,
    /// The first identifier that came twice, and how many records repeat one.
    duplicates: Option<(String, usize)>,
}

impl Summary {
    pub fn add(&mut self, protein: &Protein, prediction: &Prediction) {
        self.records += 1;
        self.plastid += usize::from(prediction.plastid == Some(true));
        self.unscored += usize::from(prediction.plastid.is_none());
        self.plastid_encoded += usize::from(prediction.location.origin == Some(Origin::Plastid));
        if let Some(&compartment) = prediction.location.compartments.first() {
            *self.compartments.entry(compartment).or_default() += 1;
        }
        let hash = self.hasher.hash_one(&protein.id);
        if self.id_hashes.contains(&hash) {
            self.duplicates.get_or_insert_with(|| (protein.id.chars().take(60).collect(), 0)).1 +=
                1;
        } else if self.id_hashes.len() < REMEMBERED_IDS && !protein.id.is_empty() {
            self.id_hashes.insert(hash);
        }
    }

    pub fn warning(&self) -> Option<String> {
        let (first, count) = self.duplicates.as_ref()?;
        Some(format!(
            "warning: duplicate identifiers in {count} record(s), the first `{first}`; each has its own row"
        ))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { records, plastid, plastid_encoded, unscored, .. } = self;
        let percent = 100.0 * *plastid as f64 / (records - unscored).max(1) as f64;
        write!(f, "{plastid} of {records} proteins are plastid ({percent:.1}%)")?;
        for (count, what) in [(plastid_encoded, "plastid-encoded"), (unscored, "not scored")] {
            if *count > 0 {
                write!(f, "; {count} {what}")?;
            }
        }
        self.compartments
            .iter()
            .try_for_each(|(compartment, count)| write!(f, "\n{count:>8}  {compartment}"))
    }
}
