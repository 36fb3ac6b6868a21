//! What the two formats share: numbered lines, and rows of `index:value` fields.

use std::io::{BufRead, Read};

use ndarray::Array2;

use super::ReadError;

const MAX_LINE: u64 = 64 << 20;
const MAX_WIDTH: usize = 1 << 20;
const MAX_VALUES: usize = 1 << 28;

pub struct Lines<R> {
    reader: R,
    line: usize,
}

/// Rows that each start with a fixed count of plain numbers.
pub struct Rows {
    pub leading: Vec<f64>,
    pub features: Array2<f32>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: 0 }
    }

    pub fn error(&self, problem: impl Into<String>) -> ReadError {
        ReadError::Format { line: self.line, problem: problem.into() }
    }

    /// The next line that holds more than a `#` comment.
    pub fn next(&mut self) -> Result<Option<String>, ReadError> {
        loop {
            let mut text = String::new();
            let read = self.reader.by_ref().take(MAX_LINE).read_line(&mut text);
            match read.map_err(|source| ReadError::Io { line: self.line + 1, source })? {
                0 => return Ok(None),
                _ => self.line += 1,
            }
            if text.len() as u64 == MAX_LINE {
                return Err(self.error("longer than 64 MB"));
            }
            text.truncate(text.find('#').unwrap_or(text.len()));
            if !text.trim().is_empty() {
                return Ok(Some(text));
            }
        }
    }

    /// A number within the range of `f32`.
    pub fn number(&self, field: &str) -> Result<f64, ReadError> {
        let number = field.parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        number.ok_or_else(|| self.error(format!("`{field:.40}` is not a finite number")))
    }

    /// The rest of the file, at least `width` wide, with `count` numbers before each row's features.
    pub fn rows(&mut self, count: usize, mut width: usize) -> Result<Rows, ReadError> {
        let (mut leading, mut entries, mut rows) = (Vec::new(), Vec::new(), 0usize);
        while let Some(text) = self.next()? {
            let mut fields = text.split_ascii_whitespace();
            for _ in 0..count {
                let field = fields.next().ok_or_else(|| self.error("a coefficient is missing"))?;
                leading.push(self.number(field)?);
            }
            let mut last = 0;
            for field in fields {
                let entry = field
                    .split_once(':')
                    .and_then(|(index, value)| Some((index.parse().ok()?, value)));
                let Some((index, value)) = entry else {
                    return Err(self.error(format!("`{field:.40}` is not `index:value`")));
                };
                if index <= last || index > MAX_WIDTH {
                    return Err(self.error("indices must ascend from 1 to at most 1,048,576"));
                }
                entries.push((rows as u32, index as u32 - 1, self.number(value)? as f32));
                last = index;
            }
            (rows, width) = (rows + 1, width.max(last));
            if rows.saturating_mul(width.max(1)) > MAX_VALUES {
                return Err(self.error("rows times width exceed 268,435,456 values"));
            }
        }
        let mut features = Array2::zeros((rows, width.min(MAX_VALUES)));
        for (row, column, value) in entries {
            features[[row as usize, column as usize]] = value;
        }
        Ok(Rows { leading, features })
    }
}
