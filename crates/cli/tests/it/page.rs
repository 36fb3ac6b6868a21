use crate::tools::{Folder, column, families};

const FASTA: &str = ">a</script> <i>first\nMASTLKVRPEGDQNIFYHWCMASTLKVRPEGDQNIFYHWC\n>empty\n";
const PREDICT: &str = "predict f --model m --assume-plastid";

fn trained() -> Folder {
    let folder = Folder::with(&[("t", &families()), ("f", FASTA), ("old", "old")]);
    folder.run("train --data t --method bsknn -o m").unwrap();
    folder
}

#[test]
fn the_page_agrees_with_the_table_and_changes_nothing_in_it() {
    let folder = trained();
    let tsv = folder.run(&format!("{PREDICT} --report page")).unwrap();
    assert_eq!(tsv, folder.run(PREDICT).unwrap());

    let html = folder.read("page");
    assert!(html.contains("model m, plastid assumed") && !html.contains("<i>"));
    let json = html.split(r#"id="rows">"#).nth(1).unwrap().split("</script>").next().unwrap();
    let rows: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(rows[0][0]["id"], "a</script>");
    assert_eq!(rows[0][0]["compartments"][0], column(&tsv, "compartment")[0]);
    assert_eq!(rows[1][0]["call"], "unscored");
}

#[test]
fn the_page_never_replaces_an_input_the_output_or_a_good_page() {
    let folder = trained();
    for rest in
        ["--report f", "--report m", "--report -", "-o new --report ./new", "t --report old"]
    {
        assert!(folder.run(&format!("{PREDICT} {rest}")).is_err(), "{rest}");
    }
    assert_eq!([folder.read("f"), folder.read("old")], [FASTA, "old"]);
}
