use std::collections::HashSet;

use crate::tools::{Folder, column};

const FASTA: &str = ">a\nAAAVAAAVAAAVAAAVAAAVAAAVAAAVAAAV\n>empty\n>dna\nACGTACGTACGT\n";

#[test]
fn every_record_gets_a_row_under_distinct_names() {
    let folder = Folder::with(&[("f", FASTA)]);
    let all = "aac,dipeptide,pseaac,ncc,physicochemical,correlation,ngrams,signals";
    let tsv = folder.run(&format!("encode f --encoding {all}")).unwrap();
    let names: HashSet<_> = tsv.lines().next().unwrap().split('\t').collect();
    assert!(tsv.lines().all(|line| line.split('\t').count() == names.len()));
    assert_eq!(column(&tsv, "aac_A"), ["0.75", "NA", "NA"]);
    assert_eq!(
        folder.run("encode f --encoding aac --format libsvm").unwrap(),
        "0 1:0.75 20:0.25\n0\n0\n"
    );
}

#[test]
fn labels_keep_their_numbers_whatever_the_table_holds() {
    let table = "id,sequence,location\na,AV,thylakoid_lumen\nb,VV,other\nc,AA,stroma;envelope\n";
    let folder = Folder::with(&[("t", table)]);
    let run = |rest| folder.run(&format!("encode --data t --encoding aac --label {rest}"));
    assert_eq!(run("plastid --format libsvm").unwrap(), "1 1:0.5 20:0.5\n0 20:1\n1 1:1\n");
    assert_eq!(run("compartment --format libsvm").unwrap(), "3 1:0.5 20:0.5\n");
    assert_eq!(column(&run("compartment").unwrap(), "label"), ["thylakoid_lumen"]);
    assert!(run("pathway").unwrap_err().contains("no row"));
    assert!(folder.run("encode t --encoding aac --label plastid").is_err());
}
