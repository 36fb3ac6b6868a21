//! Finds the best γ and C for a libsvm data file: `cargo run --release --example tune -- FILE`.

use std::{error::Error, fs::File, io::BufReader};

use plastiloc_svm::{Grid, Samples, Seed, Svm, Trial, libsvm};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: tune FILE")?;
    let data = libsvm::read_data(BufReader::new(File::open(path)?), 0)?;
    let samples = Samples::new(data.features.view(), &data.classes)?;

    let scale = 1.0 / data.features.var_axis(ndarray::Axis(0), 0.0).sum();
    let powers = |first: f32| (0..8).map(|power| first * 2f32.powi(power)).collect();
    let grid = Grid { gammas: powers(scale / 16.0), costs: powers(0.25) };
    let trials = Svm::default().search(&grid, &samples, &samples.folds(5, Seed(1))?)?;

    let accuracy = |trial: &Trial| trial.accuracy(&data.classes);
    let best =
        trials.iter().max_by(|a, b| accuracy(a).total_cmp(&accuracy(b))).ok_or("no trial")?;
    println!("{:?}, C = {}: accuracy {:.3}", best.svm.kernel, best.svm.c, accuracy(best));
    println!("{} support vectors", best.svm.fit_machines(&samples)?.support_vectors());
    Ok(())
}
