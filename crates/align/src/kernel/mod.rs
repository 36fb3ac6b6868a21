//! Smith-Waterman with affine gaps (Gotoh 1982), in O(mn) time, in three widths.
//!
//! [`Batch`] scores one target in each 8-bit lane. What overflows there goes to [`Striped`], which
//! spreads one pair over 16-bit lanes, and what overflows that goes to plain 32-bit code. Both SIMD
//! kernels store 0 as the lowest value of the lane, so that saturation is the local alignment's floor.

mod batch;
mod scalar;
mod striped;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use batch::Batch;
pub(crate) use striped::Striped;
pub(crate) use trace::{Alignment, GAP};
