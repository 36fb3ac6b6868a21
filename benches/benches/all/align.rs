use criterion::Criterion;
use plastiloc::align::{Index, Iterations, Settings, Targets, identities};
use plastiloc_benches::examples;

pub fn bench(criterion: &mut Criterion) {
    let mut references = examples(3050);
    let queries: Vec<_> = (0..50).map(|query| references.remove(query * 60)).collect();
    let index = Index::new(&references).expect("a small database");
    let targets = Targets::new(&references).expect("a small database");

    let mut group = criterion.benchmark_group("align");
    group.bench_function("index 3000", |b| b.iter(|| Index::new(&references)));
    group.bench_function("exact 1 x 3000", |b| b.iter(|| targets.scores(queries[0].as_ref())));
    for settings in [Settings::FAST, Settings::SENSITIVE, Settings::THOROUGH] {
        let search =
            || Vec::from_iter(queries.iter().map(|query| index.search(query.as_ref(), settings)));
        let name = format!("{:?} search 50 x 3000", settings.sensitivity).to_lowercase();
        group.bench_function(name, |b| b.iter(search));
    }
    group.bench_function("profiles 50 x 3000", |b| {
        b.iter(|| index.profiles(&queries, Iterations::default()))
    });
    group.bench_function("global identity 50 x 50", |b| b.iter(|| identities(&queries, &queries)));
    group.finish();
}
