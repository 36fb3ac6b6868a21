//! FASTA as people have it.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
    sync::LazyLock,
};

use flate2::{Compression, GzBuilder};

use crate::tools::{Folder, column, fixture};

static CLEAN: LazyLock<String> = LazyLock::new(|| fixture("arabidopsis.faa"));
static EXPECTED: LazyLock<String> = LazyLock::new(|| predict(&*CLEAN).unwrap());

fn predict(fasta: impl AsRef<[u8]>) -> Result<String, String> {
    Folder::with(&[]).write("in.faa", fasta).run("predict in.faa")
}

/// The clean file with each header and each sequence rewritten.
fn rewritten(header: impl Fn(&str) -> String, sequence: impl Fn(&str) -> String) -> String {
    let record = |record: &str| {
        let (name, letters) = record.split_once('\n').unwrap();
        format!("{}\n{}\n", header(name), sequence(&letters.replace('\n', "")))
    };
    CLEAN.split('>').skip(1).map(record).collect()
}

fn with_sequences(change: impl Fn(&str) -> String) -> String {
    rewritten(|name| format!(">{name}"), change)
}

fn gzip(builder: GzBuilder, text: &[u8]) -> Vec<u8> {
    let mut encoder = builder.write(Vec::new(), Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn rubisco() -> String {
    CLEAN.lines().skip(1).take_while(|line| !line.starts_with('>')).collect()
}

#[test]
fn layout_and_encoding_change_nothing() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{}", *CLEAN).encode_utf16().flat_map(bytes))
    };
    let numbered = |letters: &str| {
        let block = |(index, ten): (usize, &[u8])| {
            format!("{:>9} {}\t\u{a0}\n", index * 10 + 1, String::from_utf8_lossy(ten))
        };
        letters.as_bytes().chunks(10).enumerate().map(block).collect()
    };
    let accented = rewritten(|name| format!(">{name} protéine"), str::to_owned);
    let variants: [(&str, Vec<u8>); 18] = [
        ("lower case", with_sequences(str::to_lowercase).into()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{}", *CLEAN).into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("blank lines", format!("\n \n{}", CLEAN.replace('\n', "\n\n")).into()),
        (
            "one residue a line",
            with_sequences(|letters| letters.chars().flat_map(|c| [c, '\n']).collect()).into(),
        ),
        ("spaces and numbers", with_sequences(numbered).into()),
        ("no final newline", CLEAN.trim_end().into()),
        ("joined without newlines", CLEAN.replace("\n>", ">").into()),
        (
            "comments",
            rewritten(|name| format!("; before\n>{name}\n;after >"), str::to_owned).into(),
        ),
        ("space before the name", rewritten(|name| format!("> {name}"), str::to_owned).into()),
        ("accents in Latin-1", accented.chars().map(|c| c as u8).collect()),
        ("accents", accented.into()),
        ("final *", with_sequences(|letters| format!("{letters}*")).into()),
        ("final .", with_sequences(|letters| format!("{letters}.")).into()),
        ("gaps", with_sequences(|letters| format!("--{}*--", letters.replace('A', "A-"))).into()),
    ];
    for (name, fasta) in variants {
        assert_eq!(predict(fasta).as_ref(), Ok(&*EXPECTED), "{name}");
    }
}

#[test]
fn compression_standard_input_and_several_files_change_nothing() {
    let bytes = CLEAN.as_bytes();
    let member = |text| gzip(GzBuilder::new(), text);
    let block = |text| gzip(GzBuilder::new().extra(*b"BC\x02\0\0\0"), text);
    assert_eq!(predict(member(bytes)).as_ref(), Ok(&*EXPECTED));
    assert_eq!(
        predict(Vec::from_iter(bytes.chunks(2000).flat_map(member))).as_ref(),
        Ok(&*EXPECTED)
    );
    assert_eq!(
        predict(Vec::from_iter(bytes.chunks(500).chain([&[][..]]).flat_map(block))).as_ref(),
        Ok(&*EXPECTED)
    );

    let (first, rest) = CLEAN.split_at(CLEAN.find("\n>").unwrap() + 1);
    let folder = Folder::with(&[("a", first), ("b", rest), ("all", &CLEAN)]);
    assert_eq!(folder.run("predict a b").as_ref(), Ok(&*EXPECTED));
    for (arguments, piped) in [("predict", "all"), ("predict a -", "b")] {
        let output = folder
            .command(arguments)
            .stdin(std::fs::File::open(folder.path(piped)).unwrap())
            .output()
            .unwrap();
        assert_eq!(output.stdout, EXPECTED.as_bytes());
    }
}

#[test]
fn doubtful_records_are_scored_and_flagged() {
    let letters = rubisco();
    let records = [
        (letters.replacen('K', "XBZJUO", 1), "yes", "NA"),
        (format!("{letters}{}", "XBZJUO".repeat(10)), "yes", "ambiguous_residues"),
        (format!("{}*{}", &letters[..150], &letters[150..]), "yes", "inner_stop"),
        (format!("A{}", &letters[1..]), "yes", "no_start"),
        ("MDEEKDEDEEKRKDDEEKLE".into(), "no", "short"),
    ];
    let fasta = String::from_iter(records.iter().map(|(letters, ..)| format!(">a\n{letters}\n")));
    let tsv = predict(&fasta).unwrap();
    assert_eq!(column(&tsv, "plastid"), records.each_ref().map(|record| record.1));
    assert_eq!(column(&tsv, "flags"), records.each_ref().map(|record| record.2));
    assert_eq!(predict(&fasta), Ok(tsv));
}

#[test]
fn unscorable_records_keep_their_rows() {
    let tsv = predict(format!(
        ">dna\nATGGCTTCCTCTATGCTC\n>none\n>\n>\n{0}\n>tiny\nMAS\n>real\n{0}\n>last",
        rubisco()
    ))
    .unwrap();
    assert_eq!(column(&tsv, "id"), ["dna", "none", "NA", "NA", "tiny", "real", "last"]);
    assert_eq!(column(&tsv, "plastid"), ["NA", "NA", "NA", "NA", "NA", "yes", "NA"]);
    assert_eq!(
        column(&tsv, "flags"),
        ["nucleotide", "empty", "no_id;empty", "no_id", "too_short", "NA", "empty"]
    );
}

#[test]
fn identifiers_are_kept_and_duplicates_warn_once() {
    let long = "x".repeat(100_000);
    let ids = ["same", "same", "same", "sp|P1|A_B;\"c\",=1+1<b>", "protéine", &long];
    let fasta = String::from_iter(ids.map(|id| format!(">{id} text\n{}\n", rubisco())));
    let output = Folder::with(&[("in", &fasta)]).command("predict in").output().unwrap();
    assert_eq!(column(str::from_utf8(&output.stdout).unwrap(), "id"), ids);
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("duplicate").count(), 1);
}

#[test]
fn huge_proteins_and_many_records_are_scored_in_order_at_any_thread_count() {
    let short = &rubisco()[..40];
    let mut fasta = format!(">giant\n{}\n", &rubisco().repeat(200)[..35_000]);
    fasta.extend((0..5000).map(|number| format!(">{number}\nM{}\n", &short[number % 7..])));
    let folder = Folder::with(&[("in", &fasta)]);
    let tsv = folder.run("predict in --scores --threads 1").unwrap();
    assert_eq!(column(&tsv, "length")[0], "35000");
    assert!(column(&tsv, "id")[1..].iter().copied().eq((0..5000).map(|number| number.to_string())));
    assert!(!column(&tsv, "plastid").contains(&"NA"));
    assert_eq!(folder.run("predict in --scores --threads 3"), Ok(tsv));
}

#[test]
fn empty_input_gives_the_header_row() {
    for empty in [Vec::new(), b"\n".into(), gzip(GzBuilder::new(), b"")] {
        assert_eq!(predict(empty).unwrap(), *EXPECTED.split_inclusive('\n').next().unwrap());
    }
}

#[test]
fn other_files_are_refused_by_name_line_and_cause_and_the_output_survives() {
    let zipped = gzip(GzBuilder::new(), CLEAN.as_bytes());
    let cases: [(Vec<u8>, &str); 11] = [
        (
            "\n>a\nATGGCTTCCTCTATGCTC\n>b\nacgtnacgtnacgu\n".into(),
            "line 2: the sequences are nucleotides",
        ),
        ("@read\nACGT\n+\nIIII\n".into(), "line 1: this is FASTQ"),
        ("LOCUS       NC_000932\n".into(), "line 1: this is GenBank"),
        (zipped[..zipped.len() / 2].into(), "truncated"),
        (zipped[..zipped.len() - 3].into(), "truncated"),
        ("\nid,sequence\n".into(), "line 2: not FASTA"),
        (">a\nMAS\nMA#S\n".into(), "line 3: '#' is not an amino acid"),
        (b">prot\xe9ine\nMAS\n".into(), "line 1: the identifier is not UTF-8"),
        (
            format!(">a\n{}", "ML".repeat(500_001)).into(),
            "line 2: the sequence is longer than the limit",
        ),
        (format!(">{}", "a".repeat(2 << 20)).into(), "line 1: the header is longer than the limit"),
        (vec![0; 9 << 20], "line 1: the line is longer than the limit"),
    ];
    for (input, cause) in cases {
        let folder = Folder::with(&[("out.tsv", "precious")]).write("in.faa", input);
        let message = folder.run("predict in.faa -o out.tsv").unwrap_err();
        assert!(message.contains("in.faa: line ") && message.contains(cause), "{message}");
        assert_eq!(folder.read("out.tsv"), "precious");
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("in", &">a\nMAS\n".repeat(50_000))]);
    let mut child =
        folder.command("predict in").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
