//! The layout of the system pack.
//!
//! It begins with an image of low memory, which the bootstrap microcode reads in: a label, the trunk with the frame of
//! level 0 at its foot, the MCP's resident code, and the start of the segment table. The rest of the MCP's code follows
//! the image, and arrives on the presence interrupt like a program's.

use std::path::Path;

use b6700_microcode::Firmware;
use b6700_microcode::cells::{FIRST_OPERATOR, MCP, SEGMENT_TABLE, TRUNK};
use b6700_microcode::layout::{ADDRESS, ENTERED, FIRST_PROGRAM_SEGMENT, LENGTH, PRESENT};
use b6700_microcode::word::{Tag, Word};
use b6700_object::{Object, Segment};

/// Segments start at multiples of this, so that the 20 bits of an address reach a pack of 2^24 words.
pub(crate) const ALIGNMENT: usize = 16;
/// The address of the level 0 frame. Word 0 is the trunk's TOSCW, and on the pack it is the label.
const BOSS_FRAME: usize = 1;
/// Room on the trunk above the MCP's own cells, for the calls that the scheduler makes.
const TRUNK_WORKSPACE: usize = 400;
/// Code from files in folders of these names stays on the pack until it is called.
const OVERLAYABLE_FOLDERS: [&str; 2] = ["library", "console"];

/// The address at which the bootstrap builds the MCP's frame.
pub(crate) fn mcp_frame(firmware: &Firmware) -> usize {
    BOSS_FRAME + usize::from(FIRST_OPERATOR.offset()) + firmware.operators().len()
}

pub(crate) fn lay_out(firmware: &Firmware, mcp: &Object) -> Result<Vec<Word>, String> {
    let count = mcp.segments().len();
    if count > FIRST_PROGRAM_SEGMENT.into() {
        return Err(format!("an MCP has at most {FIRST_PROGRAM_SEGMENT} segments, and this has {count}"));
    }
    let last_cell = mcp.routine(b6700_object::RoutineId::OUTER).cells.last().map_or(0, |cell| cell.couple.offset());
    let trunk_length = mcp_frame(firmware) + usize::from(last_cell) + TRUNK_WORKSPACE;

    let mut pack = vec![Word::ZERO; trunk_length];
    let mut table = vec![Word::ZERO; count];
    let (resident, overlayable): (Vec<_>, Vec<_>) = (0..count).partition(|&index| is_resident(mcp, index));
    for index in resident {
        let words = mcp.segments()[index].words();
        table[index] = present(Tag::Control, pack.len(), words.len());
        pack.extend(words);
    }
    let table_address = pack.len();
    let image_length = table_address + count;
    if image_length > LENGTH.mask() as usize {
        return Err("its resident code is larger than memory".to_owned());
    }
    pack.resize(image_length, Word::ZERO);
    for index in overlayable {
        table[index] = append_segment(&mut pack, &mcp.segments()[index]);
    }
    pack[table_address..image_length].copy_from_slice(&table);

    pack[0] = Word::ZERO.with(LENGTH, image_length as u64).with(ADDRESS, mcp_frame(firmware) as u64 - 1);
    let frame = &mut pack[BOSS_FRAME..];
    frame[0] = Word::new(Tag::Control, 0).with(ENTERED, 1);
    // Level 0 returns nowhere, so its RCW is free to tell the MCP where the unused microstore begins.
    frame[1] = Word::new(Tag::Control, firmware.words().len() as u64);
    frame[usize::from(SEGMENT_TABLE.offset())] = present(Tag::Descriptor, table_address, count);
    frame[usize::from(TRUNK.offset())] = present(Tag::Descriptor, 0, trunk_length);
    frame[usize::from(MCP.offset())] = mcp.entry();
    for (cell, entry) in frame[usize::from(FIRST_OPERATOR.offset())..].iter_mut().zip(firmware.entry_words()) {
        *cell = entry;
    }
    Ok(pack)
}

/// Writes a segment at the end of a pack, and returns its absent descriptor.
pub(crate) fn append_segment(pack: &mut Vec<Word>, segment: &Segment) -> Word {
    pack.resize(pack.len().next_multiple_of(ALIGNMENT), Word::ZERO);
    let (position, words) = (pack.len() / ALIGNMENT, segment.words());
    pack.extend(&words);
    Word::new(Tag::Control, 0).with(LENGTH, words.len() as u64).with(ADDRESS, position as u64)
}

fn present(tag: Tag, address: usize, length: usize) -> Word {
    Word::new(tag, 0).with(PRESENT, 1).with(LENGTH, length as u64).with(ADDRESS, address as u64)
}

/// Strings have no rows, and are resident: the MCP must be able to say that memory is full.
fn is_resident(mcp: &Object, segment: usize) -> bool {
    let Some(row) = mcp.rows(segment as u16).first() else { return true };
    let path = |file: u16| Path::new(&mcp.sources()[usize::from(file)].name);
    let top = path(0).parent().unwrap_or(Path::new(""));
    let within = path(row.source.file).strip_prefix(top);
    segment == 0 || !within.is_ok_and(|within| OVERLAYABLE_FOLDERS.iter().any(|folder| within.starts_with(folder)))
}
