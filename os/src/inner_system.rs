//! Systems on the job pack, from which encapsulated machines are booted. `mcp/library/monitor/systems.alg` reads them.
//!
//! Such a system is a heading, then its MCP as a code file for the sake of the line tables, then its system pack. It
//! goes by the position of the code file.

use std::path::Path;

use b6700_microcode::word::Word;
use b6700_object::{Object, RoutineId};

use crate::system::{MIN_MEMORY_WORDS, System};

/// The position and length of the system pack, the addresses of [`PROGRESS_VARIABLES`], and the segment of [`SHUT_DOWN`].
pub(crate) const HEADING_WORDS: usize = 5;
/// The variables that change while an MCP does useful work with interrupts off.
const PROGRESS_VARIABLES: [&str; 2] = ["progress", "freeWords"];
/// The procedure in which an MCP halts when all is well.
const SHUT_DOWN: &str = "shutDown";
/// What an MCP keeps for itself when it gives the rest of memory away: room for all the code that its monitor runs.
const MONITOR_WORDS: usize = 40 << 10;

/// The heading of a system whose pack begins at `image`.
pub(crate) fn heading(system: &System, image: usize) -> [Word; HEADING_WORDS] {
    let [progress, free_words] = PROGRESS_VARIABLES.map(|name| system.address_of(name).unwrap_or(0));
    let cell = system.mcp().routine(RoutineId::OUTER).cells.iter().find(|cell| cell.name == SHUT_DOWN);
    let shut_down = cell.and_then(|cell| cell.kind.routine()).map_or(0, |id| system.mcp().routine(id).entry().segment);
    [image, system.pack().len(), progress, free_words, shut_down.into()].map(|number| Word::operand(number as u64))
}

/// Whether a code file of the job pack is the MCP of such a system, and no program.
pub fn is_mcp(object: &Object) -> bool {
    object.level() == 1
}

/// What a system is called: the name of the folder that its MCP was compiled from.
pub fn system_name(mcp: &Object) -> String {
    let folder = mcp.sources().first().and_then(|main| Path::new(&main.name).parent()?.file_name());
    folder.map_or("mcp".into(), |name| name.to_string_lossy().into_owned())
}

/// The memory of a machine that has all the devices of one with so many words, if there is room for its MCP. The
/// outer MCP also keeps a word in 64 for its segment table.
pub fn dedicated_memory(outer_words: usize) -> Option<usize> {
    outer_words.checked_sub(MONITOR_WORDS + outer_words / 64).filter(|&words| words >= MIN_MEMORY_WORDS)
}
