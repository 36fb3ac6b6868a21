#![no_main]

use std::io::Write;

use flate2::{Compression, Crc, write::DeflateEncoder};
use plastiloc::{Model, Options, Predictor, Protein};

const LETTERS: &str =
    "MASSMLSSATMVASPAQATMVAPFNGLKSSAAFPATRKANNDITSITSNGGRVNCMQVWPPIGKKKFETLSYLPDL";

/// A model file whose checksum is right, whatever it holds.
fn wrap(plain: &[u8]) -> Vec<u8> {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::none());
    deflater.write_all(plain).unwrap();
    let (payload, mut crc) = (deflater.finish().unwrap(), Crc::new());
    crc.update(&payload);
    let length = (payload.len() as u64).to_le_bytes();
    [&b"PLASTLOC\x01\0\0\0"[..], &length, &crc.sum().to_le_bytes(), &payload].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Model::from_bytes(bytes);
    let open = |model| Predictor::new(model, &Options::default());
    if let Ok(predictor) = Model::from_bytes(&wrap(bytes)).and_then(open) {
        let predictor = if predictor.has_first_stage() {
            predictor.with_threshold(0.0).unwrap()
        } else {
            predictor.assuming_plastid()
        };
        let _ = predictor.explain(&[Protein::new("a", LETTERS).unwrap()]);
    }
});
