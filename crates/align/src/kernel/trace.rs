//! Recovers the best local alignment from the recorded cells alone.

use plastiloc_seq::Residue;

use super::striped::{LANES, Striped, ZERO};
use crate::scoring::{GAP_EXTEND, GAP_OPEN};

/// Stands in an [`Alignment`] for a query position that faces a gap.
pub(crate) const GAP: u8 = Residue::COUNT as u8;
/// The most cells recorded: 32 MB. The shorter side is then at most 4,096, so no score overflows.
const MAX_CELLS: usize = 1 << 24;

/// What a target puts under each query position from `start` on. Its insertions are dropped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Alignment {
    pub start: usize,
    pub codes: Vec<u8>,
}

impl Alignment {
    pub fn end(&self) -> usize {
        self.start + self.codes.len()
    }
}

impl Striped<'_> {
    /// The best score and its alignment. For a pair of giants, the alignment is only the last part.
    pub fn align(&mut self, target: &[Residue]) -> (i32, Alignment) {
        let columns = MAX_CELLS / (self.segments * LANES);
        if target.len() <= columns {
            return self.trace(target);
        }
        let best = self.record::<false>(target);
        let end = self.end(best);
        (self.score(target), self.trace(&target[end.saturating_sub(columns)..end]).1)
    }

    /// The length of the shortest part of the recorded target that reaches `best`.
    fn end(&self, best: i16) -> usize {
        self.bests.partition_point(|lanes| !lanes.0.contains(&best)) + 1
    }

    fn trace(&mut self, target: &[Residue]) -> (i32, Alignment) {
        let best = self.record::<true>(target);
        if best == ZERO {
            return (0, Alignment::default());
        }
        let segments = self.segments as u32;
        // By the numbers of query and target residues consumed.
        let cell = |i: usize, j: usize| match (i as u32).checked_sub(1) {
            Some(p) => {
                let vector = &self.matrix[j * self.segments + (p % segments) as usize];
                i32::from(vector.0[(p / segments) as usize]) - i32::from(ZERO)
            }
            None => 0,
        };
        let score = i32::from(best) - i32::from(ZERO);
        let mut j = self.end(best);
        let lane = self.bests[j - 1].0.iter().position(|&value| value == best).unwrap_or(0);
        let mut ends = lane * self.segments + 1..=self.rows.len();
        let mut i = ends.find(|&i| cell(i, j) == score).unwrap_or(0);

        let mut codes = Vec::with_capacity(i.min(j));
        let mut remaining = score;
        while remaining > 0 && i > 0 && j > 0 {
            let residue = target[j - 1];
            let before = remaining - i32::from(self.rows[i - 1][residue.index()]);
            if cell(i - 1, j - 1) == before {
                codes.push(residue as u8);
                (i, j, remaining) = (i - 1, j - 1, before);
                continue;
            }
            for length in 1.. {
                let before = remaining + GAP_OPEN + length as i32 * GAP_EXTEND;
                if length < i && cell(i - length, j) == before {
                    codes.resize(codes.len() + length, GAP);
                    (i, remaining) = (i - length, before);
                } else if length < j && cell(i, j - length) == before {
                    (j, remaining) = (j - length, before);
                } else if length >= i.max(j) {
                    // Only a saturated cell has no predecessor.
                    remaining = 0;
                } else {
                    continue;
                }
                break;
            }
        }
        codes.reverse();
        (score, Alignment { start: i, codes })
    }
}
