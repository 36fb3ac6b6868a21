//! PlastoGram's proteins and its two test sets (Sidorczuk et al. 2023).

use std::{collections::HashSet, io::Read, iter::repeat_n};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use plastiloc::{Class, EnvelopeMembrane, Example, Labels, Protein, Table, seq::fasta::Reader};
use rd_rds::{RObject, RValue};

use super::{SCHLORO_CALLS, Sources};

/// The holdout file names no class, but is ordered by class.
pub const HOLDOUT_CLASSES: [(&str, usize); 9] = [
    ("N_OM", 8),
    ("N_IM", 9),
    ("P_IM", 19),
    ("N_S", 51),
    ("P_S", 63),
    ("N_TM", 33),
    ("P_TM", 186),
    ("N_TL_SEC", 6),
    ("N_TL_TAT", 12),
];

/// The labelled proteins, of which only the holdout's have sequences. Its labels are the later
/// ones, so they win.
pub fn table(sources: &Sources, holdout_classes: &[(&str, usize)]) -> Result<Table> {
    // SChloro's calls are the only record of the partitioning test set.
    let calls = str::from_utf8(sources.one(SCHLORO_CALLS)?)?;
    let partitioned: HashSet<_> =
        calls.lines().filter_map(|line| line.split('\t').next()).collect();
    let example = |protein: Protein, class: &str, in_holdout| -> Result<Example> {
        let parts = [("holdout", in_holdout), ("partitioning", partitioned.contains(&*protein.id))];
        let notes = parts
            .map(|(split, tested)| (split.into(), if tested { "test" } else { "train" }.into()));
        Ok(Example { protein, labels: labels(class)?, notes: notes.into() })
    };

    let mut serialised = Vec::new();
    GzDecoder::new(sources.one("all_models_results.rds")?).read_to_end(&mut serialised)?;
    let frame = rd_rds::parse(&serialised)?;
    let mut examples = Vec::new();
    for (id, class) in column(&frame, "seq_name")?.into_iter().zip(column(&frame, "dataset")?) {
        examples.push(example(Protein { id, ..Protein::default() }, &class, false)?);
    }

    let holdout: Vec<_> =
        Reader::new(sources.one("Independent_dataset.fa")?).collect::<Result<_, _>>()?;
    let classes = holdout_classes.iter().flat_map(|&(class, count)| repeat_n(class, count));
    ensure!(classes.clone().count() == holdout.len(), "the holdout has an unexpected size");
    for (protein, class) in holdout.into_iter().zip(classes) {
        let tested = example(protein, class, true)?;
        match examples.iter_mut().find(|known| known.protein.id == tested.protein.id) {
            Some(known) => *known = tested,
            None => examples.push(tested),
        }
    }
    Ok(Table { examples })
}

fn column(frame: &RObject, name: &str) -> Result<Vec<String>> {
    let Some(RValue::Character(cells)) = frame.get_named(name).map(RObject::value) else {
        bail!("the data frame has no text column `{name}`");
    };
    cells.iter().map(|cell| Ok(cell.as_str().context("a cell is NA")??.into_owned())).collect()
}

fn labels(class: &str) -> Result<Labels> {
    let (class, membrane) = match class {
        "N_OM" => (Class::NuclearEnvelope, Some(EnvelopeMembrane::Outer)),
        "N_IM" => (Class::NuclearEnvelope, Some(EnvelopeMembrane::Inner)),
        "P_IM" => (Class::PlastidInnerMembrane, Some(EnvelopeMembrane::Inner)),
        other => (other.parse().with_context(|| format!("unknown class `{other}`"))?, None),
    };
    let (origin, compartment, pathway) = class.parts();
    Ok(Labels {
        plastid: Some(true),
        compartments: vec![compartment],
        envelope_membranes: Vec::from_iter(membrane),
        origin: Some(origin),
        pathway,
        ..Labels::default()
    })
}

#[test]
fn the_holdout_corrects_and_extends_the_earlier_table() -> Result<()> {
    use super::tests::{lines, sources};
    let sources = sources(&[
        ("all_models_results.rds", include_bytes!("../../../data/made-up.rds")),
        ("Independent_dataset.fa", b">D4\nMK\n>E5\nMW\n"),
        (SCHLORO_CALLS, b"##gff-version 3\nB2\tSChloro\n"),
    ]);
    let expected = [
        "id sequence location origin pathway holdout partitioning",
        "A1 - outer_membrane nuclear - train train",
        "B2 - thylakoid_lumen nuclear tat train test",
        "C3 - inner_membrane plastid - train train",
        "D4 MK thylakoid_membrane plastid - test train",
        "E5 MW stroma nuclear - test train",
    ];
    assert_eq!(lines(&table(&sources, &[("P_TM", 1), ("N_S", 1)])?), expected);
    assert!(table(&sources, &HOLDOUT_CLASSES).is_err());
    Ok(())
}
