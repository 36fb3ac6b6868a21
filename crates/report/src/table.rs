use std::iter;

use serde::Serialize;

use crate::{Cell, escape};

/// Rows of [`Cell`]s under named columns.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Table {
    title: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table without rows. An empty title is not printed.
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { title: title.into(), columns, rows: Vec::new() }
    }

    /// Adds a row; [`cells!`](crate::cells) makes one from mixed types. A short row ends in `NA`,
    /// and a long one adds unnamed columns.
    pub fn row(&mut self, cells: impl IntoIterator<Item: Into<Cell>>) -> &mut Self {
        let mut cells: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        if cells.len() > self.columns.len() {
            self.columns.resize(cells.len(), String::new());
            self.rows.iter_mut().for_each(|row| row.resize(cells.len(), Cell::MISSING));
        }
        cells.resize(self.columns.len(), Cell::MISSING);
        self.rows.push(cells);
        self
    }

    /// The title and the table, padded to read well in a terminal, numbers aligned right.
    pub fn markdown(&self) -> String {
        let columns: Vec<_> = (0..self.columns.len()).map(|i| self.padded_column(i)).collect();
        let mut text = match escape::inline(&self.title).as_str() {
            "" => String::new(),
            title => format!("**{title}**\n\n"),
        };
        for line in 0..self.rows.len() + 2 {
            text.extend(columns.iter().map(|column| format!("| {} ", column[line])));
            text.push_str("|\n");
        }
        text
    }

    /// One column's name, rule and cells, all equally wide.
    fn padded_column(&self, index: usize) -> Vec<String> {
        let cells = self.rows.iter().map(|row| &row[index]);
        let right = cells.clone().any(Cell::is_numeric);
        let texts = iter::once(self.columns[index].clone()).chain(cells.map(Cell::to_string));
        let texts: Vec<_> = texts.map(|text| escape::inline(&text)).collect();
        let width = texts.iter().map(|text| text.chars().count()).fold(3, usize::max);
        let pad = |text: &String| {
            let spaces = " ".repeat(width - text.chars().count());
            if right { spaces + text } else { text.clone() + &spaces }
        };
        let mut lines: Vec<_> = texts.iter().map(pad).collect();
        lines.insert(1, "-".repeat(width - 1) + if right { ":" } else { "-" });
        lines
    }

    /// The column names and the rows, separated by tabs.
    pub fn tsv(&self) -> String {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect());
        let mut bytes = Vec::new();
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(&mut bytes);
        for line in iter::once(self.columns.clone()).chain(rows) {
            let fields = line.iter().map(|field| escape::one_line(field));
            writer.write_record(fields).expect("rows are equally long and go to memory");
        }
        drop(writer);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells;

    #[test]
    fn pads_columns_and_evens_out_ragged_rows() {
        let mut table = Table::new("T", ["class", "κ"]);
        table.row(["a|b\tc"]).row(cells!["x", 0.5, 7]);
        let expected = "**T**\n\n\
            | class  |     κ |     |\n\
            | ------ | ----: | --: |\n\
            | a\\|b c |    NA |  NA |\n\
            | x      | 0.500 |   7 |\n";
        assert_eq!(table.markdown(), expected);
        assert_eq!(table.tsv(), "class\tκ\t\na|b c\tNA\tNA\nx\t0.500\t7\n");
    }
}
