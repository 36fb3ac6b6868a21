//! The program as users run it.

mod encode;
mod input;
mod page;
mod predict;
mod split;
mod tools;
mod train;
