use plastiloc_seq::Residue;

use crate::{Error, Result};

/// One aligned sequence; `None` is a gap.
pub(crate) type Row = Vec<Option<Residue>>;

/// A multiple alignment: one or more rows of equal length. It prints one row a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alignment {
    rows: Vec<Row>,
}

impl Alignment {
    /// An alignment of these rows, in which `None` is a gap.
    pub fn new(rows: Vec<Vec<Option<Residue>>>) -> Result<Self> {
        let expected = rows.first().ok_or(Error::Empty)?.len();
        match rows.iter().position(|row| row.len() != expected) {
            Some(row) => Err(Error::Ragged { row: row + 1, found: rows[row].len(), expected }),
            None => Ok(Self { rows }),
        }
    }

    /// An alignment from rows of letters in either case, with `-` or `.` for gaps.
    pub fn from_letters(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let cell = |character| match character {
            '-' | '.' => Ok(None),
            _ => match u8::try_from(character).ok().and_then(Residue::from_letter) {
                None => Err(Error::Character(character)),
                residue => Ok(residue),
            },
        };
        let rows = rows.into_iter().map(|row| row.as_ref().chars().map(cell).collect());
        Self::new(rows.collect::<Result<_>>()?)
    }

    /// The rows, in the order in which they were given.
    pub fn rows(&self) -> &[Vec<Option<Residue>>] {
        &self.rows
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.rows[0].len()
    }
}

impl std::fmt::Display for Alignment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.rows.iter().try_for_each(|row| {
            let letters: String =
                row.iter().map(|cell| cell.map_or('-', Residue::letter)).collect();
            writeln!(f, "{letters}")
        })
    }
}

/// Position-based weights (Henikoff and Henikoff 1994) from `columns`, with a mean of 1.
pub(crate) fn row_weights(rows: &[Row], columns: impl IntoIterator<Item = usize>) -> Vec<f32> {
    let mut tallies = vec![(0.0f32, 0.0f32); rows.len()];
    for column in columns {
        let acid = |row: &Row| row[column].filter(|cell| cell.is_standard()).map(Residue::index);
        let mut counts = [0.0; Residue::STANDARD];
        rows.iter().filter_map(acid).for_each(|acid| counts[acid] += 1.0);
        let kinds = counts.iter().filter(|&&count| count > 0.0).count() as f32;
        for (row, (weight, residues)) in rows.iter().zip(&mut tallies) {
            if let Some(acid) = acid(row) {
                *weight += 1.0 / (kinds * counts[acid]);
                *residues += 1.0;
            }
        }
    }
    let weights = tallies.iter().map(|(weight, residues)| weight / residues.max(1.0));
    let mean = weights.clone().sum::<f32>() / rows.len() as f32;
    weights.map(|weight| if mean > 0.0 { weight / mean } else { 1.0 }).collect()
}
