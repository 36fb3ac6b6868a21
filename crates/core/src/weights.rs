use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// What each class counts for. These weights multiply the samples' own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum ClassWeights {
    /// 1 for every class.
    #[default]
    Uniform,
    /// Inversely proportional to the class's size, and 1 if all sizes are equal.
    Balanced,
    /// One positive weight for each class. SVMlight's `-j J` is `vec![1.0, J]`.
    Given(Vec<f32>),
}

impl ClassWeights {
    /// The weight of each of `classes`, given each sample's class.
    pub fn resolve(&self, labels: &[usize], classes: usize) -> Result<Vec<f32>> {
        match self {
            Self::Uniform => Ok(vec![1.0; classes]),
            Self::Balanced => {
                let sizes = class_sizes(labels, classes);
                let present = sizes.iter().filter(|&&size| size > 0).count();
                let even = labels.len() as f32 / present as f32;
                Ok(sizes.iter().map(|&size| even / size.max(1) as f32).collect())
            }
            Self::Given(weights) => {
                Error::check_size("class weights", classes, weights.len())?;
                let positive = weights.iter().all(|weight| weight.is_finite() && *weight > 0.0);
                Error::require(positive, "class_weights", "positive and finite")?;
                Ok(weights.clone())
            }
        }
    }
}

/// The number of samples in each of `classes`; higher labels are not counted.
pub fn class_sizes(labels: &[usize], classes: usize) -> Vec<usize> {
    let mut sizes = vec![0; classes];
    labels.iter().filter(|&&label| label < classes).for_each(|&label| sizes[label] += 1);
    sizes
}

#[test]
fn balanced_classes_weigh_the_same_in_total() {
    let weights = ClassWeights::Balanced.resolve(&[0, 0, 0, 2], 3).unwrap();
    assert_eq!([weights[0] * 3.0, weights[2]], [2.0, 2.0]);
}
