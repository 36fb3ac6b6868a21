use Evidence::{Any, Curated, Experimental};
use plastiloc::Table;

use super::*;

/// An entry whose location comment has `!` for experimental evidence and `?` for a prediction.
fn at(location: &str) -> Entry {
    let location =
        location.replace('!', " {ECO:0000305, ECO:0000269|Ref.3}").replace('?', " {ECO:0000255}");
    Entry {
        accession: "A".into(),
        sequence: "MKWLE".repeat(20),
        location: format!("SUBCELLULAR LOCATION: {location}"),
        ..Entry::default()
    }
}

/// The labels as the saved table has them, apart from a nuclear origin.
fn labels(entry: &Entry, evidence: Evidence, feature_evidence: Evidence) -> String {
    let table =
        Table { examples: Vec::from_iter(entry.example(evidence, feature_evidence).unwrap()) };
    let mut text = Vec::new();
    table.write(&mut text).unwrap();
    assert_eq!(Table::from_reader(text.as_slice()).unwrap(), table);
    let (header, row) = str::from_utf8(&text).unwrap().trim_end().split_once('\n').unwrap();
    let cells =
        header.split('\t').zip(row.split('\t')).skip(2).filter(|(_, cell)| *cell != "nuclear");
    Vec::from_iter(cells.map(|(name, cell)| format!("{name}={cell}"))).join(" ")
}

#[test]
fn reads_locations() {
    let cases = [
        ("Plastid!.", "location=plastid"),
        (
            "Plastid, chloroplast stroma!. Plastid, amyloplast!. Plastid, chromoplast?.",
            "location=stroma plastid_type=chloroplast;amyloplast",
        ),
        (
            "Plastid, chloroplast inner membrane!; Multi-pass membrane protein?. Mitochondrion!.",
            "location=inner_membrane plastid_type=chloroplast membrane=multi_pass mitochondrion=yes",
        ),
        (
            "Plastid, chloroplast thylakoid membrane!; Peripheral membrane protein; Stromal side.",
            "location=thylakoid_membrane plastid_type=chloroplast membrane=peripheral",
        ),
        (
            "Plastid, chloroplast stroma, plastoglobule!.",
            "location=plastoglobule plastid_type=chloroplast",
        ),
        (
            "Nucleus!. Note=Never in the chloroplast. Plastid.",
            "location=other transit=no thylakoid_transit=no",
        ),
    ];
    for (location, expected) in cases {
        assert_eq!(labels(&at(location), Experimental, Any), expected);
    }
}

#[test]
fn doubt_is_never_a_negative() {
    let imported =
        Entry { transit: "TRANSIT 1..?; /note=\"Chloroplast\"".into(), ..at("Cytoplasm!.") };
    let entries = [
        "Cytoplasm!. Plastid, chloroplast?.",
        "Cytoplasm!.; SUBCELLULAR LOCATION: [Isoform 2]: Plastid, chloroplast!.",
        "Membrane!.",
        "Nucleus?.",
        "Note=Unknown.",
    ];
    for entry in entries.map(at).iter().chain([&imported]) {
        assert!(!labels(entry, Experimental, Any).contains("location"), "{}", entry.location);
    }
}

#[test]
fn weaker_evidence_counts_when_asked_for() {
    let cases =
        [("!", Experimental), (" {ECO:0000250|UniProtKB:P1}", Curated), ("", Curated), ("?", Any)];
    for (code, strength) in cases {
        for asked in [Experimental, Curated, Any] {
            let located = labels(&at(&format!("Plastid{code}.")), asked, Any) == "location=plastid";
            assert_eq!(located, strength >= asked, "{code} at {asked:?}");
        }
    }
}

#[test]
fn a_predicted_peptide_gives_no_cleavage_site() {
    let transit = "TRANSIT 1..40; /note=\"Chloroplast\"; /evidence=\"ECO:0000255\"; \
        TRANSIT 41..70; /note=\"Thylakoid\"; /evidence=\"ECO:0000269|PubMed:1\"";
    let entry = Entry { transit: transit.into(), ..at("Plastid!.") };
    let second = "thylakoid_transit=yes thylakoid_transit_end=70";
    assert_eq!(
        labels(&entry, Any, Any),
        format!("location=plastid transit=yes transit_end=40 {second}")
    );
    assert_eq!(labels(&entry, Experimental, Any), format!("location=plastid transit=yes {second}"));
    assert_eq!(labels(&entry, Experimental, Experimental), format!("location=plastid {second}"));

    for end in ["?", "?40", ">40", "500"] {
        let transit = format!("TRANSIT 1..{end}; /note=\"Chloroplast; amyloplast\"");
        let entry = Entry { transit, ..at("Plastid!.") };
        assert_eq!(labels(&entry, Any, Any), "location=plastid transit=yes thylakoid_transit=no");
    }
}

#[test]
fn the_genome_and_the_segments_speak_without_a_comment() {
    let helix = "TRANSMEM 5..25; /note=\"Helical\"; /evidence=\"ECO:0000255\"; ";
    let cases = [
        ("Plastid; Chloroplast", 1, "location=plastid origin=plastid", "single_pass"),
        ("Mitochondrion", 2, "location=other origin=mitochondrial", "multi_pass"),
    ];
    for (genome, helices, start, membrane) in cases {
        let entry =
            Entry { encoded_in: genome.into(), transmembrane: helix.repeat(helices), ..at("") };
        let without = format!("{start} transit=no thylakoid_transit=no");
        assert_eq!(labels(&entry, Experimental, Any), format!("{without} membrane={membrane}"));
        assert_eq!(labels(&entry, Experimental, Curated), without);
    }
}
