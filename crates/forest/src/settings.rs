use ndarray::Array2;
use plastiloc_core::{ClassWeights, Error, Result, Seed};

use crate::trees::MAX_TREES;

/// The settings of a probability forest. The defaults are those of the R package ranger.
#[derive(Debug, Clone, PartialEq)]
pub struct Forest {
    /// The number of trees; 500 by default.
    pub trees: usize,
    /// How many features are drawn at each node; by default the square root of their number.
    /// More than there are means all.
    pub features_per_split: Option<usize>,
    /// A node with at most this many drawn samples is not split; 10 by default.
    pub min_node_size: usize,
    /// What each class counts for, in the splits and in the leaves.
    pub class_weights: ClassWeights,
    /// How a dense feature's threshold is chosen.
    pub splits: Splits,
    /// Whether each tree draws its samples with replacement (the default) or sees them all.
    pub bootstrap: bool,
    /// The root of all random choices.
    pub seed: Seed,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            trees: 500,
            features_per_split: None,
            min_node_size: 10,
            class_weights: ClassWeights::Uniform,
            splits: Splits::Best,
            bootstrap: true,
            seed: Seed::default(),
        }
    }
}

/// How the threshold of each drawn feature is chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Splits {
    /// The one that lowers Gini impurity most.
    #[default]
    Best,
    /// One at random within the node's range: extremely randomised trees.
    Random,
}

/// A model, with what growing it revealed.
#[derive(Debug, Clone)]
pub struct Grown<M> {
    /// The fitted model.
    pub model: M,
    /// Each training sample's class probabilities, from the trees that did not draw it. A sample
    /// that every tree drew gets the classes' shares of the training set.
    pub out_of_bag: Array2<f32>,
    /// Each feature's Gini importance: the fall in weighted impurity at its splits, per tree.
    pub importance: Vec<f32>,
}

impl Forest {
    pub(crate) fn validate(&self) -> Result<()> {
        Error::require((1..=MAX_TREES).contains(&self.trees), "trees", "from 1 to 65,536")?;
        Error::require(self.features_per_split != Some(0), "features_per_split", "at least 1")
    }
}
