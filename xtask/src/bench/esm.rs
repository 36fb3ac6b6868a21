use anyhow::{Result, bail};
use plastiloc::report::Document;

use super::Bench;

pub fn run(_bench: &Bench, _document: &mut Document) -> Result<()> {
    bail!("not implemented yet")
}
