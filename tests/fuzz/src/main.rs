//! The fuzz targets, in one binary. `FUZZ_TARGET` chooses among them, and `tests/fuzz/run` sees to that.
//!
//! Each takes any bytes at all, and panics only if the product has done something that it never may.

#![no_main]

mod commands;
mod coursework;
mod engines;
mod loaders;
mod machine;
mod snapshots;
mod sources;

/// Stands in for the command line's module of this name, which the grader's modules refer to. No target reads through it.
mod files {
    #[expect(non_upper_case_globals, reason = "it takes the place of a unit struct")]
    pub const Disk: [(&str, &str); 0] = [];
}

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("algol") => sources::algol,
    Ok("large-system") => sources::large_system,
    Ok("simula") => sources::simula,
    Ok("scheme") => sources::scheme,
    Ok("assembly") => sources::assembly,
    Ok("microcode") => sources::microcode,
    Ok("commands") => commands::script,
    Ok("object") => loaders::object,
    Ok("built-microcode") => loaders::built_microcode,
    Ok("pack") => loaders::pack,
    Ok("snapshot") => snapshots::restore,
    Ok("spec") => coursework::spec,
    Ok("download") => coursework::download,
    Ok("engines") => engines::lockstep,
    other => panic!("FUZZ_TARGET is {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
