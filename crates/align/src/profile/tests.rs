use plastiloc_seq::{Residue, fasta};

use super::{Iterations, Pssm};
use crate::{Error, Index, Settings, testing::Source};

/// Swiss-Prot relatives, and the output of `psiblast` 2.12 for the first against them all:
/// `-num_iterations 3 -evalue 0.001 -inclusion_ethresh 0.001`.
const FAMILY: &str = include_str!("../../testdata/family.fasta");
const PSIBLAST: &str = include_str!("../../testdata/family.pssm");

#[test]
fn a_profile_is_close_to_psiblasts() {
    let family: Vec<_> = fasta::Reader::new(FAMILY.as_bytes()).map(Result::unwrap).collect();
    let (query, theirs) = (&family[0].residues, Pssm::read_ascii(PSIBLAST.as_bytes()).unwrap());
    assert_eq!(theirs.query(), query);
    let distance = |pssm: Pssm| {
        let pairs = pssm.scores().as_flattened().iter().zip(theirs.scores().as_flattened());
        pairs.map(|(a, b)| f32::from(a - b).powi(2)).sum::<f32>()
    };
    let ours = distance(Index::new(&family).unwrap().profile(query, Iterations::default()));
    let plain = distance(Pssm::of_sequence(query));
    assert!(ours < plain / 4.0, "{ours} against {plain}");
}

#[test]
fn later_rounds_reach_further_along_a_lineage() {
    let mut source = Source::new(1);
    let query = source.protein(200);
    let (mut database, mut ancestor) = (Vec::new(), query.clone());
    for _ in 0..14 {
        ancestor = source.relative(&ancestor, 0.75);
        database.extend((0..3).map(|_| source.relative(&ancestor, 0.9)));
    }
    let relatives = database.len();
    database.extend(source.proteins(200, 150..300));
    let index = Index::new(&database).unwrap();
    let run = |rounds| index.iterate(&query, Iterations { rounds, ..Iterations::default() });
    let [(plain, first), (_, second), (pssm, third)] = [1, 2, 3].map(run);
    assert_eq!(
        (plain, &first),
        (Pssm::of_sequence(&query), &index.search(&query, Settings::THOROUGH))
    );
    assert!(first.len() < second.len() && second.len() < third.len());
    assert!(third.iter().all(|hit| hit.target < relatives));
    assert!(index.search_profile(&pssm, Settings::THOROUGH).len() > second.len());

    let stranger = source.protein(200);
    let batch = index.profiles(&[&stranger, &query], Iterations::default());
    assert_eq!(batch, [Pssm::of_sequence(&stranger), pssm]);
}

#[test]
fn means_cover_the_positions_asked_for() {
    let pssm = Pssm::of_sequence(&[Residue::A, Residue::W]);
    let logistic = |score: f32| 1.0 / (1.0 + (-score).exp());
    assert!((pssm.mean_logistic(..1)[0] - logistic(4.0)).abs() < 1e-6);
    assert!((pssm.mean_logistic(..90)[0] - (logistic(4.0) + logistic(-3.0)) / 2.0).abs() < 1e-6);
    assert_eq!(pssm.mean_logistic(2..), [0.0; 20]);
}

#[test]
fn touching_scores_and_windows_line_ends_are_read() {
    let columns = "  A  R  N  D  C  Q  E  G  H  I  L  K  M  F  P  S  T  W  Y  V";
    let text = format!("\r\nTitle\r\n{columns}\r\n    1 M   -10-11 12{}\r\n\r\n", "  0".repeat(17));
    assert_eq!(Pssm::read_ascii(text.as_bytes()).unwrap().scores()[0][..4], [-10, -11, 12, 0]);
}

#[test]
fn faults_name_their_line() {
    let line_of = |text: &str| match Pssm::read_ascii(text.as_bytes()) {
        Err(Error::Pssm { line, .. }) => line,
        other => panic!("{other:?}"),
    };
    assert_eq!(line_of(""), 1);
    assert_eq!(line_of(&"x".repeat(5000)), 1);
    assert_eq!(line_of(FAMILY), 21);
    assert_eq!(line_of(&PSIBLAST.replacen("    2 ", "    3 ", 1)), 5);
    assert_eq!(line_of(&PSIBLAST.replacen("    1 M", "    1 ?", 1)), 4);
    assert_eq!(line_of(&PSIBLAST.replacen("    1 M", "    1 M 0.5", 1)), 4);
    assert!((0..1500).all(|cut| line_of(&PSIBLAST[..cut]) >= 1), "a file cut anywhere is refused");
}
