//! How sequences are grouped into batches, and long ones cut into windows.

use std::ops::Range;

use crate::{attention::MAX_TOKENS, tile::TILE};

/// The tokens that mark a sequence's start and end.
pub(crate) const MARKERS: usize = 2;
/// The most residues that the model sees at once.
pub(crate) const WINDOW: usize = MAX_TOKENS - MARKERS;
/// Neighbouring windows share at least this many residues.
const OVERLAP: usize = 256;
/// From this size on, fetching a layer's weights from memory takes a small share of its time.
const ENOUGH_TOKENS: usize = 512;
/// A batch is complete once its last tile leaves at most one lane in this many unused.
const LANES_PER_SPARE: usize = 32;

/// Indices into `lengths`, the longest first so that threads finish together. A sequence longer
/// than a window is alone in its batch.
pub(crate) fn batches(lengths: &[usize], threads: usize) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(lengths[index]));
    let thread_share = lengths.iter().map(|length| length + MARKERS).sum::<usize>() / threads;
    let (mut batches, mut batch, mut tokens) = (Vec::new(), Vec::new(), 0);
    for index in order {
        batch.push(index);
        tokens += lengths[index] + MARKERS;
        let spare = tokens.next_multiple_of(TILE) - tokens;
        let is_full = tokens >= ENOUGH_TOKENS && spare * LANES_PER_SPARE <= tokens;
        if is_full || tokens >= thread_share || lengths[index] > WINDOW {
            batches.push(std::mem::take(&mut batch));
            tokens = 0;
        }
    }
    batches.extend((!batch.is_empty()).then_some(batch));
    batches
}

/// A stretch of a long sequence that the model sees, and the part whose embeddings are kept.
pub(crate) struct Window {
    pub seen: Range<usize>,
    pub kept: Range<usize>,
}

/// The fewest equal windows that cover more than [`WINDOW`] residues; they meet mid-overlap.
pub(crate) fn windows(length: usize) -> impl Iterator<Item = Window> {
    let inner = length - OVERLAP;
    let count = inner.div_ceil(WINDOW - OVERLAP);
    let start_of = move |index: usize| (index as u64 * inner as u64 / count as u64) as usize;
    (0..count).map(move |index| {
        let seen = start_of(index)..start_of(index + 1) + OVERLAP;
        let start = if index == 0 { 0 } else { seen.start + OVERLAP / 2 };
        let end = if index + 1 == count { length } else { seen.end - OVERLAP / 2 };
        Window { seen, kept: start..end }
    })
}

#[test]
fn windows_fit_the_model_and_keep_every_residue_once() {
    for length in (WINDOW + 1..4000).chain([35_000, 1_000_000]) {
        let mut next = 0;
        for Window { seen, kept } in windows(length) {
            assert!(seen.len() <= WINDOW && seen.end <= length);
            assert!(seen.start <= kept.start && kept.end <= seen.end);
            assert_eq!(std::mem::replace(&mut next, kept.end), kept.start);
        }
        assert_eq!(next, length);
    }
}

#[test]
fn batches_are_bounded_and_hold_every_sequence_once() {
    let lengths: Vec<usize> = (0..3000).map(|index| index * 7919 % 1500).collect();
    let batches = batches(&lengths, 2);
    for batch in batches.iter().filter(|batch| batch.len() > 1) {
        assert!(batch.iter().all(|&index| lengths[index] <= WINDOW));
        assert!(batch.iter().map(|&index| lengths[index]).sum::<usize>() < 3 * MAX_TOKENS);
    }
    let mut all = batches.concat();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..lengths.len()));
}
