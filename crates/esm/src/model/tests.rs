//! On a tiny random model; `tests/tiny/generate.py` wrote it and the outputs of `transformers`.

use plastiloc_core::simd::levels;
use plastiloc_seq::parse_residues;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use safetensors::SafeTensors;

use super::*;

const CONFIG: &str = include_str!("../../tests/tiny/config.json");
const WEIGHTS: &[u8] = include_bytes!("../../tests/tiny/model.safetensors");
const EXPECTED: &[u8] = include_bytes!("../../tests/tiny/expected.safetensors");
const PRECISIONS: [Precision; 2] = [Precision::Full, Precision::Reduced];

fn tiny(precision: Precision) -> Esm {
    Esm::from_bytes(CONFIG.as_bytes(), WEIGHTS, precision).unwrap()
}

/// Calls `check` with our vector and the expected one, for each residue on each SIMD level.
fn compare(precision: Precision, check: impl Fn(Array1<f32>, Array1<f32>) -> bool) {
    for (name, level) in levels() {
        let model = Esm { level, ..tiny(precision) };
        for (letters, tensor) in SafeTensors::deserialize(EXPECTED).unwrap().iter() {
            let ours = model.embed(&parse_residues(letters).unwrap());
            assert_eq!(ours.shape(), tensor.shape());
            let expected = tensor.data().as_chunks().0.chunks(model.width());
            for (ours, expected) in ours.outer_iter().zip(expected) {
                let expected = expected.iter().map(|&word| f32::from_le_bytes(word)).collect();
                assert!(check(ours.to_owned(), expected), "{name} on {letters}");
            }
        }
    }
}

#[test]
fn full_precision_equals_transformers() {
    compare(Precision::Full, |ours, expected| (ours - expected).iter().all(|d| d.abs() < 1e-4));
}

#[test]
fn reduced_precision_is_close_to_transformers() {
    compare(Precision::Reduced, |a, b| a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt() > 0.998);
}

#[test]
fn residues_outside_the_vocabulary_are_unknown() {
    let embed = |letters| tiny(Precision::Full).embed(&parse_residues(letters).unwrap());
    assert_eq!(embed("MJK*A"), embed("MXKXA"));
}

#[test]
fn a_long_protein_is_its_windows_joined_mid_overlap() {
    let model = tiny(Precision::Reduced);
    let long: Vec<Residue> = (0..1100usize).map(|i| Residue::ALL[i * i % 1009 % 20]).collect();
    let sequences = [&long[..678], &long[..], &long[422..], &long[..WINDOW]];
    let found = model.embed_each(&sequences, |_, rows| rows.to_owned());
    assert_eq!(found[1].slice(s![..550, ..]), found[0].slice(s![..550, ..]));
    assert_eq!(found[1].slice(s![550.., ..]), found[2].slice(s![128.., ..]));
    assert_eq!(found[3].nrows(), WINDOW);
}

#[test]
fn files_that_do_not_fit_are_errors_that_name_the_cause() {
    let fault = |config: &str, weights: &[u8]| {
        Esm::from_bytes(config.as_bytes(), weights, Precision::Reduced).unwrap_err().to_string()
    };
    for (from, to, cause) in [
        ("\"rotary\"", "\"absolute\"", "positions must be rotary"),
        ("heads\": 2", "heads\": 0", "sizes must be"),
        ("heads\": 2", "heads\": 8", "multiple of 8"),
        ("size\": 96", "size\": 128", "should be F32 [128, 32] but is F32 [96, 32]"),
        ("layers\": 2", "layers\": 3", "layer.2.attention.self.query.weight is missing"),
        ("layers\": 2", "layers\": 99999999999", "at most 1024 layers"),
        ("{", "", "config.json"),
    ] {
        let message = fault(&CONFIG.replace(from, to), WEIGHTS);
        assert!(message.contains(cause), "{message}");
    }
    assert!(fault(CONFIG, &WEIGHTS[..WEIGHTS.len() - 1]).starts_with("model.safetensors"));
    let not_a_number = [&WEIGHTS[..WEIGHTS.len() - 4], &f32::NAN.to_le_bytes()].concat();
    assert!(fault(CONFIG, &not_a_number).contains("not finite"));
    assert!(Esm::load("absent", Precision::Full).unwrap_err().to_string().contains("config.json"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(24) })]

    #[test]
    fn neither_the_batch_nor_the_thread_count_changes_a_bit(
        sequences in vec(vec(select(&Residue::ALL[..]), 0..150), 0..14),
        threads in 1..4usize,
        level in select(levels()),
    ) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for precision in PRECISIONS {
            let model = Esm { level: level.1, ..tiny(precision) };
            let together = pool.install(|| model.embed_each(&sequences, |i, rows| (i, rows.to_owned())));
            let singly = sequences.iter().map(|sequence| model.embed(sequence)).enumerate();
            prop_assert!(singly.eq(together), "{precision:?}");
        }
    }
}
