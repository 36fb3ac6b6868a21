use std::collections::HashSet;

use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::{Compartment, Error, Labels, Model, Predictor};

/// Random sequences around a stretch that each class shares. Envelope proteins of the nucleus
/// alternate between the membranes, and those of the outer one have a mark of their own.
fn examples(classes: &[Class], each: usize, seed: u64) -> Vec<Example> {
    let letters = |seed: Seed, length| {
        let mut generator = seed.generator();
        Vec::from_iter((0..length).map(|_| *Residue::ALL[..20].choose(&mut generator).unwrap()))
    };
    let mut generator = Seed(seed).generator();
    let mut example = |class: Class, number: usize| {
        let (origin, compartment, pathway) = class.parts();
        let outer = class == Class::NuclearEnvelope && number.is_multiple_of(2);
        let membrane = if outer { EnvelopeMembrane::Outer } else { EnvelopeMembrane::Inner };
        let mark = letters(if outer { Seed(99) } else { Seed(generator.random()) }, 15);
        let shared = letters(Seed(class as u64), 25);
        let residues = [letters(Seed(generator.random()), 30), shared, mark].concat();
        let labels = Labels {
            origin: Some(origin),
            compartments: vec![compartment],
            envelope_membranes: Vec::from_iter(
                (compartment == Compartment::Envelope).then_some(membrane),
            ),
            pathway,
            ..Labels::default()
        };
        Example {
            protein: Protein { id: number.to_string(), residues, ..Protein::default() },
            labels,
            ..Example::default()
        }
    };
    (0..each * classes.len()).map(|n| example(classes[n / each], n)).collect()
}

fn locate(model: Plastogram, test: &[Example]) -> Vec<Location> {
    let saved = Model::Plastogram(model.into()).to_bytes().unwrap();
    let predictor =
        Predictor::new(Model::from_bytes(&saved).unwrap(), &Options::default()).unwrap();
    let proteins = Vec::from_iter(test.iter().map(|example| example.protein.clone()));
    let predictions = predictor.assuming_plastid().predict(&proteins).unwrap();
    predictions.into_iter().map(|prediction| prediction.location).collect()
}

#[test]
fn it_learns_every_class_and_both_envelope_membranes() {
    let (train, test) = (examples(Class::ALL, 24, 1), examples(Class::ALL, 4, 2));
    let model = Plastogram::train(&train, &Options::default()).unwrap();
    let baseline = Baseline::fit(&train, Seed(1)).unwrap().probabilities(&test).unwrap();
    for (row, (location, Example { labels, .. })) in
        locate(model, &test).iter().zip(&test).enumerate()
    {
        assert_eq!(location.class(), labels.class());
        assert_eq!(location.envelope_membrane, labels.envelope_membranes.first().copied());
        assert_eq!(Some(Class::ALL[argmax(baseline.row(row))]), labels.class());
    }
}

#[test]
fn any_two_classes_are_enough_and_one_is_not() {
    for pair in Class::ALL.windows(2) {
        let model = Plastogram::train(&examples(pair, 8, 1), &Options::default()).unwrap();
        let calls = locate(model, &examples(pair, 1, 2));
        assert_eq!(Vec::from_iter(calls.iter().filter_map(Location::class)), pair);
    }
    assert!(Plastogram::train(&examples(Class::ALL, 1, 1), &Options::default()).is_ok());
    for classes in [&[][..], &[Class::PlastidStroma]] {
        let refusal = Plastogram::train(&examples(classes, 5, 1), &Options::default());
        assert!(matches!(refusal, Err(Error::NoLabels { .. })));
    }
}

#[test]
fn the_search_holds_every_distinct_variant_and_the_published_one() {
    let variants = Architecture::variants(500);
    let key = |variant: &Architecture| {
        let names = Vec::from_iter(variant.lower.iter().map(Lower::name));
        (names.join(" "), variant.filtering, variant.upper == Upper::Multinomial)
    };
    assert_eq!(
        (variants.len(), HashSet::<_>::from_iter(variants.iter().map(key)).len()),
        (14_880, 14_880)
    );
    assert!(variants.contains(&Architecture::published()));
    assert!(variants.iter().all(|variant| variant.validate().is_ok()));
}

#[test]
fn cached_scores_answer_as_a_fitted_stack_does() {
    let (train, test) = (examples(Class::ALL, 8, 1), examples(Class::ALL, 2, 2));
    let cached = LowerScores::fit(&Lower::catalogue(), &train, &test, Seed(3)).unwrap();
    for variant in Architecture::variants(20).iter().step_by(4001) {
        let stack = Plastogram::fit(variant, &train, Seed(3)).unwrap();
        assert_eq!(cached.probabilities(variant).unwrap(), stack.probabilities(&test).unwrap());
    }
}

#[test]
fn filtering_keeps_a_score_only_when_every_condition_holds() {
    let model = |name| Lower::against_rest(name, &[Class::NuclearStroma]);
    let lower = vec![
        model("a"),
        model("b").only_if("a", true),
        model("c").only_if("a", true).only_if("b", false),
    ];
    let stack = |lower| Architecture { lower, filtering: true, upper: Upper::Multinomial };
    let scores = ndarray::array![[0.9, 0.5, 0.3], [0.9, 0.6, 0.3], [0.5, 0.2, 0.3]];
    let kept = ndarray::array![[0.9, 0.5, 0.3], [0.9, 0.6, 0.0], [0.5, 0.0, 0.0]];
    assert_eq!(stack(lower).filter(scores).unwrap(), kept);

    for lower in [
        vec![],
        vec![model("a"), model("a")],
        vec![model("a").only_if("b", true)],
        vec![model("a\tb")],
    ] {
        assert!(stack(lower).validate().is_err());
    }
}
