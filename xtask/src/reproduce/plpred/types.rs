//! Phase II.

use anyhow::Result;
use plastiloc::{
    Method, Options, PlastidType,
    evaluate::{self, Assessment, Split},
    methods::plpred::{Encoding, Phase},
    metrics::{Binary, Confusion, auc, bootstrap, roc},
    report::{Cell, Document, Plot, Table, cells},
};

use super::{Study, composition, percent};
use crate::results::interval;

/// The paper's accuracy and MCC for each encoding, in each protocol.
const PAPER: [(&str, [(f64, f64); 5]); 2] = [
    (
        "Table 8: five folds that keep families whole",
        [(77.45, 0.40), (78.60, 0.44), (78.01, 0.41), (78.39, 0.42), (76.56, 0.36)],
    ),
    (
        "Table 9: a tenth of the families set aside",
        [(72.54, 0.30), (74.97, 0.40), (72.48, 0.31), (77.15, 0.40), (66.63, 0.14)],
    ),
];

type Measure = fn(&Binary) -> f64;

const MEASURES: [(&str, Measure); 5] = [
    ("Sn %", Binary::sensitivity),
    ("Sp %", Binary::specificity),
    ("accuracy %", Binary::accuracy),
    ("precision %", Binary::precision),
    ("error %", Binary::error_rate),
];

pub fn report(study: &Study<'_>, table: &plastiloc::Table, document: &mut Document) -> Result<()> {
    document.text(
        "The winner of the vote is scored for each type against the rest, and the scores are \
         averaged with the types' sizes as weights, so Sn is the share of right calls. The majority \
         baseline always answers chloroplast. Proteins of one family err together, so the \
         intervals are too narrow.",
    );
    for ((rows, trials), (title, paper)) in study.protocols().into_iter().zip(PAPER) {
        let columns = [
            &["encoding"][..],
            &MEASURES.map(|m| m.0),
            &["MCC", "κ", "paper accuracy %", "paper MCC"],
        ];
        let mut table = Table::new(format!("{title} ({} proteins)", rows.len()), columns.concat());
        let calls = |call: &dyn Fn(usize) -> usize| {
            Vec::from_iter(rows.iter().map(|&row| (study.data.classes[row], call(row))))
        };
        for ((encoding, trial), (accuracy, mcc)) in Encoding::ALL.iter().zip(trials).zip(paper) {
            let paper = [Cell::decimals(accuracy, 1), Cell::decimals(mcc, 2)];
            table
                .row(row(encoding.to_string(), &calls(&|row| trial.predictions[row])).chain(paper));
        }
        table.row(row("majority".into(), &calls(&|_| PlastidType::Chloroplast as usize)));
        document.table(table);
    }
    document.table(by_type(study));
    answers(table, document)?;
    let names = Vec::from_iter(PlastidType::ALL.iter().map(PlastidType::to_string));
    composition::report(&study.data, &names, 4, document);
    Ok(())
}

/// The mean of `measure` over the types, weighted by their sizes; an undefined score counts as 0.
fn weighted(calls: &[(usize, usize)], measure: Measure) -> f64 {
    let confusion = Confusion::from_iter(calls.iter().copied());
    let types = (0..PlastidType::ALL.len()).map(|kind| confusion.class(kind));
    let scores =
        types.map(|kind| (kind.true_positives + kind.false_negatives) as f64 * measure(&kind));
    scores.filter(|score| !score.is_nan()).sum::<f64>() / calls.len() as f64
}

fn row(name: String, calls: &[(usize, usize)]) -> impl Iterator<Item = Cell> + use<> {
    let measures = MEASURES.map(|(_, measure)| percent(weighted(calls, measure)));
    let mcc = interval(bootstrap(calls, |calls| weighted(calls, Binary::mcc)));
    let kappa = Confusion::from_iter(calls.iter().copied()).kappa();
    cells![name].into_iter().chain(measures).chain([mcc, kappa.into()])
}

fn by_type(study: &Study<'_>) -> Table {
    let columns = [&["encoding", "type"][..], &MEASURES.map(|m| m.0), &["MCC"]];
    let mut table = Table::new("Tables S8 to S12: each type, cross-validated", columns.concat());
    for (encoding, trial) in Encoding::ALL.iter().zip(&study.crossed) {
        let confusion =
            Confusion::from_iter(study.data.classes.iter().copied().zip(trial.predictions.clone()));
        for &kind in PlastidType::ALL {
            let calls = confusion.class(kind as usize);
            let measures = MEASURES.map(|(_, measure)| percent(measure(&calls)));
            let names = cells![encoding.to_string(), kind.to_string()];
            table.row(names.into_iter().chain(measures).chain([calls.mcc().into()]));
        }
    }
    table
}

/// What the whole method answers when everything is decided inside each training part.
fn answers(table: &plastiloc::Table, document: &mut Document) -> Result<()> {
    let splits = Split::by_column(table, "fold")?;
    let outcomes = evaluate::run(table, &splits, Method::Plpred, &Options::default())?;
    document.text(
        "As the program answers: within each training part it picks the encoding, calibrates, and \
         decides which types it can name. Other calls are NA.",
    );
    for counts in Assessment::of(&outcomes).counts {
        document.table(counts.table());
    }
    let curves = PlastidType::ALL.iter().map(|&kind| {
        let scored = Vec::from_iter(outcomes.iter().filter_map(|outcome| {
            let truth = Phase::Type.class(&outcome.example.labels)?;
            Some((truth == kind as usize, outcome.prediction.scores[kind as usize]))
        }));
        (format!("{kind} (AUC {:.2})", auc(&scored)), roc(&scored))
    });
    let plot = Plot::lines("Figure 5: plastid types", "False positive rate", "Sensitivity", curves);
    document.plot("roc-types", plot.diagonal());
    Ok(())
}
