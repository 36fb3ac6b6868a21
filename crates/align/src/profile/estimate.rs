//! From a column's frequencies to its scores, with pseudocounts that shrink as it grows more
//! conserved (Altschul et al. 2009).

use std::{array::from_fn, sync::LazyLock};

use plastiloc_seq::Residue;

use super::{
    Pssm,
    columns::{Acids, Column, summarise},
};
use crate::{
    kernel::Alignment,
    scoring::{BACKGROUND, FINE_BLOSUM62, UNGAPPED_LAMBDA},
};

const LAMBDA: f32 = UNGAPPED_LAMBDA as f32;

/// A column without a standard amino acid keeps the query's row.
pub(super) fn from_alignments(query: &[Residue], alignments: Vec<Alignment>) -> Pssm {
    let columns = summarise(query, alignments);
    let rows: Vec<Acids> =
        columns.iter().map(|column| odds(column).map(|odds| odds.ln() / LAMBDA)).collect();
    let scale = calibration(&rows);
    let mut pssm = Pssm::of_sequence(query);
    for (column, row) in columns.iter().zip(rows) {
        pssm.scores[column.position] = row.map(|score| rounded(score * scale));
    }
    pssm
}

/// How much likelier each amino acid is in this column than in proteins at large.
fn odds(&Column { frequencies: observed, observations, .. }: &Column) -> Acids {
    static SUBSTITUTIONS: LazyLock<[Acids; Residue::STANDARD]> = LazyLock::new(|| {
        FINE_BLOSUM62.map(|row| row.map(|score| (f32::from(score) / 200.0).exp2()))
    });
    let mut prior = Acids::default();
    for (share, substitutions) in observed.iter().zip(&*SUBSTITUTIONS) {
        prior.iter_mut().zip(substitutions).for_each(|(prior, odds)| *prior += share * odds);
    }
    let blend = |prior: &Acids, pseudocounts: f32| -> Acids {
        let trust = observations / (observations + pseudocounts);
        from_fn(|acid| trust * observed[acid] / BACKGROUND[acid] + (1.0 - trust) * prior[acid])
    };
    let rough = blend(&[1.0; Residue::STANDARD], 5.5);
    let entropy: f32 = rough.iter().zip(&BACKGROUND).map(|(odds, p)| p * odds * odds.ln()).sum();
    let prior_share = 0.0457 / entropy.max(1e-4).powf(0.8);
    if prior_share >= 1.0 {
        prior
    } else {
        blend(&prior, 500.0 * prior_share / (1.0 - prior_share))
    }
}

fn rounded(score: f32) -> i8 {
    ((score + 128.5) as i32 - 128).clamp(-127, 127) as i8
}

/// The factor that gives the rounded scores the λ of BLOSUM62, so that its E-values hold for them.
fn calibration(rows: &[Acids]) -> f32 {
    static ODDS: LazyLock<[f32; 256]> =
        LazyLock::new(|| from_fn(|byte| (LAMBDA * f32::from(byte as i8)).exp()));
    let odds = &*ODDS;
    let (mut low, mut high) = (0.5, 1.5);
    for _ in 0..10 {
        let scale = (low + high) / 2.0;
        let mut sums = Acids::default();
        for row in rows {
            let scores = row.map(|score| rounded(score * scale));
            sums.iter_mut()
                .zip(scores)
                .for_each(|(sum, score)| *sum += odds[usize::from(score as u8)]);
        }
        let expected: f32 = sums.iter().zip(&BACKGROUND).map(|(sum, p)| sum * p).sum();
        *if expected > rows.len() as f32 { &mut high } else { &mut low } = scale;
    }
    low
}
