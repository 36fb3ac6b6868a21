//! What a UniProt entry's annotations mean as labels. Whatever is in doubt stays unknown.

use anyhow::{Context, Result};
use plastiloc::{
    Compartment, EnvelopeMembrane, Example, Labels, MembraneType, Origin, PlastidType, Protein,
};

use super::annotation::{Evidence, Feature, Place, features, places};

/// What to ask for, in the order of [`Entry`]'s fields.
pub const FIELDS: [&str; 6] =
    ["accession", "sequence", "cc_subcellular_location", "ft_transit", "ft_transmem", "encoded_in"];

#[derive(Default, serde::Deserialize)]
pub struct Entry {
    accession: String,
    sequence: String,
    location: String,
    transit: String,
    transmembrane: String,
    encoded_in: String,
}

fn names_a_plastid(text: &str) -> bool {
    let kinds = [
        "plastid",
        "chloroplast",
        "chromoplast",
        "etioplast",
        "amyloplast",
        "apicoplast",
        "cyanelle",
        "chromatophore",
    ];
    kinds.iter().any(|kind| text.contains(kind))
}

impl Entry {
    /// The labelled protein; none for a deleted entry, or a peptide that would pass for DNA.
    pub fn example(
        &self,
        evidence: Evidence,
        feature_evidence: Evidence,
    ) -> Result<Option<Example>> {
        let protein = Protein::new(&self.accession, &self.sequence)
            .with_context(|| self.accession.clone())?;
        if protein.residues.is_empty() || protein.is_nucleotide() {
            return Ok(None);
        }
        let (places, peptides) = (places(&self.location), features(&self.transit, "TRANSIT "));
        let origin = self.origin();
        let mut labels = Labels {
            origin,
            membrane: self.membrane(&places, feature_evidence),
            ..Labels::default()
        };

        let accepted =
            places.iter().filter(|one| !one.of_a_variant && one.place.evidence >= evidence);
        let accepted = Vec::from_iter(accepted.map(|one| one.place.name.as_str()));
        accepted
            .iter()
            .filter(|name| names_a_plastid(name))
            .for_each(|name| add_place(&mut labels, name));
        let peptide = peptides.iter().find(|peptide| names_a_plastid(&peptide.note));
        let may_be_plastid = peptide.is_some()
            || places.iter().any(|one| {
                names_a_plastid(&one.place.name) || one.place.name.contains("thylakoid")
            });
        if origin == Some(Origin::Plastid) {
            labels.plastid = Some(true);
        } else if !may_be_plastid
            && (origin == Some(Origin::Mitochondrial)
                || accepted.iter().any(|&name| name != "membrane"))
        {
            labels.plastid = Some(false);
        }
        labels.mitochondrion =
            accepted.iter().any(|name| name.starts_with("mitochondri")).then_some(true);

        let is_not_imported = labels.plastid == Some(false) || origin == Some(Origin::Plastid);
        let read = |peptide: Option<&Feature>, surely_absent: bool| match peptide {
            None => (surely_absent.then_some(false), None),
            Some(peptide) if peptide.evidence < feature_evidence => (None, None),
            Some(peptide) => {
                let inside = |end: &usize| (1..protein.residues.len()).contains(end);
                (Some(true), peptide.end.filter(|end| peptide.evidence >= evidence && inside(end)))
            }
        };
        (labels.transit, labels.transit_end) = read(peptide, is_not_imported);
        // A lumenal protein needs a second peptide, whether or not anyone has marked it.
        let stays_outside = labels.transit == Some(true)
            && !places.iter().any(|one| one.place.name.contains("thylakoid lumen"))
            && !self.location.contains("Lumenal side");
        let second = peptides.iter().find(|peptide| peptide.note.starts_with("thylakoid"));
        (labels.thylakoid_transit, labels.thylakoid_transit_end) =
            read(second, is_not_imported || stays_outside);
        Ok(Some(Example { protein, labels, ..Example::default() }))
    }

    fn origin(&self) -> Option<Origin> {
        match self.encoded_in.to_lowercase().as_str() {
            "" => Some(Origin::Nuclear),
            genome if names_a_plastid(genome) => Some(Origin::Plastid),
            genome => genome.contains("mitochondri").then_some(Origin::Mitochondrial),
        }
    }

    /// The stated topology, or else what the number of transmembrane segments implies.
    fn membrane(&self, places: &[Place], evidence: Evidence) -> Option<MembraneType> {
        let topologies =
            places.iter().filter(|one| !one.of_a_variant).filter_map(|one| one.topology.as_ref());
        let stated =
            topologies.filter(|term| term.evidence >= evidence).find_map(|term| {
                match term.name.split(' ').next()? {
                    "single-pass" => Some(MembraneType::SinglePass),
                    "multi-pass" => Some(MembraneType::MultiPass),
                    "peripheral" => Some(MembraneType::Peripheral),
                    _ => None,
                }
            });
        let segments = features(&self.transmembrane, "TRANSMEM ");
        let accepted = segments.iter().filter(|segment| segment.evidence >= evidence).count();
        stated.or(match (accepted, segments.len()) {
            (0, _) => None,
            (1, 1) => Some(MembraneType::SinglePass),
            (1, _) => Some(MembraneType::Integral),
            _ => Some(MembraneType::MultiPass),
        })
    }
}

/// Adds what a term such as `plastid, chloroplast inner membrane` says.
fn add_place(labels: &mut Labels, name: &str) {
    fn add<T: Ord>(known: &mut Vec<T>, found: impl IntoIterator<Item = T>) {
        known.extend(found);
        known.sort();
        known.dedup();
    }
    let compartments = [
        ("envelope", Compartment::Envelope),
        ("outer membrane", Compartment::Envelope),
        ("inner membrane", Compartment::Envelope),
        ("intermembrane space", Compartment::Envelope),
        ("stroma", Compartment::Stroma),
        ("thylakoid membrane", Compartment::ThylakoidMembrane),
        ("thylakoid lumen", Compartment::ThylakoidLumen),
        ("plastoglobule", Compartment::Plastoglobule),
    ];
    // Terms run from the general to the particular.
    let last = name.rsplit(',').next().unwrap_or(name);
    let sides =
        EnvelopeMembrane::ALL.iter().filter(|side| last.ends_with(&format!("{side} membrane")));
    let kinds = PlastidType::ALL.iter().filter(|kind| name.contains(&kind.to_string()));
    let compartment = compartments.into_iter().find(|(words, _)| last.ends_with(words));
    labels.plastid = Some(true);
    add(&mut labels.compartments, compartment.map(|(_, compartment)| compartment));
    add(&mut labels.envelope_membranes, sides.copied());
    add(&mut labels.plastid_types, kinds.copied());
}

#[cfg(test)]
mod tests;
