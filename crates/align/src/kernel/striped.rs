//! One pair, the query striped across the lanes (Farrar 2007). Gaps that cross lanes are found by
//! a prefix scan and applied as the next column reads its neighbour, so each column takes one pass.

use fearless_simd::{Level, dispatch, i16x32, prelude::*};
use plastiloc_seq::Residue;

use super::scalar;
use crate::{
    rows::Row,
    scoring::{GAP_EXTEND, GAP_FIRST},
};

pub(super) const LANES: usize = 32;
pub(super) const ZERO: i16 = i16::MIN;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub [i16; LANES]);

/// A query laid out for repeated use.
pub(crate) struct Striped<'a> {
    level: Level,
    pub(super) rows: &'a [Row],
    /// Position `p` lies in vector `p % segments`, lane `p / segments`.
    pub(super) segments: usize,
    /// `segments` vectors for each residue.
    profile: Vec<Lanes>,
    /// Each segment's cell and its gap along the target, in the latest column.
    column: Vec<[Lanes; 2]>,
    /// After [`Striped::record`], every column, from the empty one before the target.
    pub(super) matrix: Vec<Lanes>,
    /// After [`Striped::record`], each lane's best cell up to each target position.
    pub(super) bests: Vec<Lanes>,
}

impl<'a> Striped<'a> {
    pub fn new(level: Level, rows: &'a [Row]) -> Self {
        let segments = rows.len().div_ceil(LANES).max(1);
        let mut profile = vec![Lanes([ZERO; LANES]); segments * Residue::COUNT];
        for (lane, rows) in (0..LANES).zip(rows.chunks(segments)) {
            for (segment, row) in rows.iter().enumerate() {
                for (code, &score) in row[..Residue::COUNT].iter().enumerate() {
                    profile[code * segments + segment].0[lane] = score.into();
                }
            }
        }
        Self {
            level,
            rows,
            segments,
            profile,
            column: Vec::new(),
            matrix: Vec::new(),
            bests: Vec::new(),
        }
    }

    pub fn score(&mut self, target: &[Residue]) -> i32 {
        // In a very long query the cost of a gap saturates too, which halves the exact range.
        let ceiling = if self.segments * LANES / 2 < i16::MAX as usize { i16::MAX } else { -1 };
        match dispatch!(self.level, simd => self.fill::<_, false, false>(simd, target)) {
            best if best < ceiling => i32::from(best) - i32::from(ZERO),
            _ => scalar::score(self.rows, target),
        }
    }

    /// Fills `bests`, and `matrix` too if `MATRIX`. Returns the best cell, which may be saturated.
    pub(super) fn record<const MATRIX: bool>(&mut self, target: &[Residue]) -> i16 {
        self.bests.resize(target.len(), Lanes([ZERO; LANES]));
        if MATRIX {
            let vectors = self.matrix.len().max((target.len() + 1) * self.segments);
            self.matrix.resize(vectors, Lanes([ZERO; LANES]));
        }
        dispatch!(self.level, simd => self.fill::<_, true, MATRIX>(simd, target))
    }

    #[inline(always)]
    fn fill<S: Simd, const BESTS: bool, const MATRIX: bool>(
        &mut self,
        simd: S,
        target: &[Residue],
    ) -> i16 {
        let segments = self.segments;
        self.column.clear();
        self.column.resize(segments, [Lanes([ZERO; LANES]); 2]);
        let zero = i16x32::splat(simd, ZERO);
        let decay =
            |positions: usize| (positions * GAP_EXTEND as usize).min(i16::MAX as usize) as i16;
        let (mut best, mut carry, mut last) = (zero, zero, zero);
        let mut columns = self.matrix.chunks_exact_mut(segments);
        for (position, residue) in target.iter().enumerate() {
            let mut recorded =
                if MATRIX { columns.next().unwrap_or_default() } else { &mut [] }.iter_mut();
            let scores = &self.profile[residue.index() * segments..][..segments];
            let mut diagonal =
                last.max(carry.saturating_sub(decay(segments - 1))).shift_elements_right::<1>(ZERO);
            let mut down = zero;
            for ([cell, gap], score) in self.column.iter_mut().zip(scores) {
                let left = i16x32::load_array_ref(simd, &cell.0).max(carry);
                carry = carry.saturating_sub(GAP_EXTEND as i16);
                let along = i16x32::load_array_ref(simd, &gap.0)
                    .saturating_sub(GAP_EXTEND as i16)
                    .max(left.saturating_sub(GAP_FIRST as i16));
                let here =
                    diagonal.saturating_add(i16x32::load_array_ref(simd, &score.0)).max(along);
                best = best.max(here);
                last = here.max(down);
                down = down
                    .saturating_sub(GAP_EXTEND as i16)
                    .max(here.saturating_sub(GAP_FIRST as i16));
                last.store_array(&mut cell.0);
                along.store_array(&mut gap.0);
                diagonal = left;
                if MATRIX && let Some(recorded) = recorded.next() {
                    left.store_array(&mut recorded.0);
                }
            }
            if BESTS {
                best.store_array(&mut self.bests[position].0);
            }
            carry = down.shift_elements_right::<1>(ZERO);
            macro_rules! spread {
                ($($lanes:literal)*) => {$(
                    let moved = carry.shift_elements_right::<$lanes>(ZERO);
                    carry = carry.max(moved.saturating_sub(decay($lanes * segments)));
                )*};
            }
            spread!(1 2 4 8 16);
        }
        if MATRIX {
            for (recorded, [cell, _]) in columns.flatten().zip(&self.column) {
                i16x32::load_array_ref(simd, &cell.0).max(carry).store_array(&mut recorded.0);
                carry = carry.saturating_sub(GAP_EXTEND as i16);
            }
        }
        best.reduce_max()
    }
}
