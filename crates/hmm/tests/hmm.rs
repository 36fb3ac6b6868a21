//! The crate against stored HMMER and MAFFT outputs, and its properties.

use std::collections::HashSet;

use bincode::{config::standard, serde as codec};
use plastiloc_hmm::{Alignment, Error, Profile};
use plastiloc_seq::{Residue, parse_residues};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

const HMM: &str = include_str!("data/ferredoxin.hmm");

fn hmmbuild_profile() -> Profile {
    Profile::read_hmmer(HMM.as_bytes()).unwrap().remove(0)
}

fn mafft_alignment() -> Alignment {
    Alignment::from_letters(include_str!("data/ferredoxin.afa").lines().skip(1).step_by(2)).unwrap()
}

fn ungapped(alignment: &Alignment) -> Vec<Vec<Residue>> {
    alignment.rows().iter().map(|row| row.iter().flatten().copied().collect()).collect()
}

fn assert_scores_like_hmmsearch(profile: &Profile, bits: f32, share: f32) {
    for line in include_str!("data/scores.tsv").lines() {
        let [name, expected, letters] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let expected: f32 = expected.parse().unwrap();
        let score = profile.score(&parse_residues(letters).unwrap());
        let allowed = bits + share * expected.abs();
        assert!((score - expected).abs() <= allowed, "{name}: {score} against {expected}");
    }
}

#[test]
fn a_hmmer_file_scores_as_in_hmmsearch() {
    assert_eq!(hmmbuild_profile().name(), "ferredoxin");
    assert_scores_like_hmmsearch(&hmmbuild_profile(), 0.06, 0.0);
}

#[test]
fn an_alignment_gives_the_profile_that_hmmbuild_gives() {
    let profile = Profile::from_alignment(&mafft_alignment()).unwrap();
    assert_eq!(profile.consensus(), hmmbuild_profile().consensus());
    assert_scores_like_hmmsearch(&profile, 0.2, 0.005);
}

#[test]
fn progressive_alignment_pairs_the_residues_that_mafft_pairs() {
    fn pairs(alignment: &Alignment) -> HashSet<[(usize, usize); 2]> {
        let rows = alignment.rows();
        let mut pairs = HashSet::new();
        for column in 0..alignment.width() {
            let present = (0..rows.len()).filter(|&row| rows[row][column].is_some());
            let cells = present.map(|row| (row, rows[row][..column].iter().flatten().count()));
            for a in cells.clone() {
                pairs.extend(cells.clone().filter(|&b| a < b).map(|b| [a, b]));
            }
        }
        pairs
    }
    let expected = pairs(&mafft_alignment());
    let ours = pairs(&Alignment::progressive(&ungapped(&mafft_alignment())).unwrap());
    let shared = ours.intersection(&expected).count() as f32 / expected.len() as f32;
    assert!(shared > 0.9, "{shared}");
}

#[test]
fn the_thread_count_and_the_batch_change_nothing() {
    let family = ungapped(&mafft_alignment());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Profile::from_sequences(&family).unwrap())
    });
    assert_eq!(one, three);
    let singly: Vec<f32> = family.iter().map(|sequence| one.score(sequence)).collect();
    assert_eq!(one.score_all(&family), singly);
}

#[test]
fn a_giant_protein_scores_as_in_hmmsearch() {
    let (profile, unit) = (hmmbuild_profile(), ungapped(&mafft_alignment()).remove(0));
    let score = profile.score(&unit.repeat(35_000 / unit.len()));
    assert!((score - 42181.1).abs() < 0.5, "{score}");
}

#[test]
fn hmmer_files_may_hold_several_profiles_and_faults_name_their_line() {
    let two = format!("{HMM}\n{HMM}").replace('\n', "\r\n");
    assert_eq!(Profile::read_hmmer(two.as_bytes()).unwrap(), vec![hmmbuild_profile(); 2]);
    let fault = |text: &str| Profile::read_hmmer(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(fault(""), "line 1: expected a header such as HMMER3/f");
    assert_eq!(fault(&HMM.replace("amino", "DNA")), "line 4: expected ALPH amino");
    assert_eq!(fault(&"x".repeat(70_000)), "line 1: expected a line shorter than 64 KiB");
    for cut in (0..HMM.len() - 3).step_by(997) {
        assert!(fault(&HMM[..cut]).starts_with("line "));
    }
}

#[test]
fn unusable_alignments_are_errors() {
    assert!(matches!(Alignment::from_letters(["AC", "A"]), Err(Error::Ragged { row: 2, .. })));
    assert!(matches!(Alignment::from_letters(["A1"]), Err(Error::Character('1'))));
    assert!(matches!(Profile::from_sequences(&[[Residue::A; 1]; 0]), Err(Error::Empty)));
    assert!(matches!(Profile::from_sequences(&[[Residue::A; 0]; 2]), Err(Error::Empty)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_sequences_align_without_loss_and_score_finitely(
        sequences in vec(vec(select(&Residue::ALL[..]), 0..40), 1..8),
    ) {
        let alignment = Alignment::progressive(&sequences).unwrap();
        prop_assert_eq!(&ungapped(&alignment), &sequences);
        match Profile::from_alignment(&alignment) {
            Ok(profile) => prop_assert!(profile.score_all(&sequences).iter().all(|s| s.is_finite())),
            Err(error) => prop_assert!(matches!(error, Error::Empty), "{error}"),
        }
    }

    #[test]
    fn a_saved_profile_loads_unchanged_and_a_damaged_one_never_panics(
        position in 12..400usize, byte: u8,
    ) {
        let profile = Profile::from_sequences(&[parse_residues("MKWVTFC").unwrap()]).unwrap();
        let mut bytes = codec::encode_to_vec(&profile, standard()).unwrap();
        let load = |bytes: &[u8]| codec::decode_from_slice::<Profile, _>(bytes, standard());
        prop_assert_eq!(&load(&bytes).unwrap().0, &profile);
        bytes[position] = byte;
        if let Ok((damaged, _)) = load(&bytes) {
            prop_assert!(damaged.score(&profile.consensus()).is_finite());
        }
    }
}
