use serde::Serialize;

use crate::cell::fixed;

/// Identifiers and descriptions are cut here, so that a few huge ones cannot fill the table.
const MAX_TEXT_BYTES: usize = 500;

/// What the page shows of one protein.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    /// The protein's name.
    pub id: String,
    /// The rest of its header.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Its number of residues.
    pub length: usize,
    /// Whether it is a plastid protein.
    pub call: Call,
    /// The probability that it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_plastid: Option<f64>,
    /// Where in the plastid, likeliest first. The counts use the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compartments: Vec<Compartment>,
    /// The probability of the first compartment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_compartment: Option<f64>,
    /// Anything else predicted, in a word or two each, such as `Tat pathway`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// Why the row deserves doubt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// Its letters, or nothing if they need not be shown.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sequence: String,
    /// Stretches to mark along the sequence. Where two overlap, the earlier one shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
}

/// The answer to "plastid or not".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// A plastid protein.
    Plastid,
    /// Not a plastid protein.
    Other,
    /// No answer.
    #[default]
    Unscored,
}

/// A part of the plastid in the drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Compartment {
    /// The outer and inner membranes.
    Envelope,
    /// The fluid within the envelope.
    Stroma,
    /// The photosynthetic membrane.
    ThylakoidMembrane,
    /// The space that the thylakoid membrane encloses.
    ThylakoidLumen,
    /// The lipid droplets on the thylakoids.
    Plastoglobule,
}

/// A stretch of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Signal {
    /// What it is.
    pub kind: SignalKind,
    /// Its first residue, counted from 1.
    pub start: usize,
    /// Its last residue.
    pub end: usize,
}

/// What a [`Signal`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SignalKind {
    /// The peptide that leads a protein into the plastid.
    Transit,
    /// The peptide that leads it on into the lumen.
    ThylakoidTransit,
    /// A stretch that may span a membrane.
    Helix,
}

impl Entry {
    /// Shortens huge text, and rounds probabilities so that the counts agree with what is printed.
    pub(super) fn tidied(mut self) -> Self {
        for text in [&mut self.id, &mut self.description] {
            if text.len() > MAX_TEXT_BYTES {
                text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
                text.push('…');
            }
        }
        for p in [&mut self.p_plastid, &mut self.p_compartment] {
            *p = p.filter(|p| p.is_finite()).and_then(|p| fixed(p, 3).parse().ok());
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_long_text_between_characters() {
        let entry = Entry { id: "€".repeat(1000), p_plastid: Some(f64::NAN), ..Entry::default() };
        let entry = entry.tidied();
        assert_eq!((entry.id, entry.p_plastid), ("€".repeat(166) + "…", None));
    }
}
