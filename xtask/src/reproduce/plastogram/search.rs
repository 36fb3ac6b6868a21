//! Ranks every architecture by its mean κ over the folds of the training part.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::{ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use plastiloc::{
    AtomicFile,
    methods::plastogram::{Architecture, Lower, LowerScores, Upper},
    metrics::mean,
    report::{Document, Table, cells},
};
use rayon::prelude::*;

use super::{
    SEED,
    scored::{Scored, classes},
    versions::Version,
};

/// Progress is saved after this many ensembles.
const BATCH: usize = 240;

pub fn run(
    version: &Version,
    repeats: usize,
    trees: usize,
    folder: &Path,
    document: &mut Document,
) -> Result<()> {
    let variants = Architecture::variants(trees);
    let splits = Vec::from_iter(version.folds(repeats)?.iter().flat_map(|folds| folds.splits()));
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} fits, {eta} left")?;
    let progress = ProgressBar::new((splits.len() * variants.len()) as u64).with_style(style);
    let folder = folder.join("plastogram-search-progress");
    std::fs::create_dir_all(&folder)?;

    let mut kappas = Vec::new();
    for (number, (train, test)) in splits.iter().enumerate() {
        progress.suspend(|| eprintln!("fold {} of {}", number + 1, splits.len()));
        let (train, test) = (version.training_rows(train), version.training_rows(test));
        // The name changes with the data and the settings, so nothing stale is resumed.
        let mut hasher = DefaultHasher::new();
        for example in train.iter().chain(&test) {
            (&example.protein.residues, example.labels.class(), trees).hash(&mut hasher);
        }
        let path = folder.join(format!("{:016x}.json", hasher.finish()));
        let mut cached = None;
        kappas.push(resume(&path, &variants, &progress, |batch| {
            let lower = match &mut cached {
                Some(lower) => &*lower,
                empty => empty.insert(LowerScores::fit(&Lower::catalogue(), &train, &test, SEED)?),
            };
            let kappa = |variant| {
                let scored = Scored::new(classes(&test), lower.probabilities(variant)?);
                Ok(scored.kappa(&scored.rows()))
            };
            batch.par_iter().map(kappa).collect()
        })?);
    }
    progress.finish_and_clear();

    let means = (0..variants.len()).map(|variant| mean(kappas.iter().map(|fold| fold[variant])));
    let mut ranking = Vec::from_iter(variants.iter().zip(means));
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
    document.text(format!(
        "Mean κ over {} folds of the {} training part, with {trees} trees in a higher-level forest; \
         the paper uses 25 folds and 500 trees. Lower-level models are fitted once for each fold. \
         The best of so many is an optimistic figure. The paper's winner has κ {} there.",
        splits.len(),
        version.name,
        version.paper.kappa[0]
    ));
    report(&ranking, &folder, document)
}

/// One value for each item, computed in batches and kept in `path`; what it holds is not redone.
fn resume<T>(
    path: &Path,
    items: &[T],
    progress: &ProgressBar,
    mut compute: impl FnMut(&[T]) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    let mut values: Vec<f64> = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        bytes => serde_json::from_slice(&bytes?).with_context(|| path.display().to_string())?,
    };
    values.truncate(items.len());
    progress.inc(values.len() as u64);
    progress.reset_eta();
    for batch in items[values.len()..].chunks(BATCH) {
        values.extend(compute(batch)?);
        let mut file = AtomicFile::create(path)?;
        file.write_all(&serde_json::to_vec(&values)?)?;
        file.commit()?;
        progress.inc(batch.len() as u64);
    }
    Ok(values)
}

fn report(ranking: &[(&Architecture, f64)], folder: &Path, document: &mut Document) -> Result<()> {
    let published = Architecture::published().lower;
    let is_forest = |variant: &Architecture| variant.upper != Upper::Multinomial;
    let columns =
        ["rank", "κ", "higher level", "filtering", "lower-level models", "paper's winner"];
    let (mut all, mut best) =
        (Table::new("", columns), Table::new("The ten best, and the paper's", columns));
    for (rank, &(variant, kappa)) in (1usize..).zip(ranking) {
        let winner = variant.lower == published && is_forest(variant) && !variant.filtering;
        let names = Vec::from_iter(variant.lower.iter().map(Lower::name)).join(", ");
        let upper = if is_forest(variant) { "forest" } else { "multinomial" };
        let [filtering, mark] =
            [variant.filtering, winner].map(|yes| if yes { "yes" } else { "no" });
        let row = cells![rank, kappa, upper, filtering, names, mark];
        if rank <= 10 || winner {
            best.row(row.clone());
        }
        all.row(row);
    }
    let path = folder.join("ranking.tsv");
    std::fs::write(&path, all.tsv())?;
    eprintln!("wrote {}", path.display());

    let mut effects =
        Table::new("Mean κ with and without each choice", ["choice", "with", "without"]);
    let mut add = |name: &str, has: &dyn Fn(&Architecture) -> bool| {
        let side = |wanted| {
            mean(ranking.iter().filter(|(v, _)| has(v) == wanted).map(|&(_, kappa)| kappa))
        };
        if !side(false).is_nan() {
            effects.row(cells![name, side(true), side(false)]);
        }
    };
    add("higher-level forest", &is_forest);
    add("filtering", &|variant| variant.filtering);
    for lower in Lower::catalogue() {
        add(lower.name(), &|variant| variant.lower.contains(&lower));
    }
    document.table(best).table(effects);
    Ok(())
}

#[test]
fn an_interrupted_search_redoes_only_the_unfinished_batch() {
    let folder = tempfile::tempdir().unwrap();
    let (path, items) = (folder.path().join("fold.json"), Vec::from_iter((0..600).map(f64::from)));
    let mut computed = 0;
    let mut run = |fails_at: f64| {
        resume(&path, &items, &ProgressBar::hidden(), |batch| {
            anyhow::ensure!(!batch.contains(&fails_at), "interrupted");
            computed += batch.len();
            Ok(batch.to_vec())
        })
    };
    assert!(run(300.0).is_err());
    assert_eq!(run(-1.0).unwrap(), items);
    assert_eq!(run(0.0).unwrap(), items);
    assert_eq!(computed, items.len());
}
