//! What the tests of `split`, `encode` and `--report` share.

use std::{fs, process::Command};

use tempfile::TempDir;

/// A folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    /// Standard output after a success, or else standard error.
    pub fn run(&self, arguments: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plastiloc"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        assert!(matches!(output.status.code(), Some(0..=2)), "{}", text(output.stderr));
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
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
