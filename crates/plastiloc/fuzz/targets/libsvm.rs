#![no_main]

use plastiloc::{core::ndarray::Array2, svm::libsvm};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = libsvm::read_data(bytes, 20);
    if let Ok(model) = libsvm::read_model(bytes, 20) {
        let _ = model.machines.predict(Array2::ones((2, 20)).view());
    }
});
