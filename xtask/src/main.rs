//! `cargo xtask`: the project's own chores, one file or folder per command.

mod bench;
mod data;
mod datasets;
mod peers;
mod reproduce;
mod results;
mod train;

use clap::Parser;

/// Plastiloc's chores.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Download the published benchmarks and write their labelled tables
    Data(data::Data),
    /// Rebuild the embedded models
    Train(train::Train),
    /// Repeat a paper's experiments, or compare the methods
    Reproduce(reproduce::Reproduce),
    /// Time the product beside the peers that are installed
    Bench(bench::Bench),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Data(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Reproduce(command) => command.run(),
        Command::Bench(command) => command.run(),
    }
}

/// A path inside the checkout.
fn in_workspace(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
