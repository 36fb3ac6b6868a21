//! Lists the files in `models/` for embedding, so that the crate also builds before any exists.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=models");
    let mut entries = Vec::new();
    for entry in fs::read_dir("models")? {
        if let Some(name) = entry?.file_name().to_str().and_then(|file| file.strip_suffix(".plm"))
            && (name != "esm" || env::var_os("CARGO_FEATURE_ESM").is_some())
        {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/models/{name}.plm\")");
            entries.push(format!("({name:?}, include_bytes!({path}))"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("models.rs"), format!("&[{}]", entries.join(", ")))
}
