//! Profile HMMs beside HMMER: speed, and agreement of the scores.

use std::{collections::HashMap, fs, path::Path, process::Command};

use anyhow::{Context, Result};
use plastiloc::{
    Compartment,
    hmm::{Alignment, Profile},
    report::{Cell, Document, Table, cells},
};

use super::{
    Bench,
    timing::{best_time, run_peer},
};

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let all = bench.data.swissprot("plants-labelled")?.examples;
    let lumen = all.iter().filter(|e| e.labels.compartments.contains(&Compartment::ThylakoidLumen));
    let family = Vec::from_iter(lumen);
    let (alignment, aligning) = best_time(|| Alignment::progressive(&family))?;
    let (built, building) = best_time(|| Profile::from_alignment(&alignment))?;
    document.code("cargo xtask bench hmm").text(
        "A profile of thylakoid lumen proteins against the Swiss-Prot plant table. Both programs \
         score the file that hmmbuild makes from our alignment, and both times include reading \
         the files. Ours is the best of up to five runs, HMMER's is one run.",
    );
    let title = format!("{} sequences, {} match states", family.len(), built.states());
    let mut table = Table::new(title, ["step", "seconds"]);
    table.row(cells!["aligning", aligning]);
    table.row(cells!["building the profile", building]);
    table.row(cells![
        format!("scoring {} proteins in memory", all.len()),
        best_time(|| anyhow::Ok(built.score_all(&all)))?.1
    ]);
    document.table(table);

    let work = tempfile::tempdir()?;
    fs::write(work.path().join("family.afa"), numbered(alignment.to_string().lines()))?;
    fs::write(work.path().join("proteins.fa"), numbered(all.iter().map(|e| e.protein.letters())))?;
    if hmmer(work.path(), "hmmbuild --amino family.hmm family.afa")?.is_none() {
        document.text("HMMER is not installed.");
        return Ok(());
    }
    document.table(side_by_side(bench, work.path(), &built.score_all(&all))?);
    Ok(())
}

fn side_by_side(bench: &Bench, work: &Path, built_scores: &[f32]) -> Result<Table> {
    let (scores, ours) = best_time(|| {
        let profile = Profile::read_hmmer(&fs::read(work.join("family.hmm"))?[..])?.remove(0);
        anyhow::Ok(profile.score_all(&plastiloc::seq::fasta::read(work.join("proteins.fa"))?))
    })?;
    let search = |options: &str| {
        let threads = bench.threads;
        let line =
            format!("hmmsearch --cpu {threads} --max --noali {options} family.hmm proteins.fa");
        hmmer(work, &line)?.context("hmmsearch is not installed")
    };
    let theirs = search("--nonull2")?;
    search("--nonull2 -T -1000 --tblout scores")?;
    let mut expected = HashMap::new();
    for line in fs::read_to_string(work.join("scores"))?.lines().filter(|l| !l.starts_with('#')) {
        if let [name, _, _, _, _, bits, ..] = Vec::from_iter(line.split_whitespace())[..] {
            expected.insert(name.parse::<usize>()?, bits.parse::<f32>()?);
        }
    }
    let largest_difference = |scores: &[f32]| {
        let differences = expected.iter().map(|(&index, bits)| (scores[index] - bits).abs());
        Cell::decimals(differences.fold(0.0, f32::max).into(), 2)
    };
    let mut table = Table::new(
        format!(
            "Searching {} proteins, of which hmmsearch can report {}",
            scores.len(),
            expected.len()
        ),
        ["program", "seconds", "times ours", "largest difference, bits"],
    );
    let (ratio, none) = (|seconds: f64| Cell::decimals(seconds / ours, 1), f64::NAN);
    table.row(cells!["hmmsearch --max --nonull2", theirs, ratio(theirs), none]);
    table.row(cells!["plastiloc-hmm", ours, ratio(ours), largest_difference(&scores)]);
    table.row(cells![
        "plastiloc-hmm, its own profile",
        none,
        none,
        largest_difference(built_scores)
    ]);
    Ok(table)
}

/// FASTA whose names are the records' positions.
fn numbered(sequences: impl Iterator<Item: std::fmt::Display>) -> String {
    sequences.enumerate().map(|(index, letters)| format!(">{index}\n{letters}\n")).collect()
}

/// The seconds that a command line takes in `folder`; `None` if its program is not installed.
fn hmmer(folder: &Path, line: &str) -> Result<Option<f64>> {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(program);
    Ok(run_peer(command.args(arguments.split(' ')).current_dir(folder))?
        .map(|(_, seconds)| seconds))
}
