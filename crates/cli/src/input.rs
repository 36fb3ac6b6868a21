//! FASTA files as a stream of batches, read while the previous batch is being worked on.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plastiloc::{Protein, seq::fasta::Reader};

const BATCH_RECORDS: usize = 2048;
const BATCH_BYTES: usize = 2 << 20;

#[derive(clap::Args)]
pub struct Input {
    /// Protein FASTA files, plain or gzipped; `-` or none reads standard input
    #[arg(value_name = "FASTA")]
    pub files: Vec<PathBuf>,
}

/// A batch of proteins and how many bytes of input have been read by its end.
type Batch = Result<(Vec<Protein>, u64)>;

/// The proteins of all the files, in order. It ends after an error.
pub struct Batches {
    receiver: Receiver<Batch>,
    progress: ProgressBar,
    position: u64,
    proteins: usize,
}

impl Input {
    /// Starts reading. On a terminal, a progress bar shows unless `quiet`.
    pub fn batches(&self, quiet: bool) -> Result<Batches> {
        ensure!(
            !self.files.is_empty() || !io::stdin().is_terminal(),
            "name a FASTA file, or pipe one in"
        );
        let files = if self.files.is_empty() { vec!["-".into()] } else { self.files.clone() };
        let sizes: Vec<Option<u64>> = files.iter().map(|path| size(path)).collect::<Result<_>>()?;
        let (progress, template) = match sizes.into_iter().sum() {
            _ if quiet => (ProgressBar::hidden(), ""),
            Some(total) => (ProgressBar::new(total), "{wide_bar} {msg}, {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {msg}"),
        };
        let progress = progress
            .with_style(ProgressStyle::with_template(template)?)
            .with_finish(ProgressFinish::AndClear);
        let (sender, receiver) = sync_channel(1);
        std::thread::spawn(move || {
            if let Err(error) = read_all(&files, &sender) {
                // The receiver is gone only if the run has already failed.
                let _ = sender.send(Err(error));
            }
        });
        Ok(Batches { receiver, progress, position: 0, proteins: 0 })
    }
}

/// The size of a regular file. Asking early reports a missing file before any work is done.
fn size(path: &Path) -> Result<Option<u64>> {
    if path == "-" {
        return Ok(None);
    }
    let metadata = path.metadata().with_context(|| path.display().to_string())?;
    ensure!(!metadata.is_dir(), "{} is a folder; name the FASTA files in it", path.display());
    Ok(metadata.is_file().then_some(metadata.len()))
}

fn read_all(files: &[PathBuf], sender: &SyncSender<Batch>) -> Result<()> {
    let counter = ProgressBar::hidden();
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for path in files {
        let name = if path == Path::new("-") {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        let source: Box<dyn Read + Send> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).with_context(|| name.clone())?),
        };
        for protein in Reader::new(counter.wrap_read(source)) {
            let protein = protein.with_context(|| name.clone())?;
            bytes += protein.residues.len() + protein.id.len() + protein.description.len();
            batch.push(protein);
            if batch.len() == BATCH_RECORDS || bytes >= BATCH_BYTES {
                sender.send(Ok((std::mem::take(&mut batch), counter.position())))?;
                bytes = 0;
            }
        }
    }
    Ok(sender.send(Ok((batch, counter.position())))?)
}

impl Batches {
    /// Hides the progress bar while `write` uses the terminal.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.progress.suspend(write)
    }
}

impl Iterator for Batches {
    type Item = Result<Vec<Protein>>;

    fn next(&mut self) -> Option<Self::Item> {
        // Asking for a batch means that the previous one is done.
        self.progress.set_position(self.position);
        self.progress.set_message(format!("{} proteins", self.proteins));
        if self.proteins == 0 && !self.progress.is_hidden() {
            self.progress.enable_steady_tick(Duration::from_millis(250));
        }
        Some(self.receiver.recv().ok()?.map(|(batch, position)| {
            (self.position, self.proteins) = (position, self.proteins + batch.len());
            batch
        }))
    }
}
