//! Small numeric functions.

/// The position of the largest value, the first of equals; 0 if there is none.
pub fn argmax<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> usize {
    let best = values.into_iter().enumerate().reduce(|a, b| if b.1 > a.1 { b } else { a });
    best.map_or(0, |(position, _)| position)
}

/// The logistic function.
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// The inverse of [`sigmoid`], kept finite by holding `p` at least 0.0001 from 0 and 1.
pub fn logit(p: f32) -> f32 {
    let p = p.clamp(1e-4, 1.0 - 1e-4);
    (p / (1.0 - p)).ln()
}

/// Turns scores into probabilities in place; returns the logarithm of the normaliser.
pub fn softmax(scores: &mut [f32]) -> f32 {
    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - highest).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    highest + total.ln()
}

#[test]
fn softmax_of_two_is_the_sigmoid_of_their_difference() {
    let mut scores = [1001.5, 1000.0];
    softmax(&mut scores);
    assert!((scores[0] - sigmoid(1.5)).abs() < 1e-6);
    assert!((logit(scores[0]) - 1.5).abs() < 1e-5);
    assert_eq!(argmax([1, 3, 3, 2]), 1);
}
