//! Global alignment of two alignments (Gotoh 1982) on weighted sum-of-pairs scores, in bits.

use std::sync::LazyLock;

use plastiloc_seq::Residue;

use crate::{
    Error, Result,
    alignment::{Row, row_weights},
    prior::{AFTER_ONE, BACKGROUND, PerAcid},
};

/// The cost of each end of a new gap. It falls where rows already have a gap that ends there.
const GAP_END: f32 = 1.8;
/// The cost of each residue that faces a new gap.
const GAP_EXTENSION: f32 = 0.05;
const MAX_CELLS: usize = 1 << 31;

/// Substitution scores implied by the emission prior, shifted so that chance pairs average zero.
static SUBSTITUTION: LazyLock<[PerAcid; Residue::STANDARD]> = LazyLock::new(|| {
    let one_way = |a: usize, b: usize| (AFTER_ONE[a][b] / BACKGROUND[b]).log2();
    let bits = |a, b| (one_way(a, b) + one_way(b, a)) / 2.0;
    let pairs = (0..Residue::STANDARD).flat_map(|a| (0..Residue::STANDARD).map(move |b| (a, b)));
    let chance: f32 = pairs.map(|(a, b)| BACKGROUND[a] * BACKGROUND[b] * bits(a, b)).sum();
    std::array::from_fn(|a| std::array::from_fn(|b| bits(a, b) - chance))
});

/// A column's make-up, and the costs of setting it against a gap.
#[derive(Clone, Default)]
struct Column {
    frequencies: PerAcid,
    open: f32,
    extend: f32,
    close: f32,
}

fn columns(rows: &[Row]) -> Vec<Column> {
    let width = rows[0].len();
    let mut columns = vec![Column { open: GAP_END, close: GAP_END, ..Column::default() }; width];
    for (row, weight) in rows.iter().zip(row_weights(rows, 0..width)) {
        let weight = weight / rows.len() as f32;
        let is_residue = |position: usize| row.get(position).is_none_or(Option::is_some);
        for (position, (column, cell)) in columns.iter_mut().zip(row).enumerate() {
            if let Some(residue) = cell {
                column.extend += weight * GAP_EXTENSION;
                if let Some(frequency) = column.frequencies.get_mut(residue.index()) {
                    *frequency += weight;
                }
            } else {
                column.open -= weight * GAP_END * f32::from(is_residue(position.wrapping_sub(1)));
                column.close -= weight * GAP_END * f32::from(is_residue(position + 1));
            }
        }
    }
    // A gap at either end of the alignment has only one end to pay for.
    columns.first_mut().into_iter().for_each(|column| column.open = 0.0);
    columns.last_mut().into_iter().for_each(|column| column.close = 0.0);
    columns
}

// A cell's trace: whether its best path ends in a gap, and whether each kind of gap goes further.
const LEFT_ONLY: u8 = 1;
const RIGHT_ONLY: u8 = 2;
const LEFT_GOES_ON: u8 = 4;
const RIGHT_GOES_ON: u8 = 8;

/// The trace of each pair of prefixes, a row for each prefix of `left`.
fn fill(left: &[Column], right: &[Column]) -> Vec<u8> {
    let width = right.len() + 1;
    let by_acid: [Vec<f32>; Residue::STANDARD] = SUBSTITUTION.map(|scores| {
        let against =
            |column: &Column| scores.iter().zip(column.frequencies).map(|(s, f)| s * f).sum();
        right.iter().map(against).collect()
    });
    let mut traces = vec![0; (left.len() + 1) * width];
    let mut best = vec![f32::NEG_INFINITY; width];
    let mut left_gaps = best.clone();
    let mut paired = best.clone();
    for (row, traces) in traces.chunks_exact_mut(width).enumerate() {
        let column = row.checked_sub(1).map_or_else(Column::default, |row| left[row].clone());
        paired[0] = if row == 0 { 0.0 } else { f32::NEG_INFINITY };
        paired[1..].copy_from_slice(&best[..width - 1]);
        for (&share, scores) in column.frequencies.iter().zip(&by_acid).filter(|(f, _)| **f > 0.0) {
            paired[1..].iter_mut().zip(scores).for_each(|(sum, score)| *sum += share * score);
        }
        let cells = best.iter_mut().zip(&mut left_gaps).zip(&paired).zip(&mut *traces);
        for (((best, gap), &paired), trace) in cells {
            let goes_on;
            (*gap, goes_on) = larger(*best - column.open, *gap, LEFT_GOES_ON);
            *gap -= column.extend;
            (*best, *trace) = larger(paired, *gap - column.close, LEFT_ONLY);
            *trace |= goes_on;
        }
        // A gap never opens straight after one of its own kind, which keeps this chain short.
        let (mut gap, mut before) = (f32::NEG_INFINITY, best[0]);
        for ((best, trace), column) in best[1..].iter_mut().zip(&mut traces[1..]).zip(right) {
            let (goes_on, wins);
            (gap, goes_on) = larger(before - column.open, gap, RIGHT_GOES_ON);
            gap -= column.extend;
            before = *best;
            (*best, wins) = larger(*best, gap - column.close, RIGHT_ONLY);
            *trace |= goes_on | wins;
        }
    }
    traces
}

/// The larger score, and `flag` if that is the second.
#[inline(always)]
fn larger(first: f32, second: f32, flag: u8) -> (f32, u8) {
    (if second > first { second } else { first }, u8::from(second > first) * flag)
}

/// For each column of the best alignment, whether it takes a column from the left and the right.
fn trace_back(traces: &[u8], mut left: usize, mut right: usize) -> Vec<[bool; 2]> {
    let width = right + 1;
    let mut steps = Vec::new();
    let mut forced = 0;
    let mut allowed = LEFT_ONLY | RIGHT_ONLY;
    while left + right > 0 {
        let trace = traces[left * width + right];
        let gap = if forced == 0 { trace & allowed } else { forced };
        let step = [gap & RIGHT_ONLY == 0, gap != LEFT_ONLY];
        (forced, allowed) = match step {
            [false, _] => (RIGHT_ONLY * u8::from(trace & RIGHT_GOES_ON != 0), LEFT_ONLY),
            [_, false] => (LEFT_ONLY * u8::from(trace & LEFT_GOES_ON != 0), LEFT_ONLY | RIGHT_ONLY),
            _ => (0, LEFT_ONLY | RIGHT_ONLY),
        };
        left -= usize::from(step[0]);
        right -= usize::from(step[1]);
        steps.push(step);
    }
    steps.reverse();
    steps
}

/// The rows of `left`, then those of `right`, with the gaps that align them.
pub(crate) fn merge(left: &[Row], right: &[Row]) -> Result<Vec<Row>> {
    let (height, width) = (left[0].len(), right[0].len());
    Error::check_limit("pairs of columns to align", height.saturating_mul(width), MAX_CELLS)?;
    let steps = trace_back(&fill(&columns(left), &columns(right)), height, width);
    let spread = |row: &Row, side: usize| -> Row {
        let mut cells = row.iter().copied();
        steps.iter().map(|step| if step[side] { cells.next().flatten() } else { None }).collect()
    };
    Ok(left
        .iter()
        .map(|row| spread(row, 0))
        .chain(right.iter().map(|row| spread(row, 1)))
        .collect())
}
