//! How many n-grams each forest selects, and whether the important ones spell a known motif.

use anyhow::Result;
use plastiloc::{
    encode::{Encoder, Ngrams},
    methods::plastogram::Architecture,
    report::{Cell, Document, Table, cells},
};

use super::{SEED, versions::Version};

pub const FORESTS: [&str; 6] =
    ["nuclear", "membrane", "plastid_membrane", "n_e_vs_n_tm", "n_e_vs_n_s", "nuclear_membrane"];

/// Light-harvesting proteins bind the plastid's signal recognition particle with it.
const MOTIF: &str = "DPLG";

pub fn run(versions: &[Version; 2], document: &mut Document) -> Result<()> {
    let columns =
        ["model", "holdout", "released, holdout", "partitioning", "released, partitioning"];
    let mut table = Table::new("N-grams selected", columns);
    let (models, mut ranked) = (Architecture::published().lower, Vec::new());
    for (number, name) in FORESTS.into_iter().enumerate() {
        let mut row = vec![Cell::from(name)];
        for lower in models.iter().filter(|lower| lower.name() == name) {
            for version in versions {
                ranked = lower.important_ngrams(&version.train, SEED)?;
                row.extend(cells![ranked.len(), version.paper.ngrams[number]]);
            }
        }
        table.row(row);
    }
    document.heading("N-grams").table(table).text(
        "Our QuiPT uses the exact null. The released models were made with one that is too narrow \
         for n-grams found in more proteins than the positive class has. Where fewer than 100 pass, \
         ours takes the best 100.",
    );
    importance(&ranked, document);
    Ok(())
}

/// `ranked` is of the last forest on the last version, which is the one that the paper examines.
fn importance(ranked: &[(usize, f32)], document: &mut Document) {
    let names = Ngrams.names();
    let title =
        "The ten most important n-grams of nuclear_membrane (partitioning), and those within DPLG";
    let mut table = Table::new(title, ["rank", "n-gram", "Gini importance", "within DPLG"]);
    let mut matches = Vec::new();
    for (rank, &(ngram, importance)) in (1usize..).zip(ranked) {
        let (name, within) = (names[ngram].as_str(), is_within_motif(&names[ngram]));
        matches.extend(within.then_some(rank));
        if within || rank <= 10 {
            table.row(cells![rank, name, f64::from(importance), if within { "yes" } else { "no" }]);
        }
    }
    document.table(table).text(format!(
        "{} selected n-grams lie within {MOTIF}, {} of them among the 50 most important. The paper has \
         13 and 4 (DP_G, PLG, D_LG and D__G).",
        matches.len(),
        matches.iter().filter(|&&rank| rank <= 50).count()
    ));
}

fn is_within_motif(name: &str) -> bool {
    let fits =
        |part: &[u8]| name.bytes().zip(part).all(|(letter, &own)| letter == b'_' || letter == own);
    MOTIF.as_bytes().windows(name.len()).any(fits)
}
