//! Forests beside ranger and scikit-learn, QuiPT, and PlastoGram as a whole.

use anyhow::Result;
use ndarray::Array2;
use plastiloc::{
    Compartment, Example, Method, Model, Options, Predictor,
    core::{Samples, math::argmax},
    encode::{Dipeptides, Encoder, Ngrams},
    forest::{BitSamples, Forest, Quipt},
    metrics::mean,
    report::{Cell, Document, Table, cells},
};
use serde::Deserialize;

use super::{Bench, timing::best_time};

/// Each peer's name, its script, and that script's last argument.
const PEERS: [(&str, &str, &str); 3] = [
    ("ranger", "ranger.R", ""),
    ("scikit-learn", "sklearn_forest.py", "sklearn.ensemble"),
    ("scikit-learn-intelex", "sklearn_forest.py", "sklearnex.ensemble"),
];

#[derive(Deserialize)]
struct Timing {
    seconds: f64,
    error: f64,
}

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let benchmark = bench.data.benchmark("plastogram")?;
    let source =
        if benchmark.is_some() { "PlastoGram's holdout training part" } else { "Swiss-Prot" };
    let all = benchmark.map_or_else(|| bench.data.swissprot("plants-labelled"), Ok)?.examples;
    let usable =
        |example: &&Example| example.labels.class().is_some() && example.note("holdout") != "test";
    let examples = Vec::from_iter(all.iter().filter(usable));
    document.code("cargo xtask bench forest").text(format!(
        "Proteins of {source}. Every forest has 500 trees, √p features a split and a smallest split \
         node of 11, and every time covers the out-of-bag scores but not reading the data. Ours is \
         the best of up to five runs, a peer's is one run."
    ));

    let membranes = [Compartment::Envelope, Compartment::ThylakoidMembrane];
    let in_membrane =
        |example: &&Example| usize::from(membranes.contains(&example.labels.compartments[0]));
    let (ngrams, labels) =
        (Ngrams::bits(&examples), Vec::from_iter(examples.iter().map(in_membrane)));
    let (selected, quipt) =
        best_time(|| Quipt::default().select(&BitSamples::new(&ngrams, &labels)?))?;
    let bits = ngrams.select_columns(&selected);
    let (grown, seconds) =
        best_time(|| Forest::default().grow_bits(&BitSamples::new(&bits, &labels)?))?;
    let numbers =
        Array2::from_shape_fn((bits.rows(), bits.columns()), |(r, c)| f32::from(bits.get(r, c)));
    let ours = Timing { seconds, error: error(&grown.out_of_bag, &labels) };
    document.table(side_by_side(bench, "Membrane or not, from n-grams", &numbers, &labels, ours)?);

    let dipeptides = Dipeptides.encode_all(&examples);
    let classes = Vec::from_iter(examples.iter().filter_map(|e| Some(e.labels.class()? as usize)));
    let (grown, seconds) =
        best_time(|| Forest::default().grow(&Samples::new(dipeptides.view(), &classes)?))?;
    let ours = Timing { seconds, error: error(&grown.out_of_bag, &classes) };
    document.table(side_by_side(
        bench,
        "Every class, from dipeptides",
        &dipeptides,
        &classes,
        ours,
    )?);

    let mut table = Table::new("PlastoGram", ["work", "seconds"]);
    table.row(cells![format!("QuiPT on {} × {}", ngrams.rows(), ngrams.columns()), quipt]);
    let (_, seconds) = best_time(|| Model::train(Method::Plastogram, &all, &Options::default()))?;
    table.row(cells![format!("training on a table of {} proteins", all.len()), seconds]);
    if let Some(proteome) = bench.data.proteome("ostreococcus-tauri.faa.gz")? {
        let predict =
            || Predictor::embedded(Method::Plastogram)?.assuming_plastid().predict(&proteome);
        let work = format!(
            "opening the embedded model and locating O. tauri's {} proteins",
            proteome.len()
        );
        table.row(cells![work, best_time(predict)?.1]);
    }
    document.table(table);
    Ok(())
}

fn error(probabilities: &Array2<f32>, labels: &[usize]) -> f64 {
    mean(
        probabilities.outer_iter().zip(labels).map(|(row, &label)| f64::from(argmax(row) != label)),
    )
}

fn side_by_side(
    bench: &Bench,
    task: &str,
    features: &Array2<f32>,
    labels: &[usize],
    ours: Timing,
) -> Result<Table> {
    // The peers read the labels and then each feature, as little-endian floats.
    let file = tempfile::NamedTempFile::new()?;
    let values = labels.iter().map(|&label| label as f32).chain(features.t().into_iter().copied());
    std::fs::write(&file, Vec::from_iter(values.flat_map(f32::to_le_bytes)))?;

    let title = format!("{task}: {} × {}", features.nrows(), features.ncols());
    let mut table = Table::new(title, ["forest", "seconds", "times ours", "out-of-bag error"]);
    let mut add = |name: &str, timing: &Timing| {
        let ratio = Cell::decimals(timing.seconds / ours.seconds, 1);
        table.row(cells![name, timing.seconds, ratio, timing.error]);
    };
    add("plastiloc-forest", &ours);
    for (name, script, module) in PEERS {
        let path = file.path().display().to_string();
        let arguments = [path, labels.len().to_string(), bench.threads.to_string(), module.into()];
        match bench.run_script(script, arguments)? {
            Some(timing) => add(name, &timing),
            None => add(
                &format!("{name} (not installed)"),
                &Timing { seconds: f64::NAN, error: f64::NAN },
            ),
        }
    }
    Ok(table)
}
