use bio::alignment::{AlignmentOperation, pairwise::Aligner};
use plastiloc_core::simd::{level, levels};
use plastiloc_seq::Residue::{self, *};
use proptest::prelude::*;

use super::{GAP, Striped, scalar};
use crate::{
    Targets, all_against_all, blosum62, rows, score,
    testing::{Source, cases, letters},
};

/// `bio` counts the first residue of a gap in its opening cost.
fn oracle(a: &[Residue], b: &[Residue]) -> bio::alignment::Alignment {
    Aligner::new(-12, -1, bio::scores::blosum62).local(&letters(a), &letters(b))
}

/// Checks each kernel on each SIMD level.
fn assert_scores(query: &[Residue], targets: &[Vec<Residue>], expected: &[i32]) {
    let (rows, laid_out) = (rows::of_sequence(query), Targets::new(targets).unwrap());
    for (name, level) in levels() {
        let mut batched = vec![-1; targets.len()];
        laid_out.visit(level, query, 0, |target, score| batched[target] = score);
        assert_eq!(batched, expected, "{name}");
        let mut striped = Striped::new(level, &rows);
        let paired: Vec<_> = targets.iter().map(|target| striped.align(target).0).collect();
        assert_eq!(paired, expected, "{name}");
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn scores_equal_bios(seed: u64, length in 0..260usize, strangers in 0..90usize) {
        let mut source = Source::new(seed);
        let query = source.protein(length);
        let mut targets = source.proteins(strangers, 0..120);
        targets.extend([0.3, 0.5, 0.7, 0.9, 1.0].map(|identity| source.relative(&query, identity)));
        // A long gap in either sequence, which crosses many lanes.
        targets.push([&query[..length / 3], &query[length * 2 / 3..]].concat());
        targets.push([&query[..length / 2], &source.protein(70), &query[length / 2..]].concat());
        let expected: Vec<_> = targets.iter().map(|target| oracle(&query, target).score).collect();
        assert_scores(&query, &targets, &expected);
        let rows = rows::of_sequence(&query);
        prop_assert!(targets.iter().map(|target| scalar::score(&rows, target)).eq(expected));
    }

    #[test]
    fn every_residue_code_scores_alike_in_every_kernel(
        sequences in prop::collection::vec(prop::collection::vec(prop::sample::select(&Residue::ALL), 20..40), 30),
    ) {
        let scores = all_against_all(&sequences).unwrap();
        for (a, row) in sequences.iter().zip(scores.rows()) {
            let rows = rows::of_sequence(a);
            prop_assert!(sequences.iter().map(|b| scalar::score(&rows, b)).eq(row.iter().copied()));
        }
        assert_scores(&sequences[0], &sequences, &scores.row(0).to_vec());
    }

    #[test]
    fn an_alignment_accounts_for_its_score(seed: u64, length in 1..300usize) {
        let mut source = Source::new(seed);
        let query = source.protein(length);
        // With no insertion in the target, the codes are the whole alignment.
        let target: Vec<_> = (0..length).filter(|p| p % 50 < 44).map(|p| if p % 7 == 3 { A } else { query[p] }).collect();
        let (score, alignment) = Striped::new(level(), &rows::of_sequence(&query)).align(&target);
        let facing = query[alignment.start..].iter().zip(&alignment.codes);
        let columns = facing.map(|(&own, &code)| Residue::ALL.get(usize::from(code)).map_or(-1, |&other| blosum62(own, other)));
        let gaps = alignment.codes.chunk_by(|a, b| a == b).filter(|run| run[0] == GAP).count();
        prop_assert_eq!(columns.sum::<i32>() - 11 * gaps as i32, score);
    }
}

#[test]
fn an_alignment_skips_insertions_where_bio_does() {
    let query = Source::new(3).protein(120);
    let target = [&[P; 9], &query[10..60], &[W; 12], &query[60..110]].concat();
    let expected = oracle(&query, &target);
    assert!(expected.operations.contains(&AlignmentOperation::Del));
    let (score, alignment) = Striped::new(level(), &rows::of_sequence(&query)).align(&target);
    assert_eq!(
        (score, alignment.start, alignment.end()),
        (expected.score, expected.xstart, expected.xend)
    );
    assert!(
        query[10..110]
            .iter()
            .map(|&residue| residue as u8)
            .eq(alignment.codes[10 - alignment.start..][..100].iter().copied())
    );
}

#[test]
fn scores_are_exact_around_the_8_bit_limit() {
    let query = [vec![A; 70], vec![K; 3]].concat();
    let targets: Vec<_> = (0..64).map(|n| [vec![A; 54 + n / 4], vec![K; n % 4]].concat()).collect();
    let expected: Vec<_> = targets.iter().map(|target| oracle(&query, target).score).collect();
    assert!((253..=257).all(|score| expected.contains(&score)));
    assert_scores(&query, &targets, &expected);
}

#[test]
fn scores_are_exact_around_the_16_bit_limit() {
    let query = [vec![W; 3000], vec![G; 5], vec![W; 2959]].concat();
    let targets = [2980, 5959].map(|length| vec![W; length]).to_vec();
    let targets = [targets, vec![query.clone()]].concat();
    let expected: Vec<_> = targets.iter().map(|target| oracle(&query, target).score).collect();
    assert!(expected[0] > 32_767 && expected[1] < 65_535 && expected[2] > 65_535);
    assert_scores(&query, &targets, &expected);
}

#[test]
fn a_giant_query_scores_as_it_does_as_a_target() {
    let mut source = Source::new(4);
    let giant = source.protein(70_000);
    let part = source.relative(&giant[40_000..40_400], 0.8);
    let expected = scalar::score(&rows::of_sequence(&part), &giant);
    assert_eq!([score(&giant, &part), score(&part, &giant)], [expected; 2]);
    let (score, alignment) = Striped::new(level(), &rows::of_sequence(&giant)).align(&part);
    assert_eq!(score, expected);
    assert!(alignment.end().abs_diff(40_400) < 20 && alignment.codes.len() > 200);
}
