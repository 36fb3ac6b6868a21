//! Whether the SVM finds libsvm's solutions, and reads its models.

use std::{fs, process::Command};

use anyhow::{Result, ensure};
use plastiloc::{
    methods::plpred::{Encoding, Phase},
    report::{Cell, Document, Table, cells},
    svm::{ClassWeights, Kernel, Svm, libsvm},
};

use super::problem::{Problem, plants, share_alike};
use crate::bench::{Bench, timing::run_peer};

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let (source, examples) = plants(&bench.data)?;
    let real = [Encoding::Aac, Encoding::Ncc, Encoding::Dipeptide].map(|encoding| {
        let svm = Phase::Plastid.svm(encoding);
        (format!("{encoding}, RBF"), Problem::encoded(&examples, encoding), svm)
    });
    let generated = [
        ("linear", Kernel::Linear, 1.0, 2),
        ("cubic", Kernel::Polynomial { gamma: 0.1, coef0: 1.0, degree: 3 }, 1.0, 2),
        ("RBF, four classes", Kernel::Rbf { gamma: 0.2 }, 4.0, 4),
        ("RBF", Kernel::Rbf { gamma: 0.02 }, 100.0, 2),
    ];
    let generated = generated.map(|(name, kernel, c, classes)| {
        let svm = Svm { kernel, c, ..Svm::default() };
        (format!("generated, {name}"), Problem::generated(5000, 12, classes), svm)
    });

    document.code("cargo xtask bench libsvm").text(format!(
        "Both sides train on four samples in five, at tolerance 0.001, and then call all of them. The \
         real problems are plastid or not on {source}, with PLpred's settings. The objective's \
         difference is the largest over the pairs of classes. The last column is for libsvm's own \
         model file, read and run by plastiloc-svm."
    ));
    let columns = [
        "problem",
        "size",
        "C",
        "objective differs by %",
        "same calls %",
        "same calls, its model %",
    ];
    let mut table = Table::new("Agreement with libsvm", columns);
    for (name, problem, svm) in real.into_iter().chain(generated) {
        let (rows, width) = problem.features.dim();
        let setup = cells![name, format!("{rows} × {width}"), Cell::decimals(svm.c.into(), 0)];
        table.row(setup.into_iter().chain(compare(&problem, &svm)?.into_iter().flatten()));
    }
    document.table(table);
    Ok(())
}

/// The last three columns; `None` if libsvm is not installed.
fn compare(problem: &Problem, svm: &Svm) -> Result<Option<[Cell; 3]>> {
    let all = Vec::from_iter(0..problem.classes.len());
    let mut train = Vec::from_iter(all.iter().copied().filter(|row| row % 5 != 0));
    // libsvm numbers classes as it meets them.
    train.sort_by_key(|&row| problem.classes[row]);
    let folder = tempfile::tempdir()?;
    let [train_file, all_file, model_file, calls_file] =
        ["train", "all", "model", "calls"].map(|name| folder.path().join(name));
    fs::write(&train_file, problem.text(&train))?;
    fs::write(&all_file, problem.text(&all))?;
    let mut command = Command::new("svm-train");
    command.args(arguments(svm).split(' ')).args([&train_file, &model_file]);
    let Some((log, _)) = run_peer(&mut command)? else { return Ok(None) };
    run_peer(Command::new("svm-predict").args([&all_file, &model_file, &calls_file]))?;
    let theirs: Vec<usize> =
        fs::read_to_string(calls_file)?.lines().map(str::parse).collect::<Result<_, _>>()?;
    let objectives = log.lines().filter_map(|line| line.strip_prefix("obj = -")?.split(',').next());
    let objectives: Vec<f64> = objectives.map(str::parse).collect::<Result<_, _>>()?;

    let samples = problem.samples()?.select(&train)?;
    let solutions = svm.solve(&samples)?;
    ensure!(
        solutions.len() == objectives.len() && theirs.len() == all.len(),
        "libsvm's output is incomplete"
    );
    let differences = solutions
        .iter()
        .zip(objectives)
        .map(|(ours, theirs)| (ours.objective / theirs - 1.0).abs());
    let loaded = libsvm::read_model(&fs::read(model_file)?[..], problem.features.ncols())?;
    let [trained, read] = [svm.fit_machines(&samples)?, loaded.machines].map(|machines| {
        let calls = machines.predict(problem.features.view());
        calls.map(|calls| Cell::decimals(100.0 * share_alike(&calls, &theirs), 2))
    });
    Ok(Some([Cell::scientific(100.0 * differences.fold(0.0, f64::max)), trained?, read?]))
}

fn arguments(svm: &Svm) -> String {
    let kernel = match svm.kernel {
        Kernel::Linear => "-t 0".into(),
        Kernel::Polynomial { gamma, coef0, degree } => {
            format!("-t 1 -g {gamma} -r {coef0} -d {degree}")
        }
        Kernel::Rbf { gamma } => format!("-t 2 -g {gamma}"),
    };
    let weights =
        if let ClassWeights::Given(weights) = &svm.class_weights { &weights[..] } else { &[] };
    let weights = String::from_iter(
        weights.iter().zip(0..).map(|(weight, class)| format!(" -w{class} {weight}")),
    );
    format!("{kernel} -c {} -m 1024{weights}", svm.c)
}
