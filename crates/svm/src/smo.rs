//! Sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005). A step
//! costs two SIMD passes over the variables, each of which reads one new row of the matrix.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};
use plastiloc_core::simd::level;

use crate::{
    block::Block,
    dual::{Dual, Variable},
};

const LANES: usize = 16;

/// Stands in for the curvature between two identical points.
const LEAST_CURVATURE: f32 = 1e-12;

/// Steps until the largest violation is below `tolerance` or no step gains, at most `limit` times,
/// and returns how often. Variables and gradients outside `spans` are left alone.
pub fn run(
    block: &Block,
    dual: &mut Dual,
    spans: &[Range<usize>],
    tolerance: f32,
    limit: u64,
) -> u64 {
    // The gradients that matter lie near the middle, and single precision is finest near 0.
    let middle = dual.extremes().middle();
    let indices = || spans.iter().flat_map(|span| span.start..span.end.min(block.len()));
    let states = vec![State::ABSENT; block.stride() / LANES];
    let mut smo = Smo { block, spans, variables: &mut dual.variables, states };
    for index in indices() {
        let state = &mut smo.states[index / LANES];
        state.gradient[index % LANES] = (dual.gradient[index] - middle) as f32;
        state.diagonal[index % LANES] = block.diagonal()[index];
        smo.mark(index);
    }
    let steps = dispatch!(level(), simd => smo.run(simd, tolerance, limit));
    indices().for_each(|index| dual.gradient[index] = f64::from(smo.gradient(index)) + middle);
    steps
}

/// What a pass needs to know of sixteen variables.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct State {
    gradient: [f32; LANES],
    diagonal: [f32; LANES],
    /// 0 where a variable can rise and −∞ elsewhere: adding it masks the gradient.
    rising: [f32; LANES],
    /// 0 where a variable can fall and +∞ elsewhere.
    falling: [f32; LANES],
}

impl State {
    const ABSENT: Self = Self {
        gradient: [0.0; LANES],
        diagonal: [0.0; LANES],
        rising: [f32::NEG_INFINITY; LANES],
        falling: [f32::INFINITY; LANES],
    };
}

struct Smo<'a> {
    block: &'a Block,
    spans: &'a [Range<usize>],
    variables: &'a mut [Variable],
    states: Vec<State>,
}

impl Smo<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, tolerance: f32, limit: u64) -> u64 {
        let (mut up, mut gap) = self.advance(simd, 0, 0, 0.0);
        for steps in 0..limit {
            if gap < tolerance || up >= self.variables.len() {
                return steps;
            }
            let Some(down) = self.partner(simd, up) else { return steps };
            let step = self.step(up, down);
            (up, gap) = self.advance(simd, up, down, step as f32);
        }
        limit
    }

    #[inline(always)]
    fn gradient(&self, index: usize) -> f32 {
        self.states[index / LANES].gradient[index % LANES]
    }

    #[inline(always)]
    fn mark(&mut self, index: usize) {
        let (variable, state) = (self.variables[index], &mut self.states[index / LANES]);
        state.rising[index % LANES] = if variable.can_rise() { 0.0 } else { f32::NEG_INFINITY };
        state.falling[index % LANES] = if variable.can_fall() { 0.0 } else { f32::INFINITY };
    }

    /// Applies a step to the gradient. Returns the variable that most wants to rise, and the
    /// largest violation.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, up: usize, down: usize, step: f32) -> (usize, f32) {
        let mut highest = Leader::new(simd, f32::NEG_INFINITY);
        let mut lowest = f32x16::splat(simd, f32::INFINITY);
        for span in self.spans {
            highest.seek(simd, span.start);
            let [ups, downs] =
                [up, down].map(|row| self.block.row(row)[span.clone()].as_chunks().0);
            let states = &mut self.states[span.start / LANES..];
            for (state, (up, down)) in states.iter_mut().zip(ups.iter().zip(downs)) {
                let change = load(simd, down) - load(simd, up);
                let gradient = change.mul_add(step, load(simd, &state.gradient));
                gradient.store_array(&mut state.gradient);
                highest.offer(gradient + load(simd, &state.rising));
                lowest = lowest.min(gradient + load(simd, &state.falling));
            }
        }
        let (index, value) = highest.winner();
        (index, value - lowest.reduce_min())
    }

    /// The variable whose fall, with the rise of `up`, gains the most.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, up: usize) -> Option<usize> {
        let mut best = Leader::new(simd, 0.0);
        let (highest, own) = (f32x16::splat(simd, self.gradient(up)), self.block.diagonal()[up]);
        for span in self.spans {
            best.seek(simd, span.start);
            let row = self.block.row(up)[span.clone()].as_chunks().0;
            for (state, cross) in self.states[span.start / LANES..].iter().zip(row) {
                let slope = highest - load(simd, &state.gradient) - load(simd, &state.falling);
                let slope = slope.max(0.0);
                let curvature = load(simd, cross).mul_add(-2.0, load(simd, &state.diagonal) + own);
                best.offer(slope * slope / curvature.max(LEAST_CURVATURE));
            }
        }
        let (index, gain) = best.winner();
        (gain > 0.0 && index < self.variables.len()).then_some(index)
    }

    /// Moves two variables to their joint optimum and returns how far.
    #[inline(always)]
    fn step(&mut self, up: usize, down: usize) -> f64 {
        let diagonal = self.block.diagonal();
        let curvature = diagonal[up] + diagonal[down] - 2.0 * self.block.row(up)[down];
        let free = (self.gradient(up) - self.gradient(down)) / curvature.max(LEAST_CURVATURE);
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
fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x16<S> {
    f32x16::load_array_ref(simd, values)
}

/// The largest of a stream of values, and where it first came.
struct Leader<S: Simd> {
    values: f32x16<S>,
    positions: u32x16<S>,
    next: u32x16<S>,
}

impl<S: Simd> Leader<S> {
    #[inline(always)]
    fn new(simd: S, floor: f32) -> Self {
        let nowhere = u32x16::splat(simd, u32::MAX);
        Self { values: f32x16::splat(simd, floor), positions: nowhere, next: nowhere }
    }

    /// Says where the next values come from.
    #[inline(always)]
    fn seek(&mut self, simd: S, position: usize) {
        self.next = u32x16::from_fn(simd, |lane| lane as u32) + position as u32;
    }

    #[inline(always)]
    fn offer(&mut self, values: f32x16<S>) {
        self.positions = values.simd_gt(self.values).select(self.next, self.positions);
        self.values = values.max(self.values);
        self.next += LANES as u32;
    }

    #[inline(always)]
    fn winner(self) -> (usize, f32) {
        let value = self.values.reduce_max();
        let positions = self.values.simd_eq(value).select(self.positions, self.next);
        (positions.reduce_min() as usize, value)
    }
}
