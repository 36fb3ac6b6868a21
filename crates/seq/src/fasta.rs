//! Reading and writing FASTA.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use crate::{Error, Fault, Protein, sequence, text::Lines};

const MAX_HEADER_BYTES: usize = 1 << 20;
/// This many nucleotide records before any protein settle that the input is not proteins.
const MAX_LEADING_NUCLEOTIDE_RECORDS: usize = 1000;

/// Reads every protein of a file. [`Reader`] streams them instead.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Protein>, Error> {
    let file = File::open(path).map_err(|error| Error { line: 1, fault: error.into() })?;
    Reader::new(file).collect()
}

/// Writes one record, sixty residues to a line.
pub fn write(mut out: impl Write, protein: &Protein) -> io::Result<()> {
    let space = if protein.description.is_empty() { "" } else { " " };
    writeln!(out, ">{}{space}{}", protein.id, protein.description)?;
    for line in protein.letters().as_bytes().chunks(60) {
        out.write_all(line)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// An iterator over the records of a FASTA stream, in constant memory. It ends after an error.
///
/// Empty and nucleotide records are passed on among proteins, so that callers can account for
/// every record. An input with nucleotides and no protein ends in [`Fault::Nucleotides`].
pub struct Reader<'a> {
    lines: Lines<'a>,
    line: Vec<u8>,
    current: Option<Protein>,
    header_line: u64,
    seen_protein: bool,
    /// The header line of the first nucleotide record, and how many came before any protein.
    leading_nucleotides: Option<(u64, usize)>,
    finished: bool,
}

impl<'a> Reader<'a> {
    /// Reads from `source`, which may be gzipped.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            lines: Lines::new(source),
            line: Vec::new(),
            current: None,
            header_line: 0,
            seen_protein: false,
            leading_nucleotides: None,
            finished: false,
        }
    }

    /// The next record and the line of its header.
    fn record(&mut self) -> Result<Option<(Protein, u64)>, Fault> {
        while self.lines.read(&mut self.line)? {
            let line = self.line.trim_ascii();
            if line.starts_with(b";") {
                continue;
            }
            // Joining files that lack a final newline puts a header at the end of a sequence line.
            let header = memchr::memchr(b'>', line);
            let letters = &line[..header.unwrap_or(line.len())];
            match &mut self.current {
                Some(protein) => sequence::extend(&mut protein.residues, letters)?,
                None => refuse_preamble(letters)?,
            }
            if let Some(start) = header {
                let finished = self.current.replace(parse_header(&line[start + 1..])?);
                let header_line = std::mem::replace(&mut self.header_line, self.lines.number);
                if let Some(protein) = finished {
                    return Ok(Some((protein, header_line)));
                }
            }
        }
        Ok(self.current.take().map(|protein| (protein, self.header_line)))
    }

    fn protein(&mut self) -> Result<Option<Protein>, Error> {
        let mut record = self.record().map_err(|fault| Error { line: self.lines.number, fault })?;
        if let Some((protein, line)) = &mut record {
            sequence::trim_stops(&mut protein.residues);
            if !self.seen_protein && protein.is_nucleotide() {
                self.leading_nucleotides.get_or_insert((*line, 0)).1 += 1;
            } else {
                // Shorter records are too short to tell.
                self.seen_protein |= protein.residues.len() >= 10;
            }
        }
        match self.leading_nucleotides {
            Some((line, count))
                if !self.seen_protein
                    && (record.is_none() || count >= MAX_LEADING_NUCLEOTIDE_RECORDS) =>
            {
                Err(Error { line, fault: Fault::Nucleotides })
            }
            _ => Ok(record.map(|(protein, _)| protein)),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Protein, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let item = self.protein().transpose();
        self.finished = !matches!(item, Some(Ok(_)));
        item
    }
}

fn refuse_preamble(text: &[u8]) -> Result<(), Fault> {
    const FORMATS: [(&str, &str); 7] = [
        ("@", "FASTQ"),
        ("LOCUS", "GenBank"),
        ("ID   ", "an EMBL or UniProt flat file"),
        ("##gff", "GFF"),
        ("{\\rtf", "rich text"),
        ("PK\x03\x04", "a zip archive or an Office document"),
        ("BZh", "a bzip2 archive"),
    ];
    let text = String::from_utf8_lossy(text);
    if text.chars().all(|c| sequence::is_layout(c) && !c.is_ascii_graphic()) {
        return Ok(());
    }
    let known = FORMATS.iter().find(|(start, _)| text.starts_with(start));
    Err(known.map_or(Fault::NoHeader, |(_, name)| Fault::OtherFormat(name)))
}

fn parse_header(header: &[u8]) -> Result<Protein, Fault> {
    if header.len() > MAX_HEADER_BYTES {
        return Err(Fault::HeaderTooLong);
    }
    let text = String::from_utf8_lossy(header);
    let (id, description) =
        text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    if id.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(header).is_err() {
        return Err(Fault::Encoding);
    }
    Ok(Protein { id: id.into(), description: description.trim().into(), residues: Vec::new() })
}
