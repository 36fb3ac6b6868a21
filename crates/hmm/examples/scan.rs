//! Scores proteins against a family: `search FAMILY.hmm|FAMILY.fasta PROTEINS.fasta`.

use std::{error::Error, fs::File, io::BufReader, time::Instant};

use plastiloc_hmm::Profile;
use plastiloc_seq::fasta;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, family, proteins] = &arguments[..] else {
        return Err("usage: search FAMILY.hmm|FAMILY.fasta PROTEINS.fasta".into());
    };
    let start = Instant::now();
    let profile = match family.ends_with(".hmm") {
        true => Profile::read_hmmer(BufReader::new(File::open(family)?))?.remove(0),
        false => Profile::from_sequences(&fasta::read(family)?)?,
    };
    eprintln!("{} match states after {:.1?}", profile.states(), start.elapsed());
    let proteins = fasta::read(proteins)?;
    let scores = profile.score_all(&proteins);
    eprintln!("{} proteins scored after {:.1?}", proteins.len(), start.elapsed());
    for (protein, bits) in proteins.iter().zip(scores) {
        println!("{}\t{bits:.2}", protein.id);
    }
    Ok(())
}
