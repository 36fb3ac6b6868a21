use super::*;
use crate::{Compartment, EnvelopeMembrane, Origin};

const CLEAN: &str = "id\tsequence\tlocation\torigin\ttransit_end\tfold\n\
    a\tMASSMLSSATMVWK\tstroma;outer_membrane\tnuclear\t5\t1\n\
    b\tMKKLLEDHWQRSPY\tother\t\t\t2\n";

fn read(text: impl AsRef<[u8]>) -> Result<Table> {
    Table::from_reader(text.as_ref())
}

#[test]
fn cells_become_labels_and_notes() {
    let table = read(CLEAN).unwrap();
    let [a, b] = &table.examples[..] else { panic!("two rows") };
    assert_eq!(a.labels.compartments, [Compartment::Stroma, Compartment::Envelope]);
    assert_eq!(a.labels.envelope_membranes, [EnvelopeMembrane::Outer]);
    assert_eq!(
        (a.labels.transit, a.labels.transit_end, a.note("fold")),
        (Some(true), Some(5), "1")
    );
    assert_eq!(b.labels, Labels { plastid: Some(false), ..Labels::default() });
    let mut written = Vec::new();
    table.write(&mut written).unwrap();
    assert_eq!(read(written).unwrap(), table);
}

#[test]
fn spreadsheet_forms_give_the_clean_table() {
    let quoted = CLEAN.replace("stroma;outer_membrane", "\"stroma;outer_membrane\"");
    let header = CLEAN.lines().next().unwrap();
    for variant in [
        CLEAN.replace('\t', ","),
        format!("\u{feff}sep=;\r\n{}", quoted.replace('\t', ";").replace('\n', "\r\n")),
        format!("Table S1: \"proteins, id and sequence\n\n{CLEAN}"),
        CLEAN.replace('\n', "\t\t\r\t\t\t\r\r"),
        CLEAN.replace('\t', " \t "),
        CLEAN
            .replace(header, &header.to_uppercase().replace('_', " "))
            .replace("stroma;outer_membrane", "Stroma; Outer membrane"),
        CLEAN.replace("\t\t\t", "\tNA\t#N/A\t").replace("\t5\t", "\t5.0\t"),
        CLEAN.replace("\nb", &format!("\n# a comment\n{header}\nb")),
        CLEAN.replace("MASSMLS", "massm LS").replace("WK", "WK*"),
    ] {
        assert_eq!(read(&variant).unwrap(), read(CLEAN).unwrap(), "{variant}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, expected) in [
        (
            CLEAN.replace("\nb", "\n\n\nb").replace("other", "cytosol"),
            "line 5: `cytosol` is not a valid `location`; allowed: other, plastid",
        ),
        (
            format!("title\n{}", CLEAN.replace("nuclear", "nucleus")),
            "line 3: `nucleus` is not a valid `origin`; allowed: nuclear, plastid",
        ),
        (CLEAN.replace("other", "other;stroma"), "line 3: `other;stroma`"),
        (CLEAN.replace("\t5\t", "\t50\t"), "line 2: `50` is not a valid `transit_end`"),
        (
            CLEAN.replace("sequence", "seq"),
            "line 1: no header row with the columns `id` and `sequence`",
        ),
        (CLEAN.replace("fold", "Origin"), "line 1: there are two columns named `origin`"),
        (CLEAN.replace('\t', ";"), "line 2: the row has more cells"),
        (CLEAN.replace("\t1\n", "\t\"1\n"), "line 2: a quote opened in this row is not closed"),
        (CLEAN.replace("MKKLLEDHWQRSPY", ""), "line 3: the row has no `sequence`"),
        (CLEAN.replace("MKKLLEDHWQRSPY", "ATGGCTTCCTCT"), "line 3: the sequences are nucleotides"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn the_first_table_wins_and_later_ones_fill_its_gaps() {
    let first = read(
        "id,sequence,location\na,MASSMLSSATMVWK,stroma\nb,MKKLLEDHWQRSPY,plastid\nc,MHHHWWWEEEKKK,other\n",
    );
    let second = read(
        "id,sequence,location,origin\nx,MASSMLSSATMVWK,envelope,nuclear\ny,MKKLLEDHWQRSPY,thylakoid_lumen,\n\
        c,MHHHWWWEEEKKK,stroma,plastid\na,MYYYPPPQQQFFF,envelope,\n",
    );
    let merged = Table::merge([first.unwrap(), second.unwrap()]).examples;
    let labels = Vec::from_iter(
        merged.iter().map(|example| (example.labels.location(), example.labels.origin)),
    );
    let expected = [
        ("stroma", Some(Origin::Nuclear)),
        ("thylakoid_lumen", None),
        ("other", None),
        ("envelope", None),
    ];
    assert_eq!(labels, expected.map(|(location, origin)| (location.to_owned(), origin)));
}
