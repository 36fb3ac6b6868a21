//! Draws every kind of plot, from made-up numbers, into the folder given (`gallery` by default).

use plastiloc_report::{Document, Error, Plot};

const CLASSES: [&str; 4] = ["envelope", "stroma", "thylakoid_membrane", "thylakoid_lumen"];

fn wave(count: u32, pace: f64) -> impl Iterator<Item = f64> {
    (0..count).map(move |i| (f64::from(i) * pace).sin() * (f64::from(i) * pace * 0.37).cos())
}

fn main() -> Result<(), Error> {
    let classes = || CLASSES.into_iter().zip([1.0, 2.0, 3.0, 4.0]);
    let curve = |bend: f64| {
        (0..=100).map(move |i| f64::from(i) / 100.0).map(move |x| (x, x.powf(0.5 / bend)))
    };
    let cloud = |k: f64| wave(90, k).zip(wave(90, k + 0.7)).map(move |(x, y)| (x + k, y - k / 3.0));
    let curves = classes().map(|(name, k)| (name, curve(k)));
    let clouds = classes().map(|(name, k)| (name, cloud(k)));
    let shares = classes().take(2).map(|(name, k)| (name, wave(20, k).map(|v| 5.0 + 4.0 * v)));
    let charges = classes().map(|(name, k)| (name, wave(60, k).map(move |v| 9.0 * v.powi(3) + k)));
    let counts = [[31., 6., 2., 0.], [4., 180., 5., 1.], [1., 7., 64., 2.], [0., 2., 3., 19.]];
    let confusion = CLASSES.into_iter().zip(counts);

    Document::new("Gallery")
        .plot("lines", Plot::lines("ROC", "False positive rate", "Sensitivity", curves).diagonal())
        .plot("scatter", Plot::scatter("Principal components", "PC1", "PC2", clouds))
        .plot(
            "bars",
            Plot::bars("Composition", "Residue", "%", "ACDEFGHIKLMNPQRSTVWY".chars(), shares),
        )
        .plot("boxes", Plot::boxes("Net charge", "Class", "Charge", charges))
        .plot("heat", Plot::heat_map("Confusion", "Predicted", "True", CLASSES, confusion))
        .write(std::env::args().nth(1).unwrap_or("gallery".into()), "gallery")
}
