#![doc = include_str!("../README.md")]

mod blend;
mod columns;
mod minimize;
mod multinomial;
mod stack;
mod validate;

pub use blend::{Blend, BlendModel, Target};
pub use columns::Columns;
pub use minimize::minimize;
pub use multinomial::{Multinomial, MultinomialModel};
pub use plastiloc_core::Folds;
pub use stack::{Layer, LayerModel, Stack, StackModel};
pub use validate::{cross_validate, out_of_fold};
