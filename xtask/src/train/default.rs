//! The data behind the embedded default model; docs/model-card.md gives the reasons.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use plastiloc::{
    Compartment, EnvelopeMembrane, Example, Labels, MembraneType, Model, Origin, Table, align,
    encode::membrane_helices, methods::default::Recipe, seq::Residue,
};

use crate::datasets::Datasets;

/// References with the same labels are thinned to this identity.
const REFERENCE_IDENTITY: f32 = 0.55;

pub fn model(data: &Datasets) -> Result<Model> {
    let examples = table(data)?.examples;
    Ok(Model::Default(recipe(data, &examples)?.fit(&examples)?.into()))
}

/// Every source in one table, the most carefully curated first. The `source` note names the first
/// that holds a protein.
pub fn table(data: &Datasets) -> Result<Table> {
    let mut tables = Vec::new();
    for name in [
        "plastogram",
        "targetp2-plants",
        "deeploc2-plants",
        "mschlo578",
        "novel122",
        "plants-labelled",
    ] {
        let mut table =
            if name == "plants-labelled" { data.swissprot(name)? } else { data.required(name)? };
        for example in &mut table.examples {
            note_mitochondrion(example);
            if name == "plants-labelled" {
                forget_mixed_compartments(&mut example.labels);
            }
            if name != "plastogram" {
                forget_peripheral_membranes(example);
            }
            example.notes = [("source".into(), name.into()), (name.into(), "yes".into())].into();
        }
        tables.push(table);
    }
    let mut table = Table::merge(tables);
    // A Gene Ontology plastid term alone is too often wrong, unless the plastome encodes the protein.
    table.examples.retain(|Example { labels, notes, .. }| {
        let vague = labels.plastid == Some(true) && labels.compartments.is_empty();
        !(vague && notes["source"] == "plants-labelled") || labels.origin == Some(Origin::Plastid)
    });
    // Without its first methionine, a nuclear-encoded protein has probably lost its presequence.
    table.examples.retain(|e| {
        e.protein.residues[0] == Residue::M || e.labels.origin == Some(Origin::Plastid)
    });
    Ok(table)
}

fn note_mitochondrion(example: &mut Example) {
    let labels = example.note("source_labels");
    example.labels.mitochondrion =
        (!labels.is_empty()).then(|| labels.contains("Mitochondrion") || labels == "mTP");
}

/// Several Gene Ontology compartments mostly mean that a protein turned up in several proteomics
/// fractions. Plastoglobule proteins, though, really are shared.
fn forget_mixed_compartments(labels: &mut Labels) {
    if labels.compartments.len() > 1 && !labels.compartments.contains(&Compartment::Plastoglobule) {
        labels.compartments.clear();
        labels.envelope_membranes.clear();
    }
}

/// The shipped model follows PlastoGram: a protein that only touches a membrane belongs to the
/// fluid beside it. Other sources call such proteins membrane proteins without saying which side,
/// so their compartment becomes unknown.
fn forget_peripheral_membranes(Example { protein, labels, .. }: &mut Example) {
    // The outer membrane's barrels have no helix.
    let integral = labels.envelope_membranes.contains(&EnvelopeMembrane::Outer)
        || labels.membrane.map_or_else(
            || !membrane_helices(&protein.residues).is_empty(),
            |kind| kind != MembraneType::Peripheral,
        );
    if !integral {
        labels
            .compartments
            .retain(|c| !matches!(c, Compartment::Envelope | Compartment::ThylakoidMembrane));
        labels.envelope_membranes.clear();
    }
}

/// Only Swiss-Prot's sequences may be embedded, and one of each close group is enough.
pub fn recipe(data: &Datasets, examples: &[Example]) -> Result<Recipe> {
    let swissprot = data.swissprot("plants-labelled")?.examples;
    let free: HashSet<&[Residue]> = swissprot.iter().map(AsRef::as_ref).collect();
    let organellar =
        align::Index::new(examples.iter().filter(|example| example.labels.plastid == Some(true)))?;
    // A protein from elsewhere in the cell is worth its room only if its kin could pass for plastid.
    let is_telling = |example: &Example| {
        let Labels { plastid, origin, mitochondrion, .. } = example.labels;
        plastid == Some(true)
            || origin == Some(Origin::Mitochondrial)
            || mitochondrion == Some(true)
            || !organellar.search(example.as_ref(), align::Settings::FAST).is_empty()
    };
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (row, example @ Example { labels, .. }) in examples.iter().enumerate() {
        if free.contains(example.as_ref()) && is_telling(example) {
            alike
                .entry((labels.plastid, labels.origin, &labels.compartments))
                .or_default()
                .push(row);
        }
    }
    let mut references = vec![false; examples.len()];
    for rows in alike.values() {
        let sequences = Vec::from_iter(rows.iter().map(|&row| &examples[row]));
        for representative in align::representatives(&sequences, REFERENCE_IDENTITY)? {
            references[rows[representative]] = true;
        }
    }
    Ok(Recipe { for_proteomes: true, references: Some(references), ..Recipe::default() })
}
