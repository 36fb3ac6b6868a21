//! Generated proteins for the tests.

use plastiloc_core::{Generator, Seed};
use plastiloc_seq::Residue;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

use crate::scoring::BACKGROUND;

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn letters(sequence: &[Residue]) -> Vec<u8> {
    sequence.iter().map(|residue| residue.letter() as u8).collect()
}

pub struct Source(Generator);

impl Source {
    pub fn new(seed: u64) -> Self {
        Self(Seed(seed).generator())
    }

    fn residue(&mut self) -> Residue {
        let mut left: f32 = self.0.random();
        let acid = BACKGROUND.iter().position(|share| {
            left -= share;
            left < 0.0
        });
        Residue::ALL[acid.unwrap_or(0)]
    }

    pub fn protein(&mut self, length: usize) -> Vec<Residue> {
        (0..length).map(|_| self.residue()).collect()
    }

    pub fn proteins(&mut self, count: usize, lengths: std::ops::Range<usize>) -> Vec<Vec<Residue>> {
        let mut one = || {
            let length = self.0.random_range(lengths.clone());
            self.protein(length)
        };
        (0..count).map(|_| one()).collect()
    }

    /// A relative that keeps about `identity` of the residues, with a gap for every 25 changes.
    pub fn relative(&mut self, parent: &[Residue], identity: f64) -> Vec<Residue> {
        let (mut child, mut position) = (Vec::new(), 0);
        while let Some(&residue) = parent.get(position) {
            position += 1;
            let gap = self.0.random_range(1..8);
            match (self.0.random_bool(identity), self.0.random_range(0..50)) {
                (true, _) => child.push(residue),
                (false, 0) => position += gap,
                (false, 1) => child.extend(self.protein(gap + 1)),
                (false, _) => child.push(self.residue()),
            }
        }
        child
    }
}
