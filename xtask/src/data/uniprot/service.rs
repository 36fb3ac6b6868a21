//! UniProtKB's search endpoint.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressIterator};
use plastiloc::Example;

use super::{
    Evidence,
    entry::{Entry, FIELDS},
};
use crate::data::{
    http::{Client, Reply},
    tsv_reader,
};

const PAGE_SIZE: &str = "500";
/// Keeps a query's URL to a few kilobytes.
const ACCESSIONS_PER_QUERY: usize = 100;

pub struct Service {
    client: Client,
    /// Ends in a slash.
    root: String,
}

pub struct Found {
    pub entries: Vec<Entry>,
    pub release: Option<String>,
    pub release_date: Option<String>,
}

impl Service {
    pub fn new(url: &str) -> Self {
        Self { client: Client::new(), root: format!("{}/", url.trim_end_matches('/')) }
    }

    /// Every entry that a query finds.
    pub fn search(&self, query: &str) -> Result<Found> {
        self.pages(query, &ProgressBar::no_length())
    }

    /// The entries that still go by these accessions, with their labels at any evidence.
    pub fn look_up<'a>(
        &self,
        accessions: impl Iterator<Item = &'a str>,
    ) -> Result<HashMap<String, Example>> {
        let terms = BTreeSet::from_iter(accessions).into_iter().map(|id| format!("accession:{id}"));
        let terms = Vec::from_iter(terms);
        eprintln!("asking {} about {} proteins", self.root, terms.len());
        let mut examples = HashMap::new();
        for batch in terms.chunks(ACCESSIONS_PER_QUERY).progress() {
            for entry in self.pages(&batch.join(" OR "), &ProgressBar::hidden())?.entries {
                let example = entry.example(Evidence::Any, Evidence::Any)?;
                examples.extend(example.map(|example| (example.protein.id.clone(), example)));
            }
        }
        Ok(examples)
    }

    fn pages(&self, query: &str, progress: &ProgressBar) -> Result<Found> {
        let parameters = [
            ("query", query),
            ("format", "tsv"),
            ("fields", &FIELDS.join(",")),
            ("size", PAGE_SIZE),
        ];
        let parameters =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
        let mut reply = self.client.get(&format!("{}uniprotkb/search?{parameters}", self.root))?;
        let total: Option<u64> =
            reply.header("x-total-results").and_then(|total| total.parse().ok());
        let mut found = Found {
            entries: Vec::new(),
            release: reply.header("x-uniprot-release").map(Into::into),
            release_date: reply.header("x-uniprot-release-date").map(Into::into),
        };
        progress.set_length(total.unwrap_or(0));
        let mut visited = HashSet::new();
        loop {
            found
                .entries
                .extend(entries(&reply.body).context("the reply is not the table asked for")?);
            progress.set_position(found.entries.len() as u64);
            let Some(next) = next_page(&reply) else { break };
            ensure!(
                next.starts_with(&self.root),
                "the next page is on another server: {next:.200}"
            );
            ensure!(visited.insert(next.to_owned()), "the pages lead in a circle");
            reply = self.client.get(next)?;
            let same_release = reply.header("x-uniprot-release") == found.release.as_deref();
            ensure!(same_release, "UniProt's release changed during the download; run it again");
        }
        progress.finish_and_clear();
        let received = found.entries.len() as u64;
        let total = total.unwrap_or(received);
        ensure!(received == total, "UniProt announced {total} entries but sent {received}");
        Ok(found)
    }
}

/// Columns are taken in the order asked for, since UniProt has renamed their titles before.
fn entries(page: &[u8]) -> Result<Vec<Entry>> {
    let mut reader = tsv_reader(page);
    let columns = reader.headers()?.len();
    ensure!(page.is_empty() || columns == FIELDS.len(), "it has {columns} columns");
    reader.records().map(|record| Ok(record?.deserialize(None)?)).collect()
}

/// The URL in `Link: <url>; rel="next"`, which may itself hold commas.
fn next_page(reply: &Reply) -> Option<&str> {
    let mut links = reply.header("link")?.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.contains(r#"rel="next""#)).map(|(url, _)| url)
}
