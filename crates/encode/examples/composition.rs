//! Prints the amino acid composition of a transit peptide.

use plastiloc_encode::{Composition, Encoder};

fn main() -> Result<(), plastiloc_seq::Fault> {
    let peptide =
        plastiloc_seq::parse_residues("MASSMLSSATMVASPAQATMVAPFNGLKSSAAFPATRKANNDITSITSNGGRVNC")?;
    for (name, share) in Composition.names().iter().zip(Composition.encode(&peptide)) {
        println!("{name}\t{share:.3}");
    }
    Ok(())
}
