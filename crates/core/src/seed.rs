use rand::SeedableRng;
use serde::{Deserialize, Serialize};

/// The random generator of every Plastiloc crate: its stream is the same on all platforms.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

/// The root of a tree of random streams. Each tree, fold or model takes its own
/// [`child`](Seed::child), so results do not depend on how work is shared among threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The independent seed of part `index`.
    pub fn child(self, index: usize) -> Self {
        use rand::Rng;
        let mixed = self.generator().next_u64().wrapping_add(index as u64);
        Self(Self(mixed).generator().next_u64())
    }

    /// A generator at the start of this seed's stream.
    pub fn generator(self) -> Generator {
        Generator::seed_from_u64(self.0)
    }
}

#[test]
fn children_of_neighbouring_seeds_all_differ() {
    let children = (0..50).flat_map(|seed| (0..50).map(move |index| Seed(seed).child(index).0));
    assert_eq!(children.collect::<std::collections::HashSet<_>>().len(), 2500);
}
