#![no_main]

use footwork_fuzz::{sow, unreal};

libfuzzer_sys::fuzz_target!(init: sow("unreal", unreal::seeds), |bytes: &[u8]| {
    unreal::read(bytes).ok();
});
