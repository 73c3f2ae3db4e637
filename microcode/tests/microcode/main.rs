//! Tests of the word formats, the microword and the micro-assembler. The operators are tested on the host.

#[test]
fn the_firmware_assembles() {
    assert!(!b6700_microcode::Firmware::standard().words().is_empty());
}
