//! `cargo xtask reproduce`. Each experiment sets the paper's figure beside ours with a bootstrap
//! interval, says where data or protocol differ, and without the benchmark data runs what it can on
//! the committed Swiss-Prot tables and says so.

mod ablation;
mod bsknn;
mod compare;
mod plastogram;
mod plpred;
mod schloro;
mod shipped;

use anyhow::Result;

use crate::{datasets::Datasets, results::Results};

#[derive(clap::Args)]
pub struct Reproduce {
    #[command(subcommand)]
    experiment: Experiment,
    #[command(flatten)]
    data: Datasets,
    #[command(flatten)]
    results: Results,
}

#[derive(clap::Subcommand)]
enum Experiment {
    /// PLpred (Kaundal et al. 2013)
    Plpred(plpred::Experiment),
    /// BS-KNN (Hu and Yan 2012)
    Bsknn(bsknn::Experiment),
    /// SChloro (Savojardo et al. 2017)
    Schloro(schloro::Experiment),
    /// PlastoGram (Sidorczuk et al. 2023)
    Plastogram(plastogram::Experiment),
    /// Every method and the stored peers on the same splits
    Compare(compare::Experiment),
    /// What each part of the default predictor is worth
    Ablation,
    /// The recipe of the embedded default model, on proteins that it did not see
    Shipped,
    /// The four papers, without the architecture search
    All,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        let (data, results) = (&self.data, &self.results);
        data.check()?;
        match self.experiment {
            Experiment::Plpred(experiment) => experiment.run(data, results),
            Experiment::Bsknn(experiment) => experiment.run(data, results),
            Experiment::Schloro(experiment) => experiment.run(data, results),
            Experiment::Plastogram(experiment) => experiment.run(data, results),
            Experiment::Compare(experiment) => experiment.run(data, results),
            Experiment::Ablation => ablation::run(data, results),
            Experiment::Shipped => shipped::run(data, results),
            Experiment::All => {
                plpred::Experiment::default().run(data, results)?;
                bsknn::Experiment::default().run(data, results)?;
                schloro::Experiment::default().run(data, results)?;
                plastogram::Experiment::default().run(data, results)
            }
        }
    }
}
