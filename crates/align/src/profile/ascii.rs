//! The text that `psiblast -out_ascii_pssm` writes.

use std::io::{BufRead, BufReader, Read};

use plastiloc_seq::{MAX_RESIDUES, Residue};

use super::Pssm;
use crate::{Error, Result};

const MAX_LINE_BYTES: usize = 1000;
const MAX_LINES_BEFORE_COLUMNS: usize = 20;

impl Pssm {
    /// Reads the output of `psiblast -out_ascii_pssm`, or of the older `blastpgp -Q`. The matrix ends
    /// at a blank line; a file without one was cut short, and is refused. Scores are held within
    /// ±127. Lines may have up to 1,000 bytes, and the matrix up to a million positions.
    pub fn read_ascii(source: impl Read) -> Result<Self> {
        let mut source = BufReader::new(source);
        let mut pssm = Self { query: Vec::new(), scores: Vec::new() };
        let (mut bytes, mut in_matrix) = (Vec::new(), false);
        for line in 1.. {
            let fault = |expected| Error::Pssm { line, expected };
            bytes.clear();
            let length =
                (&mut source).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
            let text = String::from_utf8_lossy(&bytes);
            if length > MAX_LINE_BYTES {
                return Err(fault("at most 1,000 bytes"));
            } else if !in_matrix {
                in_matrix = names_columns(&text);
                if length == 0 || line > MAX_LINES_BEFORE_COLUMNS {
                    return Err(fault("the column names of a PSI-BLAST ASCII PSSM, A R N D C …"));
                }
            } else if length == 0 {
                return Err(fault("more lines; the file is cut short"));
            } else if text.trim().is_empty() && text.ends_with('\n') && !pssm.query.is_empty() {
                break;
            } else {
                let (residue, scores) = parse_row(&text, pssm.query.len() + 1).map_err(fault)?;
                pssm.query.push(residue);
                pssm.scores.push(scores);
            }
        }
        Ok(pssm)
    }
}

fn names_columns(line: &str) -> bool {
    let letters = Residue::ALL[..Residue::STANDARD].iter().map(|residue| residue.letter());
    line.chars().filter(|c| !c.is_whitespace()).take(Residue::STANDARD).eq(letters)
}

fn parse_row(
    line: &str,
    position: usize,
) -> Result<(Residue, [i8; Residue::STANDARD]), &'static str> {
    // Columns are three characters wide, so a score below −9 touches the one before it.
    let spaced = line.replace('-', " -");
    let mut fields = spaced.split_whitespace();
    if position > MAX_RESIDUES {
        return Err("at most a million positions");
    } else if fields.next().and_then(|field| field.parse().ok()) != Some(position) {
        return Err("the number of the next position");
    }
    let residue = match fields.next().map(str::as_bytes) {
        Some(&[letter]) => Residue::from_letter(letter),
        _ => None,
    };
    let residue = residue.ok_or("a residue after the position")?;
    let mut scores = [0; Residue::STANDARD];
    for score in &mut scores {
        let value: i32 =
            fields.next().and_then(|field| field.parse().ok()).ok_or("twenty whole scores")?;
        *score = value.clamp(-127, 127) as i8;
    }
    Ok((residue, scores))
}
