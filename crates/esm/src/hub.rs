//! Weights from the Hugging Face hub, kept where its own clients keep them.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

/// One revision of a model on the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Checkpoint<'a> {
    /// Its owner and name, such as `facebook/esm2_t6_8M_UR50D`.
    pub repository: &'a str,
    /// The commit.
    pub revision: &'a str,
    /// Its `config.json`.
    pub config: RemoteFile<'a>,
    /// Its `model.safetensors`.
    pub weights: RemoteFile<'a>,
}

/// What a file must be for its download to be accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RemoteFile<'a> {
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in lower-case hexadecimal.
    pub sha256: &'a str,
}

impl Checkpoint<'static> {
    /// ESM-2 with 6 layers of 320 features: 31 MB.
    pub const ESM2_8M: Self = Self {
        repository: "facebook/esm2_t6_8M_UR50D",
        revision: "c731040fcd8d73dceaa04b0a8e6329b345b0f5df",
        config: RemoteFile {
            bytes: 775,
            sha256: "facb9355e8252149f6f99dff5fd1e32e890c3c655362b261d0c81cd6b5839c85",
        },
        weights: RemoteFile {
            bytes: 31_384_292,
            sha256: "24c5fa474c48f3b754b86efe752d5f189d2bcd88190fa2270fc92b2ef3034189",
        },
    };

    /// ESM-2 with 12 layers of 480 features: 136 MB.
    pub const ESM2_35M: Self = Self {
        repository: "facebook/esm2_t12_35M_UR50D",
        revision: "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
        config: RemoteFile {
            bytes: 778,
            sha256: "ae07364efa51e0fa1d81da3fe608f6d948abdbbb69785ba6e1df379a458e58ee",
        },
        weights: RemoteFile {
            bytes: 136_008_798,
            sha256: "e35647818e0e064351d4531ed480d225a002567b4b2b93ad3a9246d753150fc0",
        },
    };
}

/// Where models come from and where they are kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hub {
    /// The address of the hub or of a mirror.
    pub endpoint: String,
    /// The folder that holds every model.
    pub cache: PathBuf,
    /// Whether the network is off limits.
    pub offline: bool,
}

impl Hub {
    /// The hub that `HF_ENDPOINT`, `HF_HUB_OFFLINE` and `HF_HUB_CACHE` or `HF_HOME` describe.
    /// By default the cache is `huggingface/hub` in `XDG_CACHE_HOME` or `~/.cache`.
    pub fn from_env() -> Result<Self> {
        Self::from_variables(|name| std::env::var_os(name))
    }

    fn from_variables(lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let value = |name| lookup(name).filter(|value| !value.is_empty());
        let text = |name| value(name).map(|value| value.to_string_lossy().into_owned());
        let under = |name, rest: &str| value(name).map(|base| Path::new(&base).join(rest));
        let cache = (value("HF_HUB_CACHE").map(PathBuf::from))
            .or_else(|| under("HF_HOME", "hub"))
            .or_else(|| under("XDG_CACHE_HOME", "huggingface/hub"))
            .or_else(|| Some(std::env::home_dir()?.join(".cache/huggingface/hub")));
        let offline = text("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        Ok(Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: cache.ok_or(Error::NoCache)?,
            offline: ["1", "on", "true", "yes"].contains(&offline.as_str()),
        })
    }

    /// The folder that holds `checkpoint`, for [`Esm::load`](crate::Esm::load). Files that are
    /// missing or fail their checksum are downloaded; otherwise nothing is sent or written.
    ///
    /// `progress` gets the bytes received and the bytes to receive. A file appears only once it is
    /// whole and checked, and of several jobs that share a cache, one downloads while the rest wait.
    pub fn fetch(
        &self,
        checkpoint: &Checkpoint,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<PathBuf> {
        let Checkpoint { repository, revision, config, weights } = *checkpoint;
        let model = self.cache.join(format!("models--{}", repository.replace('/', "--")));
        let folder = model.join("snapshots").join(revision);
        let endpoint = self.endpoint.trim_end_matches('/');
        let url = |name: &str| format!("{endpoint}/{repository}/resolve/{revision}/{name}");
        let mut missing = vec![("config.json", config), ("model.safetensors", weights)];
        let is_missing = |(name, file): &(&str, RemoteFile)| {
            File::open(folder.join(name))
                .and_then(|cached| file.copy(cached, io::sink(), |_| ()))
                .is_err()
        };
        missing.retain(is_missing);
        if missing.is_empty() {
            return Ok(folder);
        }
        let urls: Vec<String> = missing.iter().map(|(name, _)| url(name)).collect();
        let unavailable =
            |reason| Error::Unavailable { reason, urls: urls.clone(), folder: folder.clone() };
        if self.offline {
            return Err(unavailable("HF_HUB_OFFLINE is set".to_owned()));
        }
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        // Where files cannot be locked, as on some clusters, jobs only repeat each other's download.
        let _lock =
            File::create(model.join("download.lock")).and_then(|lock| lock.lock().map(|()| lock));
        missing.retain(is_missing);
        let (mut done, total) = (0, missing.iter().map(|(_, file)| file.bytes).sum());
        for (name, file) in missing {
            // Made by hand because a temporary file is private, and a cache may be shared.
            let partial = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path));
            let mut partial = partial.map_err(Error::at(&folder))?;
            request(&url(name))
                .and_then(|body| {
                    file.copy(body, &mut partial, |bytes| progress(done + bytes, total))
                })
                .map_err(|error| unavailable(format!("{name}: {error}")))?;
            partial
                .persist(folder.join(name))
                .map_err(|failure| Error::at(&folder)(failure.error))?;
            done += file.bytes;
        }
        Ok(folder)
    }
}

fn request(url: &str) -> io::Result<impl Read + use<>> {
    #[allow(deprecated, reason = "public files with a known checksum need no post-quantum secrecy")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let response = ureq::get(url)
        .config()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_recv_response(Some(Duration::from_secs(60)))
        .timeout_recv_body(Some(Duration::from_secs(3600)))
        .build()
        .call();
    Ok(response.map_err(ureq::Error::into_io)?.into_body().into_reader())
}

impl RemoteFile<'_> {
    /// Copies `source`, and fails unless it is this file. Reads no more than one byte too many.
    fn copy(
        &self,
        source: impl Read,
        mut sink: impl Write,
        mut progress: impl FnMut(u64),
    ) -> io::Result<()> {
        let mut source = source.take(self.bytes.saturating_add(1));
        let (mut hash, mut chunk, mut copied) = (Sha256::new(), Vec::new(), 0);
        while source.by_ref().take(1 << 18).read_to_end(&mut chunk)? > 0 {
            hash.update(&chunk);
            sink.write_all(&chunk)?;
            copied += chunk.len() as u64;
            progress(copied.min(self.bytes));
            chunk.clear();
        }
        match format!("{:x}", hash.finalize()) == self.sha256 {
            true => Ok(()),
            false => Err(io::Error::other("its checksum is wrong")),
        }
    }
}

#[test]
fn the_usual_variables_are_obeyed_in_the_usual_order() {
    let hub = |variables: &[(&str, &str)]| {
        let lookup = |name: &str| Some(variables.iter().find(|(key, _)| *key == name)?.1.into());
        Hub::from_variables(lookup).unwrap()
    };
    let places = [("HF_HUB_CACHE", "a"), ("HF_HOME", "b"), ("XDG_CACHE_HOME", "c")];
    for (first, cache) in ["a", "b/hub", "c/huggingface/hub"].into_iter().enumerate() {
        assert_eq!(hub(&places[first..]).cache, Path::new(cache));
    }
    assert_eq!(hub(&[("HF_HOME", ""), places[2]]).cache, Path::new("c/huggingface/hub"));
    assert_eq!(hub(&[("HF_ENDPOINT", "mirror"), places[0]]).endpoint, "mirror");
    for (value, offline) in [("1", true), ("True", true), ("0", false), ("", false)] {
        assert_eq!(hub(&[("HF_HUB_OFFLINE", value), places[0]]).offline, offline);
    }
}
