//! One file per command.

mod completions;
mod encode;
mod evaluate;
mod explain;
mod predict;
mod split;
mod train;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Annotate every protein of some FASTA files
    Predict(predict::Predict),
    /// Show the evidence behind the calls for chosen proteins
    Explain(explain::Explain),
    /// Fit a model to labelled proteins
    Train(train::Train),
    /// Score a method, or another tool's predictions, against labels
    Evaluate(evaluate::Evaluate),
    /// Remove near-duplicates from a labelled table, and divide it so that relatives stay together
    Split(split::Split),
    /// Write proteins as features, in TSV or libsvm format
    Encode(encode::Encode),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Predict(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Split(command) => command.run(),
            Self::Encode(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
