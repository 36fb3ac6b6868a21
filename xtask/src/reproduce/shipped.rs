//! The recipe of the embedded default model, judged on proteins that it did not see.

use std::collections::HashSet;

use anyhow::Result;
use plastiloc::{
    Example, Flag, Method, Model, Options, Origin, Predictor,
    core::Seed,
    evaluate::{self, Assessment, Outcome, Split},
    metrics::{Binary, Confusion, bootstrap, calibration_error, mean},
    report::{Cell, Document, Table, cells},
};

use crate::{
    datasets::Datasets,
    results::{Results, interval},
    train::default::{recipe, table},
};

/// The plastid share of a plant proteome.
const SHARE: f64 = 0.1;

pub fn run(data: &Datasets, results: &Results) -> Result<()> {
    let all = table(data)?;
    let mut document = Document::new("The embedded default model on unseen proteins");
    document.code("cargo xtask reproduce shipped --data DIR").text(format!(
        "The {} proteins that the embedded model learns from are pooled and cut into five folds, and its very \
         recipe is fitted without each. Family folds keep together every protein linked by an alignment of \
         E ≤ 0.001, whatever its source, so they speak for proteins with no annotated relative; random folds \
         speak for well-studied families. Brackets hold 95% bootstrap intervals.",
        all.examples.len()
    ));
    for (name, splits) in [
        ("Family folds", Split::by_families(&all, 5, Seed(0))?),
        ("Random folds", Split::at_random(&all, 5, Seed(0))?),
    ] {
        eprintln!("{name}");
        let mut outcomes = Vec::new();
        for split in splits {
            let predictor = fit(data, &all.select(&split.train))?;
            outcomes.extend(evaluate::test_model(
                predictor,
                split.test.iter().map(|&row| &all.examples[row]),
            )?);
        }
        document.heading(name);
        first_stage(&outcomes, &mut document);
        second_stage(&outcomes, &mut document);
    }
    proteomes(data, &all.examples, &mut document)?;
    results.publish("shipped", &document)
}

fn fit(data: &Datasets, examples: &[Example]) -> Result<Predictor> {
    Ok(Predictor::new(
        Model::Default(recipe(data, examples)?.fit(examples)?.into()),
        &Options::default(),
    )?)
}

fn first_stage(outcomes: &[Outcome<'_>], document: &mut Document) {
    let benchmark =
        outcomes.iter().filter(|outcome| !outcome.example.note("deeploc2-plants").is_empty());
    let scored = Vec::from_iter(
        benchmark.filter_map(|o| o.example.labels.plastid.zip(o.prediction.p_plastid)),
    );
    let title = format!("Each threshold, on the {} proteins of deeploc2-plants", scored.len());
    let mut table = Table::new(
        title,
        ["threshold", "recall", "precision in a proteome that is 10% plastid", "MCC"],
    );
    for threshold in [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9] {
        let figure = |score: fn(&Binary) -> f64| {
            interval(bootstrap(&scored, |s| score(&Binary::at_threshold(s, threshold))))
        };
        let precision = |b: &Binary| {
            SHARE * b.sensitivity()
                / (SHARE * b.sensitivity() + (1.0 - SHARE) * (1.0 - b.specificity()))
        };
        table.row([
            Cell::decimals(threshold.into(), 1),
            figure(Binary::sensitivity),
            figure(precision),
            figure(Binary::mcc),
        ]);
    }
    let (plastid, mut mix): (Vec<_>, Vec<_>) = scored.iter().partition(|(plastid, _)| *plastid);
    let kept = (mix.len() as f64 * SHARE / (1.0 - SHARE)) as usize;
    mix.extend((0..kept).map(|index| plastid[index * plastid.len() / kept]));
    document.table(table).text(format!(
        "With the plastid proteins thinned to 10%, the calibration error of p_plastid is {:.3}.",
        calibration_error(&mix)
    ));

    let mut table = Table::new(
        "Calls for each kind of protein",
        ["kind", "proteins", "called plastid", "of those, flagged mitochondrial_like"],
    );
    let kind = |example: &Example| match (
        example.labels.origin,
        example.labels.plastid,
        example.labels.mitochondrion,
    ) {
        (Some(Origin::Plastid), ..) => "plastid-encoded",
        (Some(Origin::Mitochondrial), ..) => "mitochondrion-encoded",
        (_, Some(true), Some(true)) => "imported by both organelles",
        (_, Some(true), _) => "imported by the plastid",
        (.., Some(true)) => "imported by the mitochondrion",
        _ => "elsewhere",
    };
    for name in
        std::collections::BTreeSet::from_iter(outcomes.iter().map(|outcome| kind(outcome.example)))
    {
        let members = outcomes
            .iter()
            .filter(|outcome| kind(outcome.example) == name)
            .map(|outcome| &outcome.prediction);
        let calls = Vec::from_iter(
            members.clone().map(|prediction| f64::from(prediction.plastid == Some(true))),
        );
        let flagged = members
            .filter(|p| p.plastid == Some(true))
            .map(|p| f64::from(p.flags.contains(&Flag::MitochondrialLike)));
        table.row(cells![
            name,
            calls.len(),
            interval(bootstrap(&calls, |calls| mean(calls.iter().copied()))),
            mean(flagged)
        ]);
    }
    document.table(table);
}

fn second_stage(outcomes: &[Outcome<'_>], document: &mut Document) {
    let plastid = Vec::from_iter(
        outcomes.iter().filter(|outcome| outcome.example.labels.plastid == Some(true)).cloned(),
    );
    let assessment = Assessment::of(&plastid);
    let mut table = Table::new(
        "Inside the plastid, given that the protein is plastid",
        ["measure", "proteins", "value"],
    );
    let shown = |name: &str| {
        !name.starts_with("plastid_")
            && ["kappa", "exact", "within", "calibration"].iter().any(|word| name.contains(word))
    };
    for measure in assessment.measures.iter().filter(|measure| shown(&measure.name)) {
        table.row(cells![measure.name.as_str(), measure.proteins, interval(measure.estimate)]);
    }
    document.table(table);

    let mut table =
        Table::new("Each class", ["question", "class", "proteins", "recall", "precision"]);
    for counts in assessment
        .counts
        .iter()
        .filter(|counts| ["compartment", "class", "envelope_membrane"].contains(&counts.question))
    {
        let classes = 0..counts.classes.len();
        let cells =
            classes.clone().flat_map(|truth| classes.clone().map(move |call| (truth, call)));
        let pairs =
            Vec::from_iter(cells.flat_map(|cell| {
                std::iter::repeat_n(cell, counts.confusion.count(cell.0, cell.1))
            }));
        for (class, name) in counts.classes.iter().enumerate().filter(|(_, name)| *name != "NA") {
            let figure = |score: fn(&Binary) -> f64| {
                interval(bootstrap(&pairs, |p| {
                    score(&Confusion::from_iter(p.iter().copied()).class(class))
                }))
            };
            let size = pairs.iter().filter(|(truth, _)| *truth == class).count();
            table.row(cells![
                counts.question,
                name.as_str(),
                size,
                figure(Binary::sensitivity),
                figure(Binary::precision)
            ]);
        }
    }
    document.table(table);
}

fn proteomes(data: &Datasets, examples: &[Example], document: &mut Document) -> Result<()> {
    let mut proteomes = Vec::new();
    for file in [
        "plastome-arabidopsis.faa",
        "plastome-maize.faa",
        "plastome-porphyra.faa",
        "ostreococcus-tauri.faa.gz",
        "ostreococcus-lucimarinus.faa.gz",
    ] {
        proteomes.extend(data.proteome(file)?.map(|proteins| (file, proteins)));
    }
    let own = HashSet::<&[_]>::from_iter(
        proteomes.iter().flat_map(|(_, proteins)| proteins).map(AsRef::as_ref),
    );
    let others =
        Vec::from_iter(examples.iter().filter(|example| !own.contains(example.as_ref())).cloned());
    let predictors = [Predictor::embedded(Method::Default)?, fit(data, &others)?];
    let columns = [
        "proteome",
        "proteins",
        "plastid",
        "plastid-encoded",
        "plastid, own sequences left out",
        "plastid-encoded, own sequences left out",
    ];
    let mut table = Table::new("Calls on whole proteomes", columns);
    for (file, proteins) in &proteomes {
        let mut row = cells![*file, proteins.len()];
        for predictor in &predictors {
            let predictions = predictor.predict(proteins)?;
            row.push(predictions.iter().filter(|p| p.plastid == Some(true)).count().into());
            row.push(
                predictions
                    .iter()
                    .filter(|p| p.location.origin == Some(Origin::Plastid))
                    .count()
                    .into(),
            );
        }
        table.row(row);
    }
    document.heading("Proteomes").table(table);
    Ok(())
}
