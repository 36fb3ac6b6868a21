use bio::alignment::pairwise::{Aligner, Scoring};
use plastiloc_seq::{Residue, parse_residues};
use proptest::prelude::*;

use super::{identity::against, *};
use crate::testing::{Source, cases, letters};

/// `families` of `size` members each, interleaved: sequence `n` is of family `n % families`.
fn interleaved(families: usize, size: usize, identity: f64) -> Vec<Vec<Residue>> {
    let mut source = Source::new(1);
    let parents = source.proteins(families, 120..200);
    (0..families * size).map(|n| source.relative(&parents[n % families], identity)).collect()
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn global_scores_equal_bios(seed: u64, length in 1..150usize) {
        let mut source = Source::new(seed);
        let query = source.protein(length);
        let mut targets = source.proteins(9, 1..150);
        targets.extend([0.4, 0.8].map(|identity| [source.protein(9), source.relative(&query, identity)].concat()));
        let slices: Vec<_> = targets.iter().map(Vec::as_slice).collect();
        for (target, found) in targets.iter().zip(against(&query, &slices)) {
            // Free end gaps: at each end, one of the two sequences may overhang.
            let overhangs = [(true, true), (true, false), (false, true), (false, false)];
            let scores = overhangs.map(|(start, end)| {
                let scoring = Scoring::new(-20, -1, |a, b| 2 * bio::scores::blosum62(a, b));
                let scoring = if start { scoring.xclip_prefix(0) } else { scoring.yclip_prefix(0) };
                let scoring = if end { scoring.xclip_suffix(0) } else { scoring.yclip_suffix(0) };
                Aligner::with_scoring(scoring).custom(&letters(&query), &letters(target)).score
            });
            prop_assert_eq!((found.score * 2.0) as i32, scores.into_iter().fold(0, i32::max));
            prop_assert_eq!(found, identity(target, &query));
        }
    }
}

#[test]
fn identity_counts_every_column() {
    let [a, b] =
        ["PPPMKWVHCYFRDEWNQHMC", "MKWVHCYDEWNQHIC"].map(|letters| parse_residues(letters).unwrap());
    let found = identity(&a, &b);
    assert_eq!((found.identical, found.length), (14, 20));
    assert_eq!(identities(&[&a, &b], &[&b, &vec![]]), ndarray::array![[0.7, 0.0], [1.0, 0.0]]);
    assert_eq!(identity(&[], &[]).fraction(), 0.0);
}

#[test]
fn families_are_connected_components() {
    let mut sequences = interleaved(10, 6, 0.75);
    assert!(families(&sequences, 1e-6).unwrap().into_iter().eq((0..60).map(|n| n % 10)));
    sequences.extend([[&sequences[8][..], &sequences[9]].concat(), vec![]]);
    let fused = (0..60).map(|n| (n % 10).min(8)).chain([8, 9]);
    assert!(families(&sequences, 1e-6).unwrap().into_iter().eq(fused));
    assert!(families(&sequences, f64::NAN).is_err());
}

#[test]
fn reduction_agrees_with_the_exhaustive_greedy_choice() {
    let mut sequences = interleaved(12, 8, 0.94);
    sequences.extend([sequences[0][20..90].to_vec(), vec![Residue::Q; 40], vec![Residue::Q; 40]]);
    let mut order: Vec<_> = (0..sequences.len()).collect();
    order.sort_by_key(|&member| std::cmp::Reverse(sequences[member].len()));
    let covers = |long: usize, short: usize| {
        identity(&sequences[short], &sequences[long]).identical as f32
            / sequences[short].len() as f32
            >= 0.9
    };
    let (chosen, mut kept) = (representatives(&sequences, 0.9).unwrap(), Vec::new());
    for member in order {
        if kept.iter().any(|&other| covers(other, member)) {
            assert!(kept.contains(&chosen[member]) && covers(chosen[member], member));
        } else {
            assert_eq!(chosen[member], member);
            kept.push(member);
        }
    }
    assert!((20..80).contains(&kept.len()), "{}", kept.len());
    assert!(representatives(&sequences, 90.0).is_err());
}

fn assert_apart(sequences: &[Vec<Residue>], parts: &[Option<usize>], threshold: f32) {
    for ((a, b), &identity) in identities(sequences, sequences).indexed_iter() {
        assert!(identity <= threshold || parts[a].zip(parts[b]).is_none_or(|(a, b)| a == b));
    }
}

#[test]
fn parts_share_no_relatives_and_keep_each_stratums_share() {
    let sequences = interleaved(40, 3, 0.8);
    let strata: Vec<_> = (0..120).map(|n| n % 2 * 1000).collect();
    let parts = Partitioning::default().split(&sequences, &strata).unwrap();
    assert_apart(&sequences, &parts, 0.4);
    let size =
        |part, first| parts.iter().skip(first).step_by(2).filter(|&&p| p == Some(part)).count();
    assert_eq!([size(0, 0), size(0, 1), size(1, 0), size(1, 1)], [51, 51, 9, 9]);
}

#[test]
fn a_bridge_between_parts_is_dropped() {
    let mut source = Source::new(2);
    let mut lineage = vec![source.protein(200)];
    (0..29).for_each(|n| lineage.push(source.relative(&lineage[n], 0.8)));
    let halves = Partitioning { threshold: 0.5, shares: vec![1.0, 1.0] };
    let parts = halves.split(&lineage, &[0; 30]).unwrap();
    assert_apart(&lineage, &parts, 0.5);
    assert!(parts.contains(&Some(0)) && parts.contains(&Some(1)) && parts.contains(&None));
    assert!(halves.split(&lineage, &[0; 3]).is_err());
    assert!(Partitioning { shares: vec![1.0], ..halves }.split(&lineage, &[0; 30]).is_err());
}
