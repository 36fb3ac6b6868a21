//! Exact alignment beside parasail and blastp, and the indexed search beside blastp.

mod blast;
pub mod profiles;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use plastiloc::{
    Example,
    align::{Index, Settings, all_against_all, families},
    metrics::mean,
    report::{Cell, Document, Table, cells},
};
use rayon::prelude::*;
use serde::Deserialize;

use self::blast::{Database, write_numbered};
use super::{
    Bench,
    timing::{best_time, run_peer},
};

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    document.code("cargo xtask bench align").text(
        "Ours is the best of up to five runs, a peer's is one run. Building blastp's database is not timed.",
    );
    exact(bench, document)?;
    search(bench, document)
}

#[derive(Deserialize)]
struct Parasail {
    kernel: String,
    seconds: f64,
    sum: i64,
}

fn exact(bench: &Bench, document: &mut Document) -> Result<()> {
    let mut examples = bench.data.swissprot("s60-rebuilt")?.examples;
    // The programs' matrices differ in how they score ambiguous residues.
    examples.retain(|example| example.protein.residues.iter().all(|residue| residue.is_standard()));
    let (scores, ours) = best_time(|| all_against_all(&examples))?;
    let lengths = || examples.iter().map(|example| example.protein.residues.len() as f64);
    let cells = (lengths().sum::<f64>().powi(2) + lengths().map(|n| n * n).sum::<f64>()) / 2.0;

    let title = format!("All against all: {} proteins of s60-rebuilt", examples.len());
    let mut table = Table::new(title, ["program", "seconds", "times ours", "G cells/s"]);
    let mut add = |name: &str, seconds: Option<f64>, exact: bool| {
        let seconds = seconds.unwrap_or(f64::NAN);
        let rate = exact.then(|| Cell::decimals(cells / seconds / 1e9, 0));
        table.row(cells![name, seconds, Cell::decimals(seconds / ours, 1), rate]);
    };
    add("plastiloc-align", Some(ours), true);

    let folder = tempfile::tempdir()?;
    let lines = folder.path().join("lines");
    std::fs::write(&lines, String::from_iter(examples.iter().map(|e| e.protein.letters() + "\n")))?;
    let arguments = [lines.display().to_string(), bench.threads.to_string()];
    match bench.run_script::<Parasail>("parasail_pairs.py", arguments)? {
        Some(peer) => {
            let half = scores.indexed_iter().filter(|((a, b), _)| a <= b);
            ensure!(
                half.map(|(_, &score)| i64::from(score)).sum::<i64>() == peer.sum,
                "parasail's scores differ"
            );
            add(
                &format!("parasail ({}, its fastest kernel)", peer.kernel),
                Some(peer.seconds),
                true,
            );
        }
        None => add("parasail (not installed)", None, true),
    }
    let peer = blastp(bench, &examples, &examples, &["-comp_based_stats", "0"])?;
    add("blastp -comp_based_stats 0", peer.map(|(_, seconds)| seconds), false);
    document.table(table).text(
        "We and parasail score each unordered pair once, and the command fails unless the scores have \
         the same sum. blastp searches in both directions and reports only pairs with E ≤ 10.",
    );
    Ok(())
}

/// blastp's table of query, target and percent identity, and its time.
fn blastp(
    bench: &Bench,
    queries: &[Example],
    targets: &[Example],
    options: &[&str],
) -> Result<Option<(String, f64)>> {
    let folder = tempfile::tempdir()?;
    let Some(database) = Database::open(folder.path(), targets)? else { return Ok(None) };
    let path = folder.path().join("queries.fasta");
    write_numbered(&path, queries)?;
    let mut command = database.command("blastp", &path);
    command.args(["-num_threads", &bench.threads.to_string(), "-outfmt", "6 qseqid sseqid pident"]);
    run_peer(command.args(options))
}

fn search(bench: &Bench, document: &mut Document) -> Result<()> {
    let all = bench.data.swissprot("plants-labelled")?.examples;
    let draw = |keep: fn(usize) -> bool| {
        Vec::from_iter((0..all.len()).filter(|&row| keep(row)).map(|row| all[row].clone()))
    };
    let (references, queries) = (draw(|row| row % 12 < 5), draw(|row| row % 36 == 9));
    let (index, building) = best_time(|| Index::new(&references))?;
    let (output, theirs) = blastp(bench, &queries, &references, &["-evalue", "0.001"])?
        .unwrap_or((String::new(), f64::NAN));
    let mut expected = BTreeMap::<usize, Vec<(usize, f64)>>::new();
    for fields in output.lines().map(|line| Vec::from_iter(line.split('\t'))) {
        let [query, target, identity] = fields[..] else { continue };
        expected
            .entry(blast::number(query)?)
            .or_default()
            .push((blast::number(target)?, identity.parse()?));
    }

    let title = format!(
        "Search at E ≤ 0.001: {} plant proteins against {} others",
        queries.len(),
        references.len()
    );
    let columns = [
        "search",
        "seconds",
        "µs a query and thread",
        "a relative, above 45% identity",
        "a relative",
        "the best hit",
    ];
    let mut table = Table::new(title, columns);
    let each = |seconds: f64| {
        Cell::decimals(seconds * 1e6 * bench.threads as f64 / queries.len() as f64, 0)
    };
    for settings in [Settings::FAST, Settings::SENSITIVE, Settings::THOROUGH] {
        let search = || {
            anyhow::Ok(
                queries
                    .par_iter()
                    .map(|query| index.search(query.as_ref(), settings))
                    .collect::<Vec<_>>(),
            )
        };
        let (hits, seconds) = best_time(search)?;
        let share = |identity: f64, depth: usize| {
            mean(expected.iter().filter(|(_, theirs)| theirs[0].1 > identity).map(
                |(&query, theirs)| {
                    f64::from(
                        theirs
                            .iter()
                            .take(depth)
                            .any(|&(target, _)| hits[query].iter().any(|hit| hit.target == target)),
                    )
                },
            ))
        };
        let name = format!("{:?}, up to {} hits", settings.sensitivity, settings.max_hits);
        table.row(cells![
            name,
            seconds,
            each(seconds),
            share(45.0, usize::MAX),
            share(0.0, usize::MAX),
            share(0.0, 1)
        ]);
    }
    table.row(cells!["blastp", theirs, each(theirs), "", "", ""]);
    let (_, clustering) = best_time(|| families(&references, 1e-3))?;
    document.table(table).text(format!(
        "The last three columns are shares of the {} queries for which blastp has a hit: those for \
         which we report one of its hits (first, only where its best is above 45% identity), and its \
         best. Indexing the {:.1} M residues takes {:.0} ms on one thread, and sorting the references \
         into families {clustering:.1} s.",
        expected.len(),
        index.sequences().residues().len() as f64 / 1e6,
        building * 1e3,
    ));
    Ok(())
}
