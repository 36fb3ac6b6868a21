//! `--report`: predictions as an HTML page.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use plastiloc::{
    Compartment, Location, Prediction, Protein,
    encode::membrane_helices,
    report::page::{self, Call, Entry, Page, Signal, SignalKind},
};

use crate::{arguments::PredictorArguments, destination::Destination};

/// A page and the file that it goes to.
pub struct Report {
    page: Page,
    destination: Destination,
}

/// A page titled after the input. It leaves out folders, since pages get passed around.
pub fn blank(files: &[PathBuf], predictor: &PredictorArguments) -> Page {
    let first = files.first().filter(|&path| path != "-").and_then(|path| path.file_name());
    let mut title = first.map_or("Standard input".into(), |name| name.display().to_string());
    if files.len() > 1 {
        title += &format!(" and {} more", files.len() - 1);
    }
    Page::new(title, format!("Version {}, {predictor}", env!("CARGO_PKG_VERSION")))
}

impl Report {
    /// Opens the file now, so that a bad path is found before the work is done.
    pub fn open<'a>(
        path: &Path,
        page: Page,
        output: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let is_output = resolved(path) == resolved(output.unwrap_or(Path::new("-")));
        ensure!(!is_output, "--report needs a file of its own, apart from the predictions");
        Ok(Self { page, destination: Destination::open(Some(path), inputs)? })
    }

    pub fn add(&mut self, protein: &Protein, prediction: &Prediction) {
        self.page.add(entry(protein, prediction));
    }

    pub fn finish(mut self) -> Result<()> {
        self.page.write(&mut self.destination)?;
        self.destination.finish()
    }
}

/// One name for a file that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let folder = path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

fn entry(protein: &Protein, prediction: &Prediction) -> Entry {
    let mut entry = Entry {
        id: protein.id.clone(),
        description: protein.description.clone(),
        length: protein.residues.len(),
        call: prediction
            .plastid
            .map_or(Call::Unscored, |yes| if yes { Call::Plastid } else { Call::Other }),
        p_plastid: prediction.p_plastid.map(f64::from),
        flags: prediction.flags.iter().map(ToString::to_string).collect(),
        ..Entry::default()
    };
    if entry.call == Call::Plastid {
        let location = &prediction.location;
        entry.compartments = location.compartments.iter().map(drawn).collect();
        entry.p_compartment = location.p_compartment.map(f64::from);
        entry.details = details(location);
        entry.sequence = protein.letters();
        entry.signals = signals(protein, location);
    }
    entry
}

fn drawn(compartment: &Compartment) -> page::Compartment {
    match compartment {
        Compartment::Envelope => page::Compartment::Envelope,
        Compartment::Stroma => page::Compartment::Stroma,
        Compartment::ThylakoidMembrane => page::Compartment::ThylakoidMembrane,
        Compartment::ThylakoidLumen => page::Compartment::ThylakoidLumen,
        Compartment::Plastoglobule => page::Compartment::Plastoglobule,
    }
}

fn details(location: &Location) -> Vec<String> {
    let details = [
        location.envelope_membrane.map(|side| format!("{side} membrane")),
        location.pathway.map(|pathway| format!("{pathway:?} pathway")),
        location.origin.map(|origin| format!("{origin} gene")),
        location.plastid_type.map(|kind| kind.to_string()),
    ];
    details.into_iter().flatten().collect()
}

fn signals(protein: &Protein, location: &Location) -> Vec<Signal> {
    let peptides = [
        (SignalKind::Transit, location.transit_end),
        (SignalKind::ThylakoidTransit, location.thylakoid_transit_end),
    ];
    let (mut signals, mut cleaved) = (Vec::new(), 0);
    for (kind, end) in peptides {
        if let Some(end) = end.filter(|&end| end > cleaved) {
            signals.push(Signal { kind, start: cleaved + 1, end });
            cleaved = end;
        }
    }
    // The hydrophobic core of a peptide that is cut off anchors nothing.
    let helices = membrane_helices(&protein.residues).into_iter();
    let mature = helices.filter(|helix| helix.start.midpoint(helix.end) >= cleaved);
    signals.extend(mature.map(|helix| Signal {
        kind: SignalKind::Helix,
        start: helix.start.max(cleaved) + 1,
        end: helix.end,
    }));
    signals
}

#[test]
fn a_helix_inside_a_cleaved_peptide_is_not_shown() {
    let (polar, helix) = ("SKDE".repeat(10), "LIVA".repeat(6));
    let protein = Protein::new("a", &[&*polar, &helix, &polar, &helix, &polar].concat()).unwrap();
    assert_eq!(signals(&protein, &Location::default()).len(), 2);

    let location =
        Location { transit_end: Some(30), thylakoid_transit_end: Some(66), ..Location::default() };
    let [transit, thylakoid, helix] = signals(&protein, &location)[..] else { panic!() };
    assert_eq!([transit.start, transit.end, thylakoid.start, thylakoid.end], [1, 30, 31, 66]);
    assert!(helix.kind == SignalKind::Helix && (helix.start..helix.end).contains(&116));
}
