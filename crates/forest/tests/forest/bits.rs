use bincode::serde::{decode_from_slice, encode_to_vec};
use ndarray::Array2;
use plastiloc_core::{BitMatrix, Classifier, Error, Samples, Seed};
use plastiloc_forest::{BitForestModel, BitQueries, BitSamples, Forest};
use rand::RngExt;

/// Three classes in no order, of which the first features give a hint.
fn problem() -> (BitMatrix, Vec<usize>) {
    let mut generator = Seed(1).generator();
    let labels = Vec::from_iter((0..300).map(|_| generator.random_range(0..3)));
    let odds = |(row, column)| if column < 30 && column % 3 == labels[row] { 0.6 } else { 0.3 };
    let bits = Array2::from_shape_fn((300, 400), |place| generator.random_bool(odds(place)));
    (BitMatrix::from_fn(300, 400, |row, column| bits[[row, column]]), labels)
}

#[test]
fn bits_and_the_same_numbers_grow_the_same_forest() {
    let (bits, labels) = problem();
    let numbers =
        Array2::from_shape_fn((300, 400), |(row, column)| f32::from(bits.get(row, column)));
    let forest = Forest { trees: 40, ..Forest::default() };
    let dense = forest.grow(&Samples::new(numbers.view(), &labels).unwrap()).unwrap();
    let packed = forest.grow_bits(&BitSamples::new(&bits, &labels).unwrap()).unwrap();
    assert_eq!(packed.out_of_bag, dense.out_of_bag);
    let scores = packed.model.probabilities(&BitQueries::new(&bits));
    assert_eq!(scores, dense.model.probabilities(numbers.view()));
}

#[test]
fn only_chosen_features_are_used() {
    let (bits, labels) = problem();
    let grow = |features: &[usize]| {
        let samples = BitSamples::new(&bits, &labels)?.with_features(features)?;
        Forest { trees: 20, ..Forest::default() }.grow_bits(&samples)
    };
    let importance = grow(&[399, 1, 1]).unwrap().importance;
    assert_eq!(Vec::from_iter((0..400).filter(|&feature| importance[feature] > 0.0)), [1, 399]);
    assert!(grow(&[]).unwrap().out_of_bag.iter().all(|share| (0.2..0.5).contains(share)));
    assert!(grow(&[400]).is_err());
    assert_eq!(BitSamples::new(&bits, &[1; 300]).err(), Some(Error::OneClass));
}

#[test]
fn a_saved_model_answers_alike_and_a_damaged_one_does_not_panic() {
    let (bits, labels) = problem();
    let labels = Vec::from_iter(labels.iter().map(|label| label % 2));
    let samples = BitSamples::new(&bits, &labels).unwrap();
    let model = Forest { trees: 5, ..Forest::default() }.fit_bits(&samples).unwrap();
    let config = bincode::config::standard().with_limit::<{ 1 << 24 }>();
    let (bytes, queries) = (encode_to_vec(&model, config).unwrap(), BitQueries::new(&bits));
    let answer = |bytes: &[u8]| {
        decode_from_slice::<BitForestModel, _>(bytes, config).ok()?.0.probabilities(&queries).ok()
    };
    assert_eq!(answer(&bytes), Some(model.probabilities(&queries).unwrap()));
    for (position, byte) in (0..bytes.len()).flat_map(|p| [0, 1, 2, 250].map(|byte| (p, byte))) {
        let mut damaged = bytes.clone();
        damaged[position] = byte;
        assert!(answer(&damaged).is_none_or(|scores| scores.nrows() == 300));
    }
    assert!(model.probabilities(&BitQueries::new(&BitMatrix::zeros(1, 399))).is_err());
}
