use plastiloc_core::{ClassWeights, Error, Result, Seed};
use serde::{Deserialize, Serialize};

use crate::{Kernel, Storage};

/// The settings of a C-support vector classifier, with one machine for each pair of classes.
///
/// [`fit`](crate::Estimator::fit) gives a model with probabilities;
/// [`fit_machines`](Self::fit_machines) gives decision values and votes in a fraction of the time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    /// The similarity of two samples. The default is RBF with γ = 1, which is worth tuning.
    pub kernel: Kernel,
    /// The cost of a margin error. A sample's own is this times its class's weight and its weight.
    pub c: f32,
    /// Factors on `c` by class.
    pub class_weights: ClassWeights,
    /// Decides the folds on which probabilities are calibrated.
    pub seed: Seed,
    /// The number of those folds.
    pub calibration_folds: usize,
    /// Solving ends when no pair of samples violates the optimality conditions by this much.
    pub tolerance: f32,
    /// The SMO steps that one machine may take before [`Error::NotConverged`].
    pub max_iterations: u64,
    /// The most memory to spend on kernel values. Shrinking adds up to 90 MB a thread.
    pub cache_bytes: usize,
    /// How the model keeps its support vectors.
    pub storage: Storage,
}

impl Default for Svm {
    fn default() -> Self {
        Self {
            kernel: Kernel::Rbf { gamma: 1.0 },
            c: 1.0,
            class_weights: ClassWeights::Uniform,
            seed: Seed::default(),
            calibration_folds: 5,
            tolerance: 1e-3,
            max_iterations: 20_000_000,
            cache_bytes: 1 << 30,
            storage: Storage::Bits16,
        }
    }
}

impl Svm {
    pub(crate) fn check(&self) -> Result<()> {
        self.kernel.check()?;
        Error::require(is_positive(self.c), "c", "positive and finite")?;
        Error::require(is_positive(self.tolerance), "tolerance", "positive and finite")
    }
}

pub(crate) fn is_positive(value: f32) -> bool {
    value.is_finite() && value > 0.0
}
