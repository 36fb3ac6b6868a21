//! The thylakoid transit peptide, which follows the transit peptide: a hydrophobic core, then a
//! short polar stretch that ends in Ala-x-Ala. Twin arginines before the core send the protein
//! through Tat; without them it takes Sec.

use std::{array::from_fn, ops::Range};

use plastiloc_seq::Residue;

use super::{Features, HEAD, SignalGroup, head};
use crate::scales::Scale;

const CORE: usize = 13;
const CORE_STARTS: Range<usize> = 14..150;
/// From the start of the core to the peptide's last residue.
const SITE_DISTANCES: Range<usize> = 15..33;

/// These cores are milder than membrane helices, and rich in alanine.
#[rustfmt::skip]
const IN_CORE: Scale = Scale::flat(-1.0)
    .with("L", 1.0).with("I", 0.8).with("AVF", 0.7).with("M", 0.6).with("C", 0.4).with("G", 0.3)
    .with("T", 0.15).with("S", 0.1).with("W", 0.0).with("Y", -0.3).with("P", -0.5).with("KRE", -2.0).with("D", -2.2);
const AT_MINUS_3: Scale =
    Scale::flat(-1.0).with("A", 2.0).with("SV", 1.0).with("C", 0.7).with("T", 0.5).with("GI", 0.3);
const AT_MINUS_2: Scale =
    Scale::flat(0.0).with("L", 0.7).with("M", 0.5).with("FH", 0.4).with("EDY", 0.3).with("P", -2.0);
const AT_MINUS_1: Scale = Scale::flat(-1.0).with("A", 3.0).with("G", 1.0).with("S", 0.7);
const AT_PLUS_1: Scale = Scale::flat(0.0).with("AE", 0.7).with("D", 0.5).with("P", -2.0);
const FIRST_OF_TWINS: Scale = Scale::any_of("R").with("K", 0.4);
const BEFORE_TWINS: Scale = Scale::any_of("STDN");
const AFTER_TWINS: Scale = Scale::any_of("LFVIM");

/// The stretch of a protein that looks most like a thylakoid transit peptide. Every protein has
/// one; whether it is real is for a model to say. Positions count from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LumenSignal {
    /// The hydrophobic core.
    pub core: Range<usize>,
    /// The first of the twin arginines before the core, if there are any.
    pub twin_arginine: Option<usize>,
}

impl LumenSignal {
    /// The best candidate in `residues`; `None` if they are too few to hold one.
    pub fn find(residues: &[Residue]) -> Option<Self> {
        let head = head(residues);
        let start = Scan::new(&head).best(Candidate::tat).start;
        let twin_arginine = (start - 9..start - 1).rfind(|&first| twins(&head, first) > 0.0);
        (start + CORE <= residues.len())
            .then_some(Self { core: start..start + CORE, twin_arginine })
    }
}

/// The score of the core that starts at each position.
pub(crate) fn hydrophobic_cores(head: &[Residue; HEAD]) -> [f32; HEAD - CORE] {
    let values = head.map(|residue| IN_CORE.of(residue));
    let mut cores = [0.0; HEAD - CORE];
    for offset in 0..CORE {
        cores.iter_mut().zip(&values[offset..]).for_each(|(core, value)| *core += value);
    }
    cores
}

fn twins(head: &[Residue; HEAD], first: usize) -> f32 {
    let context = 3.0
        + BEFORE_TWINS.of(head[first - 1])
        + AFTER_TWINS.of(head[first + 3])
        + AFTER_TWINS.of(head[first + 4]);
    FIRST_OF_TWINS.of(head[first]) * f32::from(head[first + 1] == Residue::R) * context
}

/// How well signal peptidase could cut after `last`.
fn site(head: &[Residue; HEAD], last: usize) -> f32 {
    let turn =
        head[last - 6..last - 3].iter().fold(false, |any, &residue| any | (residue == Residue::P));
    AT_MINUS_3.of(head[last - 2])
        + AT_MINUS_2.of(head[last - 1])
        + AT_MINUS_1.of(head[last])
        + AT_PLUS_1.of(head[last + 1])
        + 0.8 * f32::from(turn)
}

/// The parts of the signal whose core starts at `start`.
#[derive(Clone, Copy)]
struct Candidate {
    start: usize,
    core: f32,
    /// The core's score, capped so that a membrane helix gains nothing, less a cost for an odd place.
    placed_core: f32,
    site: f32,
    twins: f32,
    lysine: f32,
}

impl Candidate {
    fn sec(&self) -> f32 {
        self.placed_core + self.site
    }

    fn tat(&self) -> f32 {
        self.placed_core + 0.7 * self.site + self.twins
    }
}

const STARTS: usize = CORE_STARTS.end - CORE_STARTS.start;

struct Scan([Candidate; STARTS]);

impl Scan {
    fn new(head: &[Residue; HEAD]) -> Self {
        /// For each core start, the best of `values` at the given offsets from it, less their costs.
        fn best_at(values: &[f32], offsets: impl Iterator<Item = (usize, f32)>) -> [f32; STARTS] {
            let mut best = [f32::MIN; STARTS];
            for (offset, cost) in offsets {
                let keep_higher = |(best, value): (&mut f32, &f32)| {
                    *best = if value - cost > *best { value - cost } else { *best }
                };
                best.iter_mut().zip(&values[offset..]).for_each(keep_higher);
            }
            best
        }
        let first = CORE_STARTS.start;
        let cores = hydrophobic_cores(head);
        let sites: [f32; STARTS + 17] =
            from_fn(|index| site(head, first + SITE_DISTANCES.start + index));
        let costs = SITE_DISTANCES.map(|distance| 0.15 * distance.saturating_sub(24) as f32);
        let sites = best_at(&sites, costs.enumerate());
        let pairs: [f32; STARTS + 7] = from_fn(|index| twins(head, first - 9 + index));
        let pairs = best_at(&pairs, (0..8).map(|offset| (offset, 0.0)));
        let lysines = best_at(
            &head.map(|residue| f32::from(residue == Residue::K)),
            (first - 4..first).map(|offset| (offset, 0.0)),
        );
        Self(from_fn(|index| {
            let start = first + index;
            let misplaced = 0.06 * start.saturating_sub(90) as f32
                + 0.15 * 28usize.saturating_sub(start) as f32;
            let core = cores[start];
            Candidate {
                start,
                core,
                placed_core: core.min(8.0) - misplaced,
                site: sites[index],
                twins: pairs[index],
                lysine: lysines[index],
            }
        }))
    }

    fn best(&self, score: impl Fn(&Candidate) -> f32) -> Candidate {
        self.0[plastiloc_core::math::argmax(self.0.iter().map(score))]
    }

    fn highest(&self, score: impl Fn(&Candidate) -> f32) -> f32 {
        score(&self.best(&score))
    }
}

pub(super) fn describe(head: &[Residue; HEAD], features: &mut Features) {
    let scan = Scan::new(head);
    let mut add =
        |name: std::fmt::Arguments<'_>, value| features.add(SignalGroup::Lumen, name, value);
    let (sec, tat) = (scan.best(Candidate::sec), scan.best(Candidate::tat));
    for (route, best, score) in [("sec", sec, sec.sec()), ("tat", tat, tat.tat())] {
        add(format_args!("{route}_signal"), score);
        add(format_args!("{route}_core"), best.core);
        add(format_args!("{route}_site"), best.site);
        add(format_args!("{route}_twin_arginine"), best.twins);
    }
    add(format_args!("sec_log_start"), (sec.start as f32).ln());
    add(format_args!("sec_with_lysine"), scan.highest(|c| c.sec() + 2.0 * c.lysine - c.twins));
    add(format_args!("best_core"), scan.highest(|c| c.placed_core));
    add(format_args!("core_with_twin_arginine"), scan.highest(|c| c.placed_core + c.twins));
}

#[test]
fn finds_the_twin_arginines_of_a_tat_signal() {
    let letters = format!("{}SRRALLGLAAAVALLSSPALAEDKKDEKEDK", "MASSKSTNPSQ".repeat(4));
    let signal = LumenSignal::find(&plastiloc_seq::parse_residues(&letters).unwrap()).unwrap();
    assert_eq!(signal.twin_arginine, letters.find("RR"));
    assert!(letters[signal.core].contains("LGLAAAVAL"));
    assert_eq!(LumenSignal::find(&[Residue::M; 20]), None);
}
