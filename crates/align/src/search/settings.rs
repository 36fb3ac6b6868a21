use super::seeds::Neighbours;

/// How hard a search looks for distant relatives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sensitivity {
    /// The query's own words only: for relatives above about 45% identity.
    Fast,
    /// Its most similar words too: most of blastp's best hits.
    Sensitive,
    /// Many similar words: nearly all of blastp's hits.
    Thorough,
}

/// What a search reports.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// How hard to look.
    pub sensitivity: Sensitivity,
    /// The highest E-value reported.
    pub evalue: f64,
    /// The most hits reported. Only the most promising targets are aligned, so fewer is faster.
    pub max_hits: usize,
}

impl Settings {
    /// The best close relative at E ≤ 0.001.
    pub const FAST: Self = Self { sensitivity: Sensitivity::Fast, evalue: 1e-3, max_hits: 1 };
    /// The five best relatives at E ≤ 0.001.
    pub const SENSITIVE: Self =
        Self { sensitivity: Sensitivity::Sensitive, max_hits: 5, ..Self::FAST };
    /// Up to 5,000 relatives at E ≤ 0.001.
    pub const THOROUGH: Self =
        Self { sensitivity: Sensitivity::Thorough, max_hits: 5000, ..Self::FAST };
}

/// The thresholds behind a [`Sensitivity`].
pub(super) struct Effort {
    pub neighbours: Option<Neighbours>,
    /// The score that the window around a word must reach.
    pub window: i8,
    /// How many unrelated targets may be aligned: this many, plus this share of the database.
    pub strays: (f64, f64),
}

impl Sensitivity {
    pub(super) fn effort(self) -> Effort {
        let neighbours = |threshold, reach| Some(Neighbours { threshold, reach });
        match self {
            Self::Fast => Effort { neighbours: None, window: 45, strays: (0.05, 0.0) },
            Self::Sensitive => {
                Effort { neighbours: neighbours(21, 8), window: 38, strays: (2.0, 2e-4) }
            }
            Self::Thorough => {
                Effort { neighbours: neighbours(18, 12), window: 36, strays: (20.0, 3e-3) }
            }
        }
    }
}
