//! Prints the HTML page for a number of made-up proteins (30,000 by default).

use std::io::{self, BufWriter, Write};

use plastiloc_report::page::{Call, Compartment::*, Entry, Page, Signal, SignalKind};

fn made_up(number: usize) -> Entry {
    let length = 150 + number * 37 % 600;
    let doubt = (number * 61 % 101) as f64 / 101.0;
    let protein = Entry {
        id: format!("protein_{number}"),
        description: format!("made-up member of family {}", number % 997),
        length,
        call: Call::Other,
        p_plastid: Some(doubt.powi(6) / 2.0),
        flags: if number.is_multiple_of(71) { vec!["inner_stop".into()] } else { Vec::new() },
        ..Entry::default()
    };
    if !number.is_multiple_of(10) {
        return protein;
    }
    let places =
        [Stroma, Envelope, Stroma, ThylakoidMembrane, Stroma, ThylakoidLumen, Plastoglobule];
    let compartment = places[number % places.len()];
    let mut signals = vec![Signal { kind: SignalKind::Transit, start: 1, end: 48 }];
    signals.extend(match compartment {
        ThylakoidLumen => Some(Signal { kind: SignalKind::ThylakoidTransit, start: 49, end: 80 }),
        Envelope | ThylakoidMembrane => {
            Some(Signal { kind: SignalKind::Helix, start: 112, end: 132 })
        }
        Stroma | Plastoglobule => None,
    });
    Entry {
        call: Call::Plastid,
        p_plastid: Some(1.0 - doubt.powi(3) / 2.0),
        compartments: vec![compartment],
        p_compartment: Some(1.0 - doubt.powi(2) / 2.0),
        details: vec!["nuclear gene".into()],
        sequence: "MASTLKVRPEGDQNIFYHWC".chars().cycle().take(length).collect(),
        signals,
        ..protein
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Ok(30_000), |count| count.parse())?;
    let mut page = Page::new("Made-up proteome", "No model was run");
    (1..=count).map(made_up).for_each(|entry| page.add(entry));
    let mut output = BufWriter::new(io::stdout().lock());
    page.write(&mut output)?;
    Ok(output.flush()?)
}
