//! What each column of the labelled table means.

use std::{fmt::Display, str::FromStr};

use csv::StringRecord;
use plastiloc_seq::{Fault, Protein};
use strum::VariantNames;

use super::{Example, TableFault};
use crate::{Compartment, EnvelopeMembrane, Labels, Origin};

pub(super) const LABELS: [&str; 10] = [
    "location",
    "origin",
    "pathway",
    "plastid_type",
    "transit",
    "transit_end",
    "thylakoid_transit",
    "thylakoid_transit_end",
    "membrane",
    "mitochondrion",
];

/// A name or a label in lower case, its words joined by `_`.
pub(crate) fn normalize(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c == '-').filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_").to_lowercase()
}

/// One row, by column name.
pub(crate) struct Cells<'a> {
    pub(super) names: &'a [String],
    pub(super) record: &'a StringRecord,
}

impl Cells<'_> {
    /// The cell as written; empty if there is no such column.
    pub(crate) fn text(&self, column: &str) -> &str {
        self.names
            .iter()
            .zip(self.record)
            .find(|(name, _)| *name == column)
            .map_or("", |(_, cell)| cell)
    }

    /// The distinct values of a cell; none if it says "unknown" in any usual way.
    fn words(&self, column: &str) -> Vec<String> {
        let mut words = Vec::new();
        for word in self.text(column).split([';', ',', '|']).map(normalize).take(64) {
            let unknown = ["", "na", "n/a", "#n/a", "nan", "null", "\\n", "?", "unknown"]
                .contains(&word.as_str());
            if !unknown && !words.contains(&word) {
                words.push(word);
            }
        }
        words
    }

    fn invalid(&self, column: &'static str, allowed: impl Into<String>) -> TableFault {
        let value = self.text(column).chars().take(60).flat_map(char::escape_debug).collect();
        TableFault::Value { column, value, allowed: allowed.into() }
    }

    pub(crate) fn several<T: FromStr + VariantNames>(
        &self,
        column: &'static str,
    ) -> Result<Vec<T>, TableFault> {
        let parsed: Result<_, _> = self.words(column).iter().map(|word| word.parse()).collect();
        parsed.map_err(|_| self.invalid(column, T::VARIANTS.join(", ")))
    }

    pub(crate) fn one<T: FromStr + VariantNames>(
        &self,
        column: &'static str,
    ) -> Result<Option<T>, TableFault> {
        let mut values = self.several(column)?;
        if values.len() > 1 {
            return Err(self.invalid(column, format!("just one of {}", T::VARIANTS.join(", "))));
        }
        Ok(values.pop())
    }

    pub(crate) fn yes_or_no(&self, column: &'static str) -> Result<Option<bool>, TableFault> {
        match self.words(column).join(";").as_str() {
            "" => Ok(None),
            "yes" | "y" | "true" | "1" => Ok(Some(true)),
            "no" | "n" | "false" | "0" => Ok(Some(false)),
            _ => Err(self.invalid(column, "yes, no")),
        }
    }

    /// A number that `accept` takes, with a decimal point or comma.
    fn number(
        &self,
        column: &'static str,
        allowed: &str,
        accept: impl Fn(f64) -> bool,
    ) -> Result<Option<f64>, TableFault> {
        if self.words(column).is_empty() {
            return Ok(None);
        }
        let number =
            self.text(column).replace(',', ".").parse().ok().filter(|&number| accept(number));
        number.map(Some).ok_or_else(|| self.invalid(column, allowed))
    }

    pub(crate) fn probability(&self, column: &'static str) -> Result<Option<f32>, TableFault> {
        Ok(self
            .number(column, "a number from 0 to 1", |p| (0.0..=1.0).contains(&p))?
            .map(|p| p as f32))
    }

    pub(crate) fn position(
        &self,
        column: &'static str,
        length: usize,
    ) -> Result<Option<usize>, TableFault> {
        let inside = |number: f64| number.fract() == 0.0 && (1.0..=length as f64).contains(&number);
        Ok(self
            .number(column, "a position in the sequence, counted from 1", inside)?
            .map(|n| n as usize))
    }

    /// The labels that the `location` column gives.
    pub(crate) fn location(&self, column: &'static str) -> Result<Labels, TableFault> {
        let words = self.words(column);
        let mut labels =
            Labels { plastid: words.first().map(|word| word != "other"), ..Labels::default() };
        for word in &words {
            let membrane = word
                .strip_suffix("_membrane")
                .and_then(|side| side.parse::<EnvelopeMembrane>().ok());
            let compartment = membrane.map(|_| Compartment::Envelope).or(word.parse().ok());
            if compartment.is_none() && word != "plastid" && words != ["other"] {
                let allowed = "other, plastid, or any of envelope, outer_membrane, inner_membrane, stroma, \
                    thylakoid_membrane, thylakoid_lumen and plastoglobule, joined by `;`";
                return Err(self.invalid(column, allowed));
            }
            labels.envelope_membranes.extend(membrane);
            labels
                .compartments
                .extend(compartment.filter(|new| !labels.compartments.contains(new)));
        }
        Ok(labels)
    }

    pub(super) fn example(&self) -> Result<Example, TableFault> {
        let protein = Protein::new(self.text("id"), self.text("sequence"))?;
        match () {
            _ if protein.id.is_empty() => return Err(TableFault::Missing("id")),
            _ if protein.residues.is_empty() => return Err(TableFault::Missing("sequence")),
            _ if protein.is_nucleotide() => return Err(Fault::Nucleotides.into()),
            _ => {}
        }
        let peptide = |present, end| match (
            self.yes_or_no(present)?,
            self.position(end, protein.residues.len())?,
        ) {
            (Some(false), Some(_)) => {
                Err(TableFault::Contradiction("a peptide that is absent has an end"))
            }
            (present, end) => Ok((present.or(end.map(|_| true)), end)),
        };
        let (transit, transit_end) = peptide("transit", "transit_end")?;
        let (thylakoid_transit, thylakoid_transit_end) =
            peptide("thylakoid_transit", "thylakoid_transit_end")?;
        let labels = Labels {
            origin: self.one::<Origin>("origin")?,
            pathway: self.one("pathway")?,
            plastid_types: self.several("plastid_type")?,
            membrane: self.one("membrane")?,
            mitochondrion: self.yes_or_no("mitochondrion")?,
            transit,
            transit_end,
            thylakoid_transit,
            thylakoid_transit_end,
            ..self.location("location")?
        };
        let is_note =
            |name: &str| !["", "id", "sequence"].contains(&name) && !LABELS.contains(&name);
        let notes = self
            .names
            .iter()
            .zip(self.record)
            .filter(|(name, cell)| is_note(name) && !cell.is_empty());
        Ok(Example {
            protein,
            labels,
            notes: notes.map(|(name, cell)| (name.clone(), cell.into())).collect(),
        })
    }
}

fn join(values: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(values.into_iter().map(|value| value.to_string())).join(";")
}

impl Labels {
    /// The `location` cell that gives these labels; empty if the location is unknown.
    pub fn location(&self) -> String {
        let place = |compartment: &Compartment| match compartment {
            Compartment::Envelope if !self.envelope_membranes.is_empty() => {
                join(self.envelope_membranes.iter().map(|side| format!("{side}_membrane")))
            }
            _ => compartment.to_string(),
        };
        match self.compartments.is_empty() {
            true => join(self.plastid.map(|plastid| if plastid { "plastid" } else { "other" })),
            false => join(self.compartments.iter().map(place)),
        }
    }
}

/// The cells of an example that are not blank.
pub(super) fn cells_of(example: &Example) -> Vec<(&str, String)> {
    let yes_or_no = |value: Option<bool>| join(value.map(|yes| if yes { "yes" } else { "no" }));
    let Example { protein, labels, notes } = example;
    let label_cells = [
        labels.location(),
        join(labels.origin),
        join(labels.pathway),
        join(&labels.plastid_types),
        yes_or_no(labels.transit),
        join(labels.transit_end),
        yes_or_no(labels.thylakoid_transit),
        join(labels.thylakoid_transit_end),
        join(labels.membrane),
        yes_or_no(labels.mitochondrion),
    ];
    [("id", protein.id.clone()), ("sequence", protein.letters())]
        .into_iter()
        .chain(LABELS.into_iter().zip(label_cells))
        .chain(notes.iter().map(|(name, cell)| (name.as_str(), cell.clone())))
        .filter(|(_, cell)| !cell.is_empty())
        .collect()
}
