//! The word index: where each spaced five-letter word of a 16-letter alphabet occurs.

use plastiloc_seq::Residue::{self, *};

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

#[derive(Clone)]
pub(super) struct Words {
    /// Two letters to a byte, after `LEAD` letters of padding.
    letters: Vec<u8>,
    /// Word `w` occurs at `positions[starts[w]..starts[w + 1]]`.
    starts: Vec<u32>,
    positions: Vec<u32>,
    /// Occurrences beyond this many are ignored, which bounds the work on repeats.
    most: usize,
}

impl Words {
    /// A counting sort in O(n). Words that straddle two sequences are harmless, and kept.
    pub fn new(residues: &[Residue]) -> Self {
        let letter = |residue: &Residue| LETTER_OF[residue.index()];
        let (pairs, odd) = residues.as_chunks::<2>();
        let mut letters = Vec::with_capacity(pairs.len() + WINDOW);
        letters.resize(LEAD / 2, 0);
        letters.extend(pairs.iter().map(|[a, b]| letter(a) | letter(b) << 4));
        letters.extend(odd.iter().map(letter));
        letters.resize(pairs.len() + WINDOW, 0);

        let count = (residues.len() + 1).saturating_sub(SPAN);
        let mut starts = vec![0u32; WORDS + 2];
        for_each_word(&letters, count, |_, word| starts[word + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut positions = vec![0; count];
        for_each_word(&letters, count, |position, word| {
            let next = &mut starts[word + 1];
            positions[*next as usize] = position as u32;
            *next += 1;
        });
        Self { letters, starts, positions, most: 1024 + 64 * count / WORDS }
    }

    #[inline(always)]
    pub fn occurrences(&self, word: u32) -> &[u32] {
        let [start, end] = [0, 1].map(|side| self.starts[word as usize + side] as usize);
        &self.positions[start..end.min(start + self.most)]
    }

    /// The `WINDOW` letters around the word at `position`.
    #[inline(always)]
    pub fn window(&self, position: u32) -> [u8; 16] {
        let bytes = self.letters[position as usize / 2..].first_chunk().expect("padded");
        (u128::from_le_bytes(*bytes) >> (position % 2 * 4)).to_le_bytes()
    }
}

#[inline(always)]
fn for_each_word(letters: &[u8], count: usize, mut visit: impl FnMut(usize, usize)) {
    let word = |span: u64| (span & 0xff | span >> 4 & 0xff00 | span >> 12 & 0xf_0000) as usize;
    for (position, bytes) in (0..count).step_by(2).zip(letters[LEAD / 2..].array_windows()) {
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
    for (position, span) in residues.array_windows().enumerate() {
        assert!(words.occurrences(word_of(span)).contains(&(position as u32)));
        assert_eq!(words.window(position as u32)[LEAD / 2] & 15, LETTER_OF[span[0].index()]);
    }
}
