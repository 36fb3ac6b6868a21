use std::{collections::HashMap, fs::File, path::Path};

use super::Outcome;
use crate::{
    Error, Location, Prediction, Predictor, Result, Table,
    table::{Cells, TableFault, read_rows},
};

/// Pairs the examples of `table` with another tool's predictions, by identifier. The file has an
/// `id` column and any of the other columns that `plastiloc predict` writes. Examples that it does
/// not list are left out.
pub fn read_predictions<'a>(table: &'a Table, path: impl AsRef<Path>) -> Result<Vec<Outcome<'a>>> {
    Error::in_file(path.as_ref(), || {
        let mut predictions = HashMap::new();
        for (id, prediction) in read_rows(File::open(&path)?, &["id"], parse)? {
            if *predictions.entry(id.clone()).or_insert_with(|| prediction.clone()) != prediction {
                return Err(Error::Usage(format!("`{id}` has two different predictions")));
            }
        }
        let outcomes = Vec::from_iter(table.examples.iter().filter_map(|example| {
            Some(Outcome { example, prediction: predictions.get(&example.protein.id)?.clone() })
        }));
        if outcomes.is_empty() {
            return Err(Error::Usage("none of its identifiers is in the labelled table".into()));
        }
        Ok(outcomes)
    })
}

fn parse(cells: &Cells<'_>) -> Result<(String, Prediction), TableFault> {
    let (place, p_plastid) = (cells.location("compartment")?, cells.probability("p_plastid")?);
    let by_probability = p_plastid.map(|p| p >= Predictor::DEFAULT_THRESHOLD);
    let location = Location {
        origin: cells.one("origin")?,
        p_compartment: cells.probability("p_compartment")?,
        envelope_membrane: cells
            .one("envelope_membrane")?
            .or(place.envelope_membranes.first().copied()),
        compartments: place.compartments,
        pathway: cells.one("pathway")?,
        plastid_type: cells.one("plastid_type")?,
        transit_end: cells.position("transit_end", usize::MAX)?,
        thylakoid_transit_end: cells.position("thylakoid_transit_end", usize::MAX)?,
    };
    let plastid = cells.yes_or_no("plastid")?.or(by_probability);
    Ok((
        cells.text("id").into(),
        Prediction { plastid, p_plastid, location, ..Prediction::default() },
    ))
}
