//! Published numbers for each amino acid.

use plastiloc_seq::Residue;

/// One value per residue; 0 for those that are not standard amino acids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale([f32; Residue::COUNT]);

impl Scale {
    /// A scale from its values in the order ARNDCQEGHILKMFPSTWYV.
    pub const fn new(standard: [f32; Residue::STANDARD]) -> Self {
        let mut values = [0.0; Residue::COUNT];
        values.split_at_mut(Residue::STANDARD).0.copy_from_slice(&standard);
        Self(values)
    }

    /// This scale with `value` for each of `letters`.
    pub(crate) const fn with(mut self, letters: &str, value: f32) -> Self {
        let mut position = 0;
        while position < letters.len() {
            if let Some(residue) = Residue::from_letter(letters.as_bytes()[position]) {
                self.0[residue.index()] = value;
            }
            position += 1;
        }
        self
    }

    /// The same value for every residue, standard or not.
    pub(crate) const fn flat(value: f32) -> Self {
        Self([value; Residue::COUNT])
    }

    /// 1 for each of `letters` and 0 for the rest.
    pub(crate) const fn any_of(letters: &str) -> Self {
        Self::flat(0.0).with(letters, 1.0)
    }

    /// The mean value of a sequence with this composition.
    pub(crate) fn weigh(&self, composition: &[f32; Residue::STANDARD]) -> f32 {
        self.0.iter().zip(composition).map(|(value, share)| value * share).sum()
    }

    /// The value of one residue.
    #[inline]
    pub fn of(&self, residue: Residue) -> f32 {
        self.0[residue.index()]
    }

    /// This scale with mean 0 and population variance 1 over the twenty amino acids.
    pub fn standardized(&self) -> Self {
        let values = ndarray::aview1(&self.0[..Residue::STANDARD]);
        let (mean, deviation) = (values.sum() / Residue::STANDARD as f32, values.std(0.0));
        Self::new(std::array::from_fn(|index| (values[index] - mean) / deviation))
    }
}

/// Hydropathy (Kyte and Doolittle 1982).
pub const KYTE_DOOLITTLE: Scale = Scale::new([
    1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5, 3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7,
    -0.9, -1.3, 4.2,
]);

/// Consensus hydrophobicity (Eisenberg et al. 1984).
pub const EISENBERG: Scale = Scale::new([
    0.62, -2.53, -0.78, -0.90, 0.29, -0.85, -0.74, 0.48, -0.40, 1.38, 1.06, -1.50, 0.64, 1.19,
    0.12, -0.18, -0.05, 0.81, 0.26, 1.08,
]);

/// Hydrophilicity (Hopp and Woods 1981).
pub const HOPP_WOODS: Scale = Scale::new([
    -0.5, 3.0, 0.2, 3.0, -1.0, 0.2, 3.0, 0.0, -0.5, -1.8, -1.8, 3.0, -1.3, -2.5, 0.0, 0.3, -0.4,
    -3.4, -2.3, -1.5,
]);
