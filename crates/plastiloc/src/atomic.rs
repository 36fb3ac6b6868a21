use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

/// A file that replaces its destination only on [`commit`](Self::commit), so that an error, a full
/// disk or a kill leaves what was there before. Devices and pipes are written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The draft, which is deleted on drop, and where it belongs.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a draft beside `path`, or beside its target if it is a symbolic link.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), rename: None });
        }
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().ok_or(io::ErrorKind::InvalidInput)?;
        // Unlike a temporary file, the draft gets the permissions that any new file would.
        let draft = tempfile::Builder::new()
            .prefix(".plastiloc-")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((draft, destination)) })
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        if let Some((draft, destination)) = self.rename {
            file.sync_all()?;
            draft.persist(destination)?;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[test]
fn only_a_commit_replaces_the_file() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("result");
    fs::write(&path, "old")?;
    for (commit, expected) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path)?;
        file.write_all(b"new")?;
        file.flush()?;
        if commit {
            file.commit()?
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path)?, expected);
        assert_eq!(fs::read_dir(folder.path())?.count(), 1);
    }
    Ok(())
}
