//! How the classes differ in composition.

use plastiloc::{
    encode::{Composition, Encoder, Physicochemical},
    methods::plpred::Dataset,
    metrics::{mean, t_test},
    report::{Cell, Document, Plot, Table},
};

/// The seven groups of side chains that the paper tests.
const GROUPS: [&str; 7] =
    ["aliphatic", "aromatic", "acidic", "basic", "hydroxylic", "sulfur", "amidic"];

/// Adds a bar chart, and t-tests of the first of the named `classes` against each other one.
pub fn report(data: &Dataset<'_>, classes: &[String], figure: u32, document: &mut Document) {
    let (residues, groups) =
        (Composition.encode_all(&data.examples), Physicochemical.encode_all(&data.examples));
    let groups = Physicochemical
        .names()
        .into_iter()
        .zip(groups.columns())
        .filter(|(name, _)| GROUPS.contains(&name.as_str()));
    let by_class = |(name, shares): (String, ndarray::ArrayView1<'_, f32>)| {
        let mut percentages = vec![Vec::new(); classes.len()];
        for (&class, &share) in data.classes.iter().zip(shares) {
            percentages[class].push(100.0 * f64::from(share));
        }
        (name, percentages)
    };
    let rows = Vec::from_iter(
        Composition.names().into_iter().zip(residues.columns()).chain(groups).map(by_class),
    );

    let bars = classes.iter().enumerate().map(|(class, name)| {
        (name, rows[..20].iter().map(move |(_, values)| mean(values[class].iter().copied())))
    });
    let title = format!("Figure {figure}: amino acid composition");
    let plot = Plot::bars(title, "Amino acid", "Mean share (%)", Composition.names(), bars);
    document.plot(format!("composition-{figure}"), plot);

    let title =
        format!("Tables S1 and S2: mean share (%), and two-tailed t-tests against {}", classes[0]);
    let tests = classes[1..].iter().map(|name| format!("p, {name}"));
    let mut table =
        Table::new(title, ["residues".into()].into_iter().chain(classes.to_vec()).chain(tests));
    for (name, values) in &rows {
        let means = values.iter().map(|class| Cell::decimals(mean(class.iter().copied()), 2));
        let tests =
            values[1..].iter().map(|class| Cell::scientific(t_test(&values[0], class).p_value));
        table.row([name.into()].into_iter().chain(means).chain(tests));
    }
    document.table(table);
}
