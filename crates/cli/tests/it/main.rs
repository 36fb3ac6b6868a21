//! The program as users run it.

mod encode;
mod page;
mod split;
mod tools;
