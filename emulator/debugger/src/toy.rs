//! A machine with a few microwords and no MCP, for unit tests that need only its clock.

use crate::Disk;
use b6700_host::{Configuration, Machine};
use b6700_microcode::Firmware;
use b6700_source::Source;

/// A machine at halt/load, where this microcode begins.
pub fn machine(microcode: &str) -> (Machine, Firmware) {
    const VECTORS: &str = "dispatch\ndone\ndone\ndone\n";
    let source = Source::decode("toy.mc", format!("{VECTORS}{microcode}\n").as_bytes()).unwrap();
    let firmware = Firmware::empty().patched(source, &Disk).unwrap();
    (
        Machine::new(Configuration { microwords: firmware.words(), memory_words: 16, ..Configuration::default() }),
        firmware,
    )
}
