//! What the tests share.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

/// A folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        files.iter().fold(Self(tempfile::tempdir().unwrap()), |folder, (name, text)| {
            folder.write(name, text)
        })
    }

    pub fn write(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The program, kept off the network and away from any cached language model.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plastiloc"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", self.path("hub"));
        command
    }

    /// Standard output after a success, or else standard error.
    pub fn run(&self, arguments: &str) -> Result<String, String> {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        assert!(matches!(output.status.code(), Some(0..=2)), "{}", text(output.stderr));
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// The text of a file in the workspace's `fixtures/`.
pub fn fixture(name: &str) -> String {
    let file =
        fs::File::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name));
    io::read_to_string(plastiloc::seq::decode(file.unwrap())).unwrap()
}

/// The cells of a named column of TSV.
pub fn column<'a>(tsv: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = tsv.lines().map(|line| Vec::from_iter(line.split('\t')));
    let index = rows.next().unwrap().iter().position(|&title| title == name).unwrap();
    rows.map(|cells| cells[index]).collect()
}

/// Twenty unrelated families named `FAMILY.MEMBER`: a protein, a copy that lacks its last residue,
/// and a relative about 75% identical.
pub fn families() -> String {
    let mut state = 1u64;
    let mut letter = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        char::from(b"ACDEFGHIKLMNPQRSTVWY"[(state >> 33) as usize % 20])
    };
    let mut table = "id\tsequence\tlocation\torigin\n".to_owned();
    for family in 0..20 {
        let first: String = (0..120).map(|_| letter()).collect();
        let relative: String =
            first.char_indices().map(|(i, c)| if i % 4 == 0 { letter() } else { c }).collect();
        let location = ["stroma", "envelope"][family % 2];
        for (member, letters) in [&first, &first[..119], &relative].into_iter().enumerate() {
            table += &format!("{family}.{member}\t{letters}\t{location}\tnuclear\n");
        }
    }
    table
}
