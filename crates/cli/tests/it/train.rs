//! `train` and `evaluate`, for every method.

use crate::tools::{Folder, column, fixture};

const METHODS: [&str; 5] = ["default", "plpred", "bsknn", "schloro", "plastogram"];

/// The header and every `step`th of the Swiss-Prot rows that `keep` accepts.
fn table(name: &str, step: usize, keep: impl Fn(&str) -> bool) -> String {
    let text = fixture(&format!("swissprot/{name}.tsv.gz"));
    let rows = text.lines().skip(1).filter(|row| keep(row)).step_by(step);
    text.lines().take(1).chain(rows).flat_map(|line| [line, "\n"]).collect()
}

fn figure(report: &str, measure: &str) -> f64 {
    let row = report.lines().find(|line| line.starts_with(&format!("| {measure} "))).unwrap();
    row.split('|').nth(3).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn every_method_trains_the_same_bytes_at_any_thread_count_and_survives_odd_proteins() {
    let odd = format!(
        ">a\n{}\n>b\nMKVLAWHEDP{}\n>c\n{}\n",
        "W".repeat(10),
        "X".repeat(300),
        "MQLS*".repeat(700)
    );
    let labelled = table("plants-labelled", 50, |row| !row.ends_with('\t'));
    let folder =
        Folder::with(&[("table", &labelled), ("in", &(fixture("arabidopsis.faa") + &odd))]);
    for method in METHODS {
        let bytes = |threads| {
            folder
                .run(&format!("train --data table --method {method} --threads {threads} -o model"))
                .unwrap();
            std::fs::read(folder.path("model")).unwrap()
        };
        assert!(bytes(1) == bytes(3), "{method}");
        let tsv =
            folder.run("predict in --model model --scores --threshold 0 --threads 1").unwrap();
        assert_eq!(column(&tsv, "plastid"), ["yes"; 19], "{method}");
        assert_eq!(
            folder.run("predict in --model model --scores --threshold 0 --threads 3"),
            Ok(tsv),
            "{method}"
        );
    }
}

#[test]
fn tiny_tables_train_or_say_what_is_missing() {
    for (step, method) in
        [2000, 450, 130].into_iter().flat_map(|step| METHODS.map(|method| (step, method)))
    {
        let folder = Folder::with(&[
            ("table", &table("s60-rebuilt", step, |_| true)),
            ("in", &fixture("arabidopsis.faa")),
        ]);
        match folder.run(&format!("train --data table --method {method} -o model")) {
            Ok(_) => {
                assert_eq!(column(&folder.run("predict in --model model").unwrap(), "id").len(), 16)
            }
            Err(message) => assert!(message.contains("it needs"), "{method}, {step}: {message}"),
        }
    }
}

#[test]
fn a_table_without_other_rows_runs_behind_the_embedded_first_stage() {
    let folder = Folder::with(&[
        ("table", &table("s60-rebuilt", 8, |_| true)),
        ("in", &fixture("arabidopsis.faa")),
    ]);
    folder.run("train --data table -o model").unwrap();
    let (own, embedded) =
        (folder.run("predict in --model model").unwrap(), folder.run("predict in").unwrap());
    assert_eq!(column(&own, "p_plastid"), column(&embedded, "p_plastid"));
    assert_eq!(column(&own, "origin"), ["NA"; 16]);

    let model = std::fs::read(folder.path("model")).unwrap();
    let folder = folder.write("cut", &model[..model.len() / 2]);
    assert!(
        folder
            .run("predict in --model cut")
            .unwrap_err()
            .contains("cut: the model file is truncated")
    );
    assert!(folder.run("predict in --model in").unwrap_err().contains("not a Plastiloc model"));
}

#[test]
fn evaluate_beats_chance_and_warns_of_homologues() {
    let folder = Folder::with(&[("table", &table("s60-rebuilt", 3, |_| true))]);
    let output = folder.command("evaluate --data table --split fold -o out").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("close homologue in training"));
    assert!(figure(&String::from_utf8_lossy(&output.stdout), "compartment_kappa") > 0.45);
    assert!(folder.read("out/evaluation-compartment.svg").contains("thylakoid_lumen"));
    let output = folder.command("evaluate --data table --family-folds 2").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(
        folder.run("evaluate --data table --split holdout").unwrap_err().contains("it has: fold")
    );
}

#[test]
fn evaluate_scores_another_tools_calls() {
    let rows =
        ["a,stroma", "b,stroma", "c,envelope", "d,other"].map(|row| format!("{row},MKVLAWHEDPQ\n"));
    let calls =
        "id\tplastid\tcompartment\na\tyes\tstroma\nb\tno\tNA\nc\tyes\touter_membrane\nd\tno\tNA\n";
    let folder = Folder::with(&[
        ("table", &format!("id,location,sequence\n{}", rows.concat())),
        ("calls", calls),
    ]);
    let report = folder.run("evaluate --data table --predictions calls").unwrap();
    assert_eq!(figure(&report, "plastid_mcc"), 0.577);
    assert_eq!(figure(&report, "multilabel_exact_match"), 0.667);
}

#[test]
fn the_language_model_comes_from_a_folder_and_must_be_the_one_trained_with() {
    let tiny = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../esm/tests/tiny");
    let labelled = table("plants-labelled", 50, |row| !row.ends_with('\t'));
    let folder = ["config.json", "model.safetensors"].iter().fold(
        Folder::with(&[("table", &labelled), ("in", &fixture("arabidopsis.faa"))]),
        |folder, name| folder.write(name, std::fs::read(tiny.join(name)).unwrap()),
    );
    folder.run("train --data table --method esm --weights . -o heads").unwrap();
    folder.run("train --data table -o plain").unwrap();
    let tsv = folder.run("predict in --model heads --weights . --threads 1").unwrap();
    assert_ne!(tsv, folder.run("predict in --model plain").unwrap(), "the heads changed nothing");
    assert_eq!(folder.run("predict in --model heads --weights . --threads 3"), Ok(tsv));

    assert!(
        folder
            .run("predict in --method esm --weights .")
            .unwrap_err()
            .contains("another language model")
    );
    let offline = folder.run("predict in --method esm").unwrap_err();
    assert!(
        offline.contains("esm2_t12_35M_UR50D") && offline.contains("model.safetensors"),
        "{offline}"
    );
}
