//! The N-terminus. Transit peptides start with Met-Ala, are rich in serine and lack acids;
//! mitochondrial presequences have early arginines on an amphipathic helix; secretory signal
//! peptides have an early hydrophobic core.

use std::{array::from_fn, sync::LazyLock};

use plastiloc_seq::Residue;

use super::{Features, HEAD, SignalGroup};
use crate::{
    helices::Windows,
    scales::{EISENBERG, Scale},
};

/// Bell-shaped windows, as centre and width, so that no feature hinges on one exact position.
const COMPOSITION_WINDOWS: [(SignalGroup, &str, (f32, f32)); 5] = [
    (SignalGroup::Start, "first8", (0.0, 8.0)),
    (SignalGroup::Start, "first20", (0.0, 20.0)),
    (SignalGroup::Start, "first45", (0.0, 45.0)),
    (SignalGroup::Middle, "around45", (45.0, 20.0)),
    (SignalGroup::Middle, "around90", (90.0, 35.0)),
];
const GRADIENT_WINDOWS: [(f32, f32); 6] =
    [(2.0, 4.0), (10.0, 8.0), (22.0, 12.0), (38.0, 14.0), (58.0, 18.0), (85.0, 25.0)];
/// Both kinds of window, and one spare to fill the SIMD lanes.
const WINDOWS: usize = 12;

const fn kind(letters: &'static str) -> (&'static str, Scale) {
    (letters, Scale::any_of(letters))
}
const KINDS: [(&str, Scale); 8] = [
    kind("DE"),
    kind("KR"),
    kind("ST"),
    kind("ILVMF"),
    kind("FWY"),
    kind("GP"),
    kind("NQH"),
    kind("AST"),
];
/// For each kind of residue, the occurrences whose positions are features.
const LANDMARKS: [((&str, Scale), &[usize]); 7] = [
    (kind("DE"), &[1, 2, 3, 5, 8]),
    (kind("R"), &[1, 2]),
    (kind("KR"), &[1, 3]),
    (kind("P"), &[1]),
    (kind("Y"), &[1]),
    (kind("W"), &[1]),
    (kind("ST"), &[5]),
];

pub(super) fn describe(head: &[Residue; HEAD], features: &mut Features) {
    let compositions = window_compositions(head);
    for ((group, name, _), shares) in COMPOSITION_WINDOWS.iter().zip(&compositions) {
        features.add_composition(*group, name, shares);
    }
    for ((centre, _), shares) in
        GRADIENT_WINDOWS.iter().zip(&compositions[COMPOSITION_WINDOWS.len()..])
    {
        for (letters, kind) in &KINDS {
            features.add_share(
                SignalGroup::Gradient,
                format_args!("at{centre}_{letters}"),
                kind.weigh(shares),
            );
        }
    }
    for letter in "ASLEDGKMVT".chars() {
        features.add(
            SignalGroup::SecondResidue,
            format_args!("second_{letter}"),
            f32::from(head[1].letter() == letter),
        );
    }
    for ((letters, kind), occurrences) in &LANDMARKS {
        let mut positions = (0..HEAD).filter(|&position| kind.of(head[position]) > 0.0).zip(1..);
        for occurrence in *occurrences {
            let before = positions
                .find(|(_, count)| count == occurrence)
                .map_or(HEAD, |(position, _)| position);
            features.add(
                SignalGroup::Landmarks,
                format_args!("before_{letters}_{occurrence}"),
                ((before + 1) as f32).ln(),
            );
        }
    }
    describe_anchors(head, features);
}

/// The composition under each window, leaving out the first methionine.
fn window_compositions(head: &[Residue; HEAD]) -> [[f32; Residue::STANDARD]; WINDOWS] {
    static WEIGHTS: LazyLock<[[f32; WINDOWS]; HEAD]> = LazyLock::new(|| {
        let windows = Vec::from_iter(
            COMPOSITION_WINDOWS.iter().map(|window| window.2).chain(GRADIENT_WINDOWS),
        );
        // Far tails are cut off, because subnormal numbers are slow.
        let bell = |position: usize, &(centre, width): &(f32, f32)| {
            Some((position as f32 - centre) / width)
                .filter(|z| z.abs() < 5.0)
                .map_or(0.0, |z| (-z * z).exp())
        };
        from_fn(|position| {
            from_fn(|window| windows.get(window).map_or(0.0, |window| bell(position, window)))
        })
    });
    let mut sums = [[0.0; WINDOWS]; Residue::COUNT];
    for (residue, weights) in head.iter().zip(WEIGHTS.iter()).skip(1) {
        let sum = &mut sums[residue.index()];
        *sum = from_fn(|window| sum[window] + weights[window]);
    }
    from_fn(|window| {
        let total: f32 = sums[..Residue::STANDARD].iter().map(|sum| sum[window]).sum();
        let factor = (total + 1e-3).recip();
        from_fn(|residue| sums[residue][window] * factor)
    })
}

fn describe_anchors(head: &[Residue; HEAD], features: &mut Features) {
    let mut add =
        |name: std::fmt::Arguments<'_>, value| features.add(SignalGroup::Anchors, name, value);
    for (width, early, late) in [(7, 20, None), (11, 25, Some(90)), (19, 20, Some(120))] {
        let windows = Windows::new(&head[..late.unwrap_or(early) + width], width);
        add(format_args!("early_hydrophobic{width}"), windows.best(0..early));
        if let Some(end) = late {
            add(format_args!("later_hydrophobic{width}"), windows.best(25..end));
        }
    }

    // Running sums of hydrophobicity around a helix, which turns 100° a residue.
    const REACH: usize = 52;
    static TURNS: LazyLock<[(f32, f32); REACH]> =
        LazyLock::new(|| from_fn(|position| (position as f32 * 100.0).to_radians().sin_cos()));
    let mut sums = [(0.0, 0.0); REACH + 1];
    for (position, (sine, cosine)) in TURNS.iter().enumerate() {
        let value = EISENBERG.of(head[position]);
        sums[position + 1] = (sums[position].0 + value * sine, sums[position].1 + value * cosine);
    }
    let moments = |width: usize, starts: usize| {
        (0..starts).map(move |start| {
            let (from, to) = (sums[start], sums[start + width]);
            ((to.0 - from.0).powi(2) + (to.1 - from.1).powi(2)).sqrt() / width as f32
        })
    };
    for (width, starts) in [(11, 8), (11, 25), (18, 10)] {
        add(
            format_args!("moment{width}_within{starts}"),
            moments(width, starts).fold(0.0, f32::max),
        );
    }
    add(format_args!("mean_moment"), moments(11, 40).sum::<f32>() / 40.0);
}
