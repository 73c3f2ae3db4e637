//! The three languages.

use b6700_microcode::Firmware;
use b6700_source::Source;
use b6700_object::{Object, disassemble, listing};
use b6700_os::{JobPack, Mode};

use crate::machine::{SYSTEM, machine, run_soundly};

/// Enough to boot, and to run a program's first few thousand operators.
const CYCLES: u64 = 450_000;

/// Whatever is accepted must also be stored, listed, and built again from its disassembly.
fn translate(name: &str, bytes: &[u8]) -> Option<Object> {
    let object = SYSTEM.translate(name, bytes, &[]).map_err(|error| error.to_string()).ok()?;
    assert!(Object::from_bytes(&object.to_bytes()).unwrap() == object);
    listing(&object);
    let assembly = disassemble(&object);
    if let Err(error) = SYSTEM.translate("again.asm", assembly.as_bytes(), &[]) {
        panic!("{error}");
    }
    Some(object)
}

/// No ALGOL program may bring the MCP down.
pub fn algol(bytes: &[u8]) {
    if let Some(Ok(jobs)) = translate("fuzz.alg", bytes).map(|object| JobPack::new(Mode::Run, 20_000, vec![object])) {
        run_soundly(machine(&jobs, &[], 1 << 14), CYCLES, [b"3 4 5\n".to_vec()].into_iter());
    }
}

pub fn assembly(bytes: &[u8]) {
    if let Some(object) = translate("fuzz.asm", bytes) {
        drop(JobPack::new(Mode::Run, 20_000, vec![object]));
    }
}

pub fn microcode(bytes: &[u8]) {
    let standard = Firmware::standard();
    match Source::decode("fuzz.mc", bytes).and_then(|source| standard.patched(source, &[])) {
        Ok(firmware) => firmware.listing(standard.sources().len()),
        Err(rejection) => rejection.to_string(),
    };
}
