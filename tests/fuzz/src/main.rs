//! The fuzz targets, in one binary. `FUZZ_TARGET` chooses among them, and `tests/fuzz/run` sees to that.
//!
//! Each takes any bytes at all, and panics only if the product has done something that it never may.

#![no_main]

mod commands;
mod engines;
mod loaders;
mod machine;
mod sources;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("algol") => sources::algol,
    Ok("assembly") => sources::assembly,
    Ok("microcode") => sources::microcode,
    Ok("commands") => commands::script,
    Ok("object") => loaders::object,
    Ok("pack") => loaders::pack,
    Ok("snapshot") => loaders::snapshot,
    Ok("engines") => engines::lockstep,
    other => panic!("FUZZ_TARGET is {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
