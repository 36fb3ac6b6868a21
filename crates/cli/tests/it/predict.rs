//! What `predict` and `explain` say, and in which formats.

use crate::tools::{Folder, column, fixture};

fn folder() -> Folder {
    Folder::with(&[("in", &fixture("arabidopsis.faa"))])
}

fn row<'a>(tsv: &'a str, id: &str, names: &[&str]) -> Vec<&'a str> {
    let row = column(tsv, "id").iter().position(|&other| other == id).unwrap();
    names.iter().map(|name| column(tsv, name)[row]).collect()
}

#[test]
fn textbook_proteins_go_where_they_belong() {
    let tsv = folder().run("predict in").unwrap();
    let header = "id length plastid p_plastid origin compartment p_compartment envelope_membrane pathway \
        plastid_type transit_end thylakoid_transit_end flags";
    assert_eq!(tsv.lines().next().unwrap(), header.replace(' ', "\t"));
    for (id, expected) in [
        ("P10795", "yes nuclear stroma NA NA"),
        ("P11490", "yes nuclear thylakoid_lumen NA sec"),
        ("Q9XFT3", "yes nuclear thylakoid_lumen NA tat"),
        ("P0CJ48", "yes nuclear thylakoid_membrane NA NA"),
        ("Q38906", "yes nuclear envelope outer NA"),
        ("P56783", "yes plastid envelope inner NA"),
        ("O03042", "yes plastid stroma NA NA"),
        ("P20115", "no NA NA NA NA"),
        ("O05000", "no NA NA NA NA"),
    ] {
        assert_eq!(
            row(&tsv, id, &["plastid", "origin", "compartment", "envelope_membrane", "pathway"])
                .join(" "),
            expected,
            "{id}"
        );
    }
    assert_eq!(row(&tsv, "P11490", &["thylakoid_transit_end"]), ["72"]);
}

#[test]
fn every_embedded_method_screens_first_and_blanks_what_is_not_plastid() {
    for method in ["default", "plpred", "bsknn", "schloro", "plastogram"] {
        let tsv = folder().run(&format!("predict in --scores --method {method}")).unwrap();
        assert_eq!(row(&tsv, "P10795", &["plastid"]), ["yes"], "{method}");
        assert_eq!(row(&tsv, "Q9LKR3", &["plastid"]), ["no"], "{method}");
        for cells in tsv
            .lines()
            .map(|line| Vec::from_iter(line.split('\t')))
            .filter(|cells| cells[2] == "no")
        {
            assert!(cells[4..12].iter().chain(&cells[13..]).all(|&cell| cell == "NA"), "{method}");
        }
    }
}

#[test]
fn the_first_stage_can_be_moved_or_skipped() {
    let folder = folder();
    for threshold in [0.0, 0.05, 0.995] {
        let tsv = folder.run(&format!("predict in --threshold {threshold}")).unwrap();
        for (call, p) in column(&tsv, "plastid").into_iter().zip(column(&tsv, "p_plastid")) {
            assert_eq!(call == "yes", p.parse::<f32>().unwrap() >= threshold);
        }
    }
    let tsv = folder.run("predict in --assume-plastid").unwrap();
    assert_eq!(row(&tsv, "Q9LKR3", &["plastid", "p_plastid"]), ["yes", "NA"]);
    assert!(!column(&tsv, "compartment").contains(&"NA"));
    assert!(folder.run("predict in --threshold 50").unwrap_err().contains("from 0 to 1"));
    assert!(folder.run("predict in --encoding ncc").unwrap_err().contains("option of `plpred`"));
}

#[test]
fn json_lines_hold_the_same_fields_as_tsv() {
    let folder = Folder::with(&[("in", &fixture("arabidopsis.faa").replace(">P10795", ">\"P1\\"))]);
    let (tsv, jsonl) = (
        folder.run("predict in --scores").unwrap(),
        folder.run("predict in --scores --format jsonl").unwrap(),
    );
    assert_eq!(jsonl.lines().count(), tsv.lines().count() - 1);
    for (row, line) in jsonl.lines().enumerate() {
        for (name, value) in serde_json::from_str::<serde_json::Map<_, _>>(line).unwrap() {
            let cell = column(&tsv, &name)[row];
            match value {
                serde_json::Value::Number(number) => assert_eq!(number.as_f64(), cell.parse().ok()),
                serde_json::Value::Array(items) => {
                    assert_eq!(items, Vec::from_iter(cell.split(';').filter(|&item| item != "NA")))
                }
                other => assert_eq!(other.as_str().unwrap_or("NA"), cell),
            }
        }
    }
}

#[test]
fn gff3_escapes_identifiers_and_names_go_terms() {
    let fasta = fixture("arabidopsis.faa").replace(">P10795", ">empty\n>#a;b=c,d%|é");
    let gff = Folder::with(&[("in", &fasta)]).run("predict in --format gff3").unwrap();
    let lines = Vec::from_iter(gff.lines());
    assert_eq!(lines[..2], ["##gff-version 3", "# record 1 not scored (empty): empty"]);
    let cells = Vec::from_iter(lines[2].split('\t'));
    assert_eq!(cells[..5], ["%23a%3Bb%3Dc%2Cd%25|%C3%A9", "Plastiloc", "polypeptide", "1", "180"]);
    assert!(
        cells[8].starts_with("ID=protein2;Name=#a%3Bb%3Dc%2Cd%25|%C3%A9;Ontology_term=GO:0009570;")
    );
}

#[test]
fn one_compartment_comes_back_as_fasta() {
    let folder = folder();
    folder.run("predict in --only thylakoid_lumen --format fasta -o lumen").unwrap();
    assert!(folder.read("lumen").starts_with(">P11490 plastocyanin 1\nMAAITSATV"));
    assert_eq!(column(&folder.run("predict lumen").unwrap(), "id"), ["P11490", "Q9XFT3", "P82538"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = folder();
    for arguments in [
        "predict in -o ./in",
        "explain in -o in",
        "train --data in -o in",
        "predict other --method schloro --database in -o in",
        "predict other --method schloro --database in --report in",
        "explain other --method schloro --database in -o in",
        "train --data other --method schloro --database in -o in",
    ] {
        assert!(folder.run(arguments).unwrap_err().contains("also an input"));
    }
    assert_eq!(folder.read("in"), fixture("arabidopsis.faa"));
}

#[test]
fn explain_shows_signals_homologues_and_scores() {
    let text = folder().run("explain in --id Q9XFT3 --id Q9LKR3").unwrap();
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    for expected in [
        "| twin arginines | 53 | 54 | RR |",
        "Annotated homologues",
        "| svm_stroma |",
        "| plastid | no |",
    ] {
        assert!(words.contains(expected), "{expected} is missing from {text}");
    }
    assert!(!text.contains("P10795"));
    assert!(folder().run("explain in --id absent").unwrap_err().contains("`absent`"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_names_the_file() {
    for command in ["predict", "explain", "encode --encoding aac"] {
        let message = folder().run(&format!("{command} in -o /dev/full")).unwrap_err();
        assert!(message.contains("cannot write /dev/full"), "{message}");
    }
}
