//! The container of every model: magic number, format version (u32), payload length (u64) and
//! CRC-32 (u32), all little-endian, then the payload, which is deflated bincode.

use std::io::{Read, Write};

use flate2::{Compression, Crc, bufread::DeflateDecoder, write::DeflateEncoder};
use serde::{Serialize, de::DeserializeOwned};

use crate::Result;

const MAGIC: &[u8; 8] = b"PLASTLOC";
const VERSION: u32 = 1;
pub(crate) const HEADER_BYTES: usize = 24;
/// For the payload, deflated and inflated alike: some fifty times the largest embedded model.
const MAX_BYTES: usize = 256 << 20;

/// Why a model file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFault {
    /// It does not start as model files do.
    #[error("not a Plastiloc model file")]
    NotAModel,
    /// A later release wrote it.
    #[error(
        "the model is in format {0}, newer than this release reads ({VERSION}); upgrade Plastiloc"
    )]
    Newer(u32),
    /// It ends early.
    #[error("the model file is truncated")]
    Truncated,
    /// Its contents are not those that were written.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
    /// It is past the size limit.
    #[error("the model is larger than the limit of 256 MiB")]
    TooLarge,
}

pub(crate) struct Header {
    pub(crate) length: u64,
    checksum: u32,
}

impl Header {
    pub(crate) fn parse(mut bytes: &[u8]) -> Result<Self, ModelFault> {
        fn field<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ModelFault> {
            let (field, rest) = bytes.split_first_chunk().ok_or(ModelFault::Truncated)?;
            *bytes = rest;
            Ok(*field)
        }
        if bytes.is_empty() || bytes.iter().zip(MAGIC).any(|(found, expected)| found != expected) {
            return Err(ModelFault::NotAModel);
        }
        field::<8>(&mut bytes)?;
        match u32::from_le_bytes(field(&mut bytes)?) {
            0 => return Err(ModelFault::Damaged("there is no format 0".into())),
            VERSION => {}
            later => return Err(ModelFault::Newer(later)),
        }
        let length = u64::from_le_bytes(field(&mut bytes)?);
        if length > MAX_BYTES as u64 {
            return Err(ModelFault::TooLarge);
        }
        Ok(Self { length, checksum: u32::from_le_bytes(field(&mut bytes)?) })
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn bincode_settings() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<MAX_BYTES>()
}

pub(crate) fn encode<T: Serialize + DeserializeOwned>(model: &T) -> Result<Vec<u8>> {
    let plain =
        bincode::serde::encode_to_vec(model, bincode_settings()).map_err(std::io::Error::other)?;
    let bytes = wrap(&plain)?;
    // What is written must open again, and the decoder may count one byte as eight against its limit.
    if plain.len() > MAX_BYTES / 8 {
        decode::<T>(&bytes)?;
    }
    Ok(bytes)
}

fn wrap(plain: &[u8]) -> Result<Vec<u8>> {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::default());
    deflater.write_all(plain)?;
    let payload = deflater.finish()?;
    let length = (payload.len() as u64).to_le_bytes();
    Ok([MAGIC, &VERSION.to_le_bytes()[..], &length, &checksum(&payload).to_le_bytes(), &payload]
        .concat())
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ModelFault> {
    let damaged = |cause: &dyn std::fmt::Display| ModelFault::Damaged(cause.to_string());
    let header = Header::parse(bytes)?;
    let payload = &bytes[HEADER_BYTES..];
    if (payload.len() as u64) < header.length {
        return Err(ModelFault::Truncated);
    }
    if payload.len() as u64 > header.length || checksum(payload) != header.checksum {
        return Err(damaged(&"its checksum does not match"));
    }
    let mut plain = Vec::with_capacity(payload.len() * 2);
    let mut inflater = DeflateDecoder::new(payload).take(MAX_BYTES as u64 + 1);
    if inflater.read_to_end(&mut plain).map_err(|error| damaged(&error))? > MAX_BYTES {
        return Err(ModelFault::TooLarge);
    }
    match bincode::serde::decode_from_slice(&plain, bincode_settings()) {
        Ok((model, used)) if used == plain.len() => Ok(model),
        Ok(_) => Err(damaged(&"data follows the model")),
        Err(bincode::error::DecodeError::LimitExceeded) => Err(ModelFault::TooLarge),
        Err(error) => Err(damaged(&error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Sample = (String, Vec<f32>);

    fn sample() -> Vec<u8> {
        encode::<Sample>(&("model".into(), vec![1.5; 40])).unwrap()
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let bytes = sample();
        assert_eq!(decode::<Sample>(&bytes).unwrap().0, "model");
        for position in 1..bytes.len() {
            assert_eq!(decode::<Sample>(&bytes[..position]), Err(ModelFault::Truncated));
        }
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode::<Sample>(&damaged).is_err(), "bit {bit}");
        }
    }

    #[test]
    fn other_files_and_later_formats_are_named() {
        let mut bytes = sample();
        bytes[8] = 2;
        assert_eq!(decode::<Sample>(&bytes), Err(ModelFault::Newer(2)));
        assert_eq!(decode::<Sample>(b">a\nMKV\n"), Err(ModelFault::NotAModel));
    }

    #[test]
    fn a_huge_claimed_length_allocates_nothing() {
        let claim = [&[253][..], &(1u64 << 60).to_le_bytes()].concat();
        assert_eq!(decode::<Sample>(&wrap(&claim).unwrap()), Err(ModelFault::TooLarge));
    }
}
