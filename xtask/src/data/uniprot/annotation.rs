//! The syntax of UniProt's location comments and sequence features.

/// How well a statement is supported, the weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// Also what programs predicted
    Any,
    /// Also what curators inferred, copied from a similar protein, or stated without a code
    Curated,
    /// Only what an experiment showed
    Experimental,
}

impl Evidence {
    /// The strongest of the Evidence and Conclusion Ontology codes in a statement.
    fn of(statement: &str) -> Self {
        let strengths = statement.split("ECO:").skip(1).map(|code| match code.get(..7) {
            Some("0000269" | "0007744") => Self::Experimental,
            Some("0000250" | "0000303" | "0000305" | "0000312") => Self::Curated,
            _ => Self::Any,
        });
        strengths.max().unwrap_or(Self::Curated)
    }
}

/// A term of the location vocabulary, in lower case.
pub struct Term {
    pub name: String,
    pub evidence: Evidence,
}

/// One sentence of a location comment: `Place {evidence}; Topology {evidence}; Side.`
pub struct Place {
    pub place: Term,
    pub topology: Option<Term>,
    /// It is about an isoform or a cleavage product, so perhaps not about the entry's sequence.
    pub of_a_variant: bool,
}

pub fn places(comments: &str) -> Vec<Place> {
    let mut places = Vec::new();
    for comment in comments.split("SUBCELLULAR LOCATION:").map(str::trim) {
        let variant = comment.strip_prefix('[').and_then(|rest| rest.split_once("]:"));
        let comment = variant.map_or(comment, |(_, rest)| rest);
        let sentences = comment.split_once("Note=").map_or(comment, |(before, _)| before);
        // A full stop without a space after it is inside a citation such as `Ref.3`.
        for sentence in sentences.split(". ") {
            let mut terms = sentence.split(';').map(|text| {
                let name = text.split_once('{').map_or(text, |(name, _)| name);
                Term {
                    name: name.trim_matches([' ', '.']).to_lowercase(),
                    evidence: Evidence::of(text),
                }
            });
            if let Some(place) = terms.next().filter(|term| !term.name.is_empty()) {
                places.push(Place {
                    place,
                    topology: terms.next(),
                    of_a_variant: variant.is_some(),
                });
            }
        }
    }
    places
}

/// A feature: `KEY 1..52; /note="Chloroplast"; /evidence="ECO:0000255"`.
pub struct Feature {
    /// Its last residue, unless that is unknown or uncertain (`?`, `?52`, `>52`).
    pub end: Option<usize>,
    /// In lower case.
    pub note: String,
    pub evidence: Evidence,
}

/// The features with this key that lie on the entry's own sequence.
pub fn features(cell: &str, key: &str) -> Vec<Feature> {
    let feature = |text: &str| {
        let range = text.split(';').next().filter(|range| !range.contains(':'))?;
        let note = text.split("/note=\"").nth(1).and_then(|rest| rest.split('"').next());
        Some(Feature {
            end: range.split_once("..").and_then(|(_, end)| end.trim().parse().ok()),
            note: note.unwrap_or("").to_lowercase(),
            evidence: Evidence::of(text),
        })
    };
    cell.split(key).skip(1).filter_map(feature).collect()
}
