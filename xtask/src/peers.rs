//! Other predictors' stored calls on the test parts of the `plastogram` benchmark.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use plastiloc::{Class, Compartment, Example, Location, Prediction, evaluate::Outcome};

use crate::datasets::Datasets;

/// The calls of the PlastoGram R package on the `holdout` or `partitioning` split, for those of
/// `examples` that it lists; `None` without the file. `scores` has the class probabilities.
pub fn plastogram<'a>(
    data: &Datasets,
    split: &str,
    examples: &'a [Example],
) -> Result<Option<Vec<Outcome<'a>>>> {
    read(data, &format!("plastogram-on-{split}.tsv"), examples, parse_plastogram)
}

/// The same for the released SChloro, which may name several compartments.
pub fn schloro<'a>(
    data: &Datasets,
    split: &str,
    examples: &'a [Example],
) -> Result<Option<Vec<Outcome<'a>>>> {
    read(data, &format!("schloro-on-{split}.gff"), examples, parse_schloro)
}

type Calls = HashMap<String, Prediction>;

fn read<'a>(
    data: &Datasets,
    name: &str,
    examples: &'a [Example],
    parse: fn(&str) -> Result<Calls>,
) -> Result<Option<Vec<Outcome<'a>>>> {
    let Some(path) = data.file(&format!("peers/{name}")) else { return Ok(None) };
    let calls = std::fs::read_to_string(&path).map_err(Into::into).and_then(|text| parse(&text));
    let calls = calls.with_context(|| path.display().to_string())?;
    let outcome = |example: &'a Example| {
        Some(Outcome { example, prediction: calls.get(&example.protein.id)?.clone() })
    };
    Ok(Some(examples.iter().filter_map(outcome).collect()))
}

fn parse_plastogram(text: &str) -> Result<Calls> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(text.as_bytes());
    let call = |row: csv::Result<HashMap<String, String>>| {
        let row = row?;
        let cell = |name: &str| row.get(name).with_context(|| format!("no `{name}` column"));
        let (origin, compartment, pathway) = cell("call")?.parse::<Class>()?.parts();
        let scores = Class::ALL.iter().map(|class| Ok(cell(&class.to_string())?.parse()?));
        let (origin, compartments) = (Some(origin), vec![compartment]);
        let location = Location { origin, compartments, pathway, ..Location::default() };
        let scores = scores.collect::<Result<_>>()?;
        Ok((cell("id")?.clone(), Prediction { location, scores, ..Prediction::default() }))
    };
    reader.deserialize().map(call).collect()
}

fn parse_schloro(text: &str) -> Result<Calls> {
    let mut lines: Vec<(&str, Compartment, f32)> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [id, _, place, _, _, score, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("too few columns in `{line}`");
        };
        let compartment = match place.trim_start_matches("Chloroplast ") {
            "inner membrane" | "outer membrane" => Compartment::Envelope,
            other => other.to_lowercase().replace(' ', "_").parse().context(line.to_owned())?,
        };
        lines.push((id, compartment, score.parse().context(line.to_owned())?));
    }
    lines.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut calls = Calls::new();
    for (id, compartment, score) in lines {
        let location = &mut calls.entry(id.into()).or_default().location;
        location.p_compartment.get_or_insert(score);
        if !location.compartments.contains(&compartment) {
            location.compartments.push(compartment);
        }
    }
    Ok(calls)
}

#[test]
fn schloro_compartments_are_merged_and_ordered_by_score() {
    let line = |place, score| format!("a\tSChloro\t{place}\t1\t99\t{score}\t.\t.\tx\n");
    let text = line("Chloroplast inner membrane", 0.6)
        + &line("Plastoglobule", 0.9)
        + &line("Chloroplast outer membrane", 0.7);
    let location = &parse_schloro(&text).unwrap()["a"].location;
    assert_eq!(location.compartments, [Compartment::Plastoglobule, Compartment::Envelope]);
    assert!(parse_schloro(&line("Nucleus", 0.5)).is_err());
}
