//! The two independent tests, beside the stored calls of the R package and of SChloro.

use anyhow::Result;
use ndarray::Array2;
use plastiloc::{
    Class, Compartment, Method, Model, Options, Predictor,
    evaluate::{Outcome, test_model},
    methods::plastogram::Baseline,
    metrics::{bootstrap, mean},
    report::{Cell, Document, Table, cells},
};

use super::{
    SEED,
    scored::{Scored, classes, estimate},
    versions::Version,
};
use crate::{datasets::Datasets, peers, results::interval};

pub fn run(versions: &[Version], data: &Datasets, document: &mut Document) -> Result<()> {
    for version in versions {
        let (options, test) = (Options { seed: SEED, ..Options::default() }, &version.test);
        let model = Model::train(Method::Plastogram, &version.train, &options)?;
        let ours = test_model(Predictor::new(model, &options)?, test)?;
        let baseline = Baseline::fit(&version.train, SEED)?.probabilities(test)?;
        // A peer is comparable only if it was run on this very test set.
        let complete = |outcomes: &Vec<Outcome<'_>>| outcomes.len() == test.len();
        let package = peers::plastogram(data, version.name, test)?.filter(complete);
        let schloro = peers::schloro(data, version.name, test)?.filter(complete);

        let mut models =
            vec![("ensemble", scored(&ours)), ("baseline", Scored::new(classes(test), baseline))];
        models.extend(package.iter().map(|outcomes| ("R package", scored(outcomes))));
        document.heading(format!("Independent test: {}", version.name));
        document.text(format!(
            "Trained on {} proteins, tested on {}.",
            version.train.len(),
            test.len()
        ));
        document.table(measures(&models, version.paper.test_kappa));
        if let Some(schloro) = schloro {
            document.table(against_schloro(&ours, &schloro));
        }
        document.text(membranes(&ours));
    }
    Ok(())
}

/// The scores of both implementations start with the class probabilities.
fn scored(outcomes: &[Outcome<'_>]) -> Scored {
    let probability = |(row, class): (usize, usize)| outcomes[row].prediction.scores[class];
    let truth = classes(outcomes.iter().map(|outcome| outcome.example));
    Scored::new(truth, Array2::from_shape_fn((outcomes.len(), Class::ALL.len()), probability))
}

fn measures(models: &[(&str, Scored)], paper_kappa: f64) -> Table {
    let columns = ["measure", "proteins"].into_iter().chain(models.iter().map(|(name, _)| *name));
    let mut table = Table::new("With 95% bootstrap intervals", columns.chain(["paper"]));
    let mut add = |name: String, proteins: usize, paper: Option<f64>, measure: &Measure<'_>| {
        let values =
            models.iter().map(|(_, scored)| estimate(std::slice::from_ref(scored), measure));
        table.row(
            cells![name, proteins]
                .into_iter()
                .chain(values.map(interval))
                .chain([Cell::from(paper)]),
        );
    };
    let truth = &models[0].1.truth;
    add("κ".into(), truth.len(), Some(paper_kappa), &Scored::kappa);
    add("AU1U".into(), truth.len(), None, &Scored::au1u);
    if let Some((_, package)) = models.get(2) {
        add("same call as the R package".into(), truth.len(), None, &|scored, rows| {
            mean(rows.iter().map(|&row| f64::from(scored.calls[row] == package.calls[row])))
        });
    }
    for &class in Class::ALL {
        let proteins = truth.iter().filter(|&&truth| truth == class as usize).count();
        add(format!("{class} accuracy"), proteins, None, &|scored, rows| {
            scored.accuracy(class, rows)
        });
    }
    table
}

type Measure<'a> = dyn Fn(&Scored, &[usize]) -> f64 + Sync + 'a;

fn against_schloro(ours: &[Outcome<'_>], schloro: &[Outcome<'_>]) -> Table {
    let title = "Accuracy by compartment; the released SChloro is right if any of its answers is";
    let mut table = Table::new(title, ["compartment", "proteins", "ensemble", "SChloro"]);
    for &compartment in Compartment::ALL {
        let hits = |outcomes: &[Outcome<'_>]| {
            let members =
                outcomes.iter().filter(|o| o.example.labels.compartments == [compartment]);
            Vec::from_iter(
                members.map(|o| o.prediction.location.compartments.contains(&compartment)),
            )
        };
        let share = |hits: Vec<bool>| {
            interval(bootstrap(&hits, |hits| mean(hits.iter().map(|&hit| hit.into()))))
        };
        if let proteins @ 1.. = hits(ours).len() {
            table.row(cells![
                compartment.to_string(),
                proteins,
                share(hits(ours)),
                share(hits(schloro))
            ]);
        }
    }
    table
}

fn membranes(ours: &[Outcome<'_>]) -> String {
    let envelope = Some(Class::NuclearEnvelope);
    let found = ours
        .iter()
        .filter(|o| [o.example.labels.class(), o.prediction.location.class()] == [envelope; 2]);
    let known = found.filter_map(|o| Some((*o.example.labels.envelope_membranes.first()?, o)));
    let right = Vec::from_iter(
        known.map(|(truth, o)| o.prediction.location.envelope_membrane == Some(truth)),
    );
    format!(
        "Outer or inner membrane is right for {} of the {} N_E proteins that are found and have that label.",
        right.iter().filter(|&&right| right).count(),
        right.len()
    )
}
