//! SChloro's experiments. Each protein's profile is built once for each database.

mod benchmark;
mod measures;

use std::path::PathBuf;

use anyhow::{Context, Result};
use plastiloc::{
    Example, Table,
    align::{Index, Settings},
    methods::schloro::{Layers, Profiles, Schloro, Signal, Site, Site::*},
    metrics::{Binary, auc, bootstrap, roc},
    report::{self, Cell, Document, Plot, cells},
};

use self::{
    benchmark::{Ablation, Benchmark, Described, Evidence, Tested},
    measures::{Calls, MULTI_LABEL},
};
use crate::{
    datasets::Datasets,
    results::{Results, interval},
    train::schloro::{annotate, annotation_sources, thin},
};

#[derive(clap::Args, Default)]
pub struct Experiment {
    /// Test on MSchlo578 alone, with profiles from this database, such as all of Swiss-Prot
    #[arg(long, value_name = "FASTA")]
    database: Option<PathBuf>,
}

impl Experiment {
    pub fn run(self, data: &Datasets, results: &Results) -> Result<()> {
        let sources = annotation_sources(data)?;
        let annotated = |table| annotate(table, &sources);
        let scexp = annotated(data.swissprot("scexp-rebuilt")?);
        let s60 = annotated(data.swissprot("s60-rebuilt")?);
        let (mschlo, novel) = (data.benchmark("mschlo578")?, data.benchmark("novel122")?);
        let mschlo = mschlo.map(annotated);
        let tested = [&scexp, &s60].into_iter().chain(&mschlo).chain(&novel);
        let outside = unrelated_membrane_proteins(data, tested)?;
        let small = Profiles::Database(Schloro::embedded_database()?.into());
        let introduce = |title, option, profiles: String| {
            let mut document = Document::new(title);
            document.code(format!("cargo xtask reproduce schloro --data DIR{option}")).text(format!(
                "Profiles come from {profiles}; the paper searched all of Swiss-Prot with PSI-BLAST. \
                 Both layers are tuned inside each fold. The first layer learns from the signals on \
                 record for the training proteins, and from {} membrane proteins with no relative in \
                 any of the benchmarks. Brackets hold 95% bootstrap intervals.",
                outside.len(),
            ));
            document
        };
        let small_outside = Described::new(&outside, &small)?;

        if let Some(fasta) = &self.database {
            let mschlo = mschlo.context("benchmarks/mschlo578.tsv.gz is not under --data")?;
            let large = Profiles::from_fasta(fasta)?;
            let source = format!("a database of {}", size(&large));
            let mut document =
                introduce("SChloro with a large database", " --database FASTA", source);
            let on_small =
                Benchmark::new(&mschlo, &small_outside, &small)?.plan("fold", false).fit()?;
            let outside = Described::new(&outside, &large)?;
            let benchmark = Benchmark::new(&mschlo, &outside, &large)?;
            let novel = novel.map(|novel| Described::new(&novel.examples, &large)).transpose()?;
            multi_label_comparison(&benchmark, novel.as_ref(), Some(&on_small), &mut document)?;
            return results.publish("schloro-database", &document);
        }

        let source = format!("the embedded database of {}", size(&small));
        let mut document = introduce("SChloro (Savojardo et al. 2017)", "", source);
        if sources.is_empty() {
            document.text(
                "The benchmark data is missing, so only the committed Swiss-Prot tables are tested. \
                 They record no transit peptides or membrane types for the first layer to learn.",
            );
        }
        if let Some(mschlo) = &mschlo {
            let benchmark = Benchmark::new(mschlo, &small_outside, &small)?;
            let novel = novel.map(|novel| Described::new(&novel.examples, &small)).transpose()?;
            multi_label_comparison(&benchmark, novel.as_ref(), None, &mut document)?;
        }
        ablation(&Benchmark::new(&scexp, &small_outside, &small)?, &mut document)?;
        single_label_comparison(&Benchmark::new(&s60, &small_outside, &small)?, &mut document)?;
        results.publish("schloro", &document)
    }
}

fn size(profiles: &Profiles) -> String {
    match profiles {
        Profiles::Database(index) => format!("{} proteins", index.sequences().len()),
        Profiles::Folder(folder) => folder.display().to_string(),
    }
}

fn unrelated_membrane_proteins<'a>(
    data: &Datasets,
    tested: impl Iterator<Item = &'a Table>,
) -> Result<Vec<Example>> {
    let index = Index::new(tested.flat_map(|table| &table.examples))?;
    let mut examples = data.benchmark("membrane-types")?.unwrap_or_default().examples;
    examples.retain(|example| index.search(example.as_ref(), Settings::SENSITIVE).is_empty());
    Ok(thin(examples))
}

fn titled(name: impl Into<Cell>, cells: impl IntoIterator<Item: Into<Cell>>) -> Vec<Cell> {
    [name.into()].into_iter().chain(cells.into_iter().map(Into::into)).collect()
}

fn by_site(title: &str, first: &str, scheme: &[Site]) -> report::Table {
    let sites = scheme.iter().map(Site::to_string);
    report::Table::new(title, [first.into()].into_iter().chain(sites).chain(["overall".into()]))
}

fn published<const N: usize>(figures: [f64; N]) -> [Cell; N] {
    figures.map(|figure| Cell::decimals(figure, 2))
}

/// `on_small` has each fold's layers as trained on other profiles than those being tested.
fn multi_label_comparison(
    mschlo: &Benchmark<'_>,
    novel: Option<&Described>,
    on_small: Option<&[Layers]>,
    document: &mut Document,
) -> Result<()> {
    const SCHEME: [Site; 5] = [Envelope, Stroma, ThylakoidLumen, ThylakoidMembrane, Plastoglobule];
    let mut table = report::Table::new("", ["test", "proteins"].into_iter().chain(MULTI_LABEL));
    let mut add = |test: &str, tested: Vec<Tested<'_>>| {
        let calls = Calls::new(&tested, &SCHEME);
        table.row(cells![test, calls.proteins()].into_iter().chain(calls.multi_label()));
    };
    let (random, families) = (mschlo.plan("fold", false), mschlo.plan("family_fold", true));
    let fitted = random.fit()?;
    add("ten folds", random.cross_validation(&fitted)?);
    if let Some(fitted) = on_small {
        add("ten folds, trained with the embedded database", random.cross_validation(fitted)?);
    }
    add("jackknife", random.jackknife(&fitted)?);
    add("five family folds", families.cross_validation(&families.fit()?)?);
    add("self-consistency", random.self_consistency()?);
    if let Some(novel) = novel {
        add("Novel122", mschlo.test_on(novel)?);
    }
    for (method, figures) in [
        ("paper: SChloro, jackknife", [0.74, 0.76, 0.78, 0.78, 0.78]),
        ("paper: MultiP-SChlo, jackknife", [0.56, 0.63, 0.64, 0.71, 0.67]),
    ] {
        table.row(cells![method, 578].into_iter().chain(published(figures)));
    }
    document.heading("MSchlo578 (Table 6)").text(
        "The paper's own set, with five compartments. The jackknife refits both layers without each \
         protein, with the settings tuned without its fold. Novel122 is an independent set, tested \
         after training on MSchlo578.",
    );
    document.table(table);
    Ok(())
}

fn ablation(scexp: &Benchmark<'_>, document: &mut Document) -> Result<()> {
    use Signal::*;
    const SCHEME: [Site; 6] =
        [InnerMembrane, OuterMembrane, Stroma, ThylakoidLumen, ThylakoidMembrane, Plastoglobule];
    #[rustfmt::skip]
    let variants = [
        ("basic", Evidence::Predicted(&[]),
            [0.48, 0.56, 0.56, 0.61, 0.59], [0.33, 0.26, 0.60, 0.61, 0.57, 0.48, 0.58]),
        ("+ targeting", Evidence::Predicted(&[Transit, ThylakoidTransit]),
            [0.62, 0.75, 0.76, 0.90, 0.83], [0.62, 0.57, 0.89, 0.89, 0.82, 0.80, 0.89]),
        ("+ membrane", Evidence::Predicted(&[SinglePass, MultiPass, Peripheral]),
            [0.60, 0.74, 0.75, 0.89, 0.82], [0.67, 0.65, 0.84, 0.85, 0.83, 0.75, 0.85]),
        ("+ both", Evidence::Predicted(Signal::ALL),
            [0.63, 0.77, 0.79, 0.93, 0.85], [0.66, 0.63, 0.90, 0.89, 0.84, 0.81, 0.91]),
        ("+ both, observed", Evidence::Observed,
            [0.73, 0.82, 0.84, 0.93, 0.89], [0.81, 0.75, 0.97, 0.97, 0.92, 0.86, 0.96]),
    ];
    let Ablation { tested, signals } = scexp.plan("fold", true).ablation(&variants.map(|v| v.1))?;

    let mut multi = report::Table::new("Multi-label", ["features"].into_iter().chain(MULTI_LABEL));
    let mut single = by_site("Single-label", "features", &SCHEME);
    for ((name, _, paper_multi, paper_single), tested) in variants.into_iter().zip(tested) {
        let (calls, paper) = (Calls::new(&tested, &SCHEME), format!("paper: {name}"));
        multi.row(titled(name, calls.multi_label())).row(titled(&paper, published(paper_multi)));
        single.row(titled(name, calls.single_label(&SCHEME)));
        single.row(titled(&paper, published(paper_single)));
    }
    document.heading("Feature ablation (Table 3)").text(
        "SCEXP2016 (367 proteins with experimental evidence) cannot be obtained. scexp-rebuilt takes \
         the six compartments from Gene Ontology terms of 2014, which are noisier, and has ten folds \
         that keep families whole. Basic is the mean profile and hydropathy. An observed signal that \
         is not on record is given as 0.5, and whether it is on record says something too. As in \
         the paper, a single-label figure counts a compartment as found whatever else was called.",
    );
    document.table(multi).table(single);
    first_layer(&signals, document);
    Ok(())
}

fn first_layer(signals: &[Vec<(bool, f32)>], document: &mut Document) {
    let paper = [[0.85, 0.76], [0.94, 0.70], [0.82, 0.47], [0.93, 0.67], [0.80, 0.37]];
    let mut table = report::Table::new("", ["signal", "yes", "no", "AUC", "paper", "MCC", "paper"]);
    let mut curves = Vec::new();
    for ((signal, scored), paper) in Signal::ALL.iter().zip(signals).zip(paper) {
        let yes = scored.iter().filter(|(truth, _)| *truth).count();
        let [paper_auc, paper_mcc] = published(paper);
        let mcc = bootstrap(scored, |scored| Binary::at_threshold(scored, 0.5).mcc());
        let (auc, mcc) = (interval(bootstrap(scored, auc)), interval((yes > 0).then_some(mcc)));
        table.row(cells![
            signal.to_string(),
            yes,
            scored.len() - yes,
            auc,
            paper_auc,
            mcc,
            paper_mcc
        ]);
        curves.extend((yes > 0).then(|| (signal.to_string(), roc(scored))));
    }
    document.heading("First layer (Table 4)").text(
        "The same folds, on the proteins whose signal is on record. Many records are UniProt's own \
         predictions, and a soluble protein has no membrane type, so it is not among the negatives.",
    );
    document.table(table);
    if !curves.is_empty() {
        let plot = Plot::lines("First layer", "False positive rate", "Sensitivity", curves);
        document.plot("signals", plot.diagonal());
    }
}

fn single_label_comparison(s60: &Benchmark<'_>, document: &mut Document) -> Result<()> {
    const SCHEME: [Site; 4] = [Envelope, Stroma, ThylakoidLumen, ThylakoidMembrane];
    let plan = s60.plan("fold", false);
    let calls = Calls::new(&plan.jackknife(&plan.fit()?)?, &SCHEME);
    let mut table = by_site("", "method", &SCHEME);
    table.row(titled("ours, every call", calls.single_label(&SCHEME)));
    table.row(titled("ours, the likeliest call", calls.likeliest().single_label(&SCHEME)));
    for (method, figures) in [
        ("SChloro", [0.93, 0.96, 0.98, 0.89, 0.90]),
        ("MultiP-SChlo", [0.73, 0.96, 0.61, 1.0, 0.89]),
        ("SubChlo", [0.40, 0.67, 0.43, 0.84, 0.67]),
        ("ChloroRF", [0.48, 0.57, 0.39, 0.88, 0.67]),
        ("SubIdent", [0.80, 0.86, 0.64, 0.98, 0.89]),
        ("BS-KNN", [0.48, 0.74, 0.78, 0.85, 0.76]),
    ] {
        table.row(titled(format!("paper: {method}"), published(figures)));
    }
    document.heading("S60 (Table 5)").text(
        "By jackknife. S60 (262 proteins) cannot be obtained; ours are figures on s60-rebuilt, which \
         follows its recipe on Swiss-Prot of 2014.",
    );
    document.table(table);
    Ok(())
}
