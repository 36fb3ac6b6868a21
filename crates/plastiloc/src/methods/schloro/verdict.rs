//! From the second layer's probabilities to a set of compartments.

use std::collections::BTreeMap;

use super::Site;
use crate::{Compartment, Location};

/// A site is called from this probability up.
const THRESHOLD: f32 = 0.5;

/// One protein's probability for each site. They are independent, and need not sum to 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict(BTreeMap<Site, f32>);

impl FromIterator<(Site, f32)> for Verdict {
    fn from_iter<I: IntoIterator<Item = (Site, f32)>>(probabilities: I) -> Self {
        Self(probabilities.into_iter().collect())
    }
}

impl Verdict {
    /// The sites with a probability of 0.5 or more, the likeliest first; or else the likeliest.
    pub fn sites(&self) -> Vec<Site> {
        called(self.0.clone()).into_iter().map(|(site, _)| site).collect()
    }

    /// The same for compartments, with the likelier membrane if the envelope is among them.
    pub fn location(&self) -> Location {
        let called = called(self.compartments());
        let compartments = Vec::from_iter(called.iter().map(|(compartment, _)| *compartment));
        let membranes =
            Vec::from_iter(self.0.iter().filter_map(|(s, &p)| Some((s.membrane()?, p))));
        // Beside a classifier for the whole envelope, a lone membrane does not win by default.
        let contested = membranes.len() == 2 || !self.0.contains_key(&Site::Envelope);
        let membrane = self::called(membranes).first().copied();
        let membrane = membrane.filter(|&(_, p)| contested || p >= THRESHOLD);
        Location {
            p_compartment: called.first().map(|&(_, p)| p),
            envelope_membrane: membrane
                .filter(|_| compartments.contains(&Compartment::Envelope))
                .map(|(membrane, _)| membrane),
            compartments,
            ..Location::default()
        }
    }

    /// The envelope has its own classifier's probability, or else that of its likelier membrane.
    fn compartments(&self) -> BTreeMap<Compartment, f32> {
        let whole_envelope = self.0.contains_key(&Site::Envelope);
        let mut compartments = BTreeMap::new();
        for (site, &p) in self.0.iter().filter(|(s, _)| !whole_envelope || s.membrane().is_none()) {
            let highest = compartments.entry(site.compartment()).or_insert(p);
            *highest = p.max(*highest);
        }
        compartments
    }

    /// Each compartment's probability, then each membrane's.
    fn columns(&self) -> Vec<(String, f32)> {
        let compartments = self.compartments().into_iter().map(|(c, p)| (format!("p_{c}"), p));
        let membranes = self.0.iter().filter(|(site, _)| site.membrane().is_some());
        compartments.chain(membranes.map(|(site, &p)| (format!("p_{site}"), p))).collect()
    }

    pub(super) fn scores(&self) -> Vec<f32> {
        self.columns().into_iter().map(|(_, p)| p).collect()
    }

    /// The names of the [`scores`](Self::scores) of a verdict on `sites`.
    pub(super) fn names(sites: impl Iterator<Item = Site>) -> Vec<String> {
        let columns = Self::from_iter(sites.map(|site| (site, 0.0))).columns();
        columns.into_iter().map(|(name, _)| name).collect()
    }
}

fn called<T>(probabilities: impl IntoIterator<Item = (T, f32)>) -> Vec<(T, f32)> {
    let mut ranked = Vec::from_iter(probabilities);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.truncate(ranked.partition_point(|(_, p)| *p >= THRESHOLD).max(1));
    ranked
}
