//! ESM-2 beside PyTorch: speed, and agreement with `transformers` in 32-bit floats.

use std::{collections::HashMap, fs, path::Path};

use anyhow::Result;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use plastiloc::{
    esm::{Checkpoint, Esm, Hub, Precision},
    metrics::mean,
    report::{Cell, Document, Table, cells},
    seq::Residue,
};

use super::{Bench, timing::best_time};

const MODELS: [(&str, Checkpoint); 2] =
    [("8M", Checkpoint::ESM2_8M), ("35M", Checkpoint::ESM2_35M)];
/// Each workload's name, how many proteins it has, and where they are cut.
const WORKLOADS: [(&str, usize, usize); 2] =
    [("whole proteins", 24, Esm::WINDOW), ("first 128 residues", 48, 128)];
const CLOSE_COSINE: f32 = 0.995;

/// One implementation's work on one workload.
struct Run {
    name: String,
    seconds: f64,
    /// A row for each residue of each protein.
    embeddings: Array2<f32>,
}

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let all = bench.data.swissprot("plants-labelled")?.examples;
    document.code("cargo xtask bench esm").text(
        "Swiss-Prot plant proteins, drawn evenly. Times leave out loading the model. Ours is the \
         best of up to five runs. PyTorch is warmed up first; in bfloat16 it gets the better of one \
         protein at a time and batches of 2,048 tokens sorted by length. Differences and cosines \
         are against transformers in float32; a protein's vector is the mean of its residues'.",
    );
    for (size, checkpoint) in MODELS {
        let folder = Hub::from_env()?.fetch(&checkpoint, |_, _| ())?;
        for (workload, count, cut) in WORKLOADS {
            let drawn = all.iter().step_by(all.len().div_ceil(count).max(1)).map(AsRef::as_ref);
            let sequences = Vec::from_iter(drawn.map(|all: &[Residue]| &all[..all.len().min(cut)]));
            let mut runs = vec![
                ours(&folder, Precision::Reduced, &sequences)?,
                ours(&folder, Precision::Full, &sequences)?,
            ];
            let peers = pytorch(bench, &folder, &sequences, runs[0].embeddings.dim())?;
            let reference = peers.last().map(|run| run.embeddings.clone());
            runs.extend(peers);
            let title = format!("ESM-2 {size}, {workload}");
            document.table(compare(&title, &runs, reference, &sequences));
        }
    }
    Ok(())
}

fn ours(folder: &Path, precision: Precision, sequences: &[&[Residue]]) -> Result<Run> {
    let model = Esm::load(folder, precision)?;
    let (parts, seconds) =
        best_time(|| anyhow::Ok(model.embed_each(sequences, |_, rows| rows.to_owned())))?;
    let embeddings = concatenate(Axis(0), &Vec::from_iter(parts.iter().map(|part| part.view())))?;
    Ok(Run { name: format!("plastiloc-esm, {:?}", model.precision()), seconds, embeddings })
}

/// PyTorch in bfloat16 and then in float32; nothing if it is not installed.
fn pytorch(
    bench: &Bench,
    folder: &Path,
    sequences: &[&[Residue]],
    shape: (usize, usize),
) -> Result<Vec<Run>> {
    let work = tempfile::tempdir()?;
    let letters =
        sequences.iter().flat_map(|s| s.iter().map(|residue| residue.letter()).chain(['\n']));
    fs::write(work.path().join("sequences"), String::from_iter(letters))?;
    let threads = bench.threads.to_string();
    let arguments = [folder, work.path(), threads.as_ref()];
    let Some(seconds) = bench.run_script::<HashMap<String, f64>>("torch_esm.py", arguments)? else {
        return Ok(Vec::new());
    };
    let read = |precision: &str| {
        let bytes = fs::read(work.path().join(precision))?;
        let values = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        let embeddings = Array2::from_shape_vec(shape, values)?;
        Ok(Run { name: format!("PyTorch, {precision}"), seconds: seconds[precision], embeddings })
    };
    ["bfloat16", "float32"].into_iter().map(read).collect()
}

fn compare(
    title: &str,
    runs: &[Run],
    reference: Option<Array2<f32>>,
    sequences: &[&[Residue]],
) -> Table {
    let residues = runs[0].embeddings.nrows();
    let absent = if reference.is_none() { " (PyTorch is not installed)" } else { "" };
    let mut table = Table::new(
        format!("{title}: {} sequences, {residues} residues{absent}", sequences.len()),
        [
            "implementation",
            "residues a second",
            "time, times ours",
            "largest difference",
            "lowest protein cosine",
            "mean residue cosine",
            "lowest residue cosine",
            &format!("residues below {CLOSE_COSINE}"),
        ],
    );
    for Run { name, seconds, embeddings } in runs {
        let speed = Cell::decimals(residues as f64 / seconds, 0);
        let mut row = cells![name.as_str(), speed, Cell::decimals(seconds / runs[0].seconds, 1)];
        row.extend(match &reference {
            Some(reference) => agreement(embeddings.view(), reference.view(), sequences),
            None => [f64::NAN; 5].map(Cell::from),
        });
        table.row(row);
    }
    table
}

fn agreement(
    found: ArrayView2<f32>,
    expected: ArrayView2<f32>,
    sequences: &[&[Residue]],
) -> [Cell; 5] {
    let cosine =
        |a: ArrayView1<f32>, b: ArrayView1<f32>| a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt();
    let residues =
        Vec::from_iter(found.outer_iter().zip(expected.outer_iter()).map(|(a, b)| cosine(a, b)));
    let proteins = sequences.iter().scan(0, |end, sequence| {
        *end += sequence.len();
        let sum =
            |all: ArrayView2<f32>| all.slice(s![*end - sequence.len()..*end, ..]).sum_axis(Axis(0));
        Some(cosine(sum(found).view(), sum(expected).view()))
    });
    [
        Cell::scientific((&found - &expected).fold(0.0f32, |most, d| most.max(d.abs())).into()),
        Cell::decimals(proteins.fold(1.0, f32::min).into(), 4),
        Cell::decimals(mean(residues.iter().map(|&cosine| f64::from(cosine))), 4),
        Cell::decimals(residues.iter().copied().fold(1.0, f32::min).into(), 4),
        residues.iter().filter(|&&cosine| cosine < CLOSE_COSINE).count().into(),
    ]
}
