//! What a tree asks of its features: the split of a node that lowers Gini impurity most.

use plastiloc_core::Generator;

/// The number of features whose splits are judged together, one in each SIMD lane.
pub(crate) const LANES: usize = 16;

/// A sample that a tree drew.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawn {
    pub row: u32,
    /// The sample's weight times its draws.
    pub weight: f32,
    pub class: u8,
    pub draws: u8,
}

/// The samples of one class in a node.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub class: usize,
    pub start: usize,
    pub end: usize,
    pub weight: f32,
}

/// A node's samples, ordered by class and then by row.
pub(crate) struct Node<'a> {
    pub samples: &'a [Drawn],
    pub runs: &'a [Run],
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub feature: u32,
    pub threshold: u8,
    /// The higher, the lower the Gini impurity of the children; 0 if there is no split.
    pub purity: f32,
}

impl Split {
    pub const NONE: Self = Self { feature: 0, threshold: 0, purity: 0.0 };
}

/// What Gini impurity needs to know of [`LANES`] candidate splits.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Sides {
    weight: [f32; LANES],
    squares: [f32; LANES],
    other_squares: [f32; LANES],
}

impl Sides {
    /// Counts a class that weighs `total`, of which `part` is on one side.
    #[inline(always)]
    pub fn add(&mut self, part: &[f32; LANES], total: f32) {
        for (lane, &part) in part.iter().enumerate() {
            self.weight[lane] += part;
            self.squares[lane] += part * part;
            self.other_squares[lane] += (total - part) * (total - part);
        }
    }

    /// The sum over both sides and all classes of (class weight)² / (side weight).
    #[inline(always)]
    pub fn purity(&self, total: f32) -> [f32; LANES] {
        let mut purity = [0.0; LANES];
        let least = total * f32::EPSILON;
        for (lane, purity) in purity.iter_mut().enumerate() {
            let (one, other) =
                (self.weight[lane] + least, (total - self.weight[lane]).abs() + least);
            *purity = self.squares[lane] / one + self.other_squares[lane] / other;
        }
        purity
    }
}

/// Training features, each a small whole number.
pub(crate) trait Table: Sync {
    /// Working memory that one tree reuses.
    type Scratch: Default;

    /// One feature's value, by row.
    fn column(&self, feature: u32) -> impl Fn(u32) -> u8;

    /// The threshold in the middle of the range from `first` to `last`, all of which split alike.
    fn middle(&self, _feature: u32, first: u8, _last: u8) -> u8 {
        first
    }

    /// The best split on any of `features` that leaves neither child empty.
    fn best_split(
        &self,
        node: &Node<'_>,
        features: &[u32],
        scratch: &mut Self::Scratch,
        generator: &mut Generator,
    ) -> Split;
}
