//! The downloader, against a server of the test's own on the loopback interface.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
    sync::{Arc, LazyLock, Mutex},
    thread,
};

use plastiloc_esm::{Checkpoint, Error, Esm, Hub, Precision, RemoteFile};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const CONFIG: &[u8] = include_bytes!("tiny/config.json");
const WEIGHTS: &[u8] = include_bytes!("tiny/model.safetensors");

static TINY: LazyLock<Checkpoint> = LazyLock::new(|| {
    let [config, weights] = [CONFIG, WEIGHTS].map(|contents| RemoteFile {
        bytes: contents.len() as u64,
        sha256: format!("{:x}", Sha256::digest(contents)).leak(),
    });
    Checkpoint { repository: "test/tiny", revision: "abc", config, weights }
});

fn response(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn whole(body: &[u8]) -> Vec<u8> {
    response("200 OK", body.len(), body)
}

struct Site {
    hub: Hub,
    requests: Arc<Mutex<usize>>,
    _cache: TempDir,
}

impl Site {
    /// Like the hub, it redirects the request for the weights; `weights` is the final response.
    fn serving(weights: Vec<u8>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let (cache, requests) = (TempDir::new().unwrap(), Arc::new(Mutex::new(0)));
        let counter = Arc::clone(&requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                *counter.lock().unwrap() += 1;
                let reply = match head[0].split(' ').nth(1).unwrap() {
                    "/test/tiny/resolve/abc/config.json" => whole(CONFIG),
                    "/test/tiny/resolve/abc/model.safetensors" => {
                        response("302 Found\r\nLocation: /blob", 0, &[])
                    }
                    "/blob" => weights.clone(),
                    _ => response("404 Not Found", 0, &[]),
                };
                stream.write_all(&reply).ok();
            }
        });
        let hub = Hub { endpoint, cache: cache.path().to_owned(), offline: false };
        Self { hub, requests, _cache: cache }
    }

    fn fetch(&self) -> Result<PathBuf, Error> {
        self.hub.fetch(&TINY, |_, _| ())
    }

    fn folder(&self) -> PathBuf {
        self.hub.cache.join("models--test--tiny").join("snapshots").join("abc")
    }

    fn requests(&self) -> usize {
        *self.requests.lock().unwrap()
    }
}

#[test]
fn a_download_reports_progress_and_gives_a_model() {
    let (site, mut reports) = (Site::serving(whole(WEIGHTS)), Vec::new());
    let folder = site.hub.fetch(&TINY, |done, total| reports.push((done, total))).unwrap();
    let total = TINY.config.bytes + TINY.weights.bytes;
    assert!(reports.is_sorted() && reports.last() == Some(&(total, total)), "{reports:?}");
    assert_eq!(Esm::load(folder, Precision::Reduced).unwrap().width(), 32);
}

#[test]
fn parallel_jobs_share_one_download() {
    let site = Site::serving(whole(WEIGHTS));
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(site.fetch().unwrap(), site.folder()));
        }
    });
    assert_eq!(site.requests(), 3);
}

#[test]
fn a_bad_download_leaves_nothing_behind() {
    for (weights, cause) in [
        (whole(&vec![0; WEIGHTS.len()]), "checksum"),
        (whole(&[WEIGHTS, b"more"].concat()), "checksum"),
        (response("200 OK", WEIGHTS.len(), &WEIGHTS[..1000]), "model.safetensors: "),
        (response("403 Forbidden", 0, &[]), "403"),
    ] {
        let site = Site::serving(weights);
        let message = site.fetch().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        let left = fs::read_dir(site.folder()).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(left.collect::<Vec<_>>(), ["config.json"]);
    }
}

#[test]
fn a_damaged_cache_is_repaired() {
    let site = Site::serving(whole(WEIGHTS));
    let weights = site.fetch().unwrap().join("model.safetensors");
    fs::write(&weights, vec![0; WEIGHTS.len()]).unwrap();
    site.fetch().unwrap();
    assert_eq!((fs::read(weights).unwrap().as_slice(), site.requests()), (WEIGHTS, 5));
}

#[test]
fn the_offline_message_can_be_followed() {
    let mut site = Site::serving(whole(WEIGHTS));
    site.hub.offline = true;
    let message = site.fetch().unwrap_err().to_string();
    let folder = PathBuf::from(message.lines().last().unwrap().trim());
    fs::create_dir_all(&folder).unwrap();
    for (name, contents) in [("config.json", CONFIG), ("model.safetensors", WEIGHTS)] {
        assert!(message.contains(&format!("{}test/tiny/resolve/abc/{name}", site.hub.endpoint)));
        fs::write(folder.join(name), contents).unwrap();
    }
    assert_eq!((site.fetch().unwrap(), site.requests()), (folder, 0));
}
