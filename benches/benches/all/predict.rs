use criterion::{Criterion, Throughput};
use plastiloc::{Method, Model, Predictor, seq::fasta};

pub fn bench(criterion: &mut Criterion) {
    let proteins = Vec::from_iter(
        plastiloc_benches::examples(1000).into_iter().map(|example| example.protein),
    );
    let mut text = Vec::new();
    proteins.iter().try_for_each(|protein| fasta::write(&mut text, protein)).unwrap();
    let mut group = criterion.benchmark_group("predict");
    group.throughput(Throughput::Elements(proteins.len() as u64));
    group.bench_function("read FASTA", |b| b.iter(|| fasta::Reader::new(&text[..]).count()));
    // The language model has its own benchmark, since it needs a download.
    for &method in Method::ALL.iter().filter(|&&method| method != Method::Esm) {
        let predictor = Predictor::embedded(method).unwrap();
        group.bench_function(method.to_string(), |b| {
            b.iter(|| predictor.predict(&proteins).unwrap())
        });
    }
    group.finish();
    criterion.bench_function("open the default model", |b| {
        b.iter(|| Model::embedded(Method::Default).unwrap())
    });
}
