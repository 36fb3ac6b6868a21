use std::{
    borrow::Cow,
    fs::File,
    io::{Read, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::{
    AtomicFile, Error, Example, Method, Options, Result,
    flags::is_scorable,
    methods::{
        bsknn::Bsknn, default::DefaultModel, esm::EsmModel, plastogram::Plastogram, plpred::Plpred,
        schloro::Schloro,
    },
    model_file,
    stages::Stages,
};

static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// A fitted method, to save or to hand to a [`Predictor`](crate::Predictor).
// Model files store a variant's position: add new ones at the end.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "one variant for each `Method`")]
pub enum Model {
    Default(Box<DefaultModel>),
    Plpred(Box<Plpred>),
    Bsknn(Box<Bsknn>),
    Schloro(Box<Schloro>),
    Plastogram(Box<Plastogram>),
    Esm(Box<EsmModel>),
}

impl Model {
    /// Fits the stages and classes of `method` for which the examples hold labels. Examples that
    /// could not be scored (see [`Flag`](crate::Flag)) are left out.
    pub fn train(method: Method, examples: &[Example], options: &Options) -> Result<Self> {
        options.check_for(method)?;
        let mut examples = Cow::from(examples);
        if !examples.iter().all(|example| is_scorable(&example.protein)) {
            examples.to_mut().retain(|example| is_scorable(&example.protein));
        }
        Ok(match method {
            Method::Esm => Self::Esm(EsmModel::train(&examples, options)?.into()),
            Method::Default => Self::Default(DefaultModel::train(&examples, options)?.into()),
            Method::Plpred => Self::Plpred(Plpred::train(&examples, options)?.into()),
            Method::Bsknn => Self::Bsknn(Bsknn::train(&examples, options)?.into()),
            Method::Schloro => Self::Schloro(Schloro::train(&examples, options)?.into()),
            Method::Plastogram => Self::Plastogram(Plastogram::train(&examples, options)?.into()),
        })
    }

    /// The model that ships inside this crate.
    pub fn embedded(method: Method) -> Result<Self> {
        let file = EMBEDDED.iter().find(|(name, _)| name.parse() == Ok(method));
        let missing = || Error::Usage(format!("this build has no embedded `{method}` model"));
        let mut model = Self::from_bytes(file.ok_or_else(missing)?.1)?;
        // The embedded heads sit on the embedded default, which is stored only once.
        if let Self::Esm(heads) = &mut model
            && let Self::Default(base) = Self::embedded(Method::Default)?
        {
            heads.replace_base(Some(*base));
        }
        Ok(model)
    }

    /// Opens a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Error::in_file(path.as_ref(), || {
            let mut file = File::open(&path)?;
            let mut bytes = Vec::new();
            (&mut file).take(model_file::HEADER_BYTES as u64).read_to_end(&mut bytes)?;
            // One byte more shows whether anything follows the model.
            file.take(model_file::Header::parse(&bytes)?.length + 1).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        })
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Error::in_file(path.as_ref(), || {
            let mut file = AtomicFile::create(&path)?;
            file.write_all(&self.to_bytes()?)?;
            Ok(file.commit()?)
        })
    }

    /// Reads the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(model_file::decode(bytes)?)
    }

    /// The contents of this model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        model_file::encode(self)
    }

    /// The method that it was trained by.
    pub fn method(&self) -> Method {
        match self {
            Self::Default(_) => Method::Default,
            Self::Plpred(_) => Method::Plpred,
            Self::Bsknn(_) => Method::Bsknn,
            Self::Schloro(_) => Method::Schloro,
            Self::Plastogram(_) => Method::Plastogram,
            Self::Esm(_) => Method::Esm,
        }
    }

    /// The model, ready to answer.
    pub(crate) fn open(self, options: &Options) -> Result<Box<dyn Stages>> {
        options.check_for(self.method())?;
        let mut stages: Box<dyn Stages> = match self {
            Self::Default(model) => model,
            Self::Plpred(model) => model,
            Self::Bsknn(model) => model,
            Self::Schloro(model) => model,
            Self::Plastogram(model) => model,
            Self::Esm(model) => Box::new(model.open(options)?),
        };
        stages.configure(options)?;
        Ok(stages)
    }
}
