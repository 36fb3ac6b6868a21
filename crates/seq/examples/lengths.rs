//! Prints the length of each protein of the FASTA on standard input.

fn main() -> Result<(), plastiloc_seq::Error> {
    for protein in plastiloc_seq::fasta::Reader::new(std::io::stdin()) {
        let protein = protein?;
        println!("{}\t{}", protein.id, protein.residues.len());
    }
    Ok(())
}
