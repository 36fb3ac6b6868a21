//! The similarity-search module: a protein takes the class of its best hit.

use anyhow::Result;
use plastiloc::{
    align::{Index, Iterations, Sensitivity, Settings},
    methods::plpred::{Dataset, Phase},
    metrics::{bootstrap, mean},
    report::{Cell, Document, Table, cells},
};
use rayon::prelude::*;

use crate::results::interval;

/// Three rounds at E = 0.001. Only the best hits matter, and those need no thorough search.
const SEARCH: Iterations = Iterations {
    rounds: 3,
    search: Settings { sensitivity: Sensitivity::Sensitive, ..Settings::THOROUGH },
};

/// Each class's name, with the paper's P and A.
fn published(phase: Phase) -> &'static [(&'static str, f64, f64)] {
    match phase {
        Phase::Plastid => &[("other", 0.8573, 0.8217), ("plastid", 0.5284, 0.5074)],
        Phase::Type => &[
            ("chloroplast", 0.3458, 0.3081),
            ("chromoplast", 0.0988, 0.0961),
            ("etioplast", 0.0196, 0.0182),
            ("amyloplast", 0.1918, 0.1810),
        ],
    }
}

pub fn report(data: &Dataset<'_>, document: &mut Document) -> Result<()> {
    let index = Index::new(&data.examples)?;
    let fold = |row: usize| data.examples[row].note("fold");
    let best_hits = |row: usize| {
        let hits = index.iterate(data.examples[row].as_ref(), SEARCH).1;
        let others = || hits.iter().map(|hit| hit.target).filter(|&other| other != row);
        [others().next(), others().find(|&other| fold(other) != fold(row))]
    };
    let rows = 0..data.examples.len();
    let best: Vec<_> = rows.clone().into_par_iter().map(best_hits).collect();

    let columns = ["hit from", "class", "proteins", "H", "C", "P", "paper", "A", "paper"];
    let mut table = Table::new("Similarity search (Table 5)", columns);
    let has_folds = rows.clone().any(|row| fold(row) != fold(0));
    let scopes = ["any other protein"].into_iter().chain(has_folds.then_some("another fold"));
    for (at, scope) in scopes.enumerate() {
        for (class, &(name, paper_p, paper_a)) in published(data.phase).iter().enumerate() {
            let own = rows.clone().filter(|&row| data.classes[row] == class);
            let calls = Vec::from_iter(own.map(|row| best[row][at].map(|hit| data.classes[hit])));
            let right = |call: &Option<usize>| *call == Some(class);
            let hits = Vec::from_iter(calls.iter().filter(|call| call.is_some()).map(right));
            let correct = hits.iter().filter(|&&right| right).count();
            let (p, a) = (share(&hits), share(&Vec::from_iter(calls.iter().map(right))));
            let counts = cells![scope, name, calls.len(), hits.len(), correct];
            table.row(counts.into_iter().chain(cells![p, paper_p, a, paper_a]));
        }
    }
    document.table(table).text(
        "Three rounds of profile search at E = 0.001 within this set; the paper searched Swiss-Prot. \
         H proteins have a hit, and for C the best one is of their class. P is C / H, and A is C \
         over all proteins of the class.",
    );
    Ok(())
}

fn share(right: &[bool]) -> Cell {
    interval(bootstrap(right, |right| mean(right.iter().map(|&right| f64::from(right)))))
}
