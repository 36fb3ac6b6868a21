//! Phase I.

use std::collections::HashMap;

use anyhow::Result;
use plastiloc::{
    Method, Options,
    evaluate::{self, Assessment, Split, read_predictions},
    methods::plpred::Encoding,
    metrics::{Binary, auc, bootstrap, roc},
    report::{Cell, Document, Plot, Table, cells},
    svm::Trial,
};

use super::{Study, composition, percent};
use crate::{datasets::Datasets, results::interval};

/// The paper's accuracy and MCC for each encoding, in each protocol.
const PAPER: [(&str, [(f64, f64); 5]); 2] = [
    (
        "Table 6: five-fold cross-validation",
        [(85.51, 0.71), (86.80, 0.74), (86.20, 0.73), (86.90, 0.74), (80.31, 0.61)],
    ),
    (
        "Table 7: a tenth of the families set aside",
        [(78.16, 0.57), (76.58, 0.56), (77.85, 0.57), (76.90, 0.55), (76.42, 0.54)],
    ),
];

const MEASURES: [&str; 6] = ["Sn %", "Sp %", "accuracy %", "precision %", "RFP %", "error %"];

/// Whether a protein is plastid, and its decision value.
type Scored = Vec<(bool, f32)>;

pub fn report(study: &Study<'_>, data: &Datasets, document: &mut Document) -> Result<()> {
    let protocols = study.protocols().map(|(rows, trials)| {
        Vec::from_iter(trials.iter().map(|trial| scored(study, trial, &rows)))
    });
    for (all, (title, paper)) in protocols.iter().zip(PAPER) {
        let plastid = all[0].iter().filter(|(truth, _)| *truth).count();
        let title =
            format!("{title}, at threshold 0 ({} proteins, {plastid} plastid)", all[0].len());
        let columns =
            [&["encoding"][..], &MEASURES, &["MCC", "AUC", "paper accuracy %", "paper MCC"]];
        let mut table = Table::new(title, columns.concat());
        for ((encoding, scored), (accuracy, mcc)) in Encoding::ALL.iter().zip(all).zip(paper) {
            let rest = [auc(scored).into(), Cell::decimals(accuracy, 1), Cell::decimals(mcc, 2)];
            table.row(row(encoding.to_string(), scored).chain(rest));
        }
        document.table(table);
    }
    let curves =
        Encoding::ALL.iter().zip(&protocols[0]).map(|(e, scored)| (e.to_string(), roc(scored)));
    let plot =
        Plot::lines("Figure 3: plastid or not", "False positive rate", "Sensitivity", curves);
    document.plot("roc", plot.diagonal());
    as_shipped(study, document)?;
    against_targetp(study, data, document)?;
    document.table(sweep(
        "Tables S3 to S7: Sn % / Sp % / MCC by threshold, cross-validated",
        &protocols[0],
    ));
    document.table(sweep("Tables S13 to S17: the same on the families set aside", &protocols[1]));
    composition::report(&study.data, &["other".into(), "plastid".into()], 2, document);
    Ok(())
}

fn scored(study: &Study<'_>, trial: &Trial, rows: &[usize]) -> Scored {
    rows.iter()
        .map(|&row| (study.data.classes[row] == 1, trial.decision_values[[row, 0]]))
        .collect()
}

/// The name, the measures and the MCC at threshold 0.
fn row(name: String, scored: &[(bool, f32)]) -> impl Iterator<Item = Cell> {
    let measures = [
        Binary::sensitivity,
        Binary::specificity,
        Binary::accuracy,
        Binary::precision,
        Binary::false_discovery_rate,
        Binary::error_rate,
    ];
    let measures = measures.map(|measure| percent(measure(&Binary::at_threshold(scored, 0.0))));
    let mcc = bootstrap(scored, |scored| Binary::at_threshold(scored, 0.0).mcc());
    cells![name].into_iter().chain(measures).chain([interval(mcc)])
}

fn sweep(title: &str, all: &[Scored]) -> Table {
    let encodings = Encoding::ALL.iter().map(Encoding::to_string);
    let mut table = Table::new(title, ["threshold".into()].into_iter().chain(encodings));
    for threshold in (-12..=12).map(|tenths| f64::from(tenths) / 10.0) {
        let cells = all.iter().map(|scored| {
            let calls = Binary::at_threshold(scored, threshold as f32);
            let (found, rejected) = (100.0 * calls.sensitivity(), 100.0 * calls.specificity());
            format!("{found:.1} / {rejected:.1} / {:.2}", calls.mcc()).into()
        });
        table.row([Cell::decimals(threshold, 1)].into_iter().chain(cells));
    }
    table
}

/// The program's own calls, which rest on 8-bit support vectors and on probabilities.
fn as_shipped(study: &Study<'_>, document: &mut Document) -> Result<()> {
    let table =
        plastiloc::Table { examples: study.data.examples.iter().copied().cloned().collect() };
    let splits = Split::by_folds(&study.folds);
    let outcomes = evaluate::run(&table, &splits, Method::Plpred, &Options::default())?;
    document.text(
        "As the program answers, over the same five folds: within each training part it picks the \
         encoding and calibrates, and it calls plastid from a probability of 0.5.",
    );
    Assessment::of(&outcomes).add_tables(document);
    Ok(())
}

fn against_targetp(study: &Study<'_>, data: &Datasets, document: &mut Document) -> Result<()> {
    let stored = data.file("peers/targetp2-on-deeploc2-arabidopsis.tsv");
    let Some((path, plants)) = stored.zip(data.benchmark("deeploc2-plants")?) else {
        document.text("Table 10 is left out: TargetP's calls are not under --data.");
        return Ok(());
    };
    let ids = study.data.examples.iter().map(|example| &example.protein.id);
    let row_of: HashMap<&String, usize> = ids.zip(0..).collect();
    let outcomes = read_predictions(&plants, path)?;
    let (rows, theirs): (Vec<usize>, Scored) = (outcomes.iter())
        .filter_map(|outcome| {
            let row = *row_of.get(&outcome.example.protein.id)?;
            let score = if outcome.prediction.plastid? { 1.0 } else { -1.0 };
            Some((row, (study.data.classes[row] == 1, score)))
        })
        .unzip();
    let title =
        format!("Table 10: {} Arabidopsis proteins that TargetP 2.0 did not train on", rows.len());
    let mut table = Table::new(title, [&["tool"][..], &MEASURES, &["MCC"]].concat());
    table.row(row("TargetP 2.0".into(), &theirs));
    for encoding in [Encoding::Dipeptide, Encoding::Ncc] {
        let ours = scored(study, &study.crossed[encoding as usize], &rows);
        table.row(row(format!("PLpred, {encoding}"), &ours));
    }
    document.table(table).text("No calls of WoLF PSORT, YLoc or iLoc-Plant are at hand.");
    Ok(())
}
