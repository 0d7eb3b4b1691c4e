#![no_main]

use footwork_fuzz::{bvh, sow};

libfuzzer_sys::fuzz_target!(init: sow("bvh", bvh::seeds), |bytes: &[u8]| {
    bvh::read(bytes).ok();
});
