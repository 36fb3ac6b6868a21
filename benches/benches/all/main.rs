//! One module per crate.

mod align;
mod esm;
mod forest;
mod hmm;
mod predict;
mod svm;

fn main() {
    let mut criterion = criterion::Criterion::default().sample_size(10).configure_from_args();
    for bench in [predict::bench, svm::bench, forest::bench, hmm::bench, align::bench, esm::bench] {
        bench(&mut criterion);
    }
    criterion.final_summary();
}
