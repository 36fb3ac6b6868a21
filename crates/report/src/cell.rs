use std::fmt;

use serde::Serialize;

/// One value in a [`Table`](crate::Table).
///
/// It comes from text, an integer, a float (three decimals) or an `Option` of those. `None` and
/// NaN print as `NA` and are `null` in JSON, where numbers keep their full precision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell(Value);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Value {
    Missing,
    Text(String),
    Integer(i128),
    Number(Number),
    Estimate { value: f64, low: f64, high: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
struct Number {
    value: f64,
    #[serde(skip)]
    printed: String,
}

/// The cells of one row, from values of mixed types: `cells!["stroma", 12, 0.5]`.
#[macro_export]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { ::std::vec![$($crate::Cell::from($value)),*] };
}

impl Cell {
    /// No value: prints `NA`.
    pub const MISSING: Self = Self(Value::Missing);

    /// A value with its interval: prints `0.893 (0.86–0.92)`, or the value alone if a bound is NaN.
    pub fn estimate(value: f64, low: f64, high: f64) -> Self {
        if value.is_nan() || low.is_nan() || high.is_nan() {
            return value.into();
        }
        Self(Value::Estimate { value, low, high })
    }

    /// A number with this many decimals.
    pub fn decimals(value: f64, decimals: u8) -> Self {
        Self::number(value, fixed(value, decimals))
    }

    /// A number that may be tiny, such as a p-value: prints `0.032` or `4.1e-12`.
    pub fn scientific(value: f64) -> Self {
        if value == 0.0 || value.abs() >= 0.001 {
            return value.into();
        }
        Self::number(value, format!("{value:.1e}"))
    }

    fn number(value: f64, printed: String) -> Self {
        if value.is_nan() { Self::MISSING } else { Self(Value::Number(Number { value, printed })) }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        !matches!(self.0, Value::Missing | Value::Text(_))
    }
}

/// Rounds, without the sign that a small negative number would leave on zero.
pub(crate) fn fixed(value: f64, decimals: u8) -> String {
    let printed = format!("{value:.*}", usize::from(decimals));
    let is_zero = printed.chars().all(|c| matches!(c, '-' | '0' | '.'));
    if is_zero { printed.replace('-', "") } else { printed }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Missing => f.write_str("NA"),
            Value::Text(text) | Value::Number(Number { printed: text, .. }) => f.write_str(text),
            Value::Integer(count) => write!(f, "{count}"),
            Value::Estimate { value, low, high } => {
                let (low, high) = (fixed(*low, 2), fixed(*high, 2));
                // A dash beside a minus sign is hard to read.
                let between = if low.starts_with('-') { " to " } else { "–" };
                write!(f, "{} ({low}{between}{high})", fixed(*value, 3))
            }
        }
    }
}

macro_rules! cell_from {
    ($($source:ty),+ => |$value:ident| $cell:expr) => {$(
        impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        }
    )+};
}

cell_from!(&str, &String, String => |text| Self(Value::Text(text.to_owned())));
cell_from!(i32, i64, u8, u32, u64 => |count| Self(Value::Integer(count.into())));
cell_from!(usize => |count| (count as u64).into());
cell_from!(f64 => |value| Self::decimals(value, 3));
cell_from!(f32 => |value| f64::from(value).into());

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::MISSING, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_for_people_and_keeps_numbers_for_programs() {
        let cases = [
            (Cell::from("a"), "a", r#""a""#),
            (12usize.into(), "12", "12"),
            (0.12345.into(), "0.123", "0.12345"),
            ((-0.0001).into(), "0.000", "-0.0001"),
            (f64::NAN.into(), "NA", "null"),
            (None::<f64>.into(), "NA", "null"),
            (Cell::decimals(86.44, 1), "86.4", "86.44"),
            (Cell::scientific(4.12e-12), "4.1e-12", "4.12e-12"),
            (Cell::estimate(0.5, f64::NAN, 1.0), "0.500", "0.5"),
            (
                Cell::estimate(0.5, 0.4, 0.6),
                "0.500 (0.40–0.60)",
                r#"{"value":0.5,"low":0.4,"high":0.6}"#,
            ),
            (
                Cell::estimate(0.0, -0.1, 0.1),
                "0.000 (-0.10 to 0.10)",
                r#"{"value":0.0,"low":-0.1,"high":0.1}"#,
            ),
        ];
        for (cell, printed, json) in cases {
            assert_eq!(cell.to_string(), printed);
            assert_eq!(serde_json::to_string(&cell).unwrap(), json);
        }
    }
}
