//! Candidate cleavage sites of a presequence, described for a linear model.

use std::{array::from_fn, ops::Range, sync::LazyLock};

use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut1, s};
use plastiloc_seq::Residue;

use crate::{
    scales::Scale,
    signals::{HEAD, head, hydrophobic_cores},
};

/// The peptide lengths considered.
const LENGTHS: Range<usize> = 10..151;
/// An offset counts from the first mature residue; every pair of residue and site has one.
const OFFSETS: usize = LENGTHS.end + HEAD;
const KINDS: [&str; 11] = ["DE", "KR", "ST", "ILV", "FWY", "AC", "G", "P", "NQH", "ILVMF", "ACSG"];
/// The features of [`Sites::motifs`].
const MOTIFS: usize = 27;

/// Every place where a protein's presequence could end, each as a vector of features.
///
/// Most features weigh one kind of residue by its offset from the site: sharply next to it,
/// broadly further off. They are never written out. [`SiteWeights`] folds them into one table by
/// residue and offset, so scoring all sites costs one short vector addition per residue.
#[derive(Debug, Clone)]
pub struct Sites {
    head: [Residue; HEAD],
    /// One row per site: the features that are not sums over residues.
    motifs: Array2<f32>,
}

/// The weights of the features of [`Sites`], or a gradient for them, by residue and offset.
#[derive(Debug, Clone)]
pub struct SiteWeights {
    /// Columns run from the most downstream offset to the most upstream one.
    by_offset: Array2<f32>,
    motifs: Array1<f32>,
}

/// A feature: the residues that count, and how much at each of a run of columns.
struct Basis {
    residues: Vec<usize>,
    columns: Range<usize>,
    shape: Array1<f32>,
}

/// A feature's scale is the prior on its weight, as all weights share one penalty.
static BASES: LazyLock<Vec<Basis>> = LazyLock::new(|| {
    let indices = |letters: &str| {
        letters.bytes().filter_map(Residue::from_letter).map(Residue::index).collect()
    };
    let (singles, kinds) =
        (Vec::from_iter((0..Residue::STANDARD).map(|index| vec![index])), KINDS.map(indices));
    let mut bases = Vec::new();
    let mut add = |sets: &[Vec<usize>], offsets: Range<isize>, shape: &dyn Fn(isize) -> f32| {
        let column = |offset: isize| (HEAD as isize - offset) as usize;
        let (columns, shape) = (
            column(offsets.end - 1)..column(offsets.start - 1),
            Array1::from_iter(offsets.rev().map(shape)),
        );
        bases.extend(sets.iter().map(|set| Basis {
            residues: set.clone(),
            columns: columns.clone(),
            shape: shape.clone(),
        }));
    };
    for offset in -12..6 {
        let single = match offset {
            -3 | -1 | 0 => Some(1.8),
            -4 | -2 | 1 => Some(0.7),
            _ => (-8..4).contains(&offset).then_some(0.3),
        };
        if let Some(scale) = single {
            add(&singles, offset..offset + 1, &|_| scale);
        }
        add(&kinds, offset..offset + 1, &|_| if (-4..2).contains(&offset) { 1.0 } else { 0.2 });
    }
    let kind_bells = [(-26, 7), (-15, 5), (-8, 3), (-4, 2), (2, 2), (7, 4), (16, 7)];
    for (sets, bells) in
        [(&kinds[..], &kind_bells[..]), (&singles, &[(-15, 5), (-7, 3), (3, 3), (12, 6)])]
    {
        for &(centre, width) in bells {
            let bell = |offset: isize| {
                0.3 * (-((offset - centre) as f32 / width as f32).powi(2)).exp()
                    / (width as f32).sqrt()
            };
            add(sets, centre - 2 * width..centre + 2 * width + 1, &bell);
        }
    }
    // The composition of the whole peptide.
    add(&singles, 1 - LENGTHS.end as isize..0, &|_| 0.25);
    bases
});

impl SiteWeights {
    /// The number of features.
    pub fn width() -> usize {
        BASES.len() + MOTIFS
    }

    /// Folds one weight per feature into tables. Missing weights are 0.
    pub fn new(weights: &[f32]) -> Self {
        let weight = |feature: usize| weights.get(feature).copied().unwrap_or(0.0);
        let mut by_offset = Array2::zeros((Residue::COUNT, OFFSETS));
        for (feature, basis) in BASES.iter().enumerate() {
            for &residue in &basis.residues {
                by_offset
                    .slice_mut(s![residue, basis.columns.clone()])
                    .scaled_add(weight(feature), &basis.shape);
            }
        }
        Self { by_offset, motifs: (BASES.len()..Self::width()).map(weight).collect() }
    }

    /// The total of each feature over everything passed to [`Sites::accumulate`].
    pub fn totals(&self) -> Array1<f32> {
        let total = |basis: &Basis| {
            basis
                .residues
                .iter()
                .map(|&residue| {
                    self.by_offset.slice(s![residue, basis.columns.clone()]).dot(&basis.shape)
                })
                .sum()
        };
        BASES.iter().map(total).chain(self.motifs.iter().copied()).collect()
    }
}

impl Sites {
    /// The sites of `residues` that leave a mature protein; none if it has ten residues or fewer.
    pub fn new(residues: &[Residue]) -> Self {
        let head = head(residues);
        let lengths = LENGTHS.start..LENGTHS.end.min(residues.len());
        let cores = hydrophobic_cores(&head);
        let rows = Vec::from_iter(lengths.map(|length| Self::motifs(&head, &cores, length)));
        Self { head, motifs: Array2::from(rows) }
    }

    /// The peptide's length at each site, which is also its last residue counted from 1.
    pub fn lengths(&self) -> Range<usize> {
        LENGTHS.start..LENGTHS.start + self.motifs.nrows()
    }

    /// Each site's features times the weights.
    pub fn scores(&self, weights: &SiteWeights) -> Array1<f32> {
        let mut scores = self.motifs.dot(&weights.motifs);
        for (position, residue) in self.head.iter().enumerate() {
            scores += &weights.by_offset.slice(s![residue.index(), self.columns(position)]);
        }
        scores
    }

    /// Adds each site's features, times its factor, to `sums`. Factors for other sites are ignored.
    pub fn accumulate(&self, factors: &[f32], sums: &mut SiteWeights) {
        let factors = Array1::from_shape_fn(self.motifs.nrows(), |site| {
            factors.get(site).copied().unwrap_or(0.0)
        });
        let add = |mut sum: ArrayViewMut1<'_, f32>, factor: f32, values: ArrayView1<'_, f32>| {
            sum.scaled_add(factor, &values)
        };
        for (&factor, motifs) in factors.iter().zip(self.motifs.outer_iter()) {
            add(sums.motifs.view_mut(), factor, motifs);
        }
        for (position, residue) in self.head.iter().enumerate() {
            add(
                sums.by_offset.slice_mut(s![residue.index(), self.columns(position)]),
                1.0,
                factors.view(),
            );
        }
    }

    /// The columns of the offsets that the residue at `position` has from each site.
    fn columns(&self, position: usize) -> Range<usize> {
        let first = HEAD + LENGTHS.start - position;
        first..first + self.motifs.nrows()
    }

    /// A prior on the length, the acids passed, a signal peptide's core, and pairs of residues.
    fn motifs(head: &[Residue; HEAD], cores: &[f32], length: usize) -> [f32; MOTIFS] {
        static PRIORS: LazyLock<[[f32; 10]; LENGTHS.end]> = LazyLock::new(|| {
            from_fn(|length| {
                let log = (length.max(1) as f32 / 55.0).ln();
                let bell = |centre: usize| {
                    (-((length as f32 - centre as f32) / 12.0).powi(2).min(20.0)).exp()
                };
                from_fn(|index| {
                    [6.0 * log, 6.0 * log * log]
                        .get(index)
                        .copied()
                        .unwrap_or_else(|| bell(15 * (index - 1)))
                })
            })
        });
        use Residue::{D, E, R};
        let is = |kind: &Scale, offset: isize| kind.of(head[length.wrapping_add_signed(offset)]);
        let (branched, small, basic) =
            const { &(Scale::any_of("VI"), Scale::any_of("ACM"), Scale::any_of("RK")) };
        let (third, first, next) =
            (is(branched, -3), is(small, -1), is(const { &Scale::any_of("AS") }, 0));
        let acids = |residues: &[Residue]| {
            f32::from(residues.iter().map(|r| u8::from(matches!(r, D | E))).sum::<u8>())
        };
        let (passed, acid_free) =
            (acids(&head[..length]), f32::from(acids(&head[length - 10..length]) == 0.0));
        let arginine = f32::from(head[length - 10..length - 1].contains(&R));
        let core = cores[length.saturating_sub(27)..length.saturating_sub(15)]
            .iter()
            .fold(0.0f32, |best, core| best.max(core / 2.0 - 1.0));
        let ala_x_ala =
            is(const { &Scale::any_of("AVS") }, -3) * is(const { &Scale::any_of("A") }, -1);
        let pairs = [
            third * first,
            first * next,
            third * next,
            third * first * next,
            arginine,
            arginine * first,
            arginine * third,
            acid_free,
            acid_free * first,
            is(basic, -1) * is(const { &Scale::any_of("ASC") }, 0),
            is(branched, -2) * is(basic, -1),
            is(branched, -4) * is(small, -2),
        ];
        let others = [
            passed.ln_1p(),
            f32::from(passed > 0.0),
            f32::from(passed > 2.0),
            core,
            core * ala_x_ala,
        ];
        let mut motifs = [0.0; MOTIFS];
        motifs[..10].copy_from_slice(&PRIORS[length]);
        motifs[10..15].copy_from_slice(&others);
        motifs[15..].copy_from_slice(&pairs.map(|pair| 0.7 * pair));
        motifs
    }
}

#[test]
fn accumulating_is_the_transpose_of_scoring() {
    for length in [0, 10, 11, 90, 400] {
        let residues = Vec::from_iter(
            (0..length).map(|position: usize| Residue::ALL[position * position % 23]),
        );
        let sites = Sites::new(&residues);
        assert_eq!(sites.lengths().len(), length.clamp(10, 151) - 10);
        let wave = |count: usize| Array1::from_iter((0..count).map(|index| (index as f32).sin()));
        let (weights, factors) = (wave(SiteWeights::width()), wave(sites.lengths().len()));
        let mut sums = SiteWeights::new(&[]);
        sites.accumulate(&factors.to_vec(), &mut sums);
        let by_scoring = sites.scores(&SiteWeights::new(&weights.to_vec())).dot(&factors);
        assert!((by_scoring - sums.totals().dot(&weights)).abs() < 1e-2);
    }
}
