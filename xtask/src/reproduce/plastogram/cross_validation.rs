//! The ensemble against the baseline, in repeated five-fold cross-validation.

use anyhow::Result;
use indicatif::ProgressBar;
use ndarray::Array2;
use plastiloc::{
    Class, Example,
    core::Folds,
    methods::plastogram::{Architecture, Baseline, Plastogram},
    metrics::{kruskal_wallis, mean},
    report::{Cell, Document, Plot, Table, cells},
    stack::out_of_fold,
};

use super::{
    SEED,
    scored::{Scored, classes, estimate},
    versions::Version,
};
use crate::results::interval;

type Model = fn(&[Example], &[Example]) -> plastiloc::Result<Array2<f32>>;

const MODELS: [(&str, Model); 2] = [
    ("ensemble", |train, test| {
        Plastogram::fit(&Architecture::published(), train, SEED)?.probabilities(test)
    }),
    ("baseline", |train, test| Baseline::fit(train, SEED)?.probabilities(test)),
];

/// One model on one version of the data.
struct Run {
    name: String,
    folds: Vec<Folds>,
    repeats: Vec<Scored>,
    paper_kappa: f64,
    paper_au1u: f64,
}

impl Run {
    fn new(
        version: &Version,
        model: usize,
        repeats: usize,
        progress: &ProgressBar,
    ) -> Result<Self> {
        let ((name, score), folds) = (MODELS[model], version.folds(repeats)?);
        let repeat = |folds| {
            let probabilities = out_of_fold(folds, |train, test| {
                score(&version.training_rows(train), &version.training_rows(test))
            })?;
            progress.inc(1);
            Ok(Scored::new(classes(&version.train), probabilities))
        };
        Ok(Self {
            name: format!("{name}, {}", version.name),
            repeats: folds.iter().map(repeat).collect::<Result<_>>()?,
            folds,
            paper_kappa: version.paper.kappa[model],
            paper_au1u: version.paper.au1u[model],
        })
    }

    /// A measure on each fold of each repeat where it is defined.
    fn by_fold(&self, measure: impl Fn(&Scored, &[usize]) -> f64) -> Vec<f64> {
        let each = self.folds.iter().zip(&self.repeats);
        let folds = each.flat_map(|(folds, scored)| {
            folds.members().into_iter().map(move |rows| (scored, rows))
        });
        folds.map(|(scored, rows)| measure(scored, &rows)).filter(|value| !value.is_nan()).collect()
    }

    fn accuracies(&self, class: Class) -> Vec<f64> {
        self.by_fold(|scored, rows| scored.accuracy(class, rows))
    }
}

pub fn run(versions: &[Version; 2], repeats: usize, document: &mut Document) -> Result<()> {
    let progress = ProgressBar::new(4 * repeats as u64);
    let cases =
        (0..MODELS.len()).flat_map(|model| versions.iter().map(move |version| (version, model)));
    let runs = cases.map(|(version, model)| Run::new(version, model, repeats, &progress));
    let runs: Vec<Run> = runs.collect::<Result<_>>()?;
    progress.finish_and_clear();

    document.heading("Cross-validation").text(format!(
        "Five stratified folds of each training part, drawn {repeats} times. Predictions are pooled \
         over folds and the measures averaged over repeats; the paper also averages over folds, and \
         its folds are not ours. The baseline is one forest on all n-grams."
    ));
    document.table(measures(&runs)).text(
        "The last two columns imitate, fold by fold, two faults of the R package that the paper's \
         measures come from, when it is given labels as strings. Its κ reads the diagonal of a table \
         that has no column for a class that is never called. Its AU1U ranks every pair of classes \
         by the N_E score alone.",
    );
    document.table(class_accuracies(&runs));
    let series = runs
        .iter()
        .map(|run| (&run.name, Class::ALL.iter().map(|&class| mean(run.accuracies(class)))));
    let names = Class::ALL.iter().map(Class::to_string);
    document.plot(
        "classes",
        Plot::bars("Accuracy in cross-validation", "Class", "Accuracy", names, series),
    );
    Ok(())
}

fn measures(runs: &[Run]) -> Table {
    let columns = ["model", "κ", "paper's κ", "AU1U", "paper's AU1U", "faulty κ", "faulty AU1U"];
    let mut table = Table::new("Ensemble against baseline", columns);
    for run in runs {
        table.row(cells![
            run.name.as_str(),
            interval(estimate(&run.repeats, Scored::kappa)),
            run.paper_kappa,
            interval(estimate(&run.repeats, Scored::au1u)),
            run.paper_au1u,
            mean(run.by_fold(Scored::shifted_kappa)),
            mean(run.by_fold(Scored::first_column_au1u)),
        ]);
    }
    table
}

fn class_accuracies(runs: &[Run]) -> Table {
    let names = runs.iter().map(|run| run.name.as_str());
    let columns = ["class"].into_iter().chain(names).chain(["p", "paper's p"]);
    let title =
        "Accuracy in each class; p is the Kruskal-Wallis test between the two ensembles' folds";
    let mut table = Table::new(title, columns);
    for &class in Class::ALL {
        let accuracy = |run: &Run| {
            interval(estimate(&run.repeats, |scored, rows| scored.accuracy(class, rows)))
        };
        let test = kruskal_wallis(&[&runs[0].accuracies(class), &runs[1].accuracies(class)]);
        let paper = match class {
            Class::NuclearEnvelope => Cell::scientific(0.0008),
            Class::NuclearThylakoidMembrane => Cell::scientific(0.0184),
            _ => "not significant".into(),
        };
        let name = [Cell::from(class.to_string())].into_iter();
        table.row(
            name.chain(runs.iter().map(accuracy)).chain([Cell::scientific(test.p_value), paper]),
        );
    }
    table
}
