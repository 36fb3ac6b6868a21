//! Rows of named cells, from text as spreadsheets save it.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Cells, TableFault, normalize};
use crate::{Error, Result};

/// Room for all of Swiss-Prot.
const MAX_BYTES: u64 = 256 << 20;
/// How far down the header may be.
const MAX_TITLE_LINES: usize = 100;

/// Turns each row under the first line that names the `required` columns into a value.
pub(crate) fn read_rows<T>(
    source: impl Read,
    required: &[&str],
    parse: impl Fn(&Cells<'_>) -> Result<T, TableFault>,
) -> Result<Vec<T>> {
    let at = |line: usize| move |fault| Error::Table { line: line as u64, fault };
    let text = read_text(source).map_err(at(1))?;
    let no_header = || at(1)(TableFault::NoHeader(format!("`{}`", required.join("` and `"))));
    let (title_lines, separator, names) = find_header(&text, required).ok_or_else(no_header)?;
    let mut named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
    if let Some((_, name)) = named.find(|(column, name)| names[..*column].contains(name)) {
        return Err(at(title_lines + 1)(TableFault::DuplicateColumn(name.clone())));
    }

    let body = text.splitn(title_lines + 2, '\n').nth(title_lines + 1).unwrap_or("");
    let mut values = Vec::new();
    for record in records(body, separator) {
        // A record's position is before any empty lines that precede it.
        let start = record.position().map_or((0, 0), |p| (p.line() as usize, p.byte() as usize));
        let line = title_lines
            + 1
            + start.0
            + body.bytes().skip(start.1).take_while(|&b| b == b'\n').count();
        if holds_no_data(&record, &names) {
            continue;
        }
        check_shape(&record, names.len(), separator).map_err(at(line))?;
        values.push(parse(&Cells { names: &names, record: &record }).map_err(at(line))?);
    }
    Ok(values)
}

fn read_text(source: impl Read) -> Result<String, TableFault> {
    let mut bytes = Vec::new();
    let mut limited = plastiloc_seq::decode(source).take(MAX_BYTES + 1);
    if limited.read_to_end(&mut bytes).map_err(plastiloc_seq::Fault::from)? as u64 > MAX_BYTES {
        return Err(TableFault::TooLarge);
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // Reading flexible rows from a string cannot fail.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

/// The number of lines above the header, its separator and its column names.
fn find_header(text: &str, required: &[&str]) -> Option<(usize, u8, Vec<String>)> {
    let mut lines = text.lines().take(MAX_TITLE_LINES).enumerate();
    lines.find_map(|(above, line)| {
        [b'\t', b',', b';'].into_iter().find_map(|separator| {
            let line = Some(line.trim_start_matches('#')).filter(|line| line.len() < 1 << 18)?;
            let names: Vec<String> =
                records(line, separator).next()?.iter().map(normalize).collect();
            let complete = required.iter().all(|column| names.iter().any(|name| name == column));
            complete.then_some((above, separator, names))
        })
    })
}

/// A blank row, a comment, or the header again where tables were joined.
fn holds_no_data(record: &StringRecord, names: &[String]) -> bool {
    let is_comment = record.get(0).is_some_and(|first| first.starts_with('#'))
        && record.iter().skip(1).all(str::is_empty);
    let repeats = |(cell, name): (&str, &String)| {
        cell.len() < 1 << 10 && normalize(cell.trim_start_matches('\u{feff}')) == *name
    };
    is_comment
        || record.iter().all(str::is_empty)
        || (record.len() == names.len() && record.iter().zip(names).all(repeats))
}

fn check_shape(record: &StringRecord, width: usize, separator: u8) -> Result<(), TableFault> {
    let is_row = |line: &str| line.bytes().filter(|&byte| byte == separator).count() + 1 >= width;
    if record.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
        return Err(TableFault::OpenQuote);
    }
    if record.iter().skip(width).all(str::is_empty) { Ok(()) } else { Err(TableFault::ExtraCells) }
}
