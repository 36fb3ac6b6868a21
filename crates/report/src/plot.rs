//! Plots as plain data, drawn to SVG on demand in time linear in their points.

mod canvas;
mod marks;

use serde::Serialize;

/// A chart with a title, axis labels and a legend, in colours that colour-blind readers can tell
/// apart. Values that are not finite are left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plot {
    title: String,
    x_label: String,
    y_label: String,
    #[serde(skip)]
    diagonal: bool,
    #[serde(flatten)]
    data: Data,
}

type Point = (f64, f64);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Data {
    Lines { series: Vec<Series<Point>> },
    Scatter { series: Vec<Series<Point>> },
    Bars { categories: Vec<String>, series: Vec<Series<f64>> },
    Boxes { series: Vec<Series<f64>> },
    HeatMap { columns: Vec<String>, series: Vec<Series<f64>> },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Series<T> {
    name: String,
    values: Vec<T>,
}

fn named<T>(
    series: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = T>)>,
) -> Vec<Series<T>> {
    series
        .into_iter()
        .map(|(name, values)| Series { name: name.into(), values: values.into_iter().collect() })
        .collect()
}

impl Plot {
    /// One line through each named series of (x, y) points: ROC curves, sweeps, calibration.
    pub fn lines(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        series: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = Point>)>,
    ) -> Self {
        Self::new(
            [title.into(), x_label.into(), y_label.into()],
            Data::Lines { series: named(series) },
        )
    }

    /// The (x, y) points of each named group, with its own colour and shape.
    pub fn scatter(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        groups: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = Point>)>,
    ) -> Self {
        Self::new(
            [title.into(), x_label.into(), y_label.into()],
            Data::Scatter { series: named(groups) },
        )
    }

    /// Grouped bars: each named series has one value per category.
    pub fn bars(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        categories: impl IntoIterator<Item: Into<String>>,
        series: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        let categories = categories.into_iter().map(Into::into).collect();
        let data = Data::Bars { categories, series: named(series) };
        Self::new([title.into(), x_label.into(), y_label.into()], data)
    }

    /// One box per named group of raw values: the quartiles, whiskers to the last value within 1.5
    /// times their spread, and the values beyond.
    pub fn boxes(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        groups: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        Self::new(
            [title.into(), x_label.into(), y_label.into()],
            Data::Boxes { series: named(groups) },
        )
    }

    /// A grid of numbers, such as a confusion matrix: each named row, from the top, has one value
    /// per column. Larger values are darker.
    pub fn heat_map(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        columns: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        let data = Data::HeatMap { columns, series: named(rows) };
        Self::new([title.into(), x_label.into(), y_label.into()], data)
    }

    fn new([title, x_label, y_label]: [String; 3], data: Data) -> Self {
        Self { title, x_label, y_label, diagonal: false, data }
    }

    /// Adds the line from (0, 0) to (1, 1) to lines or points: chance on a ROC curve, or perfect
    /// calibration.
    #[must_use]
    pub fn diagonal(self) -> Self {
        Self { diagonal: true, ..self }
    }

    /// The plot as an SVG file.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        marks::draw(self, &mut svg).expect("drawing into a string cannot fail");
        svg
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_data_gives_valid_svg_in_which_text_is_text(
            text in "<b>[&\"'<\\x00-\\x1fé]{0,4}</b>",
            series in vec(vec(prop_oneof![prop::num::f64::ANY, -2.0..2.0, Just(1.0), Just(1.0 + f64::EPSILON)], 0..5), 0..10),
            categories in 0..4usize,
        ) {
            let t = text.as_str();
            let values = || series.iter().map(|values| (t, values.clone()));
            let points = || series.iter().map(|v| (t, v.iter().copied().zip(v.iter().rev().copied())));
            for plot in [
                Plot::lines(t, t, t, points()).diagonal(),
                Plot::scatter(t, t, t, points()),
                Plot::bars(t, t, t, vec![t; categories], values()),
                Plot::boxes(t, t, t, values()),
                Plot::heat_map(t, t, t, vec![t; categories], values()),
            ] {
                let svg = plot.svg();
                let parsed = roxmltree::Document::parse(&svg).unwrap();
                prop_assert!(!parsed.descendants().any(|node| node.has_tag_name("b")));
                let shown = crate::escape::one_line(t);
                prop_assert!(parsed.descendants().any(|node| node.text().map(str::trim) == Some(&shown)));
            }
        }
    }
}
