//! How long each paper takes to reproduce.

use std::process::Command;

use anyhow::{Context, Result};
use plastiloc::report::{Cell, Document, Table, cells};

use super::{Bench, timing::run_peer};

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let mut table = Table::new("cargo xtask reproduce, one run each", ["paper", "seconds"]);
    let mut total = 0.0;
    for paper in ["plpred", "bsknn", "schloro", "plastogram"] {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["reproduce", paper])
            .args(bench.data.arguments())
            .arg("--out")
            .arg(bench.results.folder());
        let (_, seconds) = run_peer(command.env("RAYON_NUM_THREADS", bench.threads.to_string()))?
            .context("xtask is gone")?;
        table.row(cells![paper, Cell::decimals(seconds, 0)]);
        total += seconds;
    }
    table.row(cells!["all", Cell::decimals(total, 0)]);
    document.code("cargo xtask bench reproduce --data DIR").table(table);
    Ok(())
}
