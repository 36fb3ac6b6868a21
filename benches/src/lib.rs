//! Inputs for the criterion benchmarks: `cargo bench -p plastiloc-benches -- FILTER`.

use plastiloc::{Example, Table};

/// About `count` Swiss-Prot plant proteins, drawn evenly from the committed table.
pub fn examples(count: usize) -> Vec<Example> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/swissprot/plants-labelled.tsv.gz");
    let all = Table::read(path).expect("the fixture is readable").examples;
    let step = (all.len() / count.max(1)).max(1);
    all.into_iter().step_by(step).take(count).collect()
}
