//! The `plastiloc` program.

mod arguments;
mod commands;
mod destination;
mod input;
mod output;
mod page;
mod summary;

use std::{io, num::NonZeroU16, process::ExitCode};

use clap::Parser;

/// Which proteins of a proteome live in the plastid, and where inside it.
#[derive(Parser)]
#[command(name = "plastiloc", version, propagate_version = true)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Threads to compute on [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroU16>,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let threads = cli.threads.map_or(0, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    cli.command.run()
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let io_error = match cause.downcast_ref() {
            Some(plastiloc::Error::Io(error)) => Some(error),
            _ => cause.downcast_ref::<io::Error>(),
        };
        io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    })
}

/// Writes a line to standard error. Messages quote users' text, which must not drive the terminal.
fn tell(message: impl std::fmt::Display) {
    use io::Write;
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{text}");
}
