use criterion::Criterion;
use plastiloc::{
    core::{Classifier, Estimator, Samples},
    encode::{Composition, Encoder, Ngrams},
    forest::{BitQueries, BitSamples, Forest, Quipt, Splits},
};

pub fn bench(criterion: &mut Criterion) {
    let examples = plastiloc_benches::examples(2000);
    let labels =
        Vec::from_iter(examples.iter().map(|e| usize::from(e.labels.plastid == Some(true))));
    let mut group = criterion.benchmark_group("forest");
    let forest = Forest { trees: 100, ..Forest::default() };

    let ngrams = Ngrams::bits(&examples);
    let samples = BitSamples::new(&ngrams, &labels).unwrap();
    group.bench_function("n-grams", |b| b.iter(|| Ngrams::bits(&examples)));
    group.bench_function("transpose", |b| b.iter(|| ngrams.transpose()));
    group.bench_function("QuiPT", |b| b.iter(|| Quipt::default().select(&samples).unwrap()));
    group.bench_function("fit bits", |b| b.iter(|| forest.fit_bits(&samples).unwrap()));
    let (model, queries) = (forest.fit_bits(&samples).unwrap(), BitQueries::new(&ngrams));
    group.bench_function("score bits", |b| b.iter(|| model.probabilities(&queries).unwrap()));

    let shares = Composition.encode_all(&examples);
    let samples = Samples::new(shares.view(), &labels).unwrap();
    let random = Forest { splits: Splits::Random, ..forest.clone() };
    group.bench_function("fit dense", |b| b.iter(|| forest.fit(&samples).unwrap()));
    group.bench_function("fit random splits", |b| b.iter(|| random.fit(&samples).unwrap()));
    let model = forest.fit(&samples).unwrap();
    group.bench_function("score dense", |b| b.iter(|| model.probabilities(shares.view()).unwrap()));
}
