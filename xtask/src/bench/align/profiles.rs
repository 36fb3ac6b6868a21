//! Iterated profile search beside psiblast and MMseqs2.
//!
//! psiblast needs minutes for all queries, so its answers are kept under `target/psiblast/`, and only
//! a sample is timed on each run.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result};
use ndarray::{Array2, Axis};
use plastiloc::{
    Example,
    align::{Hit, Index, Iterations, Pssm, Sequences},
    metrics::mean,
    report::{Cell, Document, Table, cells},
    seq::{Residue, fasta},
};
use rayon::prelude::*;

use super::blast::{Database, number, write_numbered};
use crate::{
    bench::{Bench, timing::run_peer},
    in_workspace,
};

/// One query in this many is timed with psiblast.
const SAMPLE_STEP: usize = 7;

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let examples = bench.data.swissprot("scexp-rebuilt")?.examples;
    let queries = Vec::from_iter(examples.iter().step_by(9).take(100));
    let sample = Vec::from_iter(queries.iter().copied().step_by(SAMPLE_STEP));
    let (index, loading) = timed(|| load(bench))?;
    let iterate = |queries: &[&Example]| -> Result<Vec<(Pssm, Vec<Hit>)>> {
        let each = queries.par_iter().with_max_len(1);
        Ok(each.map(|query| index.iterate(query.as_ref(), Iterations::default())).collect())
    };
    let (ours, all_seconds) = timed(|| iterate(&queries))?;
    let (_, sample_seconds) = timed(|| iterate(&sample))?;
    let sequences = index.sequences();
    let (command, name) = match bench.database {
        Some(_) => ("cargo xtask bench profiles --database FASTA", "the given FASTA"),
        None => ("cargo xtask bench profiles", "plants-labelled"),
    };
    document.code(command).text(format!(
        "Three rounds at E = 0.001, with up to 5,000 hits, for {} proteins of scexp-rebuilt against \
         {name}: {} proteins, {:.0} M residues. Each time is one run. Ours include {loading:.1} s for \
         reading and indexing the database; the peers' databases are built beforehand. {}",
        queries.len(),
        sequences.len(),
        sequences.residues().len() as f64 / 1e6,
        peak_gigabytes().map_or(String::new(), |peak| format!("Our memory peaks at {peak:.2} GB.")),
    ));

    let key = format!("{}-{}", sequences.len(), sequences.residues().len());
    let folder = in_workspace("target/psiblast").join(key);
    let Some(database) = Database::open(&folder, sequences.iter())? else {
        document.text(format!("We take {:.1} s. BLAST+ is not installed.", loading + all_seconds));
        return Ok(());
    };
    let stems = Vec::from_iter(queries.iter().map(|query| folder.join(&query.protein.id)));
    let psiblast = |numbers: Vec<usize>| {
        numbers
            .into_iter()
            .par_bridge()
            .try_for_each(|n| psiblast(&database, queries[n], &stems[n]))
    };
    psiblast(Vec::from_iter(
        (0..queries.len()).filter(|&n| !stems[n].with_extension("hits").exists()),
    ))?;
    let ((), theirs) = timed(|| psiblast(Vec::from_iter((0..queries.len()).step_by(SAMPLE_STEP))))?;
    let expected = stems.iter().map(|stem| last_round(stem)).collect::<Result<Vec<_>>>()?;

    let columns = [
        "program",
        "queries",
        "seconds",
        "times ours",
        "hits",
        "share of psiblast's hits",
        "the same, mean over queries",
    ];
    let mut table = Table::new("Time and hits", columns);
    let mut add = |name: &str, step: usize, seconds: f64, hits: &[HashSet<usize>]| {
        let pairs = || hits.iter().zip(&expected).step_by(step);
        let shared = |(a, b): (&HashSet<usize>, &HashSet<usize>)| a.intersection(b).count() as f64;
        let pooled =
            pairs().map(shared).sum::<f64>() / pairs().map(|(_, b)| b.len() as f64).sum::<f64>();
        let each = mean(
            pairs().filter(|(_, b)| !b.is_empty()).map(|(a, b)| shared((a, b)) / b.len() as f64),
        );
        let ours = loading + if step == 1 { all_seconds } else { sample_seconds };
        let count: usize = pairs().map(|(a, _)| a.len()).sum();
        table.row(cells![
            name,
            pairs().len(),
            Cell::decimals(seconds, 1),
            Cell::decimals(seconds / ours, 1),
            count,
            pooled,
            each
        ]);
    };
    let found =
        Vec::from_iter(ours.iter().map(|(_, hits)| hits.iter().map(|hit| hit.target).collect()));
    add("plastiloc-align", SAMPLE_STEP, loading + sample_seconds, &found);
    add("psiblast, one process a thread", SAMPLE_STEP, theirs, &expected);
    add("plastiloc-align", 1, loading + all_seconds, &found);
    if let Some((hits, seconds)) = mmseqs(bench, &database, &folder, &queries)? {
        add("MMseqs2", 1, seconds, &hits);
    }
    document.table(table).text(format!(
        "psiblast is timed on every {SAMPLE_STEP}th query only. Its hits and profiles for the others \
         come from one stored run. Our thresholds and weighting were chosen while comparing with \
         psiblast on these queries (the first 50 on Swiss-Prot)."
    ));
    agreement(document, ours.iter().map(|(pssm, _)| pssm), &stems)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

fn load(bench: &Bench) -> Result<Index> {
    let Some(path) = &bench.database else {
        return Ok(Index::new(&bench.data.swissprot("plants-labelled")?.examples)?);
    };
    let mut sequences = Sequences::default();
    for protein in fasta::Reader::new(File::open(path).with_context(|| path.display().to_string())?)
    {
        sequences.push(&protein?.residues)?;
    }
    Ok(sequences.into())
}

/// Known on Linux only.
fn peak_gigabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e9)
}

/// Leaves `<stem>.hits`, and `<stem>.pssm` if there is a hit.
fn psiblast(database: &Database, query: &Example, stem: &Path) -> Result<()> {
    let path = stem.with_extension("fasta");
    write_numbered(&path, [query])?;
    let mut command = database.command("psiblast", &path);
    command.args(
        "-num_iterations 3 -evalue 0.001 -inclusion_ethresh 0.001 -max_target_seqs 5000".split(' '),
    );
    command.args(["-outfmt", "7 sseqid", "-out_ascii_pssm"]).arg(stem.with_extension("pssm"));
    let (hits, _) = run_peer(&mut command)?.context("psiblast is not installed")?;
    Ok(fs::write(stem.with_extension("hits"), hits)?)
}

fn last_round(stem: &Path) -> Result<HashSet<usize>> {
    let text = fs::read_to_string(stem.with_extension("hits"))?;
    let lines = text.rsplit("# Iteration").take(1).flat_map(str::lines);
    lines
        .filter(|line| line.starts_with('s'))
        .flat_map(|line| line.split('\t').next())
        .map(number)
        .collect()
}

/// Each query's hits and the time of the search, at MMseqs2's default sensitivity.
fn mmseqs(
    bench: &Bench,
    database: &Database,
    folder: &Path,
    queries: &[&Example],
) -> Result<Option<(Vec<HashSet<usize>>, f64)>> {
    let scratch = tempfile::tempdir()?;
    let [fasta, asked, result, table, work] =
        ["fasta", "asked", "result", "table", "work"].map(|name| scratch.path().join(name));
    let call = |step: &str, paths: &[&PathBuf], options: &str| {
        run_peer(Command::new("mmseqs").arg(step).args(paths).args(options.split_whitespace()))
    };
    let threads = format!("--threads {}", bench.threads);
    write_numbered(&fasta, queries)?;
    if call("createdb", &[&fasta, &asked], "")?.is_none() {
        return Ok(None);
    }
    let targets = folder.join("mmseqs");
    if !targets.with_extension("idx.dbtype").exists() {
        call("createdb", &[&database.fasta, &targets], "")?;
        call("createindex", &[&targets, &work], &threads)?;
    }
    let options = format!(
        "--num-iterations 3 -e 0.001 --e-profile 0.001 --max-seqs 5000 --db-load-mode 2 {threads}"
    );
    let (_, seconds) = timed(|| call("search", &[&asked, &targets, &result, &work], &options))?;
    call(
        "convertalis",
        &[&asked, &targets, &result, &table],
        "--format-output query,target --db-load-mode 2",
    )?;
    let mut hits = vec![HashSet::new(); queries.len()];
    for (query, target) in
        fs::read_to_string(table)?.lines().filter_map(|line| line.split_once('\t'))
    {
        hits[number(query)?].insert(number(target)?);
    }
    Ok(Some((hits, seconds)))
}

fn agreement<'a>(
    document: &mut Document,
    ours: impl Iterator<Item = &'a Pssm>,
    stems: &[PathBuf],
) -> Result<()> {
    let mut features = [(); 3].map(|()| Array2::<f32>::zeros((0, Residue::STANDARD)));
    for (pssm, path) in ours.zip(stems).map(|(pssm, stem)| (pssm, stem.with_extension("pssm"))) {
        if path.exists() {
            let profiles =
                [&Pssm::read_ascii(File::open(path)?)?, pssm, &Pssm::of_sequence(pssm.query())];
            for (features, profile) in features.iter_mut().zip(profiles) {
                features.push_row(ndarray::aview1(&profile.mean_logistic(..)))?;
            }
        }
    }
    let count = features[0].nrows();
    let [theirs, ours, plain] =
        features.map(|x| (&x - x.sum_axis(Axis(0)) / count as f32) / x.std_axis(Axis(0), 0.0));
    let [ours, plain] = [ours, plain].map(|x| (x * &theirs).sum_axis(Axis(0)) / count as f32);
    let mut table = Table::new(
        "Correlation of each mean-PSSM feature with psiblast's",
        ["amino acid", "our profile", "BLOSUM62 rows"],
    );
    for (acid, residue) in Residue::ALL[..Residue::STANDARD].iter().enumerate() {
        table.row(cells![residue.letter().to_string(), ours[acid], plain[acid]]);
    }
    document.table(table).text(format!(
        "A feature is the mean of the logistic of one column. Pearson's r is over the {count} queries for which psiblast wrote a profile."
    ));
    Ok(())
}
