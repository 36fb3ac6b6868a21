//! The word index: where each spaced five-letter word of a 16-letter alphabet occurs.

use std::{array::from_fn, mem::replace};

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{dispatch, prelude::*, u8x64};
use memmap2::MmapMut;
use plastiloc_core::simd::level;
use plastiloc_seq::Residue::{self, *};
use rayon::prelude::*;

use super::memory::{prefetch, zeroed};

/// The residues behind each letter. Four bits a letter let one shuffle look up a score.
#[rustfmt::skip]
pub(super) const LETTERS: [[Residue; 2]; 16] = [
    [A, A], [C, C], [D, D], [E, E], [G, G], [H, H], [N, N], [P, P],
    [Q, Q], [S, S], [T, T], [W, W], [I, V], [L, M], [F, Y], [K, R],
];

/// The letter of each residue. Ambiguous ones count as the first: a letter only proposes a hit.
const LETTER_OF: [u8; Residue::COUNT] = {
    let mut table = [0; Residue::COUNT];
    let mut letter = 0;
    while letter < LETTERS.len() {
        table[LETTERS[letter][0].index()] = letter as u8;
        table[LETTERS[letter][1].index()] = letter as u8;
        letter += 1;
    }
    table
};

/// The positions that make a word; the spacing follows the turns of a helix.
pub(super) const PATTERN: [usize; 5] = [0, 1, 3, 4, 7];
pub(super) const SPAN: usize = 8;
/// A word is judged by this many letters, of which `LEAD` come before it.
pub(super) const WINDOW: usize = 31;
pub(super) const LEAD: usize = 12;
const WORDS: usize = 1 << (4 * PATTERN.len());

/// Occurrences are copied this many at a time, which spares most lists an unpredictable branch.
const STEP: usize = 16;

/// Smaller indexes are built on the calling thread.
const PARALLEL_FROM: usize = 1 << 24;

/// The index in one allocation: `starts`, then `positions`, then `letters`.
pub(super) struct Words {
    memory: MmapMut,
    count: usize,
}

/// The tables of [`Words`].
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    /// Word `w` occurs at `positions[starts[w]..starts[w + 1]]`.
    starts: &'a [u32],
    positions: &'a [u32],
    /// Two letters to a byte, after `LEAD` letters of padding.
    letters: &'a [u8],
    /// Occurrences beyond this many are ignored, which bounds the work on repeats.
    most: u32,
}

impl Words {
    /// A counting sort in O(n). Words that straddle two sequences are harmless, and kept.
    pub fn new(residues: &[Residue]) -> Self {
        let count = (residues.len() + 1).saturating_sub(SPAN);
        let mut memory = zeroed(Self::number_bytes(count) + residues.len() / 2 + 128);
        let (numbers, letters) = memory.split_at_mut(Self::number_bytes(count));
        let (starts, mut positions) = cast_slice_mut::<u8, u32>(numbers).split_at_mut(WORDS + 1);

        let letter = |residue: &Residue| LETTER_OF[residue.index()];
        let letters = &mut letters[LEAD / 2..];
        let (pairs, odd) = residues.as_chunks::<2>();
        let mut census = [0; 256];
        for (byte, [a, b]) in letters.iter_mut().zip(pairs) {
            *byte = letter(a) | letter(b) << 4;
            census[usize::from(*byte)] += 1;
        }
        letters[pairs.len()] = odd.first().map_or(0, letter);

        // Words are sorted by their last letter first, which leaves sixteen tasks that fit the cache.
        let mut sizes: [usize; 16] = from_fn(|last| {
            (0..16).map(|other| census[last << 4 | other] + census[other << 4 | last]).sum()
        });
        odd.iter().for_each(|residue| sizes[usize::from(letter(residue))] += 1);
        residues.iter().take(SPAN - 1).for_each(|residue| sizes[usize::from(letter(residue))] -= 1);
        starts[WORDS] = count as u32;
        let mut base = 0;
        let tasks = (0..16).zip(starts.as_chunks_mut().0).map(|(last, starts)| {
            let positions = positions.split_off_mut(..sizes[usize::from(last)]).expect("counted");
            let next = base + positions.len() as u32;
            Task { last, base: replace(&mut base, next), starts, positions }
        });
        let run = |task: Task| dispatch!(level(), simd => task.sort(simd, letters, count));
        if count < PARALLEL_FROM {
            tasks.for_each(run);
        } else {
            tasks.collect::<Vec<_>>().into_par_iter().with_max_len(1).for_each(run);
        }
        Self { memory, count }
    }

    fn number_bytes(count: usize) -> usize {
        size_of::<u32>() * (WORDS + 1 + count + STEP)
    }

    pub fn tables(&self) -> Tables<'_> {
        let (numbers, letters) = self.memory.split_at(Self::number_bytes(self.count));
        let (starts, positions) = cast_slice(numbers).split_at(WORDS + 1);
        Tables { starts, positions, letters, most: (1024 + self.count / (WORDS / 64)) as u32 }
    }
}

impl Tables<'_> {
    /// Announces a call of [`Tables::list`].
    #[inline(always)]
    pub fn expect(&self, word: u32) {
        prefetch(self.starts, word as usize);
    }

    /// The start and length of a word's list of occurrences.
    #[inline(always)]
    pub fn list(&self, word: u32) -> (u32, u32) {
        let [start, end] = *self.starts[word as usize..].first_chunk().expect("one per word");
        prefetch(self.positions, start as usize);
        prefetch(self.positions, start as usize + STEP - 1);
        (start, (end - start).min(self.most))
    }

    #[inline(always)]
    pub fn append(&self, (start, length): (u32, u32), positions: &mut Vec<u32>) {
        let (list, length) = (&self.positions[start as usize..], length as usize);
        let end = positions.len() + length;
        positions.extend_from_slice(&list[..STEP]);
        if length > STEP {
            positions.extend_from_slice(&list[STEP..length]);
        }
        positions.truncate(end);
    }

    /// The `WINDOW` letters around each of `positions`.
    #[inline(always)]
    pub fn read_windows(&self, positions: &[u32], windows: &mut [[u8; 16]]) {
        const AHEAD: usize = 48;
        let announce = |&position: &u32| {
            prefetch(self.letters, position as usize / 2);
            prefetch(self.letters, position as usize / 2 + 15);
        };
        let mut coming = positions.iter();
        coming.by_ref().take(AHEAD).for_each(announce);
        for (window, &position) in windows.iter_mut().zip(positions) {
            if let Some(position) = coming.next() {
                announce(position);
            }
            let bytes = self.letters[position as usize / 2..].first_chunk().expect("padded");
            *window = (u128::from_le_bytes(*bytes) >> (position % 2 * 4)).to_le_bytes();
        }
    }
}

/// The words that end in one letter.
struct Task<'a> {
    last: u8,
    /// Where `positions` lies among those of all words.
    base: u32,
    starts: &'a mut [u32; WORDS / 16],
    positions: &'a mut [u32],
}

impl Task<'_> {
    #[inline(always)]
    fn sort<S: Simd>(self, simd: S, letters: &[u8], count: usize) {
        let Self { last, base, starts, positions } = self;
        for_each_word(simd, letters, count, last, |_, word| starts[word] += 1);
        let mut total = base;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        // Each list fills from its end, which leaves its start behind.
        for_each_word(simd, letters, count, last, |position, word| {
            starts[word] -= 1;
            let slot = (starts[word] - base) as usize;
            prefetch(positions, slot.wrapping_sub(4));
            positions[slot] = position;
        });
    }
}

/// Visits the position and the other four letters of each of the `count` words that end in `last`.
#[inline(always)]
fn for_each_word<S: Simd>(
    simd: S,
    letters: &[u8],
    count: usize,
    last: u8,
    mut visit: impl FnMut(u32, usize),
) {
    const BLOCK: usize = 4096;
    let offsets = u8x64::from_fn(simd, |lane| 2 * lane as u8);
    let mut found = [0u16; BLOCK + 64];
    for block in (0..count).step_by(BLOCK) {
        let mut length = 0;
        for first in (0..BLOCK.min(count - block)).step_by(128) {
            // A word's last letter is the high half of its fourth byte, or the low half of its fifth.
            let bytes = &letters[(block + first) / 2..][..68];
            let ends = [
                u8x64::from_slice(simd, &bytes[3..67]) >> 4,
                u8x64::from_slice(simd, &bytes[4..]) & 15,
            ];
            for (parity, ends) in (0..).zip(ends) {
                let matches = ends.simd_eq(last);
                let (low, high) = offsets.compress(matches).widen();
                (low + (first as u16 + parity)).store_slice(&mut found[length..][..32]);
                (high + (first as u16 + parity)).store_slice(&mut found[length + 32..][..32]);
                length += matches.to_bitmask().count_ones() as usize;
            }
        }
        for position in
            found[..length].iter().map(|&offset| block + usize::from(offset)).filter(|&p| p < count)
        {
            let bytes = letters[position / 2..].first_chunk().expect("padded");
            let span = u32::from_le_bytes(*bytes) >> (position % 2 * 4);
            visit(position as u32, (span & 0xff | span >> 4 & 0xff00) as usize);
        }
    }
}

/// The word that starts `residues`.
#[inline(always)]
pub(super) fn word_of(residues: &[Residue; SPAN]) -> u32 {
    PATTERN
        .iter()
        .rfold(0, |word, &offset| word << 4 | u32::from(LETTER_OF[residues[offset].index()]))
}

#[test]
fn every_word_is_found_where_it_occurs() {
    let residues: Vec<_> = (0..501).map(|n| Residue::ALL[n * n / 7 % Residue::COUNT]).collect();
    let words = Words::new(&residues);
    let tables = words.tables();
    for (position, span) in (0..).zip(residues.array_windows()) {
        let (mut positions, mut windows) = (Vec::new(), [[0; 16]]);
        tables.append(tables.list(word_of(span)), &mut positions);
        assert!(positions.contains(&position));
        tables.read_windows(&[position], &mut windows);
        assert_eq!(windows[0][LEAD / 2] & 15, LETTER_OF[span[0].index()]);
    }
}
