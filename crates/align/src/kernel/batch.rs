//! One target to a lane (Rognes 2011).

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use plastiloc_seq::Residue;

use crate::{
    rows::{PADDING, Row},
    scoring::{GAP_EXTEND, GAP_FIRST},
};

/// Target positions held in registers during one pass over the query.
const COLUMNS: usize = 4;

/// Up to [`Batch::LANES`] targets, interleaved. Similar lengths waste the least.
#[derive(Debug, Clone)]
pub(crate) struct Batch {
    columns: Vec<[u8; Self::LANES]>,
    len: usize,
}

impl Batch {
    pub const LANES: usize = 64;
    /// Stands for this score or any higher one.
    pub const OVERFLOW: u8 = u8::MAX;

    /// Splits targets, sorted longest first, into runs: each one's first target and its batch. A
    /// target whose batch would be mostly padding is a run of its own without one.
    pub fn cover(targets: &[&[Residue]]) -> impl Iterator<Item = (usize, Option<Self>)> {
        /// A batch costs about as much as this many of its longest target taken one by one.
        const BREAK_EVEN: usize = 14;
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = next;
            let run = targets[first..].chunks(Self::LANES).next()?;
            let residues: usize = run.iter().map(|target| target.len()).sum();
            let batch = (residues >= BREAK_EVEN * run[0].len()).then(|| Self::new(run));
            next += batch.as_ref().map_or(1, Self::len);
            Some((first, batch))
        })
    }

    fn new(targets: &[&[Residue]]) -> Self {
        let mut columns = vec![[PADDING; Self::LANES]; targets[0].len().next_multiple_of(COLUMNS)];
        for (lane, target) in (0..Self::LANES).zip(targets) {
            columns
                .iter_mut()
                .zip(*target)
                .for_each(|(column, &residue)| column[lane] = residue as u8);
        }
        Self { columns, len: targets.len() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn scores(&self, level: Level, rows: &[Row]) -> [u8; Self::LANES] {
        dispatch!(level, simd => self.fill(simd, rows))
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, rows: &[Row]) -> [u8; Self::LANES] {
        let zero = S::i8s::splat(simd, i8::MIN);
        let mut scores = [0; Self::LANES];
        let mut edge = Vec::new();
        for first in (0..Self::LANES).step_by(S::u8s::LEN) {
            let lanes = first..first + S::u8s::LEN;
            edge.clear();
            edge.resize(rows.len(), (zero, zero));
            let mut best = zero;
            for columns in self.columns.as_chunks::<COLUMNS>().0 {
                let mut codes = [S::u8s::splat(simd, 0); COLUMNS];
                for (codes, column) in codes.iter_mut().zip(columns) {
                    *codes = S::u8s::from_slice(simd, &column[lanes.clone()]);
                }
                let (mut diagonal, mut down) = ([zero; COLUMNS], [zero; COLUMNS]);
                for (row, stored) in rows.iter().zip(&mut edge) {
                    let (mut left, mut along) = *stored;
                    for column in 0..COLUMNS {
                        let matched =
                            diagonal[column].saturating_add(look_up(simd, row, codes[column]));
                        best = best.max(matched);
                        diagonal[column] = left;
                        left = matched.max(down[column]).max(along);
                        let opened = left.saturating_sub(GAP_FIRST as i8);
                        along = along.saturating_sub(GAP_EXTEND as i8).max(opened);
                        down[column] = down[column].saturating_sub(GAP_EXTEND as i8).max(opened);
                    }
                    *stored = (left, along);
                }
            }
            (best ^ zero).bitcast::<S::u8s>().store_slice(&mut scores[lanes]);
        }
        scores
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, row: &Row, codes: S::u8s) -> S::i8s {
    if S::u8s::LEN == 64 {
        let half = fearless_simd::i8x32::from_slice(simd, row);
        return S::i8s::from_slice(simd, half.combine(half).as_slice()).swizzle_dyn(codes);
    }
    let table = |half: &[i8]| fearless_simd::i8x16::from_slice(simd, half).bitcast::<u8x16<S>>();
    let low = S::u8s::block_splat(table(&row[..16])).swizzle_dyn_within_blocks(codes & 15);
    let high = S::u8s::block_splat(table(&row[16..])).swizzle_dyn_within_blocks(codes & 15);
    codes.simd_gt(15).select(high, low).bitcast()
}
