//! Where results go.

use std::{
    io::{self, BufWriter, StdoutLock, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use plastiloc::AtomicFile;

/// Standard output, or a file that appears only once it is complete.
pub enum Destination {
    Standard(BufWriter<StdoutLock<'static>>),
    File(AtomicFile, PathBuf),
}

impl Destination {
    /// Opens `path`, or standard output for none or `-`. It refuses to replace one of `inputs`.
    pub fn open<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::Standard(BufWriter::with_capacity(1 << 16, io::stdout().lock())));
        };
        // Comparing opens both files, which would consume a named pipe.
        let is_path = |input: &PathBuf| {
            path.is_file()
                && input.is_file()
                && same_file::is_same_file(input, path).unwrap_or(false)
        };
        ensure!(
            !inputs.into_iter().any(is_path),
            "{} is also an input; write to another file",
            path.display()
        );
        let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
        Ok(Self::File(file, path.into()))
    }

    /// Completes the output.
    pub fn finish(self) -> Result<()> {
        match self {
            Self::Standard(mut out) => Ok(out.flush()?),
            Self::File(file, path) => file.commit().with_context(|| cannot_write(&path)),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Destination {
    /// Does `work` on the stream, naming the file in any error.
    fn with_stream<T>(
        &mut self,
        work: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        match self {
            Self::Standard(out) => work(out),
            Self::File(file, path) => work(file).map_err(|error| {
                io::Error::new(error.kind(), format!("{}: {error}", cannot_write(path)))
            }),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_stream(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_stream(|stream| stream.flush())
    }
}
