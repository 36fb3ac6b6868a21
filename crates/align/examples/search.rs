//! Prints each query's best relatives: `cargo run --release --example search QUERIES DATABASE`.

use std::{error::Error, io::Write};

use plastiloc_align::{Index, Settings};
use plastiloc_seq::fasta;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [queries, database] = &paths[..] else {
        return Err("usage: search QUERIES.fasta DATABASE.fasta".into());
    };
    let database = fasta::read(database)?;
    let index = Index::new(&database)?;
    let mut out = std::io::stdout().lock();
    for query in fasta::read(queries)? {
        for hit in index.search(&query.residues, Settings::SENSITIVE) {
            writeln!(
                out,
                "{}\t{}\t{:.1}\t{:.1e}",
                query.id, database[hit.target].id, hit.bits, hit.evalue
            )?;
        }
    }
    Ok(())
}
