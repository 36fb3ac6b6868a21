#![no_main]

use plastiloc::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(table) = Table::from_reader(bytes) {
        table.write(std::io::sink()).unwrap();
    }
});
