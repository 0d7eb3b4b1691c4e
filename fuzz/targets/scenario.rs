#![no_main]

use footwork_fuzz::{scenario, sow};

libfuzzer_sys::fuzz_target!(init: sow("scenario", scenario::seeds), |bytes: &[u8]| {
    scenario::read(bytes).ok();
});
