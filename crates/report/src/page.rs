//! One self-contained HTML page for a run of predictions.
//!
//! A [`Page`] takes proteins one at a time. Its counts cover all of them, but its table keeps rows
//! only up to 32 MiB for plastid proteins and 16 MiB for the rest, so memory is bounded whatever
//! the input. The page says how many rows it left out.
//!
//! ```
//! use plastiloc_report::page::{Call, Compartment, Entry, Page};
//!
//! let mut page = Page::new("proteome.faa", "method default");
//! page.add(Entry {
//!     id: "rbcS".into(),
//!     call: Call::Plastid,
//!     p_plastid: Some(0.99),
//!     compartments: vec![Compartment::Stroma],
//!     ..Entry::default()
//! });
//! let mut html = Vec::new();
//! page.write(&mut html)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod entry;
mod listing;
mod tally;

use std::io;

use askama::Template;

pub use entry::{Call, Compartment, Entry, Signal, SignalKind};
use listing::Listing;
use tally::Tally;

const STYLE: &str = concat!(
    include_str!("../assets/page.css"),
    include_str!("../assets/plastid.css"),
    include_str!("../assets/table.css")
);
const SCRIPT: &str = concat!(include_str!("../assets/row.js"), include_str!("../assets/table.js"));

const PLASTID_ROW_BYTES: usize = 32 << 20;
const OTHER_ROW_BYTES: usize = 16 << 20;

/// Counts on a drawing of the plastid, confidence, and a searchable table with each protein's
/// signals. It loads nothing from elsewhere.
#[derive(Debug)]
pub struct Page {
    title: String,
    subtitle: String,
    tally: Tally,
    plastid_rows: Listing,
    other_rows: Listing,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page,
    tally: &'a Tally,
}

impl Page {
    /// A page without proteins. The title might name the input, and the subtitle the model.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            tally: Tally::default(),
            plastid_rows: Listing::new(PLASTID_ROW_BYTES),
            other_rows: Listing::new(OTHER_ROW_BYTES),
        }
    }

    /// Counts a protein and, while there is room, lists it.
    pub fn add(&mut self, entry: Entry) {
        let entry = entry.tidied();
        self.tally.add(&entry);
        let rows = match entry.call {
            Call::Plastid => &mut self.plastid_rows,
            Call::Other | Call::Unscored => &mut self.other_rows,
        };
        rows.add(self.tally.total(), &entry);
    }

    /// Writes the page, in many small pieces: give it a buffered writer.
    pub fn write(&self, mut writer: impl io::Write) -> io::Result<()> {
        Html { page: self, tally: &self.tally }.write_into(&mut writer)
    }
}

/// Writes 12345 as `12,345`.
fn grouped(count: impl ToString) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(page: &Page) -> String {
        let mut bytes = Vec::new();
        page.write(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn rows(html: &str) -> Vec<serde_json::Value> {
        let (_, rest) = html.split_once(r#"id="rows">"#).unwrap();
        let [plastid, other]: [Vec<_>; 2] =
            serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
        [plastid, other].concat()
    }

    #[test]
    fn text_stays_text() {
        let text = "</script><!--<u title='x'>&\"";
        let mut page = Page::new(text, text);
        page.add(Entry {
            id: text.into(),
            description: text.into(),
            sequence: text.into(),
            call: Call::Plastid,
            details: vec![text.into()],
            flags: vec![text.into()],
            ..Entry::default()
        });
        let html = html(&page);
        assert!(!html.contains("<u ") && !html.contains("<!--"));
        assert_eq!(rows(&html)[0]["id"], text);
    }

    #[test]
    fn a_full_table_still_counts_everything_and_has_room_for_plastid_proteins() {
        let mut page = Page { other_rows: Listing::new(1000), ..Page::new("", "") };
        (0..1234).for_each(|_| page.add(Entry { call: Call::Other, ..Entry::default() }));
        page.add(Entry { call: Call::Plastid, ..Entry::default() });
        let html = html(&page);
        let rows = rows(&html);
        assert!(rows.len() < 100);
        assert_eq!(rows[0]["number"], 1235);
        assert!(html.contains(">1,235<"));
        assert!(html.contains(&format!("{} other", grouped(1235 - rows.len()))));
    }

    #[test]
    fn an_empty_run_has_a_page() {
        let html = html(&Page::new("", ""));
        assert!(rows(&html).is_empty() && !html.contains("NaN"));
    }

    #[test]
    fn groups_thousands() {
        assert_eq!([0, 999, 1000, 1234567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }
}
