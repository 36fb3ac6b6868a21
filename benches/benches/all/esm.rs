use criterion::Criterion;
use plastiloc_esm::{Checkpoint, Esm, Hub, Precision};

/// Runs only if the 8M model is already in the cache.
pub fn bench(criterion: &mut Criterion) {
    let cached = |hub| Hub { offline: true, ..hub }.fetch(&Checkpoint::ESM2_8M, |_, _| ());
    let Ok(folder) = Hub::from_env().and_then(cached) else {
        eprintln!("esm: skipped until `cargo xtask bench esm` has fetched the weights");
        return;
    };
    let proteins = plastiloc_benches::examples(16);
    let mut group = criterion.benchmark_group("esm");
    for precision in [Precision::Reduced, Precision::Full] {
        let load = || Esm::load(&folder, precision).unwrap();
        group.bench_function(format!("load {precision:?}"), |b| b.iter(load));
        let model = load();
        let embed = || model.embed_each(&proteins, |_, rows| rows.sum());
        group.bench_function(format!("embed {precision:?}"), |b| b.iter(embed));
    }
}
