//! Tests of the word formats, the microword and the micro-assembler. The operators are tested on the host.

mod diagnostics;
mod language;
mod machine_alg;
mod microword;
mod modules;
mod patches;
mod standard;
mod words;

use b6700_microcode::Firmware;
use b6700_microcode::microword::Microword;
use b6700_source::{Rejection, Source};
use proptest::test_runner::{Config, RngSeed};

fn source(text: &str) -> Source {
    Source::decode("patch.mc", text.as_bytes()).unwrap()
}

/// The standard firmware with `text` after it.
fn patched(text: &str) -> Result<Firmware, Rejection> {
    Firmware::standard().patched(source(text), &[])
}

/// The microwords that a patch has added.
fn added(firmware: &Firmware) -> Vec<Microword> {
    firmware.words()[Firmware::standard().words().len()..].to_vec()
}

/// Checks that a file is as `generated` makes it from its own text, or with UPDATE_DOCS=1 makes it so.
fn keep_current(path: &str, generated: impl FnOnce(&str) -> String) {
    let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let current = generated(&text);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(text == current, "{path} is out of date: run this test again with UPDATE_DOCS=1");
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6700), failure_persistence: None, ..Config::default() }
}
