use criterion::Criterion;
use plastiloc::{
    core::{Estimator, Samples, Seed},
    encode::Encoder,
    methods::plpred::{Dataset, Encoding, Phase},
    svm::{Grid, Svm},
};

pub fn bench(criterion: &mut Criterion) {
    let examples = plastiloc_benches::examples(3000);
    let data = Dataset::new(Phase::Plastid, &examples).unwrap();
    let features = Encoding::Dipeptide.encode_all(&data.examples);
    let samples = Samples::new(features.view(), &data.classes).unwrap();
    let svm = Phase::Plastid.svm(Encoding::Dipeptide);
    let (machines, folds) =
        (svm.fit_machines(&samples).unwrap(), samples.folds(5, Seed(1)).unwrap());
    let cramped = Svm { cache_bytes: 4 << 20, ..svm.clone() };
    let grid = Grid { gammas: vec![16.0, 64.0, 256.0], costs: vec![1.0, 4.0, 16.0] };

    let mut group = criterion.benchmark_group("svm");
    group.bench_function("fit", |b| b.iter(|| svm.fit_machines(&samples).unwrap()));
    group.bench_function("fit in 4 MB", |b| b.iter(|| cramped.fit_machines(&samples).unwrap()));
    group.bench_function("fit with probabilities", |b| b.iter(|| svm.fit(&samples).unwrap()));
    group.bench_function("predict", |b| b.iter(|| machines.predict(features.view()).unwrap()));
    group
        .bench_function("3 × 3 grid", |b| b.iter(|| svm.search(&grid, &samples, &folds).unwrap()));
    group.finish();
}
