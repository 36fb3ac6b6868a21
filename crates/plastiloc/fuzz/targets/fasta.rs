#![no_main]

use plastiloc::{
    Flag,
    encode::{Encoder, Signals, Sites},
    seq::fasta::Reader,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for protein in Reader::new(bytes).flatten() {
        Flag::of(&protein);
        Sites::new(&protein.residues);
        assert!(Signals.encode(&protein.residues).iter().all(|value| value.is_finite()));
    }
});
