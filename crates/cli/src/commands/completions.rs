use std::io::Write;

use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "plastiloc", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
