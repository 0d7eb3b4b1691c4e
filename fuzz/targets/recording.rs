#![no_main]

use footwork_fuzz::{recording, sow};

libfuzzer_sys::fuzz_target!(init: sow("recording", recording::seeds), |bytes: &[u8]| {
    recording::read(bytes).ok();
});
