//! From alignments to a profile: position-based sequence weights (Henikoff and Henikoff 1994), and
//! pseudocounts that shrink as a column grows more conserved (Altschul et al. 2009).

use std::{array::from_fn, sync::LazyLock};

use plastiloc_seq::Residue;

use super::Pssm;
use crate::{
    kernel::{Alignment, GAP},
    scoring::{BACKGROUND, FINE_BLOSUM62, UNGAPPED_LAMBDA},
};

const LAMBDA: f32 = UNGAPPED_LAMBDA as f32;
/// The most independent observations that a column is credited with.
const MAX_OBSERVATIONS: usize = 400;

/// A value for each standard amino acid.
type Acids = [f32; Residue::STANDARD];
/// A value for each residue and for the gap.
type Codes = [f32; GAP as usize + 1];

pub(super) fn from_alignments(query: &[Residue], mut alignments: Vec<Alignment>) -> Pssm {
    let own: Vec<u8> = query.iter().map(|&residue| residue as u8).collect();
    alignments.retain(|alignment| !own[alignment.start..].starts_with(&alignment.codes));
    alignments.push(Alignment { start: 0, codes: own });
    let counts = tally(query.len(), &alignments, |_| 1.0);
    let shares: Vec<Codes> = counts.iter().map(shares).collect();
    let weighted = tally(query.len(), &alignments, |Alignment { start, codes }| {
        let held =
            shares[*start..].iter().zip(codes).map(|(shares, &code)| shares[usize::from(code)]);
        held.sum::<f32>() / codes.len() as f32
    });

    let variety: Vec<_> =
        counts.iter().map(|counts| present(&counts[..Residue::STANDARD])).collect();
    let log_odds = |position: usize| {
        let depth: f32 = counts[position].iter().sum();
        let observations = (observations(&variety, position).min(depth) - 1.0).max(0.0);
        let observed = normalised(from_fn(|acid| weighted[position][acid]));
        odds(&observed, observations).map(|odds| odds.ln() / LAMBDA)
    };
    // A column without a standard amino acid keeps the query's row.
    let informed = (0..query.len()).filter(|&position| variety[position] > 0);
    let rows: Vec<Acids> = informed.clone().map(log_odds).collect();
    let scale = calibration(&rows);
    let mut pssm = Pssm::of_sequence(query);
    for (position, row) in informed.zip(rows) {
        pssm.scores[position] = row.map(|score| rounded(score * scale));
    }
    pssm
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

fn tally(
    length: usize,
    alignments: &[Alignment],
    weight: impl Fn(&Alignment) -> f32,
) -> Vec<Codes> {
    let mut columns = vec![Codes::default(); length];
    for alignment in alignments {
        let weight = weight(alignment);
        for (column, &code) in columns[alignment.start..].iter_mut().zip(&alignment.codes) {
            column[usize::from(code)] += weight;
        }
    }
    columns
}

fn present(counts: &[f32]) -> usize {
    counts.iter().filter(|&&count| count > 0.0).count()
}

/// What a sequence earns for each code in a column: the kinds share equally, and so do the sequences
/// of a kind. The mean over the sequences is 1 at any depth.
fn shares(counts: &Codes) -> Codes {
    let each_kind = counts.iter().sum::<f32>() / present(counts) as f32;
    counts.map(|count| each_kind / count.max(1.0))
}

/// The number of independent draws that would show as many different amino acids as the more varied
/// half of the columns around `position` does.
fn observations(variety: &[usize], position: usize) -> f32 {
    const REACH: usize = 25;
    static EXPECTED: LazyLock<[f32; MAX_OBSERVATIONS + 1]> = LazyLock::new(|| {
        from_fn(|draws| BACKGROUND.iter().map(|p| 1.0 - (1.0 - p).powi(draws as i32)).sum())
    });
    let mut near =
        variety[position.saturating_sub(REACH)..variety.len().min(position + REACH + 1)].to_vec();
    let middle = near.len() / 2;
    near.select_nth_unstable(middle);
    let mean = near[middle..].iter().sum::<usize>() as f32 / (near.len() - middle) as f32;
    let draws = EXPECTED.partition_point(|&expected| expected <= mean).clamp(1, MAX_OBSERVATIONS);
    let excess = (EXPECTED[draws] - mean) / (EXPECTED[draws] - EXPECTED[draws - 1]);
    draws as f32 - excess.clamp(0.0, 1.0)
}

/// How much likelier each amino acid is in this column than in proteins at large.
fn odds(observed: &Acids, observations: f32) -> Acids {
    static SUBSTITUTIONS: LazyLock<[Acids; Residue::STANDARD]> = LazyLock::new(|| {
        FINE_BLOSUM62.map(|row| row.map(|score| (f32::from(score) / 20.0).exp2()))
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

fn normalised(values: Acids) -> Acids {
    let total: f32 = values.iter().sum();
    values.map(|value| value / total)
}
