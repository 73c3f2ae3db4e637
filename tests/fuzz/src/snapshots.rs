//! Snapshots, which only the debugger can open.

use std::io;
use std::path::Path;
use std::sync::{LazyLock, Once};

use b6700_debugger::{Debugger, NoStorage, Storage};
use b6700_object::Object;
use b6700_source::Files;
use b6700_source::stored::Format;

use crate::commands::obey;
use crate::loaders::{LOOKS, resealed};
use crate::machine::{SYSTEM, boot};

const SAMPLE: &[u8] = include_bytes!("../../../emulator/debugger/tests/debugger/version-2.snapshot");
const MOVES: &str = "ustep 300\ndigest\nreverse-ustep 400\nstepi\nreverse-continue\ngoto end\ntimeline";

/// Gives the same snapshot for any name. A snapshot may name files of microcode, and those cannot be read.
struct OneSnapshot(Vec<u8>);

impl Files for OneSnapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        NoStorage.read(path)
    }
}

impl Storage for OneSnapshot {
    fn read_stored(&self, _: &Path, _: Format) -> io::Result<Vec<u8>> {
        Ok(self.0.clone())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        NoStorage.write(path, bytes)
    }

    fn exists(&self, _: &Path) -> bool {
        true
    }
}

fn restored(bytes: &[u8]) -> Option<Debugger> {
    static PROGRAM: LazyLock<Object> = LazyLock::new(|| SYSTEM.translate("p.alg", b"begin end", &[]).unwrap());
    let mut debugger = Debugger::new(boot(PROGRAM.clone(), u64::MAX).unwrap(), OneSnapshot(resealed(bytes)));
    debugger.perform("restore fuzz.snapshot").ok().map(|_| debugger)
}

pub fn restore(bytes: &[u8]) {
    // If everything were refused, the search would find nothing and seem to have gone well.
    static CHECK: Once = Once::new();
    CHECK.call_once(|| assert!(restored(SAMPLE).is_some(), "the sample is refused"));

    if let Some(mut debugger) = restored(bytes) {
        for lines in [LOOKS, MOVES, LOOKS] {
            obey(&mut debugger, lines);
        }
    }
}
