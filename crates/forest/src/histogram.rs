//! Finds the best split of binned features, sixteen features at a time.

use fearless_simd::dispatch;
use plastiloc_core::{Generator, simd::level};
use rand::Rng;
use rayon::prelude::*;

use crate::{
    Splits,
    bins::BINS,
    grow::{LANES, Node, Sides, Split, Table},
    program::{BLOCK, Bytes},
};

/// Each sample's bins lie together, so a small node stays in the cache whatever features it draws.
pub(crate) struct BinnedRows {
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

impl BinnedRows {
    pub fn new(blocks: &[Vec<Bytes>], width: usize, splits: Splits) -> Self {
        let mut bins = vec![0; blocks.len() * BLOCK * width];
        bins.par_chunks_mut(BLOCK * width).zip(blocks).for_each(|(rows, columns)| {
            for (row, bins) in rows.chunks_mut(width).enumerate() {
                bins.iter_mut().zip(columns).for_each(|(bin, column)| *bin = column.0[row]);
            }
        });
        Self { bins, width, splits }
    }

    #[inline(always)]
    fn search(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Scratch,
        generator: &mut Generator,
    ) -> Split {
        let mut best = Split::NONE;
        for features in features.chunks(LANES) {
            let (lowest, highest) = self.gather(node, features, &mut scratch.gathered);
            let (thresholds, purities) = match self.splits {
                Splits::Best => best_thresholds(node, (lowest, highest), scratch),
                Splits::Random => random_thresholds(node, (lowest, highest), scratch, generator),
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
    fn gather(&self, node: &Node<'_>, features: &[u32], gathered: &mut Vec<[u8; LANES]>) -> Range {
        gathered.resize(gathered.len().max(node.samples.len()), [0; LANES]);
        let gathered = &mut gathered[..node.samples.len()];
        for (sample, bins) in node.samples.iter().zip(&mut *gathered) {
            let row = &self.bins[sample.row as usize * self.width..][..self.width];
            for (bin, &feature) in bins.iter_mut().zip(features) {
                *bin = row[feature as usize];
            }
        }
        let (mut lowest, mut highest) = ([u8::MAX; LANES], [0; LANES]);
        for bins in gathered {
            for lane in 0..LANES {
                lowest[lane] = lowest[lane].min(bins[lane]);
                highest[lane] = highest[lane].max(bins[lane]);
            }
        }
        (lowest, highest)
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
fn random_thresholds(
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
    let mut sides = Sides::default();
    for run in node.runs {
        let mut below = [0.0; LANES];
        let gathered = &scratch.gathered[run.start..];
        for (sample, bins) in node.samples[run.start..run.end].iter().zip(gathered) {
            for lane in 0..LANES {
                let low = u32::from(bins[lane]) <= thresholds[lane];
                below[lane] += if low { sample.weight } else { 0.0 };
            }
        }
        sides.add(&below, run.weight);
    }
    (thresholds, sides.purity(node.weight))
}

impl Table for BinnedRows {
    type Scratch = Scratch;

    fn column(&self, feature: u32) -> impl Fn(u32) -> u8 {
        let (bins, width) = (&self.bins[feature as usize..], self.width);
        move |row| bins[row as usize * width]
    }

    fn best_split(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Scratch,
        generator: &mut Generator,
    ) -> Split {
        dispatch!(level(), _simd => self.search(node, features, scratch, generator))
    }
}
