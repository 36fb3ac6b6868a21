//! From an alignment to probabilities, in O(rows × columns).

use std::ops::Range;

use plastiloc_seq::Residue;
use rayon::prelude::*;

use crate::{
    Alignment, Error, Profile, Result,
    alignment::{Row, row_weights},
    prior::{AFTER_ONE, BACKGROUND, MOVE_PRIOR, posterior_mean, relative_entropy, shares},
    profile::{CHOICES, DD, DM, II, IM, MD, MI, MM, Node, Parameters},
};

/// Counts are scaled down until a match state carries this many bits on average…
const BITS_PER_STATE: f32 = 0.59;
/// …unless a hit to a short profile could then not reach this score.
const BITS_PER_PROFILE: f32 = 45.0;

impl Profile {
    /// Builds a profile in the manner of `hmmbuild`: position-based row weights, a match state
    /// for each column that is at least half full, Dirichlet priors and entropy weighting.
    pub fn from_alignment(alignment: &Alignment) -> Result<Self> {
        let rows = alignment.rows();
        let spans: Vec<_> = rows.iter().map(observed_span).collect();
        let half_full = |weights: &[f32]| -> Vec<usize> {
            let balance = |column: usize| -> f32 {
                let observed = (0..rows.len()).filter(|&row| spans[row].contains(&column));
                observed.map(|row| rows[row][column].map_or(-weights[row], |_| weights[row])).sum()
            };
            let is_used = |column: usize| rows.iter().any(|row| row[column].is_some());
            (0..alignment.width()).filter(|&c| is_used(c) && balance(c) >= 0.0).collect()
        };
        let weights = row_weights(rows, half_full(&vec![1.0; rows.len()]));
        let columns = half_full(&weights);
        if columns.is_empty() {
            return Err(Error::Empty);
        }
        Error::check_limit("match states", columns.len(), Self::MAX_STATES)?;
        let mut counts = vec![Node::default(); columns.len() + 1];
        for ((row, span), weight) in rows.iter().zip(spans).zip(weights) {
            count_path(&mut counts, &path(row, span, &columns), weight);
        }
        let scale = entropy_scale(&counts[1..]);
        let nodes = counts.iter().map(|counts| estimate(counts, scale)).collect();
        Parameters { name: String::new(), nodes }.try_into()
    }
}

/// The nodes of a profile of one sequence, with the same gap costs everywhere.
pub(crate) fn nodes_of_one(sequence: &[Residue]) -> Vec<Node> {
    let node = |residue: &Residue| Node {
        emissions: *AFTER_ONE.get(residue.index()).unwrap_or(&BACKGROUND),
        moves: [0.96, 0.02, 0.02, 0.6, 0.4, 0.6, 0.4],
    };
    [Residue::X].iter().chain(sequence).map(node).collect()
}

/// The columns that a row speaks for. A fragment says nothing about those beyond its ends.
fn observed_span(row: &Row) -> Range<usize> {
    let start = row.iter().position(Option::is_some).unwrap_or(0);
    let end = row.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    if 2 * (end - start) < row.len() { start..end } else { 0..row.len() }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Match(Residue),
    Delete,
    Unobserved,
}

/// A row's state at a node, and the residues that it inserts after it.
struct Step {
    state: State,
    inserts: Vec<Residue>,
}

/// A row's way from the begin state to the end state, both of which count as matches.
fn path(row: &Row, span: Range<usize>, columns: &[usize]) -> Vec<Step> {
    let edge = if span.len() == row.len() { State::Match(Residue::X) } else { State::Unobserved };
    let mut path = Vec::with_capacity(columns.len() + 2);
    let (mut state, mut start) = (edge, 0);
    for &column in columns.iter().chain([&row.len()]) {
        path.push(Step { state, inserts: row[start..column].iter().flatten().copied().collect() });
        start = column + 1;
        state = match row.get(column) {
            None => edge,
            Some(&Some(residue)) => State::Match(residue),
            Some(None) if span.contains(&column) => State::Delete,
            Some(None) => State::Unobserved,
        };
    }
    path.push(Step { state, inserts: Vec::new() });
    // The model has no move between insert and delete, so such a pair becomes a match.
    for node in 1..path.len() - 1 {
        if path[node].state == State::Delete {
            let before = path[node - 1].inserts.pop();
            let after = &mut path[node].inserts;
            let residue = before.or_else(|| (!after.is_empty()).then(|| after.remove(0)));
            path[node].state = residue.map_or(State::Delete, State::Match);
        }
    }
    path
}

fn count_path(counts: &mut [Node], path: &[Step], weight: f32) {
    for (node, [step, next]) in counts.iter_mut().zip(path.array_windows()) {
        if let State::Match(residue) = step.state {
            let shares = shares(residue);
            node.emissions.iter_mut().zip(shares).for_each(|(sum, share)| *sum += weight * share);
        }
        let mut add = |kind: usize, times: usize| node.moves[kind] += weight * times as f32;
        match (step.state, step.inserts.len(), next.state) {
            (State::Unobserved, ..) | (.., State::Unobserved) => {}
            (State::Match(_), 0, State::Match(_)) => add(MM, 1),
            (State::Match(_), 0, State::Delete) => add(MD, 1),
            (State::Delete, _, State::Match(_)) => add(DM, 1),
            (State::Delete, _, State::Delete) => add(DD, 1),
            (State::Match(_), inserts, _) => {
                add(MI, 1);
                add(II, inserts - 1);
                add(IM, 1);
            }
        }
    }
}

/// The factor on all counts at which the match states carry the wanted information.
fn entropy_scale(counts: &[Node]) -> f32 {
    let states = counts.len() as f32;
    let entry_cost = (states * (states + 1.0) / 2.0).log2();
    let wanted = (BITS_PER_STATE * states).max(BITS_PER_PROFILE + entry_cost);
    let is_too_sharp = |scale: f32| {
        let bits = |node: &Node| relative_entropy(&estimate(node, scale).emissions);
        // Summed in order, so that the thread count cannot change the result.
        counts.par_iter().map(bits).collect::<Vec<_>>().iter().sum::<f32>() > wanted
    };
    if !is_too_sharp(1.0) {
        return 1.0;
    }
    let (mut low, mut high) = (1e-6f32, 1.0);
    while high / low > 1.005 {
        let middle = (low * high).sqrt();
        if is_too_sharp(middle) { high = middle } else { low = middle }
    }
    (low * high).sqrt()
}

fn estimate(counts: &Node, scale: f32) -> Node {
    let mut moves = std::array::from_fn(|kind| counts.moves[kind] * scale + MOVE_PRIOR[kind]);
    for choice in CHOICES {
        let total: f32 = moves[choice.clone()].iter().sum();
        moves[choice].iter_mut().for_each(|count| *count /= total);
    }
    Node { emissions: posterior_mean(&counts.emissions.map(|count| count * scale)), moves }
}
