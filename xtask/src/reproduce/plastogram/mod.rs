//! PlastoGram (Sidorczuk et al. 2023).

mod cross_validation;
mod identity;
mod independent;
mod ngrams;
mod properties;
mod scored;
mod search;
mod versions;

use anyhow::Result;
use plastiloc::{core::Seed, report::Document};

use self::versions::{REPEAT_SEEDS, Version};
use crate::{datasets::Datasets, results::Results};

/// Seeds every model, as `plastiloc train` does by default.
const SEED: Seed = Seed(0);

#[derive(clap::Args)]
pub struct Experiment {
    /// How often to repeat the five-fold cross-validation
    #[arg(long, default_value_t = Self::default().repeats, value_parser = clap::value_parser!(u8).range(1..=5))]
    repeats: u8,
    /// Rank all 14,880 ensembles instead; an interrupted search resumes
    #[arg(long)]
    search: bool,
    /// The number of trees in the search's higher-level forests
    #[arg(long, default_value_t = Self::default().trees, requires = "search")]
    trees: usize,
    /// Search on the partitioning version of the data, not the holdout one
    #[arg(long, requires = "search")]
    partitioning: bool,
}

impl Default for Experiment {
    fn default() -> Self {
        Self { repeats: REPEAT_SEEDS.len() as u8, search: false, trees: 500, partitioning: false }
    }
}

impl Experiment {
    pub fn run(self, data: &Datasets, results: &Results) -> Result<()> {
        let (name, title) = match self.search {
            true => ("plastogram-search", "PlastoGram's architecture search"),
            false => ("plastogram", "PlastoGram (Sidorczuk et al. 2023)"),
        };
        let mut document = Document::new(title);
        document.code(self.command());
        let versions = Version::load(data, &mut document)?;
        let repeats = self.repeats.into();
        if self.search {
            let version = &versions[usize::from(self.partitioning)];
            search::run(version, repeats, self.trees, &results.folder(), &mut document)?;
        } else {
            independent::run(&versions, data, &mut document)?;
            identity::run(&versions, &mut document);
            cross_validation::run(&versions, repeats, &mut document)?;
            ngrams::run(&versions, &mut document)?;
            properties::run(&versions[0].train, &mut document);
        }
        results.publish(name, &document)
    }

    fn command(&self) -> String {
        let usual = Self::default();
        let options = [
            (self.search, String::from(" --search")),
            (self.partitioning, " --partitioning".into()),
            (self.repeats != usual.repeats, format!(" --repeats {}", self.repeats)),
            (self.trees != usual.trees, format!(" --trees {}", self.trees)),
        ];
        let given = options.into_iter().filter_map(|(given, option)| given.then_some(option));
        format!("cargo xtask reproduce plastogram{}", given.collect::<String>())
    }
}
