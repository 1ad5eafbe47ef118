//! The libFuzzer program. `COUNTERSIGN_FUZZ_TARGET` names its target; `scripts/prove fuzz` runs it.
//!
//! It links the system's libFuzzer. The crate `libfuzzer-sys` would switch on a feature of `cc`,
//! and so have every library with C in it compiled a second time.

#![no_main]
#![allow(unsafe_code, reason = "libFuzzer calls in through C")]

use std::sync::LazyLock;

use countersign_fuzz::{TARGETS, Target};

#[link(name = "Fuzzer", kind = "static")]
#[link(name = "stdc++")]
unsafe extern "C" {}

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("COUNTERSIGN_FUZZ_TARGET").unwrap_or_default();
    // Some of the product catches panics, and each is a finding all the same.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::abort();
    }));
    let named = TARGETS.iter().find(|(name, _)| *name == wanted);
    named.expect("COUNTERSIGN_FUZZ_TARGET names a folder of fuzz/seeds").1
});

#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: libFuzzer passes `size` bytes at a pointer that is never null.
    TARGET(unsafe { std::slice::from_raw_parts(data, size) });
    0
}
