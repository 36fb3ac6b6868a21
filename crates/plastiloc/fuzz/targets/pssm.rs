#![no_main]

use plastiloc::align::Pssm;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(pssm) = Pssm::read_ascii(bytes) {
        assert!(pssm.mean_logistic(..90).iter().all(|value| value.is_finite()));
    }
});
