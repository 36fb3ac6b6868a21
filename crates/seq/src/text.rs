use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Fault;

const MAX_LINE_BYTES: usize = 8 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// The text in `source`: unzipped if it is gzip, and turned into UTF-8 if a byte-order mark says
/// that it is UTF-16.
pub fn decode<'a>(source: impl Read + 'a) -> impl BufRead + 'a {
    let unzipped = deko::bufread::AnyDecoder::new(BufReader::with_capacity(BUFFER_BYTES, source));
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unzipped);
    BufReader::with_capacity(BUFFER_BYTES, text)
}

/// Lines of bounded length that end in LF, CRLF or CR.
pub(crate) struct Lines<'a> {
    source: Box<dyn BufRead + Send + 'a>,
    after_carriage_return: bool,
    /// The number of the line being read, from 1.
    pub(crate) number: u64,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: impl Read + Send + 'a) -> Self {
        Self { source: Box::new(decode(source)), after_carriage_return: false, number: 0 }
    }

    /// Replaces `line` with the next one; false at the end of the input.
    pub(crate) fn read(&mut self, line: &mut Vec<u8>) -> Result<bool, Fault> {
        line.clear();
        self.number += 1;
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let Some(&first) = buffer.first() else { return Ok(!line.is_empty()) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..taken]);
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
            if line.len() > MAX_LINE_BYTES {
                return Err(Fault::LineTooLong);
            }
        }
    }
}
