//! What each kind of plot draws inside its frame.

use plotters::{element::DashedPathElement, prelude::*, style::text_anchor::HPos};

use super::{
    Data, Plot, Point, Series,
    canvas::{Axis, Canvas, Drawn, INK, Pixel, drawable, extent, label_style},
};
use crate::cell::fixed;

/// Okabe and Ito's colour-blind safe palette, the faint yellow last.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x33, 0x33, 0x33),
    RGBColor(0xf0, 0xe4, 0x42),
];

/// A line of up to this many points shows each of them.
const MARKED_POINTS: usize = 30;

pub(super) fn draw(plot: &Plot, svg: &mut String) -> Drawn {
    match &plot.data {
        Data::Lines { series } => lines(svg, plot, series),
        Data::Scatter { series } => scatter(svg, plot, series),
        Data::Bars { categories, series } => bars(svg, plot, categories, series),
        Data::Boxes { series } => boxes(svg, plot, series),
        Data::HeatMap { columns, series } => heat_map(svg, plot, columns, series),
    }
}

fn colour(index: usize) -> RGBColor {
    PALETTE[index % PALETTE.len()]
}

fn legend<T>(series: &[Series<T>]) -> Vec<&str> {
    series
        .iter()
        .map(|one| one.name.as_str())
        .filter(|name| series.len() > 1 || !name.is_empty())
        .collect()
}

fn all_values<T: Copy>(series: &[Series<T>]) -> impl Iterator<Item = T> + Clone {
    series.iter().flat_map(|one| one.values.iter().copied())
}

/// The drawable values with their places on an axis of `count` categories.
fn placed(series: &Series<f64>, count: usize) -> impl Iterator<Item = Point> {
    let values = series.values.iter().copied().take(count);
    (0..).map(f64::from).zip(values).filter(|&(_, value)| drawable(value))
}

fn pixels(canvas: &Canvas, series: &Series<Point>) -> Vec<Pixel> {
    let points = series.values.iter().filter(|&&(x, y)| drawable(x) && drawable(y));
    let mut pixels: Vec<_> = points.map(|&point| canvas.pixel(point)).collect();
    pixels.dedup();
    pixels
}

fn numeric_canvas<'a>(
    svg: &'a mut String,
    plot: &Plot,
    series: &[Series<Point>],
) -> Drawn<Canvas<'a>> {
    let corners = [(0.0, 0.0), (1.0, 1.0)];
    let points = all_values(series).chain(corners.into_iter().filter(|_| plot.diagonal));
    let (x, y) = (Axis::numeric(points.clone().map(|p| p.0)), Axis::numeric(points.map(|p| p.1)));
    let canvas = Canvas::new(svg, plot, &x, &y, &legend(series))?;
    if plot.diagonal {
        let path = corners.map(|corner| canvas.pixel(corner));
        canvas.root.draw(&DashedPathElement::new(path, 6, 6, INK.mix(0.5)))?;
    }
    Ok(canvas)
}

/// Three shapes against eight colours tell 24 series apart.
fn marker(canvas: &Canvas, index: usize, (x, y): Pixel, opacity: f64) -> Drawn {
    let style = colour(index).mix(opacity).filled();
    match index % 3 {
        0 => canvas.root.draw(&Circle::new((x, y), 3, style)),
        1 => canvas.root.draw(&TriangleMarker::new((x, y), 5, style)),
        _ => canvas.root.draw(&Rectangle::new([(x - 3, y - 3), (x + 3, y + 3)], style)),
    }
}

fn lines(svg: &mut String, plot: &Plot, series: &[Series<Point>]) -> Drawn {
    let canvas = numeric_canvas(svg, plot, series)?;
    let keys = legend(series).len();
    for (index, one) in series.iter().enumerate() {
        let style = colour(index).stroke_width(2);
        let mut marked = pixels(&canvas, one);
        canvas.line(marked.clone(), style)?;
        if index < keys {
            let (x, y) = canvas.legend_key(index);
            canvas.line([(x - 11, y), (x + 11, y)], style)?;
            marked.push((x, y));
        }
        if one.values.len() <= MARKED_POINTS {
            marked.into_iter().try_for_each(|at| marker(&canvas, index, at, 1.0))?;
        }
    }
    Ok(())
}

fn scatter(svg: &mut String, plot: &Plot, series: &[Series<Point>]) -> Drawn {
    let canvas = numeric_canvas(svg, plot, series)?;
    // Small groups go last, so that large ones do not bury them.
    let mut order: Vec<_> = series.iter().enumerate().collect();
    order.sort_by_key(|(_, group)| std::cmp::Reverse(group.values.len()));
    for (index, group) in order {
        pixels(&canvas, group).into_iter().try_for_each(|at| marker(&canvas, index, at, 0.65))?;
    }
    (0..legend(series).len()).try_for_each(|i| marker(&canvas, i, canvas.legend_key(i), 1.0))
}

fn bars(svg: &mut String, plot: &Plot, categories: &[String], series: &[Series<f64>]) -> Drawn {
    let (y, legend) = (Axis::numeric(all_values(series).chain([0.0])), legend(series));
    let canvas = Canvas::new(svg, plot, &Axis::categories(categories), &y, &legend)?;
    let width = 0.8 / series.len() as f64;
    for (index, one) in series.iter().enumerate() {
        let style = colour(index).filled();
        for (place, value) in placed(one, categories.len()) {
            let left = place - 0.4 + width * index as f64;
            canvas.rectangle([(left, 0.0), (left + width, value)], style)?;
        }
        if index < legend.len() {
            let (x, y) = canvas.legend_key(index);
            canvas.root.draw(&Rectangle::new([(x - 7, y - 7), (x + 7, y + 7)], style))?;
        }
    }
    Ok(())
}

fn boxes(svg: &mut String, plot: &Plot, groups: &[Series<f64>]) -> Drawn {
    let x = Axis::categories(groups.iter().map(|group| &group.name));
    let canvas = Canvas::new(svg, plot, &x, &Axis::numeric(all_values(groups)), &[])?;
    for (index, group) in groups.iter().enumerate() {
        let values: Vec<_> = group.values.iter().copied().filter(|&v| drawable(v)).collect();
        if values.is_empty() {
            continue;
        }
        let [low_fence, lower, median, upper, high_fence] = Quartiles::new(&values).values();
        let (inside, outliers): (Vec<f64>, Vec<f64>) =
            values.iter().partition(|&&v| (low_fence..=high_fence).contains(&(v as f32)));
        let (low, high) = extent(inside);
        let [lower, median, upper] = [lower, median, upper].map(f64::from);
        let x = index as f64;
        let segment = |ends: [Point; 2], width| {
            canvas.line(ends.map(|p| canvas.pixel(p)), INK.stroke_width(width))
        };
        segment([(x, low), (x, lower)], 1)?;
        segment([(x, upper), (x, high)], 1)?;
        for style in [colour(index).mix(0.6).filled(), INK.into()] {
            canvas.rectangle([(x - 0.3, lower), (x + 0.3, upper)], style)?;
        }
        segment([(x - 0.3, median), (x + 0.3, median)], 2)?;
        for value in outliers {
            canvas.root.draw(&Circle::new(canvas.pixel((x, value)), 2, INK.mix(0.5).filled()))?;
        }
    }
    Ok(())
}

fn heat_map(svg: &mut String, plot: &Plot, columns: &[String], rows: &[Series<f64>]) -> Drawn {
    let y = Axis::categories(rows.iter().rev().map(|row| &row.name));
    let canvas = Canvas::new(svg, plot, &Axis::categories(columns), &y, &[])?;
    let (low, high) = extent(all_values(rows));
    let are_counts = all_values(rows).all(|value| !drawable(value) || value.fract() == 0.0);
    for (y, row) in (0..).map(f64::from).zip(rows.iter().rev()) {
        for (x, value) in placed(row, columns.len()) {
            let share = if high > low { (value - low) / (high - low) } else { 0.0 };
            // The root keeps rare classes visible beside a common one.
            let depth = 0.04 + 0.96 * if are_counts { share.sqrt() } else { share };
            let corners = [(x - 0.49, y - 0.49), (x + 0.49, y + 0.49)];
            canvas.rectangle(corners, colour(0).mix(depth).filled())?;
            let style = label_style(if depth > 0.7 { &WHITE } else { &INK }, HPos::Center);
            canvas.text(
                &fixed(value, if are_counts { 0 } else { 2 }),
                &style,
                canvas.pixel((x, y)),
            )?;
        }
    }
    Ok(())
}
