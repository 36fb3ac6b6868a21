//! The protein after its presequence.

use plastiloc_seq::Residue;

use super::{Features, SignalGroup};
use crate::{
    Composition,
    correlation::lag_product,
    helices::{SPAN, Windows},
    scales::{EISENBERG, KYTE_DOOLITTLE, Scale},
};

/// Most presequences have ended by here.
const MATURE_START: usize = 70;
const CHARGE: Scale = Scale::any_of("KR").with("DE", -1.0);
const AROMATIC: Scale = Scale::any_of("FWY");
/// GARP and FYMINK have GC-rich and AT-rich codons, which tells the genomes apart.
const KINDS: [(&str, Scale); 11] = [
    ("charge", CHARGE),
    ("hydropathy", KYTE_DOOLITTLE),
    ("FWY", AROMATIC),
    ("DEKR", Scale::any_of("DEKR")),
    ("GARP", Scale::any_of("GARP")),
    ("FYMINK", Scale::any_of("FYMINK")),
    ("GA", Scale::any_of("GA")),
    ("DE", Scale::any_of("DE")),
    ("KR", Scale::any_of("KR")),
    ("NQ", Scale::any_of("NQ")),
    ("ILVF", Scale::any_of("ILVF")),
];

pub(super) fn describe(residues: &[Residue], features: &mut Features) {
    features.add(SignalGroup::Anchors, "log_length", (residues.len().max(1) as f32).ln());
    features.add_composition(SignalGroup::Whole, "whole", &Composition::of(residues));
    describe_helices(residues, features);
    describe_mature(&residues[MATURE_START.min(residues.len() / 2)..], features);
}

fn describe_helices(residues: &[Residue], features: &mut Features) {
    let windows = Windows::new(residues, SPAN);
    let peaks = windows.peaks(4, -0.5);
    let above = |floor: f32| peaks.iter().filter(move |peak| peak.score > floor);
    let length = residues.len().max(SPAN) as f32;
    let (strongest, start) =
        peaks.first().map_or((-1.3, 0.0), |peak| (peak.score, peak.start as f32));

    let mut add =
        |name: std::fmt::Arguments<'_>, value| features.add(SignalGroup::Helices, name, value);
    for rank in 0..4 {
        add(format_args!("helix{}", rank + 1), peaks.get(rank).map_or(-1.3, |peak| peak.score));
    }
    for (name, floor) in [("weak", -0.5), ("fair", -0.3), ("strong", -0.1)] {
        add(format_args!("{name}_helices"), (above(floor).count() as f32).sqrt());
    }
    add(format_args!("has_helix"), ((strongest + 0.3) * 5.0).tanh());
    add(format_args!("helix_share"), (above(-0.3).count() * SPAN) as f32 / length);
    add(format_args!("mature_helix"), windows.best(110..usize::MAX));
    add(format_args!("tail_helix"), windows.best(windows.count().saturating_sub(25)..usize::MAX));
    add(format_args!("helix1_place"), start / length);
    add(format_args!("log_before_helix1"), start.ln_1p());
    add(format_args!("log_after_helix1"), (length - start).ln_1p());
    add(format_args!("helix_contrast"), windows.spread());

    // The strongest window always counts, so that there is something to describe.
    let helices = peaks.first().into_iter().chain(above(-0.3));
    let inside =
        Vec::from_iter(helices.flat_map(|peak| &residues[peak.span(residues.len())]).copied());
    features.add_composition(SignalGroup::HelixComposition, "helices", &Composition::of(&inside));
}

fn describe_mature(mature: &[Residue], features: &mut Features) {
    let mut add =
        |name: std::fmt::Arguments<'_>, value| features.add(SignalGroup::Mature, name, value);
    let shares = Composition::of(mature);
    for (name, scale) in &KINDS {
        add(format_args!("mature_{name}"), scale.weigh(&shares));
    }
    // Strands, as in the outer membrane's barrels, repeat every two residues; helices every 3.6.
    let mean = EISENBERG.weigh(&shares);
    let centred =
        ndarray::Array1::from_iter(mature.iter().map(|&residue| EISENBERG.of(residue) - mean));
    for lag in [1, 2, 3, 4, 7] {
        let product = lag_product(centred.view(), lag);
        add(format_args!("periodicity{lag}"), product / mature.len().max(1) as f32);
    }
    let last = |count: usize| Composition::of(&mature[mature.len().saturating_sub(count)..]);
    add(format_args!("last10_FWY"), AROMATIC.weigh(&last(10)));
    add(format_args!("last20_charge"), CHARGE.weigh(&last(20)));
    add(format_args!("last20_hydropathy"), KYTE_DOOLITTLE.weigh(&last(20)));
}
