//! BS-KNN's experiments on `s60-rebuilt`. One all-against-all alignment serves every test.

mod protocols;
mod scan;

use anyhow::Result;
use plastiloc::{
    Compartment::{self, Envelope, Stroma, ThylakoidLumen, ThylakoidMembrane},
    encode::{CorrelationFactors, Encoder},
    methods::bsknn::{Comparison, Design},
    metrics::{Confusion, Estimate, bootstrap},
    report::{Cell, Document, Plot, Table, cells},
};

use self::protocols::{Call, Protocols};
use crate::{
    datasets::Datasets,
    results::{Results, interval},
};

/// The order of the paper's tables.
const COMPARTMENTS: [Compartment; 4] = [ThylakoidLumen, Stroma, ThylakoidMembrane, Envelope];

#[derive(clap::Args, Default)]
pub struct Experiment {}

impl Experiment {
    pub fn run(self, data: &Datasets, results: &Results) -> Result<()> {
        let s60 = data.swissprot("s60-rebuilt")?;
        let protocols = Protocols::new(&s60)?;
        let mut document = Document::new("BS-KNN (Hu and Yan 2012)");
        document.code("cargo xtask reproduce bsknn --data DIR").text(format!(
            "The paper's S60 set of 253 proteins cannot be obtained. s60-rebuilt follows its recipe \
             on Swiss-Prot of 2014 and has {} proteins, so the paper's figures are context, not \
             targets. Its last fold stands for S60_B and the other four for S60_A. Bit scores are \
             exact Smith-Waterman scores, not blastp's. Brackets hold 95% bootstrap intervals.",
            s60.examples.len()
        ));
        let jackknife = protocols.jackknife()?;
        accuracy(&protocols, &jackknife, &mut document)?;
        neighbours(&protocols, &mut document)?;
        selection(&protocols, &mut document);
        by_compartment(&protocols, &jackknife, &mut document)?;
        scan::add(data, &s60, &mut document)?;
        results.publish("bsknn", &document)
    }
}

fn confusion(calls: &[Call]) -> Confusion {
    calls.iter().map(|&(truth, call)| (truth as usize, call as usize)).collect()
}

fn share_right(calls: &[Call]) -> Estimate {
    bootstrap(calls, |calls| confusion(calls).accuracy())
}

fn accuracy(protocols: &Protocols, jackknife: &[Call], document: &mut Document) -> Result<()> {
    document.heading("Accuracy").text(
        "Unless a row says otherwise, K and the features were chosen without the fold of the protein \
         being tested. The paper chose once, on S60_A, for its jackknife too. Family folds keep \
         proteins linked at E ≤ 0.001 together, and so speak for proteins with no known relative.",
    );
    let (chosen_on, independent) = protocols.paper_split()?;
    let mut table = Table::new("", ["test", "proteins", "accuracy", "paper"]);
    for (name, calls, paper) in [
        ("five folds", protocols.five_folds()?, None),
        ("five folds, composition alone", protocols.composition_alone(true)?, Some(0.68)),
        ("five folds, composition alone, Euclidean", protocols.composition_alone(false)?, None),
        ("five folds, best hit", protocols.best_hit()?, Some(0.65)),
        ("S60_A, on which the features were chosen", chosen_on, Some(0.764)),
        ("independent test on S60_B", independent, Some(0.76)),
        ("jackknife", jackknife.into(), Some(0.759)),
        ("self-consistency, with the choices of S60_A", protocols.self_consistency()?, Some(0.988)),
        ("five family folds", protocols.family_folds()?, None),
    ] {
        table.row(cells![name, calls.len(), interval(share_right(&calls)), paper]);
    }
    document.table(table);
    Ok(())
}

fn neighbours(protocols: &Protocols, document: &mut Document) -> Result<()> {
    let names = ["bit-score weighted", "Euclidean"];
    let mut table = Table::new("", ["K"].into_iter().chain(names));
    let mut curves = names.map(|name| (name, Vec::new()));
    for k in 1..=Comparison::HIGHEST_K {
        let accuracies = protocols.with_k(k)?.map(|calls| share_right(&calls));
        table.row([Cell::from(k)].into_iter().chain(accuracies.map(interval)));
        for ((_, curve), accuracy) in curves.iter_mut().zip(accuracies) {
            curve.push((k as f64, accuracy.value));
        }
    }
    document
        .heading("K and the distance (Figure 1)")
        .text("Four folds of S60_A, on the composition. The paper's best is 0.680, weighted, at K = 2.")
        .table(table)
        .plot("k", Plot::lines("Accuracy by K", "K", "Accuracy", curves));
    Ok(())
}

fn selection(protocols: &Protocols, document: &mut Document) {
    let names = CorrelationFactors.names();
    let listed = |design: &Design| {
        Vec::from_iter(design.selection.features.iter().map(|&f| names[f].as_str())).join(" ")
    };
    let mut steps = Table::new("Steps on S60_A", ["change", "feature", "accuracy"]);
    for step in &protocols.paper_design().selection.steps {
        let change = if step.added { "add" } else { "drop" };
        steps.row(cells![change, &names[step.feature], step.accuracy]);
    }
    let mut chosen = Table::new("Choices", ["fold left out", "K", "features"]);
    for (fold, design) in protocols.designs().iter().enumerate() {
        chosen.row(cells![fold.to_string(), design.knn.k, listed(design)]);
    }
    chosen.row(cells!["paper", 2, "A D Q E I S T W Y delta_9 delta_20"]);
    document.heading("Feature selection").table(steps).table(chosen);
}

fn by_compartment(
    protocols: &Protocols,
    jackknife: &[Call],
    document: &mut Document,
) -> Result<()> {
    let (chosen_on, independent) = protocols.paper_split()?;
    let columns = ["test", "compartment", "recall", "paper", "precision", "paper"];
    let mut table = Table::new("Recall and precision (Tables 1 and 2)", columns);
    let tests = [
        ("S60_A", chosen_on, [(0.75, 0.774), (0.649, 0.632), (0.853, 0.845), (0.625, 0.645)]),
        ("S60_B", independent, [(0.5, 0.667), (0.889, 0.571), (0.84, 0.913), (0.625, 0.714)]),
        (
            "self-consistency",
            protocols.self_consistency()?,
            [(0.975, 0.975), (1.0, 1.0), (0.992, 0.984), (0.975, 1.0)],
        ),
        (
            "jackknife",
            jackknife.into(),
            [(0.775, 0.795), (0.739, 0.618), (0.85, 0.837), (0.475, 0.633)],
        ),
    ];
    let recall = |calls: &[Call], of: Compartment| {
        interval(bootstrap(calls, |calls| confusion(calls).class(of as usize).sensitivity()))
    };
    for (test, calls, paper) in tests {
        for (of, paper) in COMPARTMENTS.into_iter().zip(paper) {
            let precision =
                bootstrap(&calls, |calls| confusion(calls).class(of as usize).precision());
            let (recall, precision) = (recall(&calls, of), interval(precision));
            table.row(cells![test, of.to_string(), recall, paper.0, precision, paper.1]);
        }
    }

    let columns = ["method".into()].into_iter().chain(COMPARTMENTS.map(|of| of.to_string()));
    let title = "Jackknife recall beside the published methods (Table 3)";
    let mut published = Table::new(title, columns.chain(["overall".into()]));
    let ours = COMPARTMENTS.map(|of| recall(jackknife, of)).into_iter();
    let ours = ours.chain([interval(share_right(jackknife))]);
    published.row([Cell::from("ours, on s60-rebuilt")].into_iter().chain(ours));
    for (method, figures) in [
        ("BS-KNN, on S60", [0.775, 0.739, 0.85, 0.475, 0.759]),
        ("SubChlo, on S60", [0.432, 0.674, 0.837, 0.4, 0.672]),
        ("ChloroRF, on S60", [0.386, 0.571, 0.875, 0.475, 0.674]),
        ("SubIdent, on S60", [0.644, 0.857, 0.982, 0.8, 0.893]),
    ] {
        published.row([Cell::from(method)].into_iter().chain(figures.map(Cell::from)));
    }
    document.heading("By compartment").table(table).table(published);
    Ok(())
}
