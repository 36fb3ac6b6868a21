//! The paper's Figure 3: why outer-membrane proteins are taken for stromal ones.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, Axis};
use plastiloc::{
    Class, EnvelopeMembrane, Example,
    encode::{
        Composition, Encoder,
        scales::{KYTE_DOOLITTLE, Scale},
    },
    metrics::{kruskal_wallis, mean},
    report::{Cell, Document, Plot, Table},
};

/// Keeps the scatter plot legible and small.
const POINTS_PER_CLASS: usize = 50;

/// +1 for arginine and lysine, −1 for aspartate and glutamate.
const CHARGE: Scale =
    Scale::new([0., 1., 0., -1., 0., 0., -1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0., 0.]);
/// Grantham 1974.
const POLARITY: Scale = Scale::new([
    8.1, 10.5, 11.6, 13.0, 5.5, 10.5, 12.3, 9.0, 10.4, 5.2, 4.9, 11.3, 5.7, 5.2, 8.0, 9.2, 8.6,
    5.4, 6.2, 5.9,
]);

pub fn run(examples: &[Example], document: &mut Document) {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (row, Example { labels, .. }) in examples.iter().enumerate() {
        let name = match (labels.class(), &labels.envelope_membranes[..]) {
            (Some(Class::NuclearEnvelope), [EnvelopeMembrane::Outer]) => "N_OM".into(),
            (Some(Class::NuclearEnvelope), [EnvelopeMembrane::Inner]) => "N_IM".into(),
            (Some(Class::NuclearLumenSec | Class::NuclearLumenTat), _) => "N_TL".into(),
            (Some(Class::NuclearEnvelope) | None, _) => continue,
            (Some(class), _) => class.to_string(),
        };
        groups.entry(name).or_default().push(row);
    }
    document.heading("Composition and physicochemical properties").text(format!(
        "On the holdout training part. The principal components are those of the standardised \
         compositions of all its proteins; at most {POINTS_PER_CLASS} of each class are drawn. The \
         paper's text names no scales: ours are charge from R, K, D and E, Kyte-Doolittle hydropathy \
         and Grantham polarity, each as a mean over residues."
    ));
    document.plot("pca", composition_plot(examples, &groups));

    let compared = ["N_OM", "N_IM", "N_S", "N_TM"];
    let columns = ["property"].into_iter().chain(compared).chain([
        "p, all four",
        "p, N_OM and N_S",
        "paper, N_OM and N_S",
    ]);
    let mut table = Table::new("Class means, and Kruskal-Wallis tests", columns);
    for (name, scale) in
        [("net charge", CHARGE), ("hydrophobicity", KYTE_DOOLITTLE), ("polarity", POLARITY)]
    {
        let value =
            |&row: &usize| mean(examples[row].protein.residues.iter().map(|&r| scale.of(r).into()));
        let values = compared
            .map(|group| Vec::from_iter(groups.get(group).into_iter().flatten().map(value)));
        let [outer, inner, stroma, thylakoid] = values.each_ref().map(Vec::as_slice);
        let tests =
            [kruskal_wallis(&[outer, inner, stroma, thylakoid]), kruskal_wallis(&[outer, stroma])];
        let means = values.iter().map(|values| Cell::from(mean(values.iter().copied())));
        let p_values = tests.map(|test| Cell::scientific(test.p_value));
        table.row(
            [name.into()]
                .into_iter()
                .chain(means)
                .chain(p_values)
                .chain(["not significant".into()]),
        );
        document.plot(
            name,
            Plot::boxes(format!("Mean {name}"), "Class", name, compared.into_iter().zip(values)),
        );
    }
    document.table(table);
}

fn composition_plot(examples: &[Example], groups: &BTreeMap<String, Vec<usize>>) -> Plot {
    let shares = Composition.encode_all(examples).mapv(f64::from);
    let centred = &shares - shares.sum_axis(Axis(0)) / shares.nrows() as f64;
    let standardised = &centred / centred.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(1e-12));
    let [(x, x_share), (y, y_share)] = principal_components(&standardised);
    let points = groups.iter().map(|(name, rows)| {
        let drawn = rows.iter().step_by(rows.len().div_ceil(POINTS_PER_CLASS));
        (name, Vec::from_iter(drawn.map(|&row| (x[row], y[row]))))
    });
    let label =
        |number, share: f64| format!("Component {number} ({:.0}% of variance)", 100.0 * share);
    Plot::scatter("Amino acid composition", label(1, x_share), label(2, y_share), points)
}

/// The first two components of centred data, by power iteration: each row's coordinate, and the
/// share of variance.
fn principal_components(centred: &Array2<f64>) -> [(Array1<f64>, f64); 2] {
    let mut scatter = centred.t().dot(centred);
    let total = scatter.diag().sum();
    [(); 2].map(|()| {
        let mut axis = Array1::from_iter((1..=scatter.nrows()).map(|entry| entry as f64));
        for _ in 0..2000 {
            axis = scatter.dot(&axis);
            axis /= axis.dot(&axis).sqrt();
        }
        let variance = axis.dot(&scatter.dot(&axis));
        scatter.indexed_iter_mut().for_each(|((a, b), cell)| *cell -= variance * axis[a] * axis[b]);
        (centred.dot(&axis), variance / total)
    })
}

#[test]
fn components_follow_the_axes_of_an_ellipse() {
    let points = ndarray::array![[3.0, 3.0], [-3.0, -3.0], [1.0, -1.0], [-1.0, 1.0]];
    let [(long, long_share), (short, short_share)] = principal_components(&points);
    assert!((long_share - 0.9).abs() < 1e-9 && (short_share - 0.1).abs() < 1e-9);
    assert!((long[0].abs() - 18f64.sqrt()).abs() < 1e-9 && short[0].abs() < 1e-9);
}
