use serde::Serialize;

use super::Entry;

/// The first rows that fit in a number of bytes, as JSON that is safe inside a `script` element.
#[derive(Debug)]
pub(super) struct Listing {
    /// Objects separated by commas.
    pub json: String,
    pub left_out: u64,
    limit: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    number: u64,
    #[serde(flatten)]
    entry: &'a Entry,
}

impl Listing {
    pub fn new(limit: usize) -> Self {
        Self { json: String::new(), left_out: 0, limit }
    }

    pub fn add(&mut self, number: u64, entry: &Entry) {
        if self.left_out == 0
            && let Ok(row) = askama::filters::json(Row { number, entry }).map(|row| row.to_string())
            && self.json.len() + row.len() < self.limit
        {
            if !self.json.is_empty() {
                self.json.push(',');
            }
            self.json.push_str(&row);
        } else {
            self.left_out += 1;
        }
    }
}
