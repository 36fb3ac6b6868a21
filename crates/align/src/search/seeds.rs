//! Finds database words that resemble the query's, and keeps those whose surroundings do too.
//!
//! Each step runs over many words before the next begins, so that their cache misses overlap.

use fearless_simd::{i8x16, i8x32, prelude::*, u8x32};
use plastiloc_seq::Residue;

use super::{
    Effort,
    complexity::{Bias, word_starts},
    words::{LEAD, LETTERS, PATTERN, SPAN, Tables, WINDOW, word_of},
};
use crate::rows::Row;

type LetterRow = [i8; 16];

/// A word of the query, and a like one of the database.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Seed {
    pub start: u32,
    pub position: u32,
}

/// Hands the seeds to `found` some at a time, in query order.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    index: Tables,
    (query, rows): (&[Residue], &[Row]),
    bias: Bias,
    effort: &Effort,
    mut found: impl FnMut(&[Seed]),
) {
    const WORDS_AT_ONCE: usize = 128;
    let padded = letter_rows(simd, rows);
    let starts = word_starts(query, bias);
    let mut starts = starts.iter();
    let (mut words, mut lists, mut ends) = (Vec::new(), Vec::new(), Vec::new());
    let (mut positions, mut windows) = (Vec::<u32>::new(), Vec::<[u8; 16]>::new());
    let mut seeds = Vec::new();
    while starts.len() > 0 {
        let current = starts.as_slice();
        words.clear();
        ends.clear();
        while words.len() < WORDS_AT_ONCE
            && let Some(&start) = starts.next()
        {
            let around: &[LetterRow; SPAN] = padded[LEAD + start..].first_chunk().expect("padded");
            let mut rows = [&around[0]; PATTERN.len()];
            (0..PATTERN.len()).for_each(|place| rows[place] = &around[PATTERN[place]]);
            let known = words.len();
            similar_words(
                simd,
                rows,
                word_of(query[start..].first_chunk().expect("a whole word")),
                effort,
                &mut words,
            );
            words[known..].iter().for_each(|&word| index.expect(word));
            ends.push(words.len());
        }

        lists.clear();
        lists.extend(words.iter().map(|&word| index.list(word)));
        positions.clear();
        let mut done = 0;
        for end in &mut ends {
            lists[done..*end].iter().for_each(|&list| index.append(list, &mut positions));
            done = std::mem::replace(end, positions.len());
        }
        windows.resize(windows.len().max(positions.len() + S::u8s::LEN), [0; 16]);
        index.read_windows(&positions, &mut windows);

        let mut begin = 0;
        for (&start, &end) in current.iter().zip(&ends) {
            let rows = padded[start..].first_chunk().expect("padded");
            for at in (begin..end).step_by(S::u8s::LEN) {
                let scores = best_segments(simd, rows, windows[at..][..S::u8s::LEN].as_flattened());
                let mut passed = scores.simd_ge(i8::MIN + effort.window).to_bitmask();
                passed &= u64::MAX >> (64 - (end - at).min(64));
                while passed != 0 {
                    let position = positions[at + passed.trailing_zeros() as usize];
                    seeds.push(Seed { start: start as u32, position });
                    passed &= passed - 1;
                }
            }
            begin = end;
        }
        found(&seeds);
        seeds.clear();
    }
}

/// The query's scores against the letters, padded so that any window can be read.
#[inline(always)]
fn letter_rows<S: Simd>(simd: S, rows: &[Row]) -> Vec<LetterRow> {
    let members = u8x32::from_fn(simd, |lane| LETTERS[lane % 16][lane / 16] as u8);
    let mut padded = vec![[i8::MIN; 16]; rows.len() + WINDOW];
    for (letters, row) in padded[LEAD..].iter_mut().zip(rows) {
        let (a, b) = i8x32::load_array_ref(simd, row).swizzle_dyn(members).split();
        (a.saturating_add(b).saturating_add(1) >> 1).store_array(letters);
    }
    padded
}

/// Appends the query's own word, unless it is dull, and every word that reaches the threshold.
#[inline(always)]
fn similar_words<S: Simd>(
    simd: S,
    rows: [&LetterRow; 5],
    own: u32,
    effort: &Effort,
    words: &mut Vec<u32>,
) {
    let own_score: i32 =
        (0..5).map(|place| i32::from(rows[place][(own >> (4 * place) & 15) as usize])).sum();
    let Some(Neighbours { threshold, reach }) = effort.neighbours else {
        words.extend((own_score >= DULL).then_some(own));
        return;
    };
    let mut vectors = [i8x16::splat(simd, 0); 5];
    // The most that the places from each one on can add.
    let mut most = [0; 6];
    for place in (0..5).rev() {
        vectors[place] = i8x16::load_array_ref(simd, rows[place]);
        most[place] = most[place + 1] + i32::from(vectors[place].reduce_max());
    }
    let threshold = threshold.max(most[0] - reach);
    words.extend((DULL..threshold).contains(&own_score).then_some(own));
    // Nested loops, each over the letters that leave the threshold within reach.
    macro_rules! extend {
        ($word:expr, $score:expr;) => { words.push($word) };
        ($word:expr, $score:expr; $place:literal $($rest:literal)*) => {{
            let needed = (threshold - $score - most[$place + 1]).clamp(-128, 127) as i8;
            let mut letters = vectors[$place].simd_ge(needed).to_bitmask();
            while letters != 0 {
                let letter = letters.trailing_zeros() & 15;
                letters &= letters - 1;
                let word = $word | letter << (4 * $place);
                let _score = $score + i32::from(rows[$place][letter as usize]);
                extend!(word, _score; $($rest)*);
            }
        }};
    }
    extend!(0, 0; 0 1 2 3 4);
}

/// A word that scores less against itself lies in a stretch of low complexity.
const DULL: i32 = 14;

/// Which words count as similar to the query's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Neighbours {
    /// The lowest score of such a word.
    pub threshold: i32,
    /// The furthest it may lie below the best word, which bounds the lists of rare residues.
    pub reach: i32,
}

/// The best gapless segment of each window, one window to a lane, counted from `i8::MIN`.
#[inline(always)]
fn best_segments<S: Simd>(simd: S, rows: &[LetterRow; WINDOW], windows: &[u8]) -> S::i8s {
    let mut bytes = [S::u8s::splat(simd, 0); 16];
    for (index, vector) in bytes.iter_mut().enumerate() {
        *vector = S::u8s::from_slice(simd, &windows[index * S::u8s::LEN..][..S::u8s::LEN]);
    }
    // Four perfect unshuffles transpose: vector k then holds byte k of every window.
    for _ in 0..4 {
        let before = bytes;
        for pair in 0..8 {
            (bytes[pair], bytes[pair + 8]) = before[2 * pair].deinterleave(before[2 * pair + 1]);
        }
    }
    let mut running = S::i8s::splat(simd, i8::MIN);
    let mut best = running;
    // Spelt out, so that the vectors stay in registers.
    macro_rules! score {
        ($($pair:literal)*) => {$(
            for (place, letters) in [(2 * $pair, bytes[$pair] & 15), (2 * $pair + 1, bytes[$pair] >> 4)] {
                if let Some(row) = rows.get(place) {
                    let table = S::i8s::block_splat(i8x16::load_array_ref(simd, row));
                    running = running.saturating_add(table.swizzle_dyn_within_blocks(letters));
                    best = best.max(running);
                }
            }
        )*};
    }
    score!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    best
}
