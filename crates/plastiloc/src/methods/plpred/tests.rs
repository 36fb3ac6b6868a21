use plastiloc_seq::{Protein, Residue};
use rand::{RngExt, seq::SliceRandom};

use super::*;
use crate::{Labels, Model, PlastidType, Predictor};

/// Unrelated proteins, each with a surplus of four amino acids that depend on `kind`.
fn proteins(kind: usize, count: usize, seed: u64) -> Vec<Protein> {
    let mut generator = Seed(seed).child(kind).generator();
    let mut protein = |_| {
        let mut residues = Residue::ALL[..20].repeat(5);
        residues.extend((0..40).map(|_| Residue::ALL[4 * kind + generator.random_range(0..4)]));
        residues.shuffle(&mut generator);
        Protein { id: "generated".into(), residues, ..Protein::default() }
    };
    (0..count).map(&mut protein).collect()
}

/// So many of each plastid type, and then of other proteins.
fn examples(counts: [usize; 5]) -> Vec<Example> {
    let of_kind = |(kind, count)| {
        let plastid_types = Vec::from_iter(PlastidType::ALL.get(kind).copied());
        let labels = Labels { plastid: Some(kind < 4), plastid_types, ..Labels::default() };
        let example =
            move |protein| Example { protein, labels: labels.clone(), ..Example::default() };
        proteins(kind, count, 1).into_iter().map(example)
    };
    counts.into_iter().enumerate().flat_map(of_kind).collect()
}

fn with(encoding: impl Into<Option<Encoding>>) -> Options {
    Options { encoding: encoding.into(), ..Options::default() }
}

fn predictor(examples: &[Example], trained: Options, opened: Options) -> Result<Predictor> {
    let bytes = Model::train(Method::Plpred, examples, &trained)?.to_bytes()?;
    Predictor::new(Model::from_bytes(&bytes)?, &opened)
}

fn one_of_each() -> Vec<Protein> {
    (0..5).flat_map(|kind| proteins(kind, 1, 2)).collect()
}

#[test]
fn a_full_table_teaches_both_phases_and_all_four_types() {
    let examples = examples([25; 5]);
    let expected =
        Vec::from_iter((0..5).map(|kind| (Some(kind < 4), PlastidType::ALL.get(kind).copied())));
    for encoding in [None, Some(Encoding::Aac), Some(Encoding::Physicochemical)] {
        let predictions =
            predictor(&examples, with(None), with(encoding)).unwrap().predict(&one_of_each());
        let calls = predictions.unwrap().into_iter().map(|p| (p.plastid, p.location.plastid_type));
        assert_eq!(Vec::from_iter(calls), expected, "{encoding:?}");
    }
}

#[test]
fn a_type_known_from_one_family_is_never_named() {
    let mut examples = examples([25, 1, 0, 25, 0]);
    let chromoplast = examples[25].clone();
    examples.extend(vec![chromoplast.clone(); 4]);
    let predictor = predictor(&examples, with(None), with(None)).unwrap();
    assert!(!predictor.has_first_stage());
    let queries = [chromoplast.protein, one_of_each().remove(3)];
    let predictions = predictor.assuming_plastid().predict(&queries).unwrap();
    assert_eq!(predictions[0].location.plastid_type, None);
    assert_eq!(predictions[1].location.plastid_type, Some(PlastidType::Amyloplast));
}

#[test]
fn the_encoding_that_sees_the_signal_comes_first() {
    let mut examples = examples([60, 0, 0, 0, 0]);
    // Only the order differs: plastid proteins have their serines at the start.
    for (row, example) in examples.iter_mut().enumerate() {
        example.labels.plastid = Some(row % 2 == 0);
        example.protein.residues.sort_by_key(|&residue| (residue == Residue::S) == (row % 2 == 1));
    }
    let model = Plpred::train(&examples, &with(None)).unwrap();
    assert_eq!(model.encodings(Phase::Plastid)[0], Encoding::Ncc);
    assert_eq!(model.encodings(Phase::Type), []);
}

#[test]
fn tiny_tables_train_and_missing_labels_or_encodings_are_errors() {
    let tiny = examples([1, 1, 0, 0, 1]);
    let predictions =
        predictor(&tiny, with(None), with(None)).unwrap().predict(&one_of_each()).unwrap();
    assert!(predictions.iter().all(|p| p.plastid.is_some() && p.location.plastid_type.is_none()));
    let error = predictor(&tiny, with(Encoding::Aac), with(Encoding::Ncc)).unwrap_err();
    assert_eq!(error.to_string(), "this model was trained without the `ncc` encoding");
    let one_class = Plpred::train(&examples([5, 0, 0, 0, 0]), &with(None));
    assert!(matches!(one_class, Err(Error::NoLabels { .. })));
}
