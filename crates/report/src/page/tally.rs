use super::{Call, Entry};

/// Counts over every protein, listed or not.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub plastid: Calls,
    pub other: Calls,
    pub unscored: u64,
    pub flagged: u64,
    /// In the order of [`Compartment`](super::Compartment).
    pub compartments: [Calls; 5],
}

/// How often one answer was given, and how surely.
#[derive(Debug, Default)]
pub(super) struct Calls {
    pub count: u64,
    /// Those with a probability of at least 0.9, of at least 0.7, and of less.
    pub levels: [u64; 3],
}

impl Tally {
    pub fn add(&mut self, entry: &Entry) {
        self.flagged += u64::from(!entry.flags.is_empty());
        match entry.call {
            Call::Unscored => self.unscored += 1,
            Call::Other => self.other.add(entry.p_plastid.map(|p| 1.0 - p)),
            Call::Plastid => {
                self.plastid.add(entry.p_plastid);
                if let Some(&first) = entry.compartments.first() {
                    self.compartments[first as usize].add(entry.p_compartment);
                }
            }
        }
    }

    pub fn total(&self) -> u64 {
        self.plastid.count + self.other.count + self.unscored
    }

    /// Plastid proteins without a compartment.
    pub fn unplaced(&self) -> u64 {
        self.plastid.count - self.compartments.iter().map(|calls| calls.count).sum::<u64>()
    }
}

impl Calls {
    fn add(&mut self, probability: Option<f64>) {
        self.count += 1;
        match probability {
            Some(0.9..) => self.levels[0] += 1,
            Some(0.7..) => self.levels[1] += 1,
            Some(_) => self.levels[2] += 1,
            None => {}
        }
    }

    pub fn has_probabilities(&self) -> bool {
        self.levels != [0; 3]
    }

    pub fn percent_of(&self, whole: u64) -> String {
        format!("{:.1}%", 100.0 * self.count as f64 / whole.max(1) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::Compartment::{Envelope, Stroma};

    #[test]
    fn counts_the_likeliest_compartment_and_the_probability_of_the_answer_given() {
        let mut tally = Tally::default();
        for p in [0.1, 0.3, 0.301] {
            tally.add(&Entry { call: Call::Other, p_plastid: Some(p), ..Entry::default() });
        }
        let plastid = Entry { call: Call::Plastid, ..Entry::default() };
        tally.add(&plastid);
        tally.add(&Entry {
            compartments: vec![Stroma, Envelope],
            p_compartment: Some(0.7),
            ..plastid
        });
        assert_eq!(tally.other.levels, [1, 1, 1]);
        assert_eq!(tally.compartments.each_ref().map(|calls| calls.count), [0, 1, 0, 0, 0]);
        assert_eq!(tally.compartments[1].levels, [0, 1, 0]);
        assert_eq!((tally.total(), tally.unplaced()), (5, 1));
        assert!(!tally.plastid.has_probabilities());
    }
}
