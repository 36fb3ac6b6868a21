use plastiloc_core::conformance;
use plastiloc_forest::{ClassWeights, Forest, Splits};

#[test]
fn every_kind_of_forest_conforms() {
    let forest = Forest { trees: 30, ..Forest::default() };
    conformance::check(&forest);
    conformance::check(&Forest { class_weights: ClassWeights::Balanced, ..forest.clone() });
    conformance::check(&Forest { splits: Splits::Random, bootstrap: false, ..forest });
}
