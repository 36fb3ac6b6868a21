//! GFF3: one `polypeptide` per record, with the other fields as its attributes.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use plastiloc::{Compartment, EnvelopeMembrane, Flag, Location, Prediction, Protein};

use super::columns::Value;

const ESCAPED_IN_SEQID: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b':')
    .remove(b'^')
    .remove(b'*')
    .remove(b'$')
    .remove(b'@')
    .remove(b'!')
    .remove(b'+')
    .remove(b'_')
    .remove(b'?')
    .remove(b'-')
    .remove(b'|');
const ESCAPED_IN_ATTRIBUTES: &AsciiSet =
    &CONTROLS.add(b'%').add(b';').add(b'=').add(b'&').add(b',');

pub fn write<'a>(
    out: &mut impl Write,
    number: usize,
    protein: &Protein,
    prediction: &Prediction,
    fields: impl Iterator<Item = (&'a str, Value<'a>)>,
) -> io::Result<()> {
    let seqid = utf8_percent_encode(&protein.id, ESCAPED_IN_SEQID);
    // A feature needs a name and at least one residue.
    if let Some(flag) = prediction
        .flags
        .iter()
        .find(|flag| matches!(flag, Flag::NoId | Flag::Empty | Flag::Nucleotide))
    {
        return writeln!(out, "# record {number} not scored ({flag}): {seqid}");
    }
    let score = prediction.p_plastid.map_or(".".into(), |p| Value::Number(p).to_string());
    let (length, name) =
        (protein.residues.len(), utf8_percent_encode(&protein.id, ESCAPED_IN_ATTRIBUTES));
    // Identifiers may repeat, and an ID may not.
    write!(
        out,
        "{seqid}\tPlastiloc\tpolypeptide\t1\t{length}\t{score}\t.\t.\tID=protein{number};Name={name}"
    )?;
    if prediction.plastid == Some(true) {
        write!(out, ";Ontology_term={}", go_terms(&prediction.location).join(","))?;
    }
    for (name, value) in fields.filter(|(name, _)| !["id", "length"].contains(name)) {
        let tag = name.to_lowercase();
        match value {
            Value::List(items) if !items.is_empty() => write!(out, ";{tag}={}", items.join(","))?,
            Value::Missing | Value::List(_) => {}
            value => write!(out, ";{tag}={value}")?,
        }
    }
    writeln!(out)
}

/// The chloroplast's term for each compartment, or "plastid" if none is known.
fn go_terms(location: &Location) -> Vec<&'static str> {
    let term = |compartment: &Compartment| match (compartment, location.envelope_membrane) {
        (Compartment::Envelope, None) => "GO:0009941",
        (Compartment::Envelope, Some(EnvelopeMembrane::Outer)) => "GO:0009707",
        (Compartment::Envelope, Some(EnvelopeMembrane::Inner)) => "GO:0009706",
        (Compartment::Stroma, _) => "GO:0009570",
        (Compartment::ThylakoidMembrane, _) => "GO:0009535",
        (Compartment::ThylakoidLumen, _) => "GO:0009543",
        (Compartment::Plastoglobule, _) => "GO:0010287",
    };
    if location.compartments.is_empty() {
        vec!["GO:0009536"]
    } else {
        location.compartments.iter().map(term).collect()
    }
}
