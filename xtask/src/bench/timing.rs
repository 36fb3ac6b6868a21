//! Timing our code and running the peers.

use std::{hint::black_box, io::ErrorKind, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use super::Bench;
use crate::in_workspace;

/// The exit status by which a peer script says that its package is not installed.
const NOT_INSTALLED: i32 = 77;

/// The result of `work` and its best time in seconds, of up to five runs within about a second.
pub fn best_time<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<(T, f64), E> {
    let (began, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let start = Instant::now();
        let value = black_box(work()?);
        (best, runs) = (best.min(start.elapsed().as_secs_f64()), runs + 1);
        if runs == 5 || began.elapsed().as_secs() >= 1 {
            return Ok((value, best));
        }
    }
}

/// A program's standard output and wall time in seconds; `None` if it is not installed.
pub fn run_peer(command: &mut Command) -> Result<Option<(String, f64)>> {
    let (name, start) = (command.get_program().display().to_string(), Instant::now());
    let output = match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        output => output.with_context(|| format!("cannot run {name}"))?,
    };
    let seconds = start.elapsed().as_secs_f64();
    if output.status.code() == Some(NOT_INSTALLED) {
        return Ok(None);
    }
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Some((String::from_utf8(output.stdout)?, seconds)))
}

impl Bench {
    /// Runs a Python or R script of `benches/peers/` and parses the JSON on its last line; `None`
    /// if the peer is not installed.
    pub fn run_script<T: DeserializeOwned>(
        &self,
        script: &str,
        arguments: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>,
    ) -> Result<Option<T>> {
        let mut command = Command::new(if script.ends_with(".R") {
            "Rscript".as_ref()
        } else {
            self.python.as_os_str()
        });
        command.arg(in_workspace("benches/peers").join(script)).args(arguments);
        let output = run_peer(command.env("OMP_NUM_THREADS", self.threads.to_string()))?;
        output
            .map(|(text, _)| Ok(serde_json::from_str(text.lines().last().unwrap_or(""))?))
            .transpose()
    }
}
