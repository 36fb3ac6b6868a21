//! HMMER3's text format, which stores each probability as its negative natural logarithm.

use std::io::{BufRead, Read};

use plastiloc_seq::Residue;

use crate::{
    Error, Profile, Result,
    prior::{BACKGROUND, PerAcid},
    profile::{Node, Parameters},
};

const MAX_LINE_BYTES: u64 = 1 << 16;
const ALPHABET: &[u8; Residue::STANDARD] = b"ACDEFGHIKLMNPQRSTVWY";

impl Profile {
    /// Reads every profile of a HMMER3 text file, such as `hmmbuild` writes or Pfam distributes.
    ///
    /// A line may have 64 KiB, and a profile [`MAX_STATES`](Self::MAX_STATES) match states.
    pub fn read_hmmer(reader: impl BufRead) -> Result<Vec<Self>> {
        let mut lines = Lines { reader, text: String::new(), number: 0 };
        let mut profiles = Vec::new();
        while lines.advance()? || profiles.is_empty() {
            profiles.push(lines.profile()?);
        }
        Ok(profiles)
    }
}

struct Lines<R> {
    reader: R,
    text: String,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Moves to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool> {
        loop {
            self.text.clear();
            self.number += 1;
            let read = self.reader.by_ref().take(MAX_LINE_BYTES).read_line(&mut self.text);
            let bytes = read.map_err(|cause| Error::Read { line: self.number, cause })?;
            self.require((bytes as u64) < MAX_LINE_BYTES, "a line shorter than 64 KiB")?;
            if bytes == 0 || !self.text.trim().is_empty() {
                return Ok(bytes > 0);
            }
        }
    }

    fn next(&mut self) -> Result<()> {
        let more = self.advance()?;
        self.require(more, "the rest of the profile, but the file ends")
    }

    fn error(&self, expected: &'static str) -> Error {
        Error::Format { line: self.number, expected }
    }

    fn require(&self, holds: bool, expected: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(expected)) }
    }

    fn word(&self, index: usize) -> &str {
        self.text.split_whitespace().nth(index).unwrap_or_default()
    }

    fn probabilities<const N: usize>(&self, skip: usize) -> Result<[f32; N]> {
        let mut words = self.text.split_whitespace().skip(skip);
        let mut values = [0.0; N];
        for value in &mut values {
            let cost = match words.next() {
                Some("*") => Some(f32::INFINITY),
                word => word.and_then(|word| word.parse().ok()).filter(|&cost: &f32| cost >= 0.0),
            };
            *value = (-cost.ok_or_else(|| self.error("a full row of probabilities"))?).exp();
        }
        Ok(values)
    }

    /// The name and the number of match states. Stops on the `HMM` line.
    fn header(&mut self) -> Result<(String, usize)> {
        self.require(self.word(0).starts_with("HMMER3/"), "a header such as HMMER3/f")?;
        let (mut name, mut states) = (String::new(), 0);
        while self.word(0) != "HMM" {
            self.next()?;
            match (self.word(0), self.word(1)) {
                ("NAME", word) => name = word.to_owned(),
                ("LENG", word) => states = word.parse().unwrap_or(0),
                ("ALPH", word) => self.require(word.eq_ignore_ascii_case("amino"), "ALPH amino")?,
                _ => {}
            }
        }
        let is_usable = (1..=Profile::MAX_STATES).contains(&states);
        self.require(is_usable, "LENG between 1 and 100000 before this line")?;
        Ok((name, states))
    }

    fn profile(&mut self) -> Result<Profile> {
        let (name, states) = self.header()?;
        self.next()?; // The names of the moves.
        self.next()?;
        if self.word(0) == "COMPO" {
            self.next()?;
        }
        let mut nodes = vec![self.node(BACKGROUND)?];
        for state in 1..=states {
            self.next()?;
            self.require(self.word(0).parse() == Ok(state), "the number of the next match state")?;
            let listed: PerAcid = self.probabilities(1)?;
            let mut emissions = PerAcid::default();
            let acids = ALPHABET.iter().filter_map(|&letter| Residue::from_letter(letter));
            acids.zip(listed).for_each(|(acid, p)| emissions[acid.index()] = p);
            self.next()?;
            nodes.push(self.node(emissions)?);
        }
        self.next()?;
        self.require(self.word(0) == "//", "// after the last match state")?;
        Parameters { name, nodes }.try_into()
    }

    /// Reads a node's moves, starting on its insert emissions, which scoring does not use.
    fn node(&mut self, emissions: PerAcid) -> Result<Node> {
        self.next()?;
        let node = Node { emissions, moves: self.probabilities(0)? };
        self.require(node.is_valid(), "a node whose probabilities sum to 1")?;
        Ok(node)
    }
}
