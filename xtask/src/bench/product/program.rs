//! The `plastiloc` program, run as a user would.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{
    bench::timing::{best_time, run_peer},
    in_workspace,
};

/// GNU time, which tells a program's peak memory.
const TIME: &str = "/usr/bin/time";

#[derive(Clone)]
pub struct Program {
    pub binary: PathBuf,
    pub folder: PathBuf,
    pub threads: usize,
}

pub struct Run {
    pub output: String,
    pub seconds: f64,
    /// `None` without GNU time.
    pub megabytes: Option<usize>,
}

impl Program {
    pub fn build(folder: &Path, threads: usize) -> Result<Self> {
        let mut cargo = Command::new(env!("CARGO"));
        run_peer(
            cargo
                .args(["build", "--release", "-p", "plastiloc-cli"])
                .current_dir(in_workspace("crates")),
        )?;
        let binary = std::env::current_exe()?
            .with_file_name("plastiloc")
            .with_extension(std::env::consts::EXE_EXTENSION);
        Ok(Self { binary, folder: folder.into(), threads })
    }

    pub fn time(&self, arguments: &str) -> Result<Run> {
        self.time_on("", arguments)
    }

    pub fn time_on(&self, simd: &str, arguments: &str) -> Result<Run> {
        let has_time = cfg!(target_os = "linux") && Path::new(TIME).exists();
        let mut command = Command::new(if has_time { Path::new(TIME) } else { &self.binary });
        if has_time {
            command.args(["-f", "%M", "-o", "memory"]).arg(&self.binary);
        }
        command.args(arguments.split(' ')).arg(format!("--threads={}", self.threads));
        command.current_dir(&self.folder).env("PLASTILOC_SIMD", simd);
        let ((output, _), seconds) =
            best_time(|| run_peer(&mut command)?.context("the program was not built"))?;
        let kibibytes = std::fs::read_to_string(self.folder.join("memory"))
            .ok()
            .and_then(|text| text.trim().parse::<usize>().ok());
        Ok(Run { output, seconds, megabytes: kibibytes.map(|size| size * 1024 / 1_000_000) })
    }
}
