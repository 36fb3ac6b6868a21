//! The fields of a prediction, the same in every format.

use std::{borrow::Cow, fmt};

use plastiloc::{Flag, Prediction, Protein};

pub const COLUMNS: [&str; 13] = [
    "id",
    "length",
    "plastid",
    "p_plastid",
    "origin",
    "compartment",
    "p_compartment",
    "envelope_membrane",
    "pathway",
    "plastid_type",
    "transit_end",
    "thylakoid_transit_end",
    "flags",
];

pub enum Value<'a> {
    Missing,
    Text(Cow<'a, str>),
    List(Vec<String>),
    Count(usize),
    Number(f32),
}

/// The value of each of [`COLUMNS`], then of each score.
pub fn values<'a>(
    protein: &'a Protein,
    prediction: &'a Prediction,
) -> impl Iterator<Item = Value<'a>> {
    fn name(value: Option<impl ToString>) -> Value<'static> {
        value.map_or(Value::Missing, |value| Value::Text(value.to_string().into()))
    }
    fn list(values: &[impl ToString]) -> Value<'static> {
        Value::List(values.iter().map(ToString::to_string).collect())
    }
    let number = |value: Option<f32>| {
        value.filter(|value| value.is_finite()).map_or(Value::Missing, Value::Number)
    };
    let count = |value: Option<usize>| value.map_or(Value::Missing, Value::Count);
    let Prediction { plastid, p_plastid, location, flags, scores } = prediction;
    let fixed: [Value<'a>; COLUMNS.len()] = [
        if protein.id.is_empty() {
            Value::Missing
        } else {
            Value::Text(protein.id.as_str().into())
        },
        count(Some(protein.residues.len()).filter(|_| !flags.contains(&Flag::Nucleotide))),
        name(plastid.map(|plastid| if plastid { "yes" } else { "no" })),
        number(*p_plastid),
        name(location.origin),
        list(&location.compartments),
        number(location.p_compartment),
        name(location.envelope_membrane),
        name(location.pathway),
        name(location.plastid_type),
        count(location.transit_end),
        count(location.thylakoid_transit_end),
        list(flags),
    ];
    fixed.into_iter().chain(
        scores.iter().map(move |&score| number(Some(score).filter(|_| *plastid == Some(true)))),
    )
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(items) if !items.is_empty() => f.write_str(&items.join(";")),
            Self::Missing | Self::List(_) => f.write_str("NA"),
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Number(number) => write!(f, "{number:.3}"),
        }
    }
}
