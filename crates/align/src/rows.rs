//! A query as one row of scores for each position, so that sequences and profiles share kernels.

use std::sync::LazyLock;

use fearless_simd::dispatch;
use plastiloc_core::simd::level;
use plastiloc_seq::Residue;

use crate::scoring::{BACKGROUND, BLOSUM62};

/// The score of one query position against each residue code.
pub(crate) type Row = [i8; 32];

/// The code that pads a sequence; it scores so low that it extends no alignment.
pub(crate) const PADDING: u8 = 31;

static BLOSUM_ROWS: [Row; Residue::COUNT] = {
    let mut rows = [[i8::MIN; 32]; Residue::COUNT];
    let mut index = 0;
    while index < Residue::COUNT {
        rows[index].split_at_mut(Residue::COUNT).0.copy_from_slice(&BLOSUM62[index]);
        index += 1;
    }
    rows
};

pub(crate) fn of_sequence(query: &[Residue]) -> Vec<Row> {
    query.iter().map(|residue| BLOSUM_ROWS[residue.index()]).collect()
}

/// Ambiguous target residues score as they do against the query's own residue.
pub(crate) fn of_profile(query: &[Residue], scores: &[[i8; Residue::STANDARD]]) -> Vec<Row> {
    let mut rows = of_sequence(query);
    rows.iter_mut()
        .zip(scores)
        .for_each(|(row, scores)| row[..Residue::STANDARD].copy_from_slice(scores));
    rows
}

/// Takes from each score what the residue would earn anyway from the composition of the
/// neighbouring positions, so that a Ser-rich stretch does not match every other one.
pub(crate) fn corrected(rows: &[Row]) -> Vec<Row> {
    dispatch!(level(), _simd => subtract_local_means(rows))
}

#[inline(always)]
fn subtract_local_means(rows: &[Row]) -> Vec<Row> {
    const WINDOW: usize = 32;
    /// What a window of typical composition sums to, plus the excess that is put down to chance.
    static TYPICAL: LazyLock<[i16; 32]> = LazyLock::new(|| {
        std::array::from_fn(|code| {
            let scores =
                BACKGROUND.iter().zip(&BLOSUM_ROWS).map(|(p, row)| p * f32::from(row[code]));
            ((scores.sum::<f32>() - 0.25) * WINDOW as f32) as i16
        })
    });
    // Positions beyond a short query count as typical.
    let width = WINDOW.min(rows.len());
    let mut excess =
        TYPICAL.map(|typical| (-i32::from(typical) * width as i32 / WINDOW as i32) as i16);
    for row in &rows[..width] {
        (0..32).for_each(|code| excess[code] += i16::from(row[code]));
    }
    let mut corrected = rows.to_vec();
    for (position, row) in corrected.iter_mut().enumerate() {
        if position > WINDOW / 2 && position + WINDOW / 2 <= rows.len() {
            let entering = &rows[position + WINDOW / 2 - 1];
            let leaving = &rows[position - WINDOW / 2 - 1];
            for code in 0..32 {
                excess[code] += i16::from(entering[code]) - i16::from(leaving[code]);
            }
        }
        for code in 0..32 {
            row[code] = row[code].saturating_sub((excess[code].max(0) >> WINDOW.ilog2()) as i8);
        }
    }
    corrected
}
