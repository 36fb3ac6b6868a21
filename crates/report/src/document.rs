use std::{fs, path::Path};

use serde::Serialize;

use crate::{Error, Plot, Table, escape};

/// Headings, paragraphs, tables and plots, in the order they were added.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Document {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Heading { text: String },
    Text { text: String },
    Code { text: String },
    Table(Table),
    Plot { name: String, plot: Plot },
}

impl Document {
    /// A document with only its title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Heading { text: text.into() })
    }

    /// Adds a paragraph of plain text: anything that looks like Markdown is escaped.
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Text { text: text.into() })
    }

    /// Adds lines shown as they are, such as a command.
    pub fn code(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Code { text: text.into() })
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(Block::Table(table))
    }

    /// Adds a plot, to be written as `stem-name.svg`. In the name, anything but ASCII letters and
    /// digits becomes `-`, and a repeat gets a number.
    pub fn plot(&mut self, name: impl AsRef<str>, plot: Plot) -> &mut Self {
        // Lower case, since some file systems take `A` and `a` for one file.
        let base = name.as_ref().replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_lowercase();
        let mut name = base.clone();
        let mut repeat = 1;
        while self.plots().any(|(taken, _)| taken == name) {
            repeat += 1;
            name = format!("{base}-{repeat}");
        }
        self.add(Block::Plot { name, plot })
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    fn plots(&self) -> impl Iterator<Item = (&str, &Plot)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Plot { name, plot } => Some((name.as_str(), plot)),
            _ => None,
        })
    }

    /// The document without its plots, for a terminal.
    pub fn markdown(&self) -> String {
        self.render(None)
    }

    /// The document as JSON: a `title` and `blocks`, each with its `type`. Numbers stay numbers.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a document has no maps, so no key can be refused")
            + "\n"
    }

    /// Writes `stem.md`, `stem.json` and `stem-name.svg` for each plot, making `dir` if need be.
    pub fn write(&self, dir: impl AsRef<Path>, stem: &str) -> Result<(), Error> {
        let dir = dir.as_ref();
        fs::create_dir_all(dir).map_err(|source| Error { path: dir.into(), source })?;
        let save = |file: String, text: String| {
            let path = dir.join(file);
            fs::write(&path, text).map_err(|source| Error { path, source })
        };
        for (name, plot) in self.plots() {
            save(plot_file(stem, name), plot.svg())?;
        }
        save(format!("{stem}.json"), self.json())?;
        save(format!("{stem}.md"), self.render(Some(stem)))
    }

    fn render(&self, stem: Option<&str>) -> String {
        let mut parts = vec![format!("# {}\n", escape::inline(&self.title))];
        parts.extend(self.blocks.iter().filter_map(|block| block.markdown(stem)));
        parts.join("\n")
    }
}

impl Block {
    fn markdown(&self, stem: Option<&str>) -> Option<String> {
        Some(match self {
            Self::Heading { text } => format!("## {}\n", escape::inline(text)),
            Self::Text { text } => escape::paragraph(text) + "\n",
            // Unlike a fence, indentation cannot be closed from inside.
            Self::Code { text } => {
                text.lines().map(|line| format!("    {}\n", escape::one_line(line))).collect()
            }
            Self::Table(table) => table.markdown(),
            Self::Plot { name, plot } => {
                let file = escape::inline(&plot_file(stem?, name));
                format!("![{}](<{file}>)\n", escape::inline(plot.title()))
            }
        })
    }
}

fn plot_file(stem: &str, name: &str) -> String {
    format!("{stem}-{name}.svg")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_every_plot_to_its_own_file_inside_the_folder() {
        let plot = Plot::lines("T", "x", "y", [("a", [(0.0, 1.0)])]);
        let mut table = Table::new("", ["x"]);
        table.row([0.12345]);
        let mut document = Document::new("D");
        document.table(table).plot("../A", plot.clone()).plot("../a", plot);
        let dir = tempfile::tempdir().unwrap();
        document.write(dir.path(), "s").unwrap();

        let read = |file| fs::read_to_string(dir.path().join(file)).unwrap();
        for file in ["s----a.svg", "s----a-2.svg"] {
            assert!(read(file).starts_with("<svg") && read("s.md").contains(file));
        }
        let json: serde_json::Value = serde_json::from_str(&read("s.json")).unwrap();
        assert_eq!(json["blocks"][0]["rows"][0][0], 0.12345);
        assert!(!document.markdown().contains("svg"));
        assert!(document.write(dir.path().join("s.md"), "s").is_err());
    }
}
