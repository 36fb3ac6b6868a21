use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::*;
use crate::prior::AFTER_ONE;

/// The textbook recurrence in f64, one state at a time.
fn plain_score(nodes: &[Node], sequence: &[usize]) -> f64 {
    let length = sequence.len() as f64;
    let (stay, entries) = (length / (length + 3.0), entries(nodes));
    let (mut n, mut j, mut c) = (1.0, 0.0, 0.0);
    let mut last = vec![[0.0; 3]; nodes.len()];
    for &acid in sequence {
        let mut row = vec![[0.0; 3]; nodes.len()];
        for k in 1..nodes.len() {
            let (into, out) = (nodes[k - 1].moves.map(f64::from), nodes[k].moves.map(f64::from));
            let [m, i, d] = last[k - 1];
            let entry = (n + j) * (1.0 - stay) * f64::from(entries[k - 1]);
            row[k] = [
                (entry + m * into[MM] + i * into[IM] + d * into[DM])
                    * f64::from(nodes[k].emissions[acid] / BACKGROUND[acid]),
                last[k][0] * out[MI] + last[k][1] * out[II],
                row[k - 1][0] * into[MD] + row[k - 1][2] * into[DD],
            ];
        }
        let end: f64 = row.iter().map(|[m, _, d]| m + d).sum();
        (n, j, c, last) = (n * stay, j * stay + end / 2.0, c * stay + end / 2.0, row);
    }
    (c * (1.0 - stay) * (length + 1.0) / (length / (length + 1.0)).powf(length)).log2()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_level_agrees_with_the_plain_recurrence(
        states in vec((0..20usize, 0.0..0.3f32, 0.0..0.99f32), 2..120),
        flank in vec(0..20usize, 1..40),
        cut in 0..60usize,
    ) {
        let node = |&(acid, open, extend): &(usize, f32, f32)| Node {
            emissions: AFTER_ONE[acid],
            moves: [1.0 - 2.0 * open, open, open, 1.0 - extend, extend, 1.0 - extend, extend],
        };
        let nodes: Vec<Node> = states.iter().map(node).collect();
        // The consensus with a long deletion, which has to cross lanes.
        let kept = states.iter().enumerate().filter(|(k, _)| !(25..25 + cut).contains(k));
        let acids: Vec<usize> = flank.into_iter().chain(kept.map(|(_, state)| state.0)).collect();
        let sequence: Vec<Residue> = acids.iter().map(|&acid| Residue::ALL[acid]).collect();
        let expected = plain_score(&nodes, &acids);
        for (name, level) in plastiloc_core::simd::levels() {
            let score = f64::from(Striped::new(&nodes).score(level, &sequence));
            prop_assert!((score - expected).abs() < 1e-3, "{name}: {score} against {expected}");
        }
    }
}
