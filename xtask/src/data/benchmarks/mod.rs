//! The published benchmarks as labelled tables.

mod deeploc;
mod plastogram;
mod schlo;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use plastiloc::{Example, Table};

use super::{
    save, save_table,
    sources::{MANIFEST, Sources, Upstream},
    tsv_reader,
    uniprot::{self, Service},
};

const GITHUB: &str = "https://raw.githubusercontent.com";
const SCHLORO_CALLS: &str = "schloro_independent_dataset_partitioning_res.gff";

#[derive(clap::Args)]
pub struct Benchmarks {
    /// Work offline, from a copy of the sources/ folder of an earlier run
    #[arg(long, value_name = "DIR")]
    mirror: Option<PathBuf>,
    /// Download the pinned files from here
    #[arg(long, value_name = "URL", default_value = GITHUB, conflicts_with = "mirror")]
    github_url: String,
    /// Ask this UniProt service for sequences and features [default: UniProt's own; none with --mirror]
    #[arg(long, value_name = "URL")]
    uniprot_url: Option<String>,
}

impl Benchmarks {
    pub fn run(self, folder: &Path) -> Result<()> {
        let service = self.service_url().map(Service::new);
        let upstream = self.mirror.map_or(Upstream::Server(self.github_url), Upstream::Mirror);
        let sources = Sources::fetch(MANIFEST, &upstream, &folder.join("sources"))?;
        save(&folder.join("peers/schloro-on-partitioning.gff"), sources.one(SCHLORO_CALLS)?)?;

        let folder = &folder.join("benchmarks");
        let (plants, others) = deeploc::plants_and_others(&sources)?;
        save_table(folder, "deeploc2-plants", &plants)?;
        save_table(folder, "deeploc2-other-kingdoms", &others)?;

        let mut mschlo = schlo::mschlo578(&sources)?;
        add_folds(&mut mschlo, include_str!("../../../data/mschlo578-folds.tsv"))?;
        let mut tables = vec![("mschlo578", mschlo), ("novel122", schlo::novel122(&sources)?)];
        if let Some(service) = service {
            let mut table = plastogram::table(&sources, &plastogram::HOLDOUT_CLASSES)?;
            add_folds(&mut table, include_str!("../../../data/plastogram-folds.tsv"))?;
            tables.push(("plastogram", table));
            let examples = tables.iter().flat_map(|(_, table)| &table.examples);
            let entries = service.look_up(examples.map(|example| example.protein.id.as_str()))?;
            tables.iter_mut().for_each(|(name, table)| complete(name, table, &entries));
        } else {
            eprintln!(
                "without UniProt there is no plastogram table, and no transit or membrane column"
            );
        }
        tables.iter().try_for_each(|(name, table)| save_table(folder, name, table))
    }

    fn service_url(&self) -> Option<&str> {
        self.uniprot_url.as_deref().or(self.mirror.is_none().then_some(uniprot::URL))
    }
}

/// Adds our own columns, given a line for each row, and leaves out the rows marked `NA`.
fn add_folds(table: &mut Table, folds: &str) -> Result<()> {
    let lines = tsv_reader(folds.as_bytes()).into_deserialize();
    let lines: Vec<HashMap<String, String>> = lines.collect::<Result<_, _>>()?;
    ensure!(lines.len() == table.examples.len(), "the stored folds do not match the source's rows");
    table.examples.iter_mut().zip(lines).for_each(|(example, line)| example.notes.extend(line));
    table.examples.retain(|example| example.note("fold") != "NA");
    Ok(())
}

/// Takes missing sequences, and the features that no benchmark records, from UniProt.
fn complete(name: &str, table: &mut Table, entries: &HashMap<String, Example>) {
    for Example { protein, labels, .. } in &mut table.examples {
        let Some(entry) = entries.get(&protein.id) else { continue };
        if protein.residues.is_empty() {
            protein.residues.clone_from(&entry.protein.residues);
        }
        labels.transit = entry.labels.transit;
        labels.thylakoid_transit = entry.labels.thylakoid_transit;
        labels.membrane = entry.labels.membrane;
    }
    let lost = table.examples.extract_if(.., |example| example.protein.residues.is_empty());
    let lost = Vec::from_iter(lost.map(|example| example.protein.id));
    if !lost.is_empty() {
        eprintln!(
            "warning: {name} lacks {} proteins that UniProt did not give: {:.300}",
            lost.len(),
            lost.join(" ")
        );
    }
}

#[cfg(test)]
mod tests {
    use plastiloc::{Labels, Protein};

    use super::*;

    pub fn sources(files: &[(&str, &[u8])]) -> Sources {
        Sources(files.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect())
    }

    /// The table as it would be saved, with spaces for tabs and `-` for blanks.
    pub fn lines(table: &Table) -> Vec<String> {
        let mut text = Vec::new();
        table.write(&mut text).unwrap();
        let shown = |line: &str| {
            Vec::from_iter(line.split('\t').map(|cell| if cell.is_empty() { "-" } else { cell }))
                .join(" ")
        };
        String::from_utf8(text).unwrap().lines().map(shown).collect()
    }

    #[test]
    fn pinned_sequences_and_locations_win_over_uniprot() -> Result<()> {
        let example = |id: &str, letters, plastid, transit| Example {
            protein: Protein::new(id, letters).unwrap(),
            labels: Labels { plastid: Some(plastid), transit, ..Labels::default() },
            ..Example::default()
        };
        let rows = [("pinned", "MK"), ("unused", "MK"), ("blank", ""), ("lost", "")];
        let mut table =
            Table { examples: rows.map(|(id, letters)| example(id, letters, true, None)).into() };
        assert!(add_folds(&mut table, "fold\n0\n").is_err());
        add_folds(&mut table, "fold\n0\nNA\n1\n2\n")?;
        let entries =
            ["pinned", "blank"].map(|id| (id.into(), example(id, "MW", false, Some(true))));
        complete("", &mut table, &entries.into());
        assert_eq!(lines(&table)[1..], ["pinned MK plastid yes 0", "blank MW plastid yes 1"]);
        Ok(())
    }

    #[test]
    fn a_mirror_means_offline() {
        let offline =
            Benchmarks { mirror: Some("m".into()), github_url: String::new(), uniprot_url: None };
        assert_eq!(offline.service_url(), None);
    }
}
