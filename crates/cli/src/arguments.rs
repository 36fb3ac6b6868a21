//! Arguments that several commands share.

use std::{path::PathBuf, str::FromStr, sync::OnceLock};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use plastiloc::{
    Method, Model, Options, Predictor, Table,
    core::Seed,
    methods::{esm::Session, plpred::Encoding},
};
use strum::VariantNames;

/// Parses one of an enum's names, in any letter case, and lists them in the help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.to_lowercase().parse::<T>())
}

/// The options that belong to one method each.
#[derive(clap::Args)]
#[command(next_help_heading = "Options of one method")]
pub struct MethodOptions {
    /// plpred: how proteins are described [default: the best under cross-validation]
    #[arg(long, value_parser = one_of::<Encoding>(), ignore_case = true)]
    encoding: Option<Encoding>,
    /// schloro: build profiles from this database instead of the small embedded one
    #[arg(long, value_name = "FASTA", conflicts_with = "pssm")]
    database: Option<PathBuf>,
    /// schloro: read PSI-BLAST ASCII profiles, named ID.pssm, from this folder
    #[arg(long, value_name = "DIR")]
    pssm: Option<PathBuf>,
    /// esm: read the language model from this folder instead of the Hugging Face hub
    #[arg(long, value_name = "DIR")]
    weights: Option<PathBuf>,
}

impl MethodOptions {
    fn with_seed(&self, seed: Seed) -> Options {
        Options {
            seed,
            encoding: self.encoding,
            database: self.database.clone(),
            pssm: self.pssm.clone(),
            weights: self.weights.clone(),
            session: Session::with_progress(show_download),
        }
    }
}

fn show_download(received: u64, total: u64) {
    static BAR: OnceLock<ProgressBar> = OnceLock::new();
    let bar = BAR.get_or_init(|| {
        crate::tell(format_args!("downloading the language model, once ({})", DecimalBytes(total)));
        let style = ProgressStyle::with_template("{wide_bar} {decimal_bytes}, {eta} left");
        ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    });
    if received < total { bar.set_position(received) } else { bar.finish_and_clear() }
}

/// Which model predicts, and how its first stage decides.
#[derive(clap::Args)]
pub struct PredictorArguments {
    /// Use this method's embedded model
    #[arg(long, value_name = "M", value_parser = one_of::<Method>(), ignore_case = true, default_value = "default")]
    method: Method,
    /// Use a model saved by `plastiloc train`
    #[arg(long, value_name = "FILE", conflicts_with = "method")]
    model: Option<PathBuf>,
    /// Skip "plastid or not?", for proteins known to be plastid
    #[arg(long)]
    assume_plastid: bool,
    /// Call a protein plastid from this p_plastid upwards
    #[arg(long, value_name = "P", default_value_t = Predictor::DEFAULT_THRESHOLD, conflicts_with = "assume_plastid")]
    threshold: f32,
    #[command(flatten)]
    options: MethodOptions,
}

impl PredictorArguments {
    /// The files that these arguments read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.model.iter().chain(&self.options.database)
    }

    pub fn predictor(&self) -> Result<Predictor> {
        let model =
            self.model.as_ref().map_or_else(|| Model::embedded(self.method), Model::load)?;
        let predictor = Predictor::new(model, &self.options.with_seed(Seed::default()))?;
        Ok(if self.assume_plastid {
            predictor.assuming_plastid()
        } else {
            predictor.with_threshold(self.threshold)?
        })
    }
}

impl std::fmt::Display for PredictorArguments {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.model {
            Some(path) => write!(f, "model {}", path.file_name().unwrap_or_default().display())?,
            None => write!(f, "method {}", self.method)?,
        }
        match self.assume_plastid {
            true => write!(f, ", plastid assumed"),
            false => write!(f, ", threshold {}", self.threshold),
        }
    }
}

/// What to train, and on what.
#[derive(clap::Args)]
pub struct TrainingArguments {
    /// Labelled tables; the first one wins a conflict
    #[arg(long, value_name = "TABLE", num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// The method to train
    #[arg(long, value_name = "M", value_parser = one_of::<Method>(), ignore_case = true, default_value = "default")]
    pub method: Method,
    /// Seeds everything random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    options: MethodOptions,
}

impl TrainingArguments {
    /// The files that these arguments read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.data.iter().chain(&self.options.database)
    }

    pub fn table(&self) -> Result<Table> {
        read_tables(&self.data)
    }

    pub fn options(&self) -> Options {
        self.options.with_seed(Seed(self.seed))
    }
}

/// The tables of `--data` as one; the first wins a conflict.
pub fn read_tables(paths: &[PathBuf]) -> Result<Table> {
    Ok(Table::merge(paths.iter().map(Table::read).collect::<Result<Vec<_>, _>>()?))
}
