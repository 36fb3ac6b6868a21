//! The word index: where each spaced five-letter word of a 16-letter alphabet occurs.

use std::mem::replace;

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use plastiloc_seq::Residue::{self, *};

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
        let mut memory = zeroed(Self::number_bytes(count) + residues.len() / 2 + WINDOW);
        let (numbers, letters) = memory.split_at_mut(Self::number_bytes(count));
        let (starts, positions) = cast_slice_mut::<u8, u32>(numbers).split_at_mut(WORDS + 2);

        let letter = |residue: &Residue| LETTER_OF[residue.index()];
        let letters = &mut letters[LEAD / 2..];
        let (pairs, odd) = residues.as_chunks::<2>();
        letters.iter_mut().zip(pairs).for_each(|(byte, [a, b])| *byte = letter(a) | letter(b) << 4);
        letters[pairs.len()] = odd.first().map_or(0, letter);

        for_each_word(letters, count, |_, word| starts[word + 2] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        // A slot is fetched when it is claimed, and written a while later.
        let mut waiting = [(count as u32, 0); 64];
        for_each_word(letters, count, |position, word| {
            let next = &mut starts[word + 1];
            prefetch(positions, *next as usize);
            let (slot, earlier) = replace(&mut waiting[position % 64], (*next, position as u32));
            positions[slot as usize] = earlier;
            *next += 1;
        });
        waiting.into_iter().for_each(|(slot, position)| positions[slot as usize] = position);
        Self { memory, count }
    }

    fn number_bytes(count: usize) -> usize {
        size_of::<u32>() * (WORDS + 2 + count + STEP)
    }

    pub fn tables(&self) -> Tables<'_> {
        let (numbers, letters) = self.memory.split_at(Self::number_bytes(self.count));
        let (starts, positions) = cast_slice(numbers).split_at(WORDS + 2);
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
        for (index, (window, &position)) in windows.iter_mut().zip(positions).enumerate() {
            if let Some(&coming) = positions.get(index + AHEAD) {
                prefetch(self.letters, coming as usize / 2);
                prefetch(self.letters, coming as usize / 2 + 15);
            }
            let bytes = self.letters[position as usize / 2..].first_chunk().expect("padded");
            *window = (u128::from_le_bytes(*bytes) >> (position % 2 * 4)).to_le_bytes();
        }
    }
}

#[inline(always)]
fn for_each_word(letters: &[u8], count: usize, mut visit: impl FnMut(usize, usize)) {
    let word = |span: u64| (span & 0xff | span >> 4 & 0xff00 | span >> 12 & 0xf_0000) as usize;
    for (position, bytes) in (0..count).step_by(2).zip(letters.array_windows()) {
        let span = u64::from_le_bytes(*bytes);
        visit(position, word(span));
        if position + 1 < count {
            visit(position + 1, word(span >> 4));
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
