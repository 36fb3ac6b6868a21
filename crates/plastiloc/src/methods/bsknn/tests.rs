use plastiloc_core::{Folds, Seed};
use plastiloc_seq::Residue;
use rand::RngExt;

use super::*;
use crate::{Model, Predictor, Table};

/// For each `(count, labels)`, that many proteins with a surplus of three amino acids of their own.
/// The labels are the cells `location,transit,membrane`.
pub(crate) fn examples(kinds: &[(usize, &str)], seed: u64) -> Vec<Example> {
    let mut generator = Seed(seed).generator();
    let mut text = String::from("id,sequence,location,transit,membrane\n");
    for (kind, (count, labels)) in kinds.iter().enumerate() {
        for number in 0..*count {
            let letter = |at| {
                let range = if at % 2 == 0 { 0..20 } else { 3 * kind..3 * kind + 3 };
                Residue::ALL[generator.random_range(range)].letter()
            };
            let letters = String::from_iter((0..130).map(letter));
            text += &format!("p{seed}_{kind}_{number},M{letters},{labels}\n");
        }
    }
    Table::from_reader(text.as_bytes()).unwrap().examples
}

pub(crate) fn proteins(examples: Vec<Example>) -> Vec<Protein> {
    examples.into_iter().map(|example| example.protein).collect()
}

fn predictor(examples: &[Example]) -> Result<Predictor> {
    let bytes = Model::train(Method::Bsknn, examples, &Options::default())?.to_bytes()?;
    Ok(Predictor::new(Model::from_bytes(&bytes)?, &Options::default())?.assuming_plastid())
}

#[test]
fn it_learns_the_compartments_that_have_references() {
    let kinds = |n| [(n, "thylakoid_lumen"), (n, "inner_membrane"), (n, "stroma")];
    let ignored = [(3, "stroma;plastoglobule"), (3, "plastid"), (3, "other")];
    let predictor = predictor(&examples(&[kinds(20), ignored].concat(), 1)).unwrap();
    let names = predictor.score_names().unwrap();
    assert_eq!(names[..4], ["p_envelope", "p_stroma", "p_thylakoid_lumen", "distance_envelope"]);

    let queries = proteins(examples(&kinds(1), 2));
    let predictions = predictor.predict(&queries).unwrap();
    let expected = [Compartment::ThylakoidLumen, Compartment::Envelope, Compartment::Stroma];
    for ((query, prediction), compartment) in queries.chunks(1).zip(predictions).zip(expected) {
        assert_eq!(prediction.location.compartments, [compartment]);
        let probabilities = &prediction.scores[..3];
        assert!((probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        assert_eq!(
            prediction.location.p_compartment,
            probabilities.iter().copied().reduce(f32::max)
        );
        assert_eq!(predictor.predict(query).unwrap(), [prediction]);
    }
}

#[test]
fn alignment_decides_between_equal_compositions() {
    let mut references = examples(&[(1, "stroma"), (1, "envelope")], 1);
    references[1].protein.residues = references[0].as_ref().iter().rev().copied().collect();
    let mut queries = proteins(references.clone());
    queries.iter_mut().for_each(|query| query.residues.extend(Residue::ALL[..20].repeat(2)));
    let predictions = predictor(&references).unwrap().predict(&queries).unwrap();
    for (prediction, reference) in predictions.iter().zip(&references) {
        assert_eq!(prediction.location.compartments, reference.labels.compartments);
    }
}

#[test]
fn fewer_than_two_compartments_are_nothing_to_learn() {
    for kinds in
        [[(0, ""), (0, "")], [(5, "stroma"), (5, "other")], [(5, "envelope;stroma"), (5, "stroma")]]
    {
        assert!(matches!(predictor(&examples(&kinds, 1)), Err(Error::NoLabels { .. })));
    }
}

#[test]
fn part_of_a_comparison_designs_as_its_proteins_alone_would() {
    let examples = examples(&[(15, "stroma"), (15, "envelope")], 1);
    let rows = Vec::from_iter((0..30).step_by(2));
    let all = Comparison::new(&examples).unwrap();
    let alone = Comparison::new(rows.iter().map(|&row| &examples[row])).unwrap();
    let (part, folds) = (all.select(&rows).unwrap(), Folds::leave_one_out(rows.len()));
    assert_eq!(part.bits(), alone.bits());
    assert_eq!(part.design(&folds).unwrap(), alone.design(&folds).unwrap());
    assert!(all.select(&[30]).is_err());
}

#[test]
fn a_large_table_is_sampled_without_losing_a_rare_class() {
    let examples = examples(&[(2 * MOST_COMPARED - 1, "stroma"), (1, "envelope")], 1);
    let references = References::of(&examples).unwrap();
    let sample = Vec::from_iter(references.sample(&Options::default()));
    assert_eq!((sample.len(), sample.last().copied()), (MOST_COMPARED + 1, examples.last()));
}
