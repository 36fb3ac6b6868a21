//! Everything that a user calls, through the library and through the program.

mod inputs;
mod program;

use anyhow::Result;
use plastiloc::{
    Method, Model, Options, Predictor,
    encode::{Encoder, Ngrams, Signals},
    methods::plpred::Encoding,
    report::{Cell, Document, Table, cells},
};

use self::{inputs::Inputs, program::Program};
use super::{Bench, timing::best_time};

/// The language model is slow enough to get a row of its own, and needs a download.
const METHODS: [Method; 5] =
    [Method::Default, Method::Plpred, Method::Bsknn, Method::Schloro, Method::Plastogram];

pub fn run(bench: &Bench, document: &mut Document) -> Result<()> {
    let inputs = Inputs::new(&bench.data)?;
    let program = Program::build(inputs.folder(), bench.threads)?;
    document.code("cargo xtask bench product --esm --data DIR").text(format!(
        "Seconds, the best of up to five runs. The proteins are those of {}, repeated with their ends \
         trimmed to reach each size. Short is 30,000 of 30 residues; long is 30 of 35,000.",
        inputs.source
    ));
    document.table(proteome(bench, &program)?);
    document.table(predict(&inputs, &program)?).table(scaling(&inputs, &program)?);
    document
        .table(train(&inputs, &program)?)
        .table(other_commands(&inputs, &program)?)
        .table(encodings(&inputs)?);
    Ok(())
}

fn seconds(value: f64) -> Cell {
    Cell::decimals(value, 3)
}

fn by_size(title: &str, first: &str, inputs: &Inputs) -> Table {
    Table::new(title, [first].into_iter().chain(inputs.sets.iter().map(|(name, _)| *name)))
}

fn proteome(bench: &Bench, program: &Program) -> Result<Table> {
    let mut table = Table::new(
        "Ostreococcus tauri (7,668 proteins), whole process",
        ["options", "SIMD", "seconds", "MB", "rows that differ from the first SIMD level"],
    );
    let Some(file) = bench.data.file("proteomes/ostreococcus-tauri.faa.gz") else {
        return Ok(table);
    };
    std::fs::copy(file, program.folder.join("tauri"))?;
    let levels = plastiloc::core::simd::levels();
    let methods = METHODS.map(|method| {
        (format!("--method {method}"), if method == Method::Default { 4 } else { 2 })
    });
    let others = [
        ("--method plastogram --assume-plastid".into(), 1),
        ("--method esm".into(), usize::from(bench.esm)),
    ];
    for (options, simd_levels) in methods.into_iter().chain(others) {
        let mut first = None;
        for (level, _) in levels.iter().take(simd_levels) {
            let run = program.time_on(level, &format!("predict tauri {options}"))?;
            let differing = first
                .get_or_insert_with(|| run.output.clone())
                .lines()
                .zip(run.output.lines())
                .filter(|(a, b)| a != b)
                .count();
            table.row(cells![
                options.as_str(),
                *level,
                seconds(run.seconds),
                run.megabytes,
                differing
            ]);
        }
    }
    Ok(table)
}

fn predict(inputs: &Inputs, program: &Program) -> Result<Table> {
    let mut table = by_size("predict, by number of proteins", "method", inputs);
    for method in METHODS {
        let predictor = Predictor::embedded(method)?;
        let (mut library, mut command) =
            (vec![format!("{method}, library").into()], vec![format!("{method}, program").into()]);
        for (name, proteins) in &inputs.sets {
            library.push(seconds(best_time(|| predictor.predict(proteins))?.1));
            command
                .push(seconds(program.time(&format!("predict {name} --method {method}"))?.seconds));
        }
        table.row(library).row(command);
    }
    Ok(table)
}

fn scaling(inputs: &Inputs, program: &Program) -> Result<Table> {
    let columns = [
        "method",
        "proteins",
        "seconds",
        "MB",
        "times a tenth of them",
        "MB for a tenth",
        "speed-up over one thread",
    ];
    let mut table = Table::new("Scaling of the program", columns);
    for method in METHODS {
        let count = if method == Method::Default { 1_000_000 } else { 100_000 };
        inputs.write("whole", count)?;
        inputs.write("tenth", count / 10)?;
        let run = |program: &Program, name| {
            program.time(&format!("predict {name} --method {method} -o out"))
        };
        let (whole, tenth) = (run(program, "whole")?, run(program, "tenth")?);
        // The million would take a minute on one thread, and its tenth is long enough to tell.
        let (name, shared) =
            if method == Method::Default { ("tenth", &tenth) } else { ("whole", &whole) };
        let speed_up =
            run(&Program { threads: 1, ..program.clone() }, name)?.seconds / shared.seconds;
        let ratio = |value| Cell::decimals(value, 2);
        table.row(cells![
            method.to_string(),
            count,
            seconds(whole.seconds),
            whole.megabytes,
            ratio(whole.seconds / tenth.seconds),
            tenth.megabytes,
            ratio(speed_up)
        ]);
    }
    Ok(table)
}

fn train(inputs: &Inputs, program: &Program) -> Result<Table> {
    let mut table = Table::new(
        "train, on Swiss-Prot plant proteins",
        ["method", "1,000, library", "1,000, program", "12,228, program"],
    );
    for method in METHODS {
        let library = best_time(|| Model::train(method, &inputs.labelled, &Options::default()))?.1;
        let command = |name| {
            anyhow::Ok(seconds(
                program.time(&format!("train --data {name} --method {method} -o out"))?.seconds,
            ))
        };
        table.row(cells![
            method.to_string(),
            seconds(library),
            command("small.tsv")?,
            command("large.tsv")?
        ]);
    }
    Ok(table)
}

fn other_commands(inputs: &Inputs, program: &Program) -> Result<Table> {
    let mut table = by_size("Other commands of the program", "command", inputs);
    let formats = [
        "--scores",
        "--format jsonl",
        "--format gff3",
        "--format fasta --only stroma",
        "--report page.html",
    ];
    let commands = formats.map(|format| format!("predict {format}")).into_iter();
    for command in commands.chain(
        ["explain", "encode --encoding signals", "encode --encoding dipeptide --format libsvm"]
            .map(String::from),
    ) {
        let times = inputs.sets.iter().map(|(name, _)| {
            Ok(seconds(program.time(&format!("{command} {name} -o out"))?.seconds))
        });
        table.row(
            [Ok(command.as_str().into())]
                .into_iter()
                .chain(times)
                .collect::<Result<Vec<Cell>>>()?,
        );
    }
    for command in
        ["evaluate --folds 5", "evaluate --family-folds 5", "split --reduce 0.9 --test 0.15"]
    {
        let run = program.time(&format!("{command} --data small.tsv"))?;
        table.row(cells![command, f64::NAN, seconds(run.seconds), f64::NAN, f64::NAN, f64::NAN]);
    }
    Ok(table)
}

fn encodings(inputs: &Inputs) -> Result<Table> {
    let mut table = by_size("Encodings, through the library", "encoding", inputs);
    let mut add = |name: String, encode: &dyn Fn(&[plastiloc::Protein]) -> usize| -> Result<()> {
        let times = inputs.sets.iter().map(|(_, proteins)| {
            Ok(Cell::decimals(best_time(|| anyhow::Ok(encode(proteins)))?.1, 4))
        });
        table.row([Ok(name.into())].into_iter().chain(times).collect::<Result<Vec<Cell>>>()?);
        Ok(())
    };
    for encoding in Encoding::ALL {
        add(encoding.to_string(), &|proteins| encoding.encode_all(proteins).nrows())?;
    }
    add("signals".into(), &|proteins| Signals.encode_all(proteins).nrows())?;
    add("n-grams".into(), &|proteins| Ngrams::bits(proteins).rows())?;
    Ok(table)
}
