use std::collections::BTreeSet;

use crate::tools::{Folder, column, families};

#[test]
fn reduction_keeps_the_longer_of_near_duplicates() {
    let folder = Folder::with(&[("t", &families())]);
    let table = folder.run("split --data t --reduce 0.9").unwrap();
    let expected = (0..20).flat_map(|family| [format!("{family}.0"), format!("{family}.2")]);
    assert_eq!(column(&table, "id"), Vec::from_iter(expected));
}

#[test]
fn relatives_stay_together_and_classes_are_spread() {
    let folder = Folder::with(&[("t", &families())]);
    let cases = [("--family-folds 5", "4", 12), ("--parts 2", "1", 30), ("--test 0.2", "test", 12)];
    for (division, part, size) in cases {
        let table = folder.run(&format!("split --data t {division}")).unwrap();
        let parts = column(&table, "part");
        let family = column(&table, "id").into_iter().map(|id| id.split('.').next());
        assert_eq!(parts.len(), 60);
        assert_eq!(BTreeSet::from_iter(family.zip(&parts)).len(), 20, "{division}");
        let placed = parts.iter().zip(column(&table, "location"));
        assert_eq!(
            placed.filter(|&pair| pair == (&part, "stroma")).count(),
            size / 2,
            "{division}"
        );
        assert_eq!(folder.run(&format!("split --data t {division} --threads 1")).unwrap(), table);
    }
}

#[test]
fn refuses_what_cannot_be_done_and_keeps_the_old_output() {
    let folder = Folder::with(&[("t", &families()), ("old", "old")]);
    let cases = [
        ("--reduce 90", "fraction"),
        ("--reduce 0.1", "--reduce"),
        ("--test 1", "nothing to train on"),
        ("--parts 100", "too few"),
        ("--family-folds 21", "too few"),
        ("--family-folds 0", "--family-folds"),
        ("--family-folds 2 --parts 2", "cannot be used with"),
        ("--family-folds 2 --identity 0.3", "--identity"),
        ("--threads 1", "required"),
    ];
    for (arguments, cause) in cases {
        let error = folder.run(&format!("split --data t -o old {arguments}")).expect_err(arguments);
        assert!(error.contains(cause), "{error}");
        assert_eq!(folder.read("old"), "old");
    }
}
