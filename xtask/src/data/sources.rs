//! The upstream files, pinned by commit and checksum.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};

use super::{gzip, http::Client, save, tsv_reader};

pub const MANIFEST: &str = include_str!("../../data/manifest.tsv");

/// Where files come from when they are not yet in the data folder.
pub enum Upstream {
    /// A folder of `owner/repository/path.gz`, like the one that a download leaves.
    Mirror(PathBuf),
    /// A server of `owner/repository/commit/path`.
    Server(String),
}

#[derive(serde::Deserialize)]
struct Pin {
    github_repository: String,
    commit: String,
    path: String,
    bytes: u64,
    sha256: String,
}

/// The path and checked contents of each file, in the manifest's order.
pub struct Sources(pub Vec<(String, Vec<u8>)>);

impl Sources {
    /// Fetches what `folder` lacks or holds damaged, and keeps it there.
    pub fn fetch(manifest: &str, upstream: &Upstream, folder: &Path) -> Result<Self> {
        let client = Client::new();
        let mut files = Vec::new();
        for pin in tsv_reader(manifest.as_bytes()).deserialize() {
            let pin: Pin = pin?;
            let bytes = pin.read(folder).or_else(|_| {
                eprintln!("fetching {}", pin.path);
                let bytes = match upstream {
                    Upstream::Mirror(mirror) => pin.read(mirror)?,
                    Upstream::Server(url) => pin.download(&client, url)?,
                };
                save(&pin.file_in(folder), &gzip(&bytes)?).map(|()| bytes)
            })?;
            files.push((pin.path, bytes));
        }
        Ok(Self(files))
    }

    /// The files whose paths end in `name`.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter(move |(path, _)| path.ends_with(name)).map(|(_, bytes)| &bytes[..])
    }

    pub fn one(&self, name: &str) -> Result<&[u8]> {
        self.all(name).next().with_context(|| format!("the manifest has no {name}"))
    }
}

impl Pin {
    fn file_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}/{}.gz", self.github_repository, self.path))
    }

    fn read(&self, folder: &Path) -> Result<Vec<u8>> {
        let path = self.file_in(folder);
        let read = || {
            let mut bytes = Vec::new();
            GzDecoder::new(File::open(&path)?).take(self.bytes + 1).read_to_end(&mut bytes)?;
            self.checked(bytes)
        };
        read().with_context(|| path.display().to_string())
    }

    fn download(&self, client: &Client, server: &str) -> Result<Vec<u8>> {
        let Self { github_repository, commit, path, .. } = self;
        let url = format!("{}/{github_repository}/{commit}/{path}", server.trim_end_matches('/'));
        self.checked(client.get(&url)?.body).context(url)
    }

    fn checked(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let (found, pinned) = (format!("{:x}", Sha256::digest(&bytes)), &self.sha256);
        ensure!(found == *pinned, "its SHA-256 is {found}, but the manifest has {pinned}");
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::loopback::{Server, reply};

    /// Pins a file that holds `abc`.
    const PINNED: &str = "github_repository\tcommit\tpath\tbytes\tsha256\n\
        o/r\tc0\td/f\t3\tba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n";

    #[test]
    fn keeps_only_checked_files_and_fetches_only_what_is_missing_or_damaged() -> Result<()> {
        let server = Server::start(["abd", "abc", "abc"].map(|body| reply(200, "", body)));
        let (folder, copy) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let kept = folder.path().join("o/r/d/f.gz");
        let fetch = || Sources::fetch(PINNED, &Upstream::Server(server.url.clone()), folder.path());

        assert!(format!("{:#}", fetch().err().unwrap()).contains("SHA-256"));
        assert!(!kept.exists());
        assert_eq!(fetch()?.one("f")?, b"abc");
        fetch()?;
        assert_eq!(server.requests(), ["/o/r/c0/d/f"; 2]);

        let from_mirror =
            || Sources::fetch(PINNED, &Upstream::Mirror(folder.path().into()), copy.path());
        save(&kept, &gzip(b"abcd")?)?;
        assert!(from_mirror().is_err());
        fetch()?;
        assert_eq!(from_mirror()?.one("f")?, b"abc");
        Ok(())
    }
}
