//! The Forward algorithm on odds, in O(states × residues) time and O(states) memory.
//!
//! States are striped over 16 lanes (Farrar 2007): lane `l` of stripe `s` is state
//! `l × stripes + s + 1`. Chains of deletions are linear, so each lane sums its own and a
//! four-step scan carries them across lanes, with no second pass over the row.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use plastiloc_seq::Residue;

use crate::{
    prior::{BACKGROUND, shares},
    profile::{DD, DM, II, IM, MD, MI, MM, Node},
};

const LANES: usize = 16;
/// The score of a sequence that cannot be aligned at all.
const LOWEST_SCORE: f32 = -100.0;
/// Rows are divided by their total once it passes this.
const RESCALE_ABOVE: f32 = 1e8;
/// Smaller factors become zero, since subnormal products are slow.
const NEGLIGIBLE: f32 = 1e-15;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

#[derive(Clone, Default)]
struct Stripe {
    /// The moves out of each state.
    moves: [Lanes; 7],
    /// From the begin state to each match.
    entry: Lanes,
    /// From each match to the end state, directly or through deletions.
    exit: Lanes,
    /// From the lane's first delete state to this one.
    chain: Lanes,
}

#[derive(Clone, Copy, Default)]
struct Cells {
    matched: Lanes,
    inserted: Lanes,
    /// Only the deletions that began in the same lane.
    deleted: Lanes,
}

/// A profile configured for local, multi-hit alignment and laid out for SIMD.
#[derive(Clone)]
pub(crate) struct Striped {
    stripes: Vec<Stripe>,
    /// Match odds, a row of stripes for each residue.
    odds: Vec<Lanes>,
    /// Deleting the whole of the 1, 2, 4 and 8 lanes before each lane.
    leaps: [Lanes; 4],
}

impl Striped {
    pub fn new(nodes: &[Node]) -> Self {
        let states = nodes.len() - 1;
        let count = states.div_ceil(LANES);
        let mut stripes = vec![Stripe::default(); count];
        let mut odds = vec![Lanes::default(); Residue::COUNT * count];
        let mut through_lane = [1.0; LANES];
        let (entries, exits) = (entries(nodes), exits(nodes));
        let ambiguous = Residue::ALL.map(shares);
        for (state, node) in nodes[1..].iter().enumerate() {
            let (lane, position) = (state / count, state % count);
            let stripe = &mut stripes[position];
            stripe.entry.0[lane] = entries[state];
            stripe.exit.0[lane] = exits[state];
            stripe.chain.0[lane] = through_lane[lane];
            through_lane[lane] = flush(through_lane[lane] * node.moves[DD]);
            if state + 1 < states {
                stripe.moves.iter_mut().zip(node.moves).for_each(|(to, p)| to.0[lane] = p);
            }
            let ratios: [f32; Residue::STANDARD] =
                std::array::from_fn(|acid| node.emissions[acid] / BACKGROUND[acid]);
            let logs = ratios.map(|ratio| ratio.max(f32::MIN_POSITIVE).ln());
            for residue in Residue::ALL.into_iter().filter(|&residue| residue != Residue::Stop) {
                let expected = ambiguous[residue.index()].iter().zip(logs).map(|(p, log)| p * log);
                odds[residue.index() * count + position].0[lane] = match residue.is_standard() {
                    true => ratios[residue.index()],
                    false => expected.sum::<f32>().exp(),
                };
            }
        }
        let leaps = [1, 2, 4, 8].map(|width| {
            let leap =
                |lane: usize| through_lane[lane.saturating_sub(width)..lane].iter().product();
            Lanes(std::array::from_fn(|lane| flush(leap(lane))))
        });
        Self { stripes, odds, leaps }
    }

    pub fn score(&self, level: Level, sequence: &[Residue]) -> f32 {
        let length = sequence.len() as f64;
        let null = -length * (1.0 / length).ln_1p() - length.ln_1p();
        let forward = dispatch!(level, simd => self.forward(simd, sequence));
        let bits = ((forward - null) / std::f64::consts::LN_2) as f32;
        if bits.is_finite() { bits } else { LOWEST_SCORE }
    }

    /// The natural logarithm of the summed odds.
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, sequence: &[Residue]) -> f64 {
        let count = self.stripes.len();
        let zero = f32x16::splat(simd, 0.0);
        // The flanks and the gaps between hits together expect the sequence's own length.
        let leave = 3.0 / (sequence.len() as f64 + 3.0);
        let (mut before_hit, mut after_hit, mut log_scale) = (1.0, 0.0, 0.0);
        let mut row = vec![Cells::default(); count];
        // The first delete state of each lane.
        let mut carried = zero;
        for residue in sequence {
            let odds = &self.odds[residue.index() * count..][..count];
            let begin = ((before_hit + after_hit) * leave) as f32;
            let (.., last) = advance(simd, &self.stripes[count - 1], &row[count - 1], carried);
            let mut diagonal = last.shift_elements_right::<1>(0.0);
            let (mut deleted, mut end) = (zero, zero);
            for ((stripe, cells), odds) in self.stripes.iter().zip(&mut row).zip(odds) {
                let matched = stripe.entry.get(simd).mul_add(begin, diagonal) * odds.get(simd);
                let inserted;
                (inserted, diagonal) = advance(simd, stripe, cells, carried);
                matched.store_array(&mut cells.matched.0);
                inserted.store_array(&mut cells.inserted.0);
                deleted.store_array(&mut cells.deleted.0);
                let opened = matched * stripe.moves[MD].get(simd);
                deleted = deleted.mul_add(stripe.moves[DD].get(simd), opened);
                end = matched.mul_add(stripe.exit.get(simd), end);
            }
            carried = deleted.shift_elements_right::<1>(0.0);
            let [one, two, four, eight] = &self.leaps;
            carried = carried.shift_elements_right::<1>(0.0).mul_add(one.get(simd), carried);
            carried = carried.shift_elements_right::<2>(0.0).mul_add(two.get(simd), carried);
            carried = carried.shift_elements_right::<4>(0.0).mul_add(four.get(simd), carried);
            carried = carried.shift_elements_right::<8>(0.0).mul_add(eight.get(simd), carried);

            // Half of what ends a hit may start another and half finishes, so one number serves both.
            let end = end.reduce_sum();
            before_hit *= 1.0 - leave;
            after_hit = after_hit * (1.0 - leave) + 0.5 * f64::from(end);
            if end > RESCALE_ABOVE {
                let shrink = end.recip();
                for Cells { matched, inserted, deleted } in &mut row {
                    for lanes in [matched, inserted, deleted] {
                        (lanes.get(simd) * shrink).store_array(&mut lanes.0);
                    }
                }
                carried *= shrink;
                before_hit *= f64::from(shrink);
                after_hit *= f64::from(shrink);
                log_scale -= f64::from(shrink).ln();
            }
        }
        (after_hit * leave).ln() + log_scale
    }
}

/// What the last row's cells pass to their own insert states and to the next match states.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    stripe: &Stripe,
    cells: &Cells,
    carried: f32x16<S>,
) -> (f32x16<S>, f32x16<S>) {
    let (matched, inserted) = (cells.matched.get(simd), cells.inserted.get(simd));
    let deleted = carried.mul_add(stripe.chain.get(simd), cells.deleted.get(simd));
    let moves = &stripe.moves;
    let onward = inserted.mul_add(moves[IM].get(simd), matched * moves[MM].get(simd));
    (
        inserted.mul_add(moves[II].get(simd), matched * moves[MI].get(simd)),
        deleted.mul_add(moves[DM].get(simd), onward),
    )
}

fn flush(factor: f32) -> f32 {
    if factor < NEGLIGIBLE { 0.0 } else { factor }
}

/// Every fragment of the profile is equally likely, weighted by how often its first match is used.
fn entries(nodes: &[Node]) -> Vec<f32> {
    let states = nodes.len() - 1;
    let occupancy = nodes[..states].iter().scan(1.0, |used, Node { moves, .. }| {
        *used = *used * (moves[MM] + moves[MI]) + (1.0 - *used) * moves[DM];
        Some(*used)
    });
    let occupancy: Vec<f32> = occupancy.collect();
    let total: f32 = occupancy.iter().zip((1..=states).rev()).map(|(p, n)| p * n as f32).sum();
    occupancy.iter().map(|used| used / total).collect()
}

/// A hit may end at any match or delete state.
fn exits(nodes: &[Node]) -> Vec<f32> {
    let backwards = nodes[1..].iter().rev().scan(0.0, |from_next_delete, Node { moves, .. }| {
        let exit = 1.0 + moves[MD] * *from_next_delete;
        *from_next_delete = 1.0 + moves[DD] * *from_next_delete;
        Some(exit)
    });
    let mut exits: Vec<f32> = backwards.collect();
    exits.reverse();
    exits
}

#[cfg(test)]
mod tests;
