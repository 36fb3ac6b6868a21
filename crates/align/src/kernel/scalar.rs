use plastiloc_seq::Residue;

use crate::{
    rows::Row,
    scoring::{GAP_EXTEND, GAP_FIRST},
};

/// The best local score, for pairs that overflow 16 bits.
pub(super) fn score(rows: &[Row], target: &[Residue]) -> i32 {
    let mut previous = vec![(0, 0); target.len()];
    let mut best = 0;
    for row in rows {
        let (mut diagonal, mut along) = (0, 0);
        for ((above, down), residue) in previous.iter_mut().zip(target) {
            *down = (*down - GAP_EXTEND).max(*above - GAP_FIRST).max(0);
            let cell = (diagonal + i32::from(row[residue.index()])).max(*down);
            diagonal = std::mem::replace(above, cell.max(along));
            along = (along - GAP_EXTEND).max(cell - GAP_FIRST);
            best = best.max(cell);
        }
    }
    best
}
