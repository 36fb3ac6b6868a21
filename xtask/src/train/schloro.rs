use anyhow::Result;
use plastiloc::{
    Example, Labels, MembraneType, Model, Table,
    align::{Index, Sequences, Settings, representatives},
    core::Seed,
    methods::schloro::Schloro,
};

use crate::datasets::Datasets;

/// The benchmarks that record transit peptides and membrane types of plastid proteins.
const ANNOTATED: [&str; 4] = ["mschlo578", "plastogram", "targetp2-plants", "novel122"];
/// Thinning the database to this identity keeps the model within its budget.
const DATABASE_IDENTITY: f32 = 0.7;
/// A few hundred outside proteins teach membrane types without outnumbering the plastid ones.
const OF_EACH_TYPE: usize = 100;

pub fn model(data: &Datasets) -> Result<Model> {
    let sources: Vec<_> =
        ANNOTATED.map(|name| data.required(name)).into_iter().collect::<Result<_>>()?;
    let located = annotate(data.swissprot("scexp-rebuilt")?, &sources);
    let outside = Table { examples: thin(data.required("membrane-types")?.examples) };
    let examples = Table::merge([located, outside]).examples;
    Ok(Model::Schloro(Schloro::train_with(&examples, database(data)?, Seed::default())?.into()))
}

/// Swiss-Prot's plastid proteins and their relatives elsewhere in the plant, without labels
/// or near copies.
fn database(data: &Datasets) -> Result<Sequences> {
    let mut proteins = data.swissprot("plants-labelled")?.examples;
    let is_plastid = |example: &Example| example.labels.plastid == Some(true);
    let plastid = Index::new(proteins.iter().filter(|example| is_plastid(example)))?;
    proteins.retain(|e| is_plastid(e) || !plastid.search(e.as_ref(), Settings::FAST).is_empty());
    let chosen = representatives(&proteins, DATABASE_IDENTITY)?;
    let kept = proteins.iter().enumerate().filter(|&(row, _)| chosen[row] == row);
    Ok(Sequences::new(kept.map(|(_, protein)| protein))?)
}

/// Those of the annotated benchmarks that are there.
pub fn annotation_sources(data: &Datasets) -> Result<Vec<Table>> {
    ANNOTATED.iter().filter_map(|name| data.benchmark(name).transpose()).collect()
}

/// `table`, with the signals and membrane types that `sources` record for its proteins.
pub fn annotate(table: Table, sources: &[Table]) -> Table {
    let signals_only = |Example { protein, labels, .. }: &Example| {
        let &Labels { transit, thylakoid_transit, membrane, .. } = labels;
        let labels = Labels { transit, thylakoid_transit, membrane, ..Labels::default() };
        Example { protein: protein.clone(), labels, ..Example::default() }
    };
    let stripped =
        |source: &Table| Table { examples: source.examples.iter().map(signals_only).collect() };
    let rows = table.examples.len();
    let mut merged = Table::merge([table].into_iter().chain(sources.iter().map(stripped)));
    merged.examples.truncate(rows);
    merged
}

/// Evenly spaced examples of each membrane type.
pub fn thin(examples: Vec<Example>) -> Vec<Example> {
    let of_type = |&kind: &MembraneType| {
        let all = examples.iter().filter(move |example| example.labels.membrane == Some(kind));
        all.clone().step_by((all.count() / OF_EACH_TYPE).max(1)).take(OF_EACH_TYPE)
    };
    MembraneType::ALL.iter().flat_map(of_type).cloned().collect()
}
