//! Finds the stretches of a query that are too monotonous to seed a search.

use plastiloc_seq::Residue;

use super::words::SPAN;

/// A window of this many residues normally holds about eleven different ones.
const WINDOW: usize = 16;
const FEWEST_KINDS: u32 = 6;

/// Whether a search guards against matches that rest on composition alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bias {
    Removed,
    Kept,
}

/// The start of each word of `query` that may seed a search, in order.
#[inline(always)]
pub(super) fn word_starts(query: &[Residue], bias: Bias) -> Vec<usize> {
    let mut usable = vec![true; (query.len() + 1).saturating_sub(SPAN)];
    if bias == Bias::Removed {
        let singles: Vec<u32> = query.iter().map(|residue| 1 << residue.index()).collect();
        for (start, window) in singles.array_windows::<WINDOW>().enumerate() {
            if window.iter().fold(0, |kinds, kind| kinds | kind).count_ones() < FEWEST_KINDS {
                let touching = (start + 1).saturating_sub(SPAN)..usable.len().min(start + WINDOW);
                usable[touching].fill(false);
            }
        }
    }
    (0..usable.len()).filter(|&start| usable[start]).collect()
}
