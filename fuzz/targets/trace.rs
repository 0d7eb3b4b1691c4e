#![no_main]

use footwork_fuzz::{sow, trace};

libfuzzer_sys::fuzz_target!(init: sow("trace", trace::seeds), |bytes: &[u8]| {
    trace::read(bytes).ok();
});
