use criterion::Criterion;
use plastiloc::hmm::{Alignment, Profile};

pub fn bench(criterion: &mut Criterion) {
    let (family, proteins) = (plastiloc_benches::examples(40), plastiloc_benches::examples(2000));
    let alignment = Alignment::progressive(&family).unwrap();
    let profile = Profile::from_alignment(&alignment).unwrap();
    let mut group = criterion.benchmark_group("hmm");
    group.bench_function("align", |b| b.iter(|| Alignment::progressive(&family).unwrap()));
    group.bench_function("build", |b| b.iter(|| Profile::from_alignment(&alignment).unwrap()));
    group.bench_function("score", |b| b.iter(|| profile.score_all(&proteins)));
}
