//! Membrane helices, found by the free energy of inserting each 19-residue window.

use std::ops::Range;

use plastiloc_seq::Residue;

/// The residues that span a membrane.
pub(crate) const SPAN: usize = 19;
/// No real protein has more helices, and a limit keeps the search linear.
const MAX_HELICES: usize = 64;
/// The score above which a window is reported as a helix.
const HELIX: f32 = -0.22;

/// Minus the apparent free energy of insertion (Hessa et al. 2005), in hundredths of a kcal/mol.
/// Unknown residues count as mildly polar.
#[rustfmt::skip]
const AFFINITY: [i16; Residue::COUNT] = [
    -11, -258, -205, -349, 13, -236, -268, -74, -206, 60, 55, -271, 10, 32, -223, -84, -52, -30, -68, 31,
    -120, -120, -120, -120, -120, -120, -120,
];

/// The likely membrane helices, in order, as ranges of positions counted from 0. The hydrophobic
/// core of a signal peptide counts as one too.
pub fn membrane_helices(residues: &[Residue]) -> Vec<Range<usize>> {
    let peaks = Windows::new(residues, SPAN).peaks(0, HELIX);
    let mut helices = Vec::from_iter(peaks.iter().map(|peak| peak.span(residues.len())));
    helices.sort_by_key(|helix| helix.start);
    helices
}

/// A window that outscores its neighbours.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Peak {
    pub(crate) start: usize,
    pub(crate) score: f32,
}

impl Peak {
    pub(crate) fn span(&self, length: usize) -> Range<usize> {
        self.start..(self.start + SPAN).min(length)
    }
}

/// The membrane affinity of every window of one width. A shorter sequence gives one, padded.
pub(crate) struct Windows {
    sums: Vec<i16>,
    width: usize,
}

impl Windows {
    pub(crate) fn new(residues: &[Residue], width: usize) -> Self {
        let at = |position| AFFINITY[residues.get(position).unwrap_or(&Residue::X).index()];
        let mut sum: i16 = (0..width).map(at).sum();
        let entering = residues.get(width..).unwrap_or_default();
        let mut sums = vec![sum; entering.len() + 1];
        for ((slot, leaving), entering) in sums[1..].iter_mut().zip(residues).zip(entering) {
            sum += AFFINITY[entering.index()] - AFFINITY[leaving.index()];
            *slot = sum;
        }
        Self { sums, width }
    }

    /// The mean affinity in kcal/mol a residue.
    fn score(&self, sum: i16) -> f32 {
        f32::from(sum) / (100 * self.width) as f32
    }

    pub(crate) fn count(&self) -> usize {
        self.sums.len()
    }

    /// The best score of the windows that start in `starts`; that of unknown residues if none does.
    pub(crate) fn best(&self, starts: Range<usize>) -> f32 {
        let sums = self.sums.get(starts.start..starts.end.min(self.sums.len())).unwrap_or_default();
        sums.iter().copied().max().map_or(-1.2, |sum| self.score(sum))
    }

    /// The standard deviation of the scores.
    pub(crate) fn spread(&self) -> f32 {
        let add = |(sum, squares), &value: &i16| {
            (sum + i64::from(value), squares + i64::from(i32::from(value).pow(2)))
        };
        let (sum, squares) = self.sums.iter().fold((0, 0), add);
        let count = self.sums.len() as f64;
        (squares as f64 / count - (sum as f64 / count).powi(2)).max(0.0).sqrt() as f32
            * self.score(1)
    }

    /// Windows that do not overlap, the best first: `at_least` many if they fit, and all above `floor`.
    pub(crate) fn peaks(&self, at_least: usize, floor: f32) -> Vec<Peak> {
        let (mut free, mut peaks) = (self.sums.clone(), Vec::new());
        while let Some(best) = free.iter().copied().max().filter(|&best| best > i16::MIN) {
            if peaks.len() == MAX_HELICES || (peaks.len() >= at_least && self.score(best) <= floor)
            {
                break;
            }
            let start = free.iter().position(|&sum| sum == best).unwrap_or(0);
            peaks.push(Peak { start, score: self.score(best) });
            let end = (start + self.width + 2).min(free.len());
            free[start.saturating_sub(self.width + 1)..end].fill(i16::MIN);
        }
        peaks
    }
}

#[test]
fn finds_hydrophobic_stretches_and_nothing_else() {
    let (polar, helix) = ("DEKRSNQ".repeat(5), "LIVFALLIVGALLIVFALL");
    let residues =
        plastiloc_seq::parse_residues(&format!("{polar}{helix}{polar}{helix}K")).unwrap();
    assert_eq!(membrane_helices(&residues), [35..54, 89..108]);
    assert_eq!(membrane_helices(&residues[..35]), []);
    assert_eq!(membrane_helices(&[]), []);
}
