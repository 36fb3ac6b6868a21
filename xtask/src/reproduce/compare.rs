//! Every method and the stored peers, on the same splits.

use std::{collections::HashSet, time::Instant};

use anyhow::Result;
use plastiloc::{
    Error, Method, Options, Table,
    evaluate::{self, Assessment, Outcome, Split},
    report::{self, Cell, Document},
};

use crate::{
    datasets::Datasets,
    peers,
    results::{Results, interval},
};

const TARGETP: &str = "peers/targetp2-on-deeploc2-arabidopsis.tsv";

/// A table, the column that splits it, and the measures to show.
pub(super) type Benchmark = (&'static str, &'static str, &'static [&'static str]);

const BENCHMARKS: [Benchmark; 6] = [
    ("plastogram", "holdout", &["class_kappa", "compartment_kappa"]),
    ("plastogram", "partitioning", &["class_kappa", "compartment_kappa"]),
    (
        "plastogram",
        "fold",
        &["class_kappa", "class_mean_recall", "compartment_kappa", "compartment_calibration_error"],
    ),
    ("mschlo578", "fold", &["multilabel_exact_match"]),
    ("deeploc2-plants", "fold", &["plastid_mcc", "plastid_calibration_error"]),
    (
        "targetp2-plants",
        "fold",
        &["transit_end_exact", "transit_end_within_5", "thylakoid_transit_end_exact"],
    ),
];
pub(super) const STAND_INS: [Benchmark; 2] = [
    ("s60-rebuilt", "fold", &["compartment_kappa"]),
    ("scexp-rebuilt", "fold", &["multilabel_exact_match"]),
];

/// The benchmarks' tables or, if one is missing, the committed ones; the document is told which.
pub(super) fn tables(
    wanted: &[Benchmark],
    data: &Datasets,
    document: &mut Document,
) -> Result<Vec<(Benchmark, Table)>> {
    let found = wanted
        .iter()
        .map(|&benchmark| Ok(data.benchmark(benchmark.0)?.map(|table| (benchmark, table))));
    if let Some(tables) = found.collect::<Result<_>>()? {
        return Ok(tables);
    }
    document.text(
        "The benchmark data was not found, so the committed Swiss-Prot tables stand in for it.",
    );
    STAND_INS.into_iter().map(|benchmark| Ok((benchmark, data.swissprot(benchmark.0)?))).collect()
}

#[derive(clap::Args)]
pub struct Experiment {
    /// The methods to compare [default: all; `esm` downloads its language model]
    #[arg(long, value_delimiter = ',')]
    methods: Vec<Method>,
}

impl Experiment {
    pub fn run(self, data: &Datasets, results: &Results) -> Result<()> {
        let methods = if self.methods.is_empty() { Method::ALL } else { &self.methods };
        let mut document = Document::new("All methods on the same splits");
        document.code("cargo xtask reproduce compare --data DIR").text(
            "Each method is trained as by plastiloc train, on the benchmark's training part alone. Predictions \
             are pooled over folds, and 95% bootstrap intervals are in brackets. The fold column of plastogram \
             keeps families whole. The last three columns are the stored calls of the original programs. NA \
             marks what a method does not predict, or cannot learn from that table.",
        );
        let names = || {
            ["benchmark", "measure"]
                .map(String::from)
                .into_iter()
                .chain(methods.iter().map(Method::to_string))
        };
        let mut figures = report::Table::new(
            "Accuracy",
            names().chain(["PlastoGram 1.0", "SChloro program", "TargetP 2.0"].map(String::from)),
        );
        let mut times = report::Table::new(
            "Seconds per split, to train and to test",
            names().filter(|name| name != "measure"),
        );
        // One set of options, so that the language model reads each protein once.
        let options = Options::default();
        for ((name, column, measures), table) in tables(&BENCHMARKS, data, &mut document)? {
            let (title, splits) = (format!("{name}, {column}"), Split::by_column(&table, column)?);
            let (mut columns, mut seconds) = (Vec::new(), vec![Cell::from(title.as_str())]);
            for &method in methods {
                eprintln!("{title}: {method}");
                let start = Instant::now();
                let outcomes = match evaluate::run(&table, &splits, method, &options) {
                    Err(Error::NoLabels { .. }) => Vec::new(),
                    outcomes => outcomes?,
                };
                let each = start.elapsed().as_secs_f64() / splits.len() as f64;
                seconds.push(Cell::decimals(if outcomes.is_empty() { f64::NAN } else { each }, 1));
                columns.push(outcomes);
            }
            times.row(seconds);
            let stored = [
                peers::plastogram(data, column, &table.examples)?,
                peers::schloro(data, column, &table.examples)?,
                None,
            ];
            columns.extend(stored.map(Option::unwrap_or_default));
            add_rows(&mut figures, &title, measures, &columns);

            if let Some(path) = data.file(TARGETP).filter(|_| name == "deeploc2-plants") {
                let targetp = evaluate::read_predictions(&table, path)?;
                let ids = HashSet::<&str>::from_iter(
                    targetp.iter().map(|outcome| outcome.example.protein.id.as_str()),
                );
                columns.pop();
                columns.iter_mut().for_each(|outcomes| {
                    outcomes.retain(|o| ids.contains(o.example.protein.id.as_str()))
                });
                let title = format!("{name}, TargetP's {}", ids.len());
                columns.push(targetp);
                add_rows(&mut figures, &title, &["plastid_mcc"], &columns);
            }
        }
        document.table(figures).text(
            "class is PlastoGram's eight classes; compartment is the first of the five compartments. TargetP's \
             figure is a lower bound, because a protein missing from its stored calls counts as not plastid.",
        );
        results.publish("compare", document.table(times))
    }
}

fn add_rows(
    table: &mut report::Table,
    title: &str,
    measures: &[&str],
    columns: &[Vec<Outcome<'_>>],
) {
    let assessments = Vec::from_iter(columns.iter().map(|outcomes| Assessment::of(outcomes)));
    for &measure in measures {
        let figures = assessments.iter().map(|assessment| interval(assessment.get(measure)));
        table.row([title, measure].map(Cell::from).into_iter().chain(figures));
    }
}
