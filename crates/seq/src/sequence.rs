use crate::{Fault, Residue, protein::is_nucleotide};

/// The longest sequence accepted: over twenty times the longest protein known.
pub const MAX_RESIDUES: usize = 1_000_000;

/// Reads letters in either case. White space, digits and gaps (`-`) are dropped, as are stops
/// (`*` or `.`) at the end; `?` is an unknown residue.
pub fn parse_residues(letters: &str) -> Result<Vec<Residue>, Fault> {
    let mut residues = Vec::new();
    extend(&mut residues, letters.as_bytes())?;
    trim_stops(&mut residues);
    Ok(residues)
}

pub(crate) fn extend(residues: &mut Vec<Residue>, line: &[u8]) -> Result<(), Fault> {
    if line.iter().fold(true, |clean, byte| clean & byte.is_ascii_alphabetic()) {
        residues.extend(line.iter().map(|&byte| Residue::from_letter(byte).unwrap_or(Residue::X)));
    } else {
        for character in String::from_utf8_lossy(line).chars().filter(|&c| !is_layout(c)) {
            let residue = match character {
                '.' => Some(Residue::Stop),
                '?' => Some(Residue::X),
                _ => u8::try_from(character).ok().and_then(Residue::from_letter),
            };
            residues.push(residue.ok_or(Fault::Character(character))?);
        }
    }
    // One more than the limit leaves room for a final stop.
    let allowed = MAX_RESIDUES + usize::from(residues.last() == Some(&Residue::Stop));
    match residues.len() > allowed {
        true if is_nucleotide(residues) => Err(Fault::Nucleotides),
        true => Err(Fault::SequenceTooLong),
        false => Ok(()),
    }
}

/// Characters that carry no residue: joined files leave byte-order marks, web pages zero-width
/// spaces, and DOS an end-of-file mark.
pub(crate) fn is_layout(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '0'..='9' | '-' | '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn trim_stops(residues: &mut Vec<Residue>) {
    while residues.pop_if(|last| *last == Residue::Stop).is_some() {}
}
