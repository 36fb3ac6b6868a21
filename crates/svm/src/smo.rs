//! Sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005), on a
//! kernel matrix small enough to stay near the processor. A step costs two SIMD passes over a row.
//!
//! With β = yα the dual problem is to maximise y·β − ½ βᵀKβ, where Σβ = 0 and each β lies between
//! bounds of its own. Its gradient is y − Kβ. The solution is optimal when no β that can rise has a
//! larger gradient than one that can fall.

use fearless_simd::{dispatch, prelude::*};
use plastiloc_core::simd::level;

/// Stands in for the curvature between two identical points.
const LEAST_CURVATURE: f32 = 1e-12;

/// One sample's coefficient and its bounds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Variable {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Variable {
    pub fn can_rise(&self) -> bool {
        self.value < self.upper
    }

    pub fn can_fall(&self) -> bool {
        self.value > self.lower
    }
}

/// A problem whose vectors are padded to the length of a matrix row.
pub struct Smo<'a> {
    matrix: &'a [f32],
    variables: &'a mut [Variable],
    diagonal: Vec<f32>,
    gradient: Vec<f32>,
    /// 0 where a variable can rise and −∞ elsewhere: adding it masks the gradient.
    rising: Vec<f32>,
    /// 0 where a variable can fall and +∞ elsewhere.
    falling: Vec<f32>,
}

impl<'a> Smo<'a> {
    /// `matrix` has a row for each variable, padded to a multiple of 16 values.
    pub fn new(matrix: &'a [f32], variables: &'a mut [Variable], mut gradient: Vec<f32>) -> Self {
        let count = variables.len();
        let stride = matrix.len() / count;
        let mut diagonal: Vec<f32> = matrix.iter().step_by(stride + 1).copied().collect();
        diagonal.resize(stride, 0.0);
        gradient.resize(stride, 0.0);
        let (rising, falling) = (vec![f32::NEG_INFINITY; stride], vec![f32::INFINITY; stride]);
        let mut smo = Self { matrix, variables, diagonal, gradient, rising, falling };
        (0..count).for_each(|index| smo.mark(index));
        smo
    }

    /// Steps until the largest violation is below `tolerance`, at most `limit` times. Returns the
    /// number of steps.
    pub fn solve(mut self, tolerance: f32, limit: u64) -> u64 {
        dispatch!(level(), simd => self.solve_on(simd, tolerance, limit))
    }

    #[inline(always)]
    fn solve_on<S: Simd>(&mut self, simd: S, tolerance: f32, limit: u64) -> u64 {
        let (mut up, mut down, mut step) = (0, 0, 0.0);
        for steps in 0..limit {
            let (highest, lowest);
            (up, highest, lowest) = self.advance(simd, up, down, step as f32);
            if highest - lowest < tolerance {
                return steps;
            }
            let Some(partner) = self.partner(simd, up, highest) else { return steps };
            down = partner;
            step = self.step(up, down);
        }
        limit
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &'a [f32] {
        &self.matrix[index * self.gradient.len()..][..self.gradient.len()]
    }

    #[inline(always)]
    fn mark(&mut self, index: usize) {
        let variable = self.variables[index];
        self.rising[index] = if variable.can_rise() { 0.0 } else { f32::NEG_INFINITY };
        self.falling[index] = if variable.can_fall() { 0.0 } else { f32::INFINITY };
    }

    /// Applies a step to the gradient. Returns the variable that most wants to rise, its gradient,
    /// and the lowest gradient of those that can fall.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        up: usize,
        down: usize,
        step: f32,
    ) -> (usize, f32, f32) {
        let lanes = S::f32s::LEN;
        let mut highest = Leader::new(simd, f32::NEG_INFINITY);
        let mut lowest = S::f32s::splat(simd, f32::INFINITY);
        let rows = self.row(up).chunks_exact(lanes).zip(self.row(down).chunks_exact(lanes));
        let masks = self.rising.chunks_exact(lanes).zip(self.falling.chunks_exact(lanes));
        for ((slot, (up, down)), (rising, falling)) in
            self.gradient.chunks_exact_mut(lanes).zip(rows).zip(masks)
        {
            let gradient = (load(simd, down) - load(simd, up)).mul_add(step, load(simd, slot));
            gradient.store_slice(slot);
            highest.offer(gradient + load(simd, rising));
            lowest = lowest.min(gradient + load(simd, falling));
        }
        let (index, value) = highest.winner();
        (index, value, lowest.reduce_min())
    }

    /// The variable whose fall, with the rise of `up`, gains the most.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, up: usize, highest: f32) -> Option<usize> {
        let lanes = S::f32s::LEN;
        let mut best = Leader::new(simd, 0.0);
        let (highest, own) = (S::f32s::splat(simd, highest), self.diagonal[up]);
        let kernel = self.row(up).chunks_exact(lanes).zip(self.diagonal.chunks_exact(lanes));
        let state = self.gradient.chunks_exact(lanes).zip(self.falling.chunks_exact(lanes));
        for ((cross, diagonal), (gradient, falling)) in kernel.zip(state) {
            let slope = (highest - load(simd, gradient) - load(simd, falling)).max(0.0);
            let curvature = load(simd, cross).mul_add(-2.0, load(simd, diagonal) + own);
            best.offer(slope * slope / curvature.max(LEAST_CURVATURE));
        }
        let (index, gain) = best.winner();
        (gain > 0.0 && index.max(up) < self.variables.len()).then_some(index)
    }

    /// Moves two variables to their joint optimum and returns how far.
    #[inline(always)]
    fn step(&mut self, up: usize, down: usize) -> f64 {
        let curvature = self.diagonal[up] + self.diagonal[down] - 2.0 * self.row(up)[down];
        let free = (self.gradient[up] - self.gradient[down]) / curvature.max(LEAST_CURVATURE);
        let (riser, faller) = (self.variables[up], self.variables[down]);
        let (headroom, legroom) = (riser.upper - riser.value, faller.value - faller.lower);
        let step = f64::from(free).min(headroom).min(legroom);
        // Rounding must not leave a variable a hair short of its bound.
        let reaches = |room: f64| step >= room * (1.0 - 1e-12);
        self.variables[up].value = if reaches(headroom) { riser.upper } else { riser.value + step };
        self.variables[down].value =
            if reaches(legroom) { faller.lower } else { faller.value - step };
        self.mark(up);
        self.mark(down);
        step
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    S::f32s::from_slice(simd, values)
}

/// The largest of a stream of values, and where it first came.
struct Leader<S: Simd> {
    values: S::f32s,
    positions: S::u32s,
    next: S::u32s,
}

impl<S: Simd> Leader<S> {
    #[inline(always)]
    fn new(simd: S, floor: f32) -> Self {
        let next = S::u32s::from_fn(simd, |lane| lane as u32);
        Self { values: S::f32s::splat(simd, floor), positions: next, next }
    }

    #[inline(always)]
    fn offer(&mut self, values: S::f32s) {
        self.positions = values.simd_gt(self.values).select(self.next, self.positions);
        self.values = values.max(self.values);
        self.next += S::f32s::LEN as u32;
    }

    #[inline(always)]
    fn winner(self) -> (usize, f32) {
        let value = self.values.reduce_max();
        let positions = self.values.simd_eq(value).select(self.positions, self.next);
        (positions.reduce_min() as usize, value)
    }
}
