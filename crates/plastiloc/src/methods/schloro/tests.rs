use std::{fs, path::Path};

use plastiloc_align::Pssm;
use plastiloc_seq::{Residue, fasta};

use super::*;
use crate::{
    Compartment::{self, *},
    EnvelopeMembrane, Prediction, Predictor,
    methods::bsknn::tests::{examples, proteins},
};

fn train(examples: &[Example]) -> Result<Model> {
    let database = Sequences::new(examples.iter().take(1)).unwrap();
    Ok(Model::Schloro(Schloro::train_with(examples, database, Seed(0))?.into()))
}

fn open(model: &Model, options: &Options) -> Result<Predictor> {
    Ok(Predictor::new(Model::from_bytes(&model.to_bytes()?)?, options)?.assuming_plastid())
}

fn predict(model: &Model, options: &Options, proteins: &[Protein]) -> Result<Vec<Prediction>> {
    open(model, options)?.predict(proteins)
}

fn two_kinds(count: usize, seed: u64) -> Vec<Example> {
    examples(&[(count, "stroma,yes"), (count, "envelope,no")], seed)
}

fn from_folder(folder: &Path) -> Options {
    Options { pssm: Some(folder.into()), ..Options::default() }
}

/// Writes the profile of a sequence without relatives.
fn write_profile(path: impl AsRef<Path>, residues: &[Residue]) {
    let mut text = String::from("\n  A R N D C Q E G H I L K M F P S T W Y V\n");
    for (at, (residue, row)) in
        residues.iter().zip(Pssm::of_sequence(residues).scores()).enumerate()
    {
        text +=
            &format!("{} {} {}\n", at + 1, residue.letter(), row.map(|s| s.to_string()).join(" "));
    }
    fs::write(path, text + "\n").unwrap();
}

#[test]
fn both_layers_learn_what_the_table_holds() {
    let kinds = |n| {
        [
            (n, "outer_membrane,no,single_pass"),
            (n, "inner_membrane,yes,multi_pass"),
            (n, "stroma,yes"),
            (n, "thylakoid_membrane;plastoglobule"),
        ]
    };
    let predictor = open(&train(&examples(&kinds(15), 1)).unwrap(), &Options::default()).unwrap();
    assert_eq!(
        predictor.score_names().unwrap().join(" "),
        "p_envelope p_stroma p_thylakoid_membrane p_plastoglobule p_outer_membrane \
         p_inner_membrane signal_transit signal_single_pass signal_multi_pass"
    );
    let queries = proteins(examples(&kinds(1), 2));
    let predictions = predictor.predict(&queries).unwrap();
    let expected: [(&[Compartment], _); 4] = [
        (&[Envelope], Some(EnvelopeMembrane::Outer)),
        (&[Envelope], Some(EnvelopeMembrane::Inner)),
        (&[Stroma], None),
        (&[ThylakoidMembrane, Plastoglobule], None),
    ];
    for ((query, prediction), expected) in queries.chunks(1).zip(&predictions).zip(expected) {
        let Location { compartments, envelope_membrane, .. } = &prediction.location;
        assert_eq!((&compartments[..], *envelope_membrane), expected);
        assert_eq!(&predictor.predict(query).unwrap()[0], prediction);
    }
    assert!(predictions[0].scores[6] < 0.5 && predictions[1].scores[6] > 0.5);
}

#[test]
fn outside_proteins_teach_a_signal_only_where_plastid_ones_are_lacking() {
    // The outside proteins look like the plastid's third kind, and say the opposite.
    let transit_of_third_kind = |plastid: usize| {
        let mut all = examples(&[(plastid, "stroma,no"), (0, ""), (plastid, "envelope,yes")], 1);
        all.extend(examples(&[(90, ",yes"), (0, ""), (90, ",no")], 2));
        let query = proteins(examples(&[(0, ""), (0, ""), (1, "")], 3));
        predict(&train(&all).unwrap(), &Options::default(), &query).unwrap()[0].scores[2]
    };
    assert!(transit_of_third_kind(30) > 0.5 && transit_of_third_kind(5) < 0.5);
}

#[test]
fn tiny_tables_train_and_one_compartment_does_not() {
    let queries = proteins(two_kinds(1, 2));
    for kinds in [
        ["stroma", "envelope"],
        ["stroma", "stroma;plastoglobule"],
        ["envelope", "inner_membrane;stroma"],
    ] {
        let model = train(&examples(&kinds.map(|kind| (1, kind)), 1)).unwrap();
        for prediction in predict(&model, &Options::default(), &queries).unwrap() {
            assert!(!prediction.location.compartments.is_empty());
            assert!(prediction.scores.iter().all(|p| (0.0..=1.0).contains(p)));
        }
    }
    for kinds in [["stroma,yes", "stroma,no"], ["plastid", "other"], ["envelope", "inner_membrane"]]
    {
        let outcome = train(&examples(&kinds.map(|kind| (3, kind)), 1));
        assert!(matches!(outcome, Err(Error::NoLabels { .. })));
    }
}

#[test]
fn a_verdict_calls_every_likely_site_or_else_the_likeliest() {
    let location = |sites: &[(Site, f32)]| Verdict::from_iter(sites.iter().copied()).location();
    let both =
        location(&[(Site::Stroma, 0.5), (Site::OuterMembrane, 0.6), (Site::InnerMembrane, 0.9)]);
    assert_eq!((both.compartments, both.p_compartment), (vec![Envelope, Stroma], Some(0.9)));
    assert_eq!(both.envelope_membrane, Some(EnvelopeMembrane::Inner));
    let weak = location(&[(Site::Stroma, 0.3), (Site::InnerMembrane, 0.2)]);
    assert_eq!((weak.compartments, weak.envelope_membrane), (vec![Stroma], None));
    let unnamed = location(&[(Site::Envelope, 0.8), (Site::OuterMembrane, 0.1)]);
    assert_eq!((unnamed.compartments, unnamed.envelope_membrane), (vec![Envelope], None));
}

#[test]
fn profiles_from_files_equal_those_from_a_database_without_relatives() {
    let (training, folder) = (two_kinds(8, 1), tempfile::tempdir().unwrap());
    let queries = proteins(two_kinds(1, 2));
    for protein in training.iter().map(|example| &example.protein).chain(&queries) {
        let with_stop = [&protein.residues[..], &[Residue::Stop]].concat();
        write_profile(folder.path().join(format!("{}.pssm", protein.id)), &with_stop);
    }
    let database = folder.path().join("database.faa");
    fs::write(&database, ">unrelated\nMWWWWWWWWWWWW\n").unwrap();
    let searched = Options { database: Some(database.clone()), ..Options::default() };
    let read = from_folder(folder.path());

    let model = Model::train(Method::Schloro, &training, &read).unwrap();
    let expected = predict(&model, &read, &queries).unwrap();
    assert_eq!(predict(&model, &searched, &queries).unwrap(), expected);
    let unnamed = open(&model, &Options::default()).unwrap_err();
    assert!(unnamed.to_string().contains("needs one of them"));

    let mut relative = queries[0].clone();
    relative.residues.iter_mut().step_by(4).for_each(|residue| *residue = Residue::W);
    fasta::write(fs::File::create(&database).unwrap(), &relative).unwrap();
    assert_ne!(predict(&model, &searched, &queries).unwrap()[0], expected[0]);
    fs::write(&database, "").unwrap();
    assert!(open(&model, &searched).unwrap_err().to_string().contains("holds no sequence"));
}

#[test]
fn a_profile_must_be_the_proteins_own_and_inside_the_folder() {
    let (model, root) = (train(&two_kinds(3, 1)).unwrap(), tempfile::tempdir().unwrap());
    let (folder, protein) = (root.path().join("profiles"), proteins(two_kinds(1, 2)).remove(0));
    assert!(open(&model, &from_folder(&folder)).unwrap_err().to_string().contains("profiles"));
    fs::create_dir_all(folder.join("inner")).unwrap();
    let residues = &protein.residues;
    for name in ["../outside", "inner/deep", "own", ".."] {
        write_profile(folder.join(format!("{name}.pssm")), residues);
    }
    write_profile(folder.join("short.pssm"), &residues[..100]);
    write_profile(folder.join("long.pssm"), &residues.repeat(2));
    write_profile(folder.join("other.pssm"), &[&[Residue::W], &residues[1..]].concat());
    fs::write(folder.join("text.pssm"), "not a profile\n").unwrap();

    let predictor = open(&model, &from_folder(&folder)).unwrap();
    let named = |id: &str| predictor.predict(&[Protein { id: id.into(), ..protein.clone() }]);
    assert!(named("own").is_ok() && named("..").is_ok());
    let absolute = root.path().join("outside").display().to_string();
    for (id, message) in [
        ("../outside", "cannot name a profile file"),
        (&absolute, "cannot name a profile file"),
        ("inner/deep", "cannot name a profile file"),
        ("./own", "cannot name a profile file"),
        ("absent", "absent.pssm: cannot open the profile of `absent`"),
        ("short", "it has 100 positions, the protein 131"),
        ("long", "it has 262 positions"),
        ("other", "position 1 is W, in the protein M"),
        ("text", "text.pssm: line"),
    ] {
        let error = named(id).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
