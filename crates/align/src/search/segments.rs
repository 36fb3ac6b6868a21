//! Extends seeds without gaps, and chains each target's segments into an estimate of its score.

use plastiloc_seq::Residue;

use super::{Index, STRIDE, memory::prefetch, seeds::Seed};
use crate::{
    rows::Row,
    scoring::{GAP_EXTEND, GAP_OPEN},
};

/// An extension stops once it has fallen this far below its best.
const DROP: i32 = 20;
/// Diagonals remembered at a time.
const DIAGONALS: usize = 1024;

/// A gapless alignment of the query's `start..end`.
#[derive(Debug, Clone, Copy)]
struct Segment {
    target: u32,
    start: i32,
    end: i32,
    /// The position in the target minus that in the query.
    diagonal: i32,
    score: i32,
}

/// A target worth aligning.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    pub target: usize,
    /// The score of its best chain of segments.
    pub estimate: i32,
}

pub(super) struct Segments<'a> {
    index: &'a Index,
    rows: &'a [Row],
    /// A diagonal of the whole database, and the query position up to which it has been read.
    explored: Vec<(u32, u32)>,
    found: Vec<Segment>,
}

impl<'a> Segments<'a> {
    pub fn new(index: &'a Index, rows: &'a [Row]) -> Self {
        let slots = (index.sequences.len() / 8).max(DIAGONALS).next_power_of_two();
        Self { index, rows, explored: vec![(0, 0); slots], found: Vec::new() }
    }

    /// Extends seeds, which come in query order, a little after asking for their memory.
    pub fn extend(&mut self, seeds: &[Seed]) {
        const AHEAD: usize = 8;
        let Index { sequences, first_targets, .. } = self.index;
        for step in 0..seeds.len() + AHEAD {
            if let Some(seed) = seeds.get(step) {
                let position = seed.position as usize;
                prefetch(first_targets, position / STRIDE);
                prefetch(sequences.residues(), position.wrapping_sub(30));
                prefetch(sequences.residues(), position + 34);
            }
            if let Some(seed) = seeds.get(step.wrapping_sub(AHEAD)) {
                self.extend_one(seed.start as usize, seed.position as usize);
            }
        }
    }

    #[inline(always)]
    fn extend_one(&mut self, start: usize, position: usize) {
        let diagonal = position.wrapping_sub(start) as u32;
        let slot = diagonal.wrapping_mul(0x9e37_79b1) >> (32 - self.explored.len().ilog2());
        let explored = &mut self.explored[slot as usize];
        if explored.0 == diagonal && start < explored.1 as usize {
            return;
        }
        let target = self.index.target_at(position);
        let offset = position - self.index.sequences.span(target).start;
        let (before, after) = self.index.sequences[target].split_at(offset);
        let (right, ahead) = run(self.rows[start..].iter().zip(after));
        let (left, behind) = run(self.rows[..start].iter().rev().zip(before.iter().rev()));
        *explored = (diagonal, (start + ahead) as u32);
        self.found.push(Segment {
            target: target as u32,
            start: (start - behind) as i32,
            end: (start + ahead) as i32,
            diagonal: offset.wrapping_sub(start) as i32,
            score: left + right,
        });
    }

    /// The targets whose estimate reaches `trigger`, the most promising first.
    pub fn candidates(mut self, trigger: i32) -> Vec<Candidate> {
        self.found.sort_by_key(|segment| u64::from(segment.target) << 32 | segment.start as u64);
        let by_target = self.found.chunk_by_mut(|a, b| a.target == b.target);
        let mut candidates: Vec<_> = by_target
            .map(|segments| Candidate {
                target: segments[0].target as usize,
                estimate: chain(segments),
            })
            .filter(|candidate| candidate.estimate >= trigger)
            .collect();
        candidates.sort_unstable_by_key(|candidate| (-candidate.estimate, candidate.target));
        candidates
    }
}

/// The score and length of the best prefix.
#[inline(always)]
fn run<'a>(pairs: impl Iterator<Item = (&'a Row, &'a Residue)>) -> (i32, usize) {
    let (mut score, mut best, mut length) = (0, 0, 0);
    for (step, (row, residue)) in pairs.enumerate() {
        score += i32::from(row[residue.index()]);
        length = std::hint::select_unpredictable(score > best, step + 1, length);
        best = best.max(score);
        if score < best - DROP {
            break;
        }
    }
    (best, length)
}

/// The best total of segments that follow one another in both sequences. Each segment's score
/// becomes that of the best chain that it ends.
fn chain(segments: &mut [Segment]) -> i32 {
    /// Earlier segments tried as a predecessor.
    const LOOK_BACK: usize = 16;
    /// What an unseen stretch between two segments is taken to cost, beside its gap.
    const BRIDGE: i32 = 8;
    let mut best = 0;
    for next in 0..segments.len() {
        let Segment { start, end, diagonal, score, .. } = segments[next];
        for earlier in next.saturating_sub(LOOK_BACK)..next {
            let earlier = segments[earlier];
            let shift = diagonal - earlier.diagonal;
            let overlap = earlier.end - start - shift.min(0);
            if overlap < end - start && start < end {
                let fresh = score as f32 * (1.0 - overlap.max(0) as f32 / (end - start) as f32);
                let cost = GAP_OPEN + shift.abs() * GAP_EXTEND + BRIDGE;
                segments[next].score =
                    segments[next].score.max(earlier.score + fresh as i32 - cost);
            }
        }
        best = best.max(segments[next].score);
    }
    best
}
