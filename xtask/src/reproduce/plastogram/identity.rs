//! How alike the training and the test proteins are.

use plastiloc::{
    Class, Example,
    align::identities,
    metrics::mean,
    report::{Cell, Document, Table},
};

use super::versions::Version;

pub fn run(versions: &[Version; 2], document: &mut Document) {
    let title = "Mean Needleman-Wunsch identity (%) between a class's training and test proteins";
    let mut table = Table::new(title, ["class", versions[0].name, versions[1].name]);
    let mut add = |name: &str, values: [f64; 2]| {
        table.row([name.into()].into_iter().chain(values.map(|value| Cell::decimals(value, 1))));
    };
    let of_class = |&class| versions.each_ref().map(|version| percent_identity(version, class));
    let by_class = Vec::from_iter(Class::ALL.iter().map(of_class));
    Class::ALL.iter().zip(&by_class).for_each(|(class, &values)| add(&class.to_string(), values));
    let overall =
        |side: usize| mean(by_class.iter().map(|pair| pair[side]).filter(|p| !p.is_nan()));
    add("mean of the classes", [0, 1].map(overall));
    add("paper's overall mean", versions.each_ref().map(|version| version.paper.identity));
    document.heading("Likeness of the parts").table(table);
}

fn percent_identity(version: &Version, class: Class) -> f64 {
    let is_member = |example: &&Example| example.labels.class() == Some(class);
    let [train, test] =
        [&version.train, &version.test].map(|part| Vec::from_iter(part.iter().filter(is_member)));
    100.0 * mean(identities(&test, &train).into_iter().map(f64::from))
}
