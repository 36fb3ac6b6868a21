//! DeepLoc 2.0's proteins (Thumuluri et al. 2022), with the authors' partitions as folds.

use anyhow::Result;
use plastiloc::{Example, Labels, Origin, Protein, Table};

use super::Sources;

#[derive(serde::Deserialize)]
struct Row {
    accession: String,
    sequence: String,
    label: String,
    partition: String,
    kingdom: String,
}

pub fn plants_and_others(sources: &Sources) -> Result<(Table, Table)> {
    let (mut plants, mut others) = (Table::default(), Table::default());
    let files = sources.all("valid_manifest.csv");
    for row in files.flat_map(|file| csv::Reader::from_reader(file).into_deserialize()) {
        let Row { accession, sequence, label, partition, kingdom } = row?;
        let table = if kingdom == "Viridiplantae" { &mut plants } else { &mut others };
        let plastid = Some(label.split('|').any(|place| place == "Plastid"));
        let notes =
            [("fold", partition), ("kingdom", kingdom), ("source_labels", label.replace('|', ";"))];
        table.examples.push(Example {
            protein: Protein::new(accession, &sequence)?,
            labels: Labels { plastid, origin: Some(Origin::Nuclear), ..Labels::default() },
            notes: notes.map(|(name, cell)| (name.into(), cell)).into(),
        });
    }
    Ok((plants, others))
}

#[test]
fn a_protein_found_in_the_plastid_and_elsewhere_is_plastid() -> Result<()> {
    use super::tests::{lines, sources};
    let file = b"accession,sequence,label,partition,kingdom,membrane\n\
        A,MK,Mitochondrion|Plastid,3,Viridiplantae,0.0\nB,MW,Nucleus,1,Fungi,0.0\n";
    let (plants, others) = plants_and_others(&sources(&[("valid_manifest.csv", file)]))?;
    assert_eq!(lines(&plants)[1..], ["A MK plastid nuclear 3 Viridiplantae Mitochondrion;Plastid"]);
    assert_eq!(lines(&others)[1..], ["B MW other nuclear 1 Fungi Nucleus"]);
    Ok(())
}
