//! The SVM's speed beside scikit-learn-intelex.

pub mod agreement;
mod problem;

use anyhow::Result;
use ndarray::s;
use plastiloc::{
    core::Seed,
    methods::plpred::Encoding,
    report::{Cell, Document, Table, cells},
    svm::{Grid, Kernel, Svm},
};
use serde::Deserialize;
use serde_json::json;

use self::problem::{Problem, plants, share_alike};
use super::{Bench, timing::best_time};

const GAMMA: f32 = 265.0;
const COST: f32 = 6.0;
const COLUMNS: [&str; 5] = ["work", "plastiloc-svm", "peer", "speed-up", "same calls %"];

/// What the peer's script answers.
#[derive(Deserialize)]
struct Peer {
    fit: f64,
    predict: f64,
    calls: Vec<Vec<usize>>,
}

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let (source, examples) = plants(&bench.data)?;
    let small = Problem::encoded(&examples, Encoding::Dipeptide);
    let large = Problem::encoded(&problem::mutants(&examples, 10), Encoding::Dipeptide);
    document.code("cargo xtask bench svm").text(format!(
        "Plastid or not from the 400 dipeptides of {source}, with an RBF kernel, γ = {GAMMA}, \
         C = {COST}, tolerance 0.001 and a 1 GiB cache on both sides. The peer is \
         scikit-learn-intelex on float32. The large problem has ten variants of each protein, with \
         30% of the residues replaced at random. Short runs are the best of up to five."
    ));
    let mut table = Table::new("Seconds", COLUMNS);
    let svm = Svm { kernel: Kernel::Rbf { gamma: GAMMA }, c: COST, ..Svm::default() };
    for problem in [&small, &large] {
        let (samples, count) = (problem.samples()?, problem.classes.len());
        let step = count / small.classes.len();
        let queries = problem.features.slice(s![..;step, ..]).as_standard_layout().into_owned();
        let (machines, fit) = best_time(|| svm.fit_machines(&samples))?;
        let (calls, predict) = best_time(|| machines.predict(queries.view()))?;
        let rows = ((0..count).collect(), (0..count).step_by(step).collect());
        let peer = ask_peer(bench, problem, rows, &[(GAMMA, COST)])?;
        let beside = |seconds: fn(&Peer) -> f64| {
            peer.as_ref().map(|peer| (seconds(peer), share_alike(&calls, &peer.calls[0])))
        };
        table.row(row(format!("train on {count}"), fit, beside(|peer| peer.fit)));
        let work =
            format!("predict {} with {} support vectors", calls.len(), machines.support_vectors());
        table.row(row(work, predict, beside(|peer| peer.predict)));
    }
    document.table(table);
    Ok(())
}

pub fn grid(bench: &Bench, document: &mut Document) -> Result<()> {
    let (source, examples) = plants(&bench.data)?;
    let (small, svm) = (Problem::encoded(&examples, Encoding::Dipeptide), Svm::default());
    let powers = |first: f32| Vec::from_iter((0..10).map(|power| first * 2f32.powi(power)));
    let grid = Grid { gammas: powers(4.0), costs: powers(0.25) };
    let samples = small.samples()?;
    let folds = samples.folds(5, Seed(1))?;
    let (trials, search) = best_time(|| svm.search(&grid, &samples, &folds))?;
    let settings =
        Vec::from_iter(grid.gammas.iter().flat_map(|&g| grid.costs.iter().map(move |&c| (g, c))));
    let (train, test) = folds.split(0);
    let ours =
        Vec::from_iter(trials.iter().flat_map(|t| test.iter().map(|&row| t.predictions[row])));
    let peer = ask_peer(bench, &small, (train, test), &settings)?
        .map(|peer| (5.0 * (peer.fit + peer.predict), share_alike(&ours, &peer.calls.concat())));

    let mut table = Table::new("Seconds", COLUMNS);
    table.row(row("10 × 10 grid, five folds".into(), search, peer));
    document.code("cargo xtask bench grid").text(format!(
        "An RBF support vector machine on the 400 dipeptides of {source}, for γ = 4 to 2,048 by \
         C = 0.25 to 128 in powers of two. The peer is scikit-learn-intelex on float32. Its time is \
         five times that of its 100 fits and predictions on the first fold."
    ));
    document.table(table);
    Ok(())
}

/// Our time beside the peer's time and its share of the same calls.
fn row(work: String, ours: f64, peer: Option<(f64, f64)>) -> impl IntoIterator<Item = Cell> {
    let ratio = peer.map(|(seconds, _)| Cell::decimals(seconds / ours, 1));
    let alike = peer.map(|(_, share)| Cell::decimals(100.0 * share, 2));
    cells![work, ours, peer.map(|(seconds, _)| seconds), ratio, alike]
}

/// Has the peer train on some rows and predict others, with each γ and C.
fn ask_peer(
    bench: &Bench,
    problem: &Problem,
    (train, test): (Vec<usize>, Vec<usize>),
    settings: &[(f32, f32)],
) -> Result<Option<Peer>> {
    let folder = tempfile::tempdir()?;
    let (file, path) = (folder.path().join("rows"), folder.path().join("job.json"));
    std::fs::write(&file, problem.floats())?;
    let job = json!({
        "file": file,
        "width": problem.features.ncols(),
        "train": train,
        "test": test,
        "settings": settings,
        "cache_megabytes": Svm::default().cache_bytes >> 20,
    });
    std::fs::write(&path, job.to_string())?;
    bench.run_script("sklearnex_svm.py", [path])
}
