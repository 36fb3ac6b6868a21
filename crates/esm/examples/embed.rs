//! Prints each protein's mean embedding: `embed PROTEINS.fasta [MODEL_FOLDER]`.
//!
//! Without a folder it uses ESM-2 8M from the Hugging Face hub.

use std::{error::Error, path::PathBuf};

use ndarray::Axis;
use plastiloc_esm::{Checkpoint, Esm, Hub, Precision};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let fasta = arguments.next().ok_or("usage: embed PROTEINS.fasta [MODEL_FOLDER]")?;
    let proteins = plastiloc_seq::fasta::read(fasta)?;
    let folder = match arguments.next() {
        Some(folder) => folder,
        None => Hub::from_env()?
            .fetch(&Checkpoint::ESM2_8M, |done, total| eprint!("\r{done} of {total} bytes"))?,
    };
    let model = Esm::load(folder, Precision::Reduced)?;
    let means = model.embed_each(&proteins, |_, residues| residues.mean_axis(Axis(0)));
    for (protein, mean) in proteins.iter().zip(means) {
        let values: String = mean.iter().flatten().map(|value| format!("\t{value:.4}")).collect();
        println!("{}{values}", protein.id);
    }
    Ok(())
}
