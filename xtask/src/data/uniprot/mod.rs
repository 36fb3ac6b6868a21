//! `cargo xtask data uniprot`: a labelled table from UniProtKB's annotations.

mod annotation;
mod entry;
mod service;

use std::path::Path;

use anyhow::{Result, ensure};
use plastiloc::Table;

use self::annotation::Evidence;
pub use self::service::Service;
use super::{save, save_table};

pub const URL: &str = "https://rest.uniprot.org";
/// Whole, curated proteins of green plants. Locations are chosen here, not by the query, so that
/// the proteins outside the plastid come too.
const QUERY: &str = "reviewed:true AND fragment:false AND taxonomy_id:33090";

#[derive(clap::Args)]
pub struct Download {
    /// Which entries, in UniProt's query language
    #[arg(long, default_value = QUERY)]
    query: String,
    /// The weakest evidence accepted for a location, a plastid type or a cleavage site
    #[arg(long, value_enum, default_value = "experimental")]
    evidence: Evidence,
    /// The weakest evidence accepted for having a transit peptide, and for the membrane type
    #[arg(long, value_enum, default_value = "any")]
    feature_evidence: Evidence,
    /// The UniProt service to ask
    #[arg(long, value_name = "URL", default_value = URL)]
    uniprot_url: String,
}

impl Download {
    pub fn run(self, folder: &Path) -> Result<()> {
        let found = Service::new(&self.uniprot_url).search(&self.query)?;
        let mut table = Table::default();
        for entry in &found.entries {
            let example = entry.example(self.evidence, self.feature_evidence)?;
            table.examples.extend(example.filter(|example| example.labels.plastid.is_some()));
        }
        let total = found.entries.len();
        ensure!(
            !table.examples.is_empty(),
            "none of the {total} entries found has a location with that evidence"
        );
        save_table(folder, "uniprot", &table)?;
        let record = serde_json::json!({
            "source": "UniProtKB, by the UniProt Consortium (CC BY 4.0)",
            "release": found.release,
            "release_date": found.release_date,
            "query": self.query,
            "evidence": self.evidence,
            "feature_evidence": self.feature_evidence,
            "entries": total,
            "rows": table.examples.len(),
        });
        save(&folder.join("uniprot.json"), format!("{record:#}\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::loopback::{Server, reply};

    const HEADER: &str = "Entry\tSequence\tLocation\tTransit\tTransmembrane\tEncoded in\n";
    const NEXT: &str = "link: <{url}/uniprotkb/search?fields=a,b&cursor=x>; rel=\"next\"";

    fn page(headers: &str, ids: &[&str]) -> String {
        let location = "SUBCELLULAR LOCATION: Nucleus {ECO:0000269|PubMed:1}.";
        let row = |id: &&str| {
            format!("{id}\tMKWLE\t{}\t\t\t\n", if *id == "bare" { "" } else { location })
        };
        reply(200, headers, &(HEADER.to_owned() + &String::from_iter(ids.iter().map(row))))
    }

    fn download(server: &Server, folder: &Path) -> Result<()> {
        let (evidence, feature_evidence) = (Evidence::Experimental, Evidence::Any);
        Download {
            query: "a:1 AND b:[2 TO *]".into(),
            evidence,
            feature_evidence,
            uniprot_url: server.url.clone(),
        }
        .run(folder)
    }

    #[test]
    fn follows_pages_and_records_the_release() -> Result<()> {
        let headers = "x-total-results: 3\nx-uniprot-release: 2026_04";
        let first = page(&format!("{headers}\n{NEXT}"), &["A", "bare"]);
        let server = Server::start([first, reply(502, "", ""), page(headers, &["B"])]);
        let folder = tempfile::tempdir()?;
        download(&server, folder.path())?;

        let requests = server.requests();
        assert!(requests[0].starts_with("/uniprotkb/search?query=a%3A1+AND+b%3A%5B2+TO+*%5D&"));
        assert_eq!(requests[1..], ["/uniprotkb/search?fields=a,b&cursor=x"; 2]);
        let table = Table::read(folder.path().join("uniprot.tsv.gz"))?;
        assert_eq!(Vec::from_iter(table.examples.iter().map(|e| &e.protein.id)), ["A", "B"]);
        assert!(std::fs::read_to_string(folder.path().join("uniprot.json"))?.contains("2026_04"));
        Ok(())
    }

    #[test]
    fn writes_nothing_from_a_doubtful_download() -> Result<()> {
        let other = Server::start([page("", &["B"])]);
        let elsewhere = NEXT.replace("{url}", &other.url);
        let cases = [
            (vec![page("x-total-results: 2", &["A"])], "announced 2"),
            (
                vec![
                    page(&format!("x-uniprot-release: 1\n{NEXT}"), &["A"]),
                    page("x-uniprot-release: 2", &["B"]),
                ],
                "release",
            ),
            (vec![page(NEXT, &["A"]); 2], "in a circle"),
            (vec![page(&elsewhere, &["A"])], "another server"),
            (vec![reply(200, "", "<html>Maintenance</html>")], "not the table"),
            (vec![page("", &["bare"])], "none of the 1"),
        ];
        for (replies, cause) in cases {
            let folder = tempfile::tempdir()?;
            let error =
                format!("{:#}", download(&Server::start(replies), folder.path()).unwrap_err());
            assert!(error.contains(cause), "{error}");
            assert_eq!(folder.path().read_dir()?.count(), 0);
        }
        assert!(other.requests().is_empty());
        Ok(())
    }

    #[test]
    fn looks_accessions_up_in_batches_and_skips_deleted_entries() -> Result<()> {
        let deleted = reply(200, "", &format!("{HEADER}P2\t\t\t\t\t\n"));
        let server = Server::start([page("", &["P1"]), deleted]);
        let accessions = Vec::from_iter((0..150).map(|n| format!("P{n}")));
        let entries = Service::new(&server.url).look_up(accessions.iter().map(String::as_str))?;
        assert_eq!(Vec::from_iter(entries.keys()), ["P1"]);
        let asked = server.requests().into_iter().map(|path| path.matches("accession%3A").count());
        assert_eq!(Vec::from_iter(asked), [100, 50]);
        Ok(())
    }
}
