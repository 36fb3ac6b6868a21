//! The default predictor with one part taken out at a time.

use anyhow::Result;
use plastiloc::{
    Model, Options,
    encode::SignalGroup::{self, *},
    evaluate::{self, Assessment, Split},
    methods::default::Recipe,
    report::{Cell, Document, Table},
};

use super::compare::{Benchmark, tables};
use crate::{
    datasets::Datasets,
    results::{Results, interval},
};

const BENCHMARKS: [Benchmark; 4] = [
    ("plastogram", "holdout", &["class_kappa"]),
    ("plastogram", "fold", &["class_kappa", "class_mean_recall"]),
    ("mschlo578", "fold", &["multilabel_exact_match"]),
    ("deeploc2-plants", "fold", &["plastid_mcc"]),
];

pub fn run(data: &Datasets, results: &Results) -> Result<()> {
    let mut document = Document::new("What each part of the default predictor is worth");
    document.code("cargo xtask reproduce ablation --data DIR");
    document.text("The protocol is that of the comparison. The size is that of the model for the first benchmark.");
    let benchmarks = tables(&BENCHMARKS, data, &mut document)?;
    let titles = benchmarks.iter().flat_map(|((name, column, measures), _)| {
        measures.iter().map(move |m| format!("{name}, {column}: {m}"))
    });
    let mut table = Table::new(
        "Ablation",
        ["left out".into()].into_iter().chain(titles).chain(["model, kB".into()]),
    );
    let without =
        |groups: &[SignalGroup]| Recipe { without_signals: groups.into(), ..Recipe::default() };
    for (name, recipe) in [
        ("nothing", Recipe::default()),
        ("homology", Recipe { references: Some(Vec::new()), ..Recipe::default() }),
        ("forests", Recipe { forests: false, ..Recipe::default() }),
        ("family weights", Recipe { family_weights: false, ..Recipe::default() }),
        ("lumen signal", without(&[Lumen])),
        ("membrane helices", without(&[Helices, HelixComposition])),
        ("presequence gradient and landmarks", without(&[Gradient, Landmarks])),
        ("mature protein", without(&[Whole, Mature])),
    ] {
        eprintln!("without {name}");
        let (mut row, mut bytes) = (vec![Cell::from(name)], None);
        for ((_, column, measures), examples) in &benchmarks {
            let outcomes = evaluate::run_with(
                examples,
                &Split::by_column(examples, column)?,
                &Options::default(),
                |train| {
                    let model = Model::Default(recipe.fit(train)?.into());
                    if bytes.is_none() {
                        bytes = Some(model.to_bytes()?.len());
                    }
                    Ok(model)
                },
            )?;
            let assessment = Assessment::of(&outcomes);
            row.extend(measures.iter().map(|measure| interval(assessment.get(measure))));
        }
        table.row(row.into_iter().chain([bytes.map(|bytes| bytes / 1000).into()]));
    }
    results.publish("ablation", document.table(table))
}
