#![no_main]

use footwork_fuzz::{csv, sow};

libfuzzer_sys::fuzz_target!(init: sow("csv", csv::seeds), |bytes: &[u8]| {
    csv::read(bytes).ok();
});
