//! Finds the best split of binned features, sixteen features at a time.

use fearless_simd::{dispatch, f32x16, prelude::*, u8x16, u8x64, u32x16};
use plastiloc_core::{Generator, simd::level};
use rand::Rng;
use rayon::prelude::*;

use crate::{
    Splits,
    bins::{BINS, Bins},
    score::{BLOCK, Bytes},
    split::{Drawn, LANES, Node, Sides, Split, Table},
};

/// The bytes that one AVX-512 permutation reaches.
const WINDOW: usize = 128;

/// Each sample's bins lie together, so a small node stays in the cache whatever features it draws.
pub(crate) struct BinnedRows<'a> {
    cuts: &'a Bins,
    bins: Vec<u8>,
    width: usize,
    splits: Splits,
}

pub(crate) struct Scratch {
    /// The bins of the node's samples in the features being judged.
    gathered: Vec<[u8; LANES]>,
    histogram: Histogram,
    sides: [Sides; BINS],
}

#[repr(align(64))]
struct Histogram([[f32; LANES]; BINS]);

impl Default for Scratch {
    fn default() -> Self {
        let histogram = Histogram([[0.0; LANES]; BINS]);
        Self { gathered: Vec::new(), histogram, sides: [Sides::default(); BINS] }
    }
}

/// For each lane, the lowest and the highest bin in the node.
type Range = ([u8; LANES], [u8; LANES]);
/// For each lane, a threshold and its purity.
type Candidates = ([u32; LANES], [f32; LANES]);

impl<'a> BinnedRows<'a> {
    pub fn new(blocks: &[Vec<Bytes>], cuts: &'a Bins, splits: Splits) -> Self {
        let width = cuts.width();
        let mut bins = vec![0; blocks.len() * BLOCK * width + WINDOW];
        bins.par_chunks_mut(BLOCK * width).zip(blocks).for_each(|(rows, columns)| {
            for (row, bins) in rows.chunks_mut(width).enumerate() {
                bins.iter_mut().zip(columns).for_each(|(bin, column)| *bin = column.0[row]);
            }
        });
        Self { cuts, bins, width, splits }
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Scratch,
        generator: &mut Generator,
    ) -> Split {
        let mut best = Split::NONE;
        for features in features.chunks(LANES) {
            let (lowest, highest) = self.gather(simd, node, features, &mut scratch.gathered);
            let (thresholds, purities) = match self.splits {
                Splits::Best => best_thresholds(node, (lowest, highest), scratch),
                Splits::Random => {
                    random_thresholds(simd, node, (lowest, highest), scratch, generator)
                }
            };
            for (lane, &feature) in features.iter().enumerate() {
                if lowest[lane] < highest[lane] && purities[lane] > best.purity {
                    let (threshold, purity) = (thresholds[lane] as u8, purities[lane]);
                    best = Split { feature, threshold, purity };
                }
            }
        }
        best
    }

    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        node: &Node<'_>,
        features: &[u32],
        gathered: &mut Vec<[u8; LANES]>,
    ) -> Range {
        gathered.resize(gathered.len().max(node.samples.len()), [0; LANES]);
        let gathered = &mut gathered[..node.samples.len()];
        let row = |sample: &Drawn| &self.bins[sample.row as usize * self.width..];
        let padded: [u32; LANES] =
            std::array::from_fn(|lane| features[lane.min(features.len() - 1)]);
        if S::u8s::LEN == 64 && self.width <= 4 * WINDOW {
            // One permutation picks from a whole window of the row.
            let within =
                u8x64::from_fn(simd, |lane| (padded[lane % LANES] as usize % WINDOW) as u8);
            let windows = u8x16::from_fn(simd, |lane| (padded[lane] as usize / WINDOW) as u8);
            for (sample, bins) in node.samples.iter().zip(&mut *gathered) {
                let mut picked = u8x16::splat(simd, 0);
                let row = row(sample).as_chunks::<WINDOW>().0;
                for (number, window) in (0..).zip(&row[..self.width.div_ceil(WINDOW)]) {
                    let half = |start: usize| u8x64::from_slice(simd, &window[start..start + 64]);
                    let all = half(0).concat_swizzle_dyn(half(64), within);
                    picked = windows.simd_eq(number).select(all.split().0.split().0, picked);
                }
                picked.store_array(bins);
            }
        } else {
            for (sample, bins) in node.samples.iter().zip(&mut *gathered) {
                let row = row(sample);
                for lane in 0..LANES {
                    bins[lane] = row[padded[lane] as usize];
                }
            }
        }
        let (mut lowest, mut highest) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
        for bins in gathered {
            let bins = u8x16::load_array_ref(simd, bins);
            (lowest, highest) = (lowest.min(bins), highest.max(bins));
        }
        (lowest.to_array(), highest.to_array())
    }
}

#[inline(always)]
fn best_thresholds(node: &Node<'_>, range: Range, scratch: &mut Scratch) -> Candidates {
    let Scratch { gathered, histogram: Histogram(histogram), sides } = scratch;
    for run in node.runs {
        for (sample, bins) in node.samples[run.start..run.end].iter().zip(&gathered[run.start..]) {
            for lane in 0..LANES {
                histogram[bins[lane] as usize % BINS][lane] += sample.weight;
            }
        }
        let mut below = [0.0; LANES];
        for (weights, sides) in histogram.iter_mut().zip(&mut *sides) {
            for (below, weight) in below.iter_mut().zip(std::mem::take(weights)) {
                *below += weight;
            }
            sides.add(&below, run.weight);
        }
    }
    let (lowest, highest) = (range.0.map(u32::from), range.1.map(u32::from));
    let (mut thresholds, mut best) = ([0; LANES], [0.0; LANES]);
    for (bin, sides) in (0..).zip(sides) {
        let purity = std::mem::take(sides).purity(node.weight);
        for lane in 0..LANES {
            let better =
                (lowest[lane] <= bin) & (bin < highest[lane]) & (purity[lane] > best[lane]);
            thresholds[lane] = if better { bin } else { thresholds[lane] };
            best[lane] = if better { purity[lane] } else { best[lane] };
        }
    }
    (thresholds, best)
}

#[inline(always)]
fn random_thresholds<S: Simd>(
    simd: S,
    node: &Node<'_>,
    (lowest, highest): Range,
    scratch: &Scratch,
    generator: &mut Generator,
) -> Candidates {
    let mut thresholds = [0; LANES];
    for lane in 0..LANES {
        let span = u32::from(highest[lane] - lowest[lane]);
        thresholds[lane] = u32::from(lowest[lane]) + (((generator.next_u32() >> 8) * span) >> 24);
    }
    let (limits, mut sides) = (u32x16::load_array(simd, thresholds), Sides::default());
    for run in node.runs {
        let mut below = f32x16::splat(simd, 0.0);
        let gathered = &scratch.gathered[run.start..];
        for (sample, bins) in node.samples[run.start..run.end].iter().zip(gathered) {
            let low = u32x16::from_fn(simd, |lane| bins[lane].into()).simd_le(limits);
            below = low.select(below + sample.weight, below);
        }
        sides.add(below.as_array(), run.weight);
    }
    (thresholds, sides.purity(node.weight))
}

impl Table for BinnedRows<'_> {
    type Scratch = Scratch;

    fn column(&self, feature: u32) -> impl Fn(u32) -> u8 {
        let (bins, width) = (&self.bins[feature as usize..], self.width);
        move |row| bins[row as usize * width]
    }

    fn middle(&self, feature: u32, first: u8, last: u8) -> u8 {
        self.cuts.middle(feature as usize, first, last)
    }

    fn best_split(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Scratch,
        generator: &mut Generator,
    ) -> Split {
        dispatch!(level(), simd => self.search(simd, node, features, scratch, generator))
    }
}
