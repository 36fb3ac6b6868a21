//! The proteome scan, by a model trained on all of `s60-rebuilt`.

use std::collections::HashSet;

use anyhow::Result;
use plastiloc::{
    Example, Method, Model, Options, Origin, Prediction, Predictor, Table,
    evaluate::{Assessment, test_model},
    report::{self, Cell, Document, cells},
};

use super::COMPARTMENTS;
use crate::{datasets::Datasets, results::interval};

pub fn add(data: &Datasets, s60: &Table, document: &mut Document) -> Result<()> {
    let options = Options::default();
    let model = Model::train(Method::Bsknn, &s60.examples, &options)?.to_bytes()?;
    let open = || Predictor::new(Model::from_bytes(&model)?, &options);
    let ids: HashSet<_> = s60.examples.iter().map(|example| &example.protein.id).collect();
    let sequences: HashSet<_> = s60.examples.iter().map(Example::as_ref).collect();
    let unseen_and_nuclear = |mut table: Table| {
        table.examples.retain(|Example { protein, labels, .. }| {
            let seen = ids.contains(&protein.id) || sequences.contains(&protein.residues[..]);
            !seen && labels.plastid == Some(true) && labels.origin == Some(Origin::Nuclear)
        });
        table.examples
    };

    document.heading("Proteome scan").text(
        "The paper scanned two Arabidopsis chloroplast proteomes, plprot and PPDB, which are not at \
         hand. In their place are nuclear-encoded plastid proteins that are not in s60-rebuilt by \
         accession or sequence; many have a close relative there.",
    );
    let columns = ["proteins".into(), "located".into()].into_iter();
    let columns = columns.chain(COMPARTMENTS.map(|compartment| compartment.to_string()));
    let mut table = report::Table::new("Shares of the calls", columns.chain(["accuracy".into()]));

    let swissprot = unseen_and_nuclear(data.swissprot("plants-labelled")?);
    let curated = data.benchmark("plastogram")?.map(unseen_and_nuclear);
    let complete = curated.is_some();
    for (name, examples) in [("Swiss-Prot", Some(swissprot)), ("PlastoGram's curated", curated)] {
        let Some(examples) = examples else { continue };
        let outcomes = test_model(open()?, &examples)?;
        let accuracy = interval(Assessment::of(&outcomes).get("compartment_accuracy"));
        table.row(shares(name, outcomes.iter().map(|o| &o.prediction)).chain([accuracy]));
    }
    let proteome = data.proteome("ostreococcus-tauri.faa.gz")?;
    if let Some(proteins) = &proteome {
        let name = format!("O. tauri: those of {} that pass the first stage", proteins.len());
        table.row(shares(&name, open()?.predict(proteins)?.iter()));
    }
    table.row(cells!["paper: plprot", 690, 0.143, 0.374, 0.281, 0.201]);
    table.row(cells!["paper: PPDB", 958, 0.132, 0.36, 0.29, 0.217, 0.529]);
    document.table(table).text("Accuracy is over the proteins with exactly one known compartment.");
    if !complete || proteome.is_none() {
        document.text("Without the benchmark data, the curated set or O. tauri is left out.");
    }
    Ok(())
}

fn shares<'a>(
    name: &str,
    predictions: impl Iterator<Item = &'a Prediction>,
) -> impl Iterator<Item = Cell> {
    let calls = Vec::from_iter(predictions.filter_map(|p| p.location.compartments.first()));
    let share = |of| calls.iter().filter(|&&&call| call == of).count() as f64 / calls.len() as f64;
    cells![name, calls.len()].into_iter().chain(COMPARTMENTS.map(share).map(Cell::from))
}
