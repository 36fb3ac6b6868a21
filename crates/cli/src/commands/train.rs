use std::{io::Write, path::PathBuf};

use plastiloc::Model;

use crate::{arguments::TrainingArguments, destination::Destination, tell};

#[derive(clap::Args)]
pub struct Train {
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    training: TrainingArguments,
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let mut destination = Destination::open(Some(&self.output), self.training.files())?;
        let examples = self.training.table()?.examples;
        let model = Model::train(self.training.method, &examples, &self.training.options())?;
        destination.write_all(&model.to_bytes()?)?;
        destination.finish()?;
        tell(format_args!(
            "trained `{}` on a table of {} proteins",
            model.method(),
            examples.len()
        ));
        Ok(())
    }
}
