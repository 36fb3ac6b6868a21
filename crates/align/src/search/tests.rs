use fearless_simd::dispatch;
use plastiloc_core::simd::levels;
use plastiloc_seq::{Residue, parse_residues};
use proptest::prelude::*;

use super::{Bias, Index, Sensitivity, Settings, seeds};
use crate::{
    Iterations, SearchSpace, Sequences, Targets, rows, score,
    testing::{Source, cases},
};

const PRESETS: [Settings; 3] = [Settings::FAST, Settings::SENSITIVE, Settings::THOROUGH];

#[test]
fn each_preset_finds_the_relatives_that_it_promises_and_no_stranger() {
    let mut source = Source::new(1);
    let database = source.proteins(300, 250..450);
    let index = Index::new(&database).unwrap();
    for (settings, identity) in PRESETS.into_iter().zip([0.55, 0.42, 0.36]) {
        let mut found = 0;
        for (target, parent) in database.iter().enumerate().take(100) {
            let query = source.relative(parent, identity);
            for hit in index.search(&query, Settings { evalue: 1e-6, ..settings }) {
                assert_eq!(hit.target, target);
                assert!(hit.score <= score(&query, parent) && hit.evalue <= 1e-6);
                found += 1;
            }
        }
        assert!(found >= 95, "{settings:?} found {found}");
    }
}

#[test]
fn evalues_count_chance_hits() {
    let mut source = Source::new(2);
    let targets = Targets::new(source.proteins(400, 200..400)).unwrap();
    let space = SearchSpace::new(300, targets.sequences().residues().len(), 400);
    let scores = source.proteins(50, 300..301).into_iter().flat_map(|query| targets.scores(&query));
    let chance = scores.filter(|&score| space.evalue(score) <= 2.0).count();
    assert!((50..150).contains(&chance), "{chance} for an expected 100");
}

#[test]
fn hits_are_ordered_capped_and_filtered() {
    let mut source = Source::new(3);
    let query = source.protein(300);
    let database = [0.6, 1.0, 0.0, 0.8, 1.0].map(|identity| source.relative(&query, identity));
    let index = Index::new(&database).unwrap();
    let targets = |max_hits, without| {
        let hits =
            index.search_among(&query, Settings { max_hits, ..Settings::SENSITIVE }, |target| {
                target != without
            });
        hits.iter().map(|hit| hit.target).collect::<Vec<_>>()
    };
    assert_eq!(targets(usize::MAX, 9), [1, 4, 3, 0]);
    assert_eq!(targets(2, 9), [1, 4]);
    assert_eq!(targets(2, 1), [4, 3]);
    assert_eq!(targets(0, 9), []);
}

#[test]
fn low_complexity_alone_is_no_hit() {
    let mut source = Source::new(4);
    let stretches = ["S", "Q", "SSSASSTSSPS", "KE", "LLILAVL", "X"]
        .map(|unit| parse_residues(&unit.repeat(90 / unit.len())).unwrap());
    let database =
        stretches.each_ref().map(|stretch| [stretch.clone(), source.protein(200)].concat());
    let index = Index::new(&database).unwrap();
    for (target, stretch) in stretches.iter().enumerate() {
        let stranger = [stretch.clone(), source.protein(200)].concat();
        for settings in PRESETS {
            assert_eq!(index.search(&stranger, settings), [], "stretch {target}");
            assert_eq!(index.search(&stretch.repeat(400), settings), [], "stretch {target}");
            assert_eq!(index.search(&database[target], settings)[0].target, target);
        }
    }
}

#[test]
fn a_giant_query_finds_its_one_domain() {
    let mut source = Source::new(5);
    let database = source.proteins(50, 200..400);
    let query =
        [source.protein(30_000), source.relative(&database[7], 0.7), source.protein(5000)].concat();
    let index = Index::new(&database).unwrap();
    for settings in PRESETS {
        assert_eq!(
            Vec::from_iter(index.search(&query, settings).iter().map(|hit| hit.target)),
            [7]
        );
    }
}

#[test]
fn seeds_are_the_same_on_every_level() {
    let mut source = Source::new(6);
    let database = source.proteins(200, 200..400);
    let (index, query) = (Index::new(&database).unwrap(), source.relative(&database[0], 0.5));
    let (rows, effort) = (rows::of_sequence(&query), Sensitivity::Thorough.effort());
    let on_each = levels().into_iter().map(|(_, level)| {
        let mut all = Vec::new();
        let found = |seeds: &[_]| all.extend_from_slice(seeds);
        dispatch!(level, simd => seeds::find(simd, index.words.tables(), (&query, &rows), Bias::Removed, &effort, found));
        all
    });
    let on_each: Vec<_> = on_each.collect();
    assert!(on_each[0].len() > 20 && on_each.iter().all(|seeds| *seeds == on_each[0]));
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn any_database_survives_storage_and_any_query(
        database in prop::collection::vec(prop::collection::vec(prop::sample::select(&Residue::ALL), 0..40), 0..5),
        evalue in prop::sample::select(&[0.0, -1.0, f64::NAN, 1e-3, f64::INFINITY]),
    ) {
        let (index, config) = (Index::new(&database).unwrap(), bincode::config::standard());
        let bytes = bincode::serde::encode_to_vec(&index, config).unwrap();
        let (loaded, _): (Index, _) = bincode::serde::decode_from_slice(&bytes, config).unwrap();
        prop_assert!(loaded.sequences().iter().eq(&database));
        prop_assert!(bincode::serde::decode_from_slice::<Sequences, _>(&bytes[..bytes.len() - 1], config).is_err());
        let iterations = Iterations { rounds: 3, search: Settings { evalue, ..Settings::THOROUGH } };
        for query in database.iter().chain([&Vec::new()]) {
            prop_assert_eq!(loaded.iterate(query, iterations), index.iterate(query, iterations));
        }
    }
}
