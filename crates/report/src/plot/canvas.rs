//! The frame around the marks: title, axes, ticks and legend, laid out to fit their text.

use std::ops::Range;

use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{Plot, Point};
use crate::{cell::fixed, escape};

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Pixel = (i32, i32);

pub(super) const INK: RGBColor = RGBColor(0x22, 0x2a, 0x30);
const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xea);
const TOP: i32 = 52;
const HEIGHT: i32 = 380;
const LEGEND_ROW: i32 = 22;

/// The values that an axis spans, and its labelled places.
pub(super) struct Axis {
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
    gridded: bool,
}

impl Axis {
    /// Spans the values with a margin, with ticks at round numbers.
    pub fn numeric(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let size = low.abs().max(high.abs());
        // Rounding noise is not a spread: ticks could not be told apart.
        let spread = high - low > (size * 1e-6).max(1e-12);
        let margin = if spread { (high - low) * 0.03 } else { (size * 0.1).max(0.5) };
        let range = low - margin..high + margin;
        let places = RangedCoordf64::from(range.clone()).key_points(10);
        let step = places.get(1).map_or(margin, |second| second - places[0]);
        let decimals = (-step.log10() - 0.01).ceil() as u8;
        let ticks = places.into_iter().map(|at| (at, fixed(at, decimals))).collect();
        Self { range, ticks, gridded: true }
    }

    /// Puts the names at 0, 1, 2 and so on.
    pub fn categories<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let ticks: Vec<_> = (0..).map(f64::from).zip(names.into_iter().cloned()).collect();
        Self { range: -0.5..ticks.len().max(1) as f64 - 0.5, ticks, gridded: false }
    }

    fn label_width(&self) -> i32 {
        widest(self.ticks.iter().map(|(_, label)| label.as_str()))
    }
}

/// Whether a value is finite, with room left for the arithmetic of an axis.
pub(super) fn drawable(value: f64) -> bool {
    value.abs() < 1e30
}

/// The least and the greatest drawable value, or 0 and 1 if there is none.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let each = values.into_iter().filter(|&value| drawable(value)).map(|value| (value, value));
    each.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

/// An estimate in pixels, since the font is the viewer's choice.
fn widest<'a>(labels: impl IntoIterator<Item = &'a str>) -> i32 {
    let character = |c: char| if c.is_lowercase() || c == ' ' { 7 } else { 9 };
    labels.into_iter().map(|label| label.chars().take(200).map(character).sum()).max().unwrap_or(0)
}

pub(super) fn label_style(colour: &RGBColor, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(colour).pos(Pos::new(anchor, VPos::Center))
}

/// A drawn frame, ready for marks.
pub(super) struct Canvas<'a> {
    pub root: DrawingArea<SVGBackend<'a>, Shift>,
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordf64>,
    right: i32,
}

impl<'a> Canvas<'a> {
    pub fn new(
        svg: &'a mut String,
        plot: &Plot,
        x: &Axis,
        y: &Axis,
        legend: &[&str],
    ) -> Drawn<Self> {
        let slots = x.ticks.len().clamp(1, 200) as i32;
        let width = if plot.diagonal { HEIGHT + 40 } else { (slots * 36).max(560) };
        let height = HEIGHT.max(y.ticks.len().min(200) as i32 * 24);
        let upright = x.label_width() + 4 > width / slots;
        let left = y.label_width() + 52;
        let (right, bottom) = (left + width, TOP + height);
        let below = if upright { x.label_width() + 56 } else { 64 };
        let legend_width = if legend.is_empty() { 24 } else { widest(legend.iter().copied()) + 60 };
        let full_width = (right + legend_width).max(left + widest([plot.title()]) * 4 / 3);
        let full_height = (bottom + below).max(TOP + LEGEND_ROW * (legend.len() as i32 + 1));

        let size = (full_width as u32, full_height as u32);
        let root = SVGBackend::with_string(svg, size).into_drawing_area();
        root.fill(&WHITE)?;
        let coordinates =
            Cartesian2d::new(x.range.clone(), y.range.clone(), (left..right, bottom..TOP));
        let canvas = Self { root, coordinates, right };

        let centred = label_style(&INK, HPos::Center);
        let turned = |style: TextStyle<'static>| style.transform(FontTransform::Rotate270);
        let ending = label_style(&INK, HPos::Right);
        for (at, label) in &x.ticks {
            let column = canvas.pixel((*at, 0.0)).0;
            if x.gridded {
                canvas.line([(column, TOP), (column, bottom)], GRID)?;
            }
            let (style, gap) =
                if upright { (turned(ending.clone()), 8) } else { (centred.clone(), 16) };
            canvas.text(label, &style, (column, bottom + gap))?;
        }
        for (at, label) in &y.ticks {
            let row = canvas.pixel((0.0, *at)).1;
            if y.gridded {
                canvas.line([(left, row), (right, row)], GRID)?;
            }
            canvas.text(label, &ending, (left - 8, row))?;
        }
        canvas.line([(left, TOP), (left, bottom), (right, bottom)], INK)?;
        canvas.text(&plot.x_label, &centred, (left + width / 2, bottom + below - 22))?;
        canvas.text(&plot.y_label, &turned(centred), (20, TOP + height / 2))?;
        let bold = ("sans-serif", 20, FontStyle::Bold).into_font().color(&INK);
        canvas.text(&plot.title, &bold, (left, 18))?;
        for (index, name) in legend.iter().enumerate() {
            let (x, y) = canvas.legend_key(index);
            canvas.text(name, &label_style(&INK, HPos::Left), (x + 18, y))?;
        }
        Ok(canvas)
    }

    pub fn pixel(&self, point: Point) -> Pixel {
        self.coordinates.translate(&point)
    }

    /// The middle of a series' sample in the legend.
    pub fn legend_key(&self, index: usize) -> Pixel {
        (self.right + 28, TOP + 10 + LEGEND_ROW * index as i32)
    }

    pub fn text(&self, text: &str, style: &TextStyle, at: Pixel) -> Drawn {
        self.root.draw_text(&escape::one_line(text), style, at)
    }

    pub fn line(&self, path: impl Into<Vec<Pixel>>, style: impl Into<ShapeStyle>) -> Drawn {
        self.root.draw(&PathElement::new(path, style))
    }

    pub fn rectangle(&self, corners: [Point; 2], style: ShapeStyle) -> Drawn {
        self.root.draw(&Rectangle::new(corners.map(|corner| self.pixel(corner)), style))
    }
}
