//! Lists the plastid proteins of a FASTA file: `cargo run -p plastiloc --example annotate FILE`.

use plastiloc::{Method, Predictor, seq::fasta};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let proteins = fasta::read(std::env::args().nth(1).ok_or("name a FASTA file")?)?;
    let predictions = Predictor::embedded(Method::Default)?.predict(&proteins)?;
    for (protein, prediction) in proteins.iter().zip(predictions) {
        if let Some(compartment) = prediction.location.compartments.first() {
            println!("{}\t{compartment}", protein.id);
        }
    }
    Ok(())
}
