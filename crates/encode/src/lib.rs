#![doc = include_str!("../README.md")]

mod composition;
pub use composition::Composition;

mod encoder;
pub use encoder::Encoder;

mod ngrams;
pub use ngrams::Ngrams;

pub mod scales;

mod dipeptide;
pub use dipeptide::Dipeptides;

mod ncc;
pub use ncc::NCenterC;

mod physicochemical;
pub use physicochemical::Physicochemical;

mod pseaac;
pub use pseaac::PseudoComposition;

mod helices;
pub use helices::membrane_helices;

mod signals;
pub use signals::{LumenSignal, SignalGroup, Signals};

mod sites;
pub use sites::{SiteWeights, Sites};

mod correlation;
pub use correlation::CorrelationFactors;
