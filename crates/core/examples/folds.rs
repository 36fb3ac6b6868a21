//! Splits twelve samples into three folds that keep their groups whole.

use plastiloc_core::{Folds, Seed};

fn main() -> plastiloc_core::Result<()> {
    let labels = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1];
    let groups = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5];
    for (train, test) in Folds::grouped(&labels, &groups, 3, Seed(1))?.splits() {
        println!("train {train:?}, test {test:?}");
    }
    Ok(())
}
