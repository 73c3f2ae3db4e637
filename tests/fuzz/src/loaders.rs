//! The stored formats. Checksums are put right first, or the search would never get past them.

use std::sync::LazyLock;

use b6700_microcode::Patch;
use b6700_microcode::word::Word;
use b6700_object::{Object, disassemble, listing};
use b6700_os::user_pack::{self, Contents, SECTOR_BYTES, SECTOR_WORDS};
use b6700_os::{JobPack, Mode, link};

use crate::commands::obey;
use crate::machine::{SYSTEM, debugger, machine, run_soundly};

pub const LOOKS: &str =
    "status\nbacktrace\nstack\ncode\nlist\nlocals\ndisplay\ntasks\nmemory\nmicrocode\nnest\nconsole";

pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    let Some((header, body)) = bytes.split_at_checked(20) else { return bytes.to_vec() };
    [&header[..12], &(body.len() as u32).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

pub fn object(bytes: &[u8]) {
    let bytes = resealed(bytes);
    if let Ok(object) = Object::from_bytes(&bytes) {
        drop((disassemble(&object), listing(&object)));
    }
    let Ok(object) = SYSTEM.translate("fuzz.obj", &bytes, &[]).map_err(|error| error.to_string()) else { return };
    if let Some(mut debugger) = debugger(object, 400_000) {
        obey(&mut debugger, "start\nstep 5");
        obey(&mut debugger, LOOKS);
    }
}

pub fn built_microcode(bytes: &[u8]) {
    let standard = SYSTEM.firmware();
    if let Ok(Ok(firmware)) = Patch::from_bytes(&resealed(bytes)).map(|patch| patch.apply(standard)) {
        firmware.listing(standard.sources().len());
    }
}

/// Whatever a pack holds, the MCP's file system must answer for it without failing.
pub fn pack(bytes: &[u8]) {
    static JOBS: LazyLock<JobPack> = LazyLock::new(|| JobPack::new(Mode::Librarian, 20_000, Vec::new()).unwrap());
    drop(Contents::read(bytes, bytes.len() as u64));

    let (sectors, _) = bytes.as_chunks::<SECTOR_BYTES>();
    let mut file = user_pack::label(256, sectors.len().saturating_sub(1) as u32).to_vec();
    for (sector, number) in sectors.iter().skip(1).zip(0..) {
        file.extend(user_pack::sector(number, &Word::pack(sector).take(SECTOR_WORDS).collect::<Vec<_>>()));
    }
    let Ok(contents) = Contents::read(file.as_slice(), file.len() as u64) else { return };
    // Check, list, put, get and remove, by the librarian's numbers.
    let put = [link::counted(1, b"new"), link::counted(0, &[b'x'; 3000])].concat();
    let orders =
        [link::counted(5, b""), link::counted(4, b""), put, link::counted(2, b"new"), link::counted(3, b"new")];
    run_soundly(machine(&JOBS, &contents.words, 256 * SECTOR_WORDS), 30_000_000, orders.into_iter());
}
