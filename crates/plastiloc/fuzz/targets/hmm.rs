#![no_main]

use plastiloc::{hmm::Profile, seq::Residue};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for profile in Profile::read_hmmer(bytes).unwrap_or_default() {
        assert!(!profile.score(&Residue::ALL).is_nan());
    }
});
