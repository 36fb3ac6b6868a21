//! MSchlo578 (Wang et al. 2015) and the independent set that goes with it (Wan et al.).

use anyhow::{Context, Result};
use plastiloc::{Compartment, Example, Labels, Protein, Table, seq::fasta::Reader};

use super::Sources;

pub fn mschlo578(sources: &Sources) -> Result<Table> {
    let mut table = Table::default();
    for protein in records(sources.one("MSchlo578.txt")?)? {
        let (accession, places) = protein.id.split_once('|').context("a header has no location")?;
        for place in places.split(',') {
            let place = if place == "lumen" { "thylakoid_lumen" } else { place };
            add(&mut table, accession, &protein, place.parse()?);
        }
    }
    Ok(table)
}

/// There is a file for each compartment, and a protein may be in several.
pub fn novel122(sources: &Sources) -> Result<Table> {
    use Compartment::{Envelope, Stroma, ThylakoidLumen, ThylakoidMembrane};
    let mut table = Table::default();
    for compartment in [Envelope, Stroma, ThylakoidLumen, ThylakoidMembrane] {
        for protein in records(sources.one(&format!("new_{compartment}.fasta"))?)? {
            let accession = protein.id.split('|').nth(1).context("a header has no accession")?;
            add(&mut table, accession, &protein, compartment);
        }
    }
    Ok(table)
}

/// One of the files starts with a title, and in another a header ends a line of residues.
fn records(file: &[u8]) -> Result<Vec<Protein>> {
    let text: String =
        str::from_utf8(file)?.split('>').skip(1).map(|record| format!(">{record}\n")).collect();
    Ok(Reader::new(text.as_bytes()).collect::<Result<_, _>>()?)
}

fn add(table: &mut Table, accession: &str, protein: &Protein, compartment: Compartment) {
    match table.examples.iter_mut().find(|example| example.protein.id == accession) {
        Some(example) => example.labels.compartments.push(compartment),
        None => table.examples.push(Example {
            protein: Protein { id: accession.into(), ..protein.clone() },
            labels: Labels {
                plastid: Some(true),
                compartments: vec![compartment],
                ..Labels::default()
            },
            ..Example::default()
        }),
    }
}

#[test]
fn reads_the_files_with_their_quirks() -> Result<()> {
    use super::tests::{lines, sources};
    let sources = sources(&[
        ("MSchlo578.txt", b"A title\r\n>A|lumen,plastoglobule\r\nMK\r\n"),
        ("new_envelope.fasta", b">sp|B|B_X\nMW\n"),
        ("new_stroma.fasta", b">sp|C|C_X\nML>sp|B|B_X\nMW\n"),
        ("new_thylakoid_lumen.fasta", b""),
        ("new_thylakoid_membrane.fasta", b""),
    ]);
    assert_eq!(lines(&mschlo578(&sources)?)[1..], ["A MK thylakoid_lumen;plastoglobule"]);
    assert_eq!(lines(&novel122(&sources)?)[1..], ["B MW envelope;stroma", "C ML stroma"]);
    Ok(())
}
