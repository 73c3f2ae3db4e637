//! The part of a program's debug tables that goes on the job pack, for `mcp/kernel/traceback.alg` to read.
//!
//! A segment's table has a row of three words for each stretch of code, in order. The words give its position and line,
//! and where on the pack to find the names of its routine and file and the text of the line.

use std::collections::HashMap;

use b6700_microcode::word::{Field, Word};
use b6700_object::{Object, RoutineId, RoutineKind};
use b6700_source::display::clip;

/// In the word that leads to a table.
const ROWS: Field = Field::new(47, 16);
/// In a row's first word, above the line number.
const POSITION: Field = Field::new(47, 16);
/// The routine is an inner block, so the frame under it belongs to the same procedure.
const IS_BLOCK: Field = Field::new(31, 1);
/// The routine is the compiler's own or its library's, and a traceback passes it over.
const IS_ADAPTER: Field = Field::new(30, 1);
/// In a row's second word, above the name of the file.
const ROUTINE_NAME: Field = Field::new(47, 24);
/// A report clips a name or a line to this many characters.
const SHOWN_CHARACTERS: usize = 100;

/// The sequence numbers of the lines of some sources, by name. A report cites these where there are any.
pub(crate) type Numbering = HashMap<String, Vec<u32>>;

/// Writes the tables of one program, with each text once.
pub(crate) struct LineTables<'p> {
    program: &'p Object,
    lines: Vec<Vec<&'p str>>,
    numbering: &'p Numbering,
    texts: HashMap<String, u64>,
}

impl<'p> LineTables<'p> {
    pub fn new(program: &'p Object, numbering: &'p Numbering) -> LineTables<'p> {
        let lines = program.sources().iter().map(|source| source.text.lines().map(str::trim_start).collect()).collect();
        LineTables { program, lines, numbering, texts: HashMap::new() }
    }

    /// Writes a segment's table, and returns the word that leads to it.
    pub fn append(&mut self, pack: &mut Vec<Word>, segment: u16) -> Word {
        let program = self.program;
        let mut table = Vec::new();
        for rows in program.rows(segment).chunk_by(|a, b| (a.routine, a.source) == (b.routine, b.source)) {
            let row = rows[0];
            let (file, kind) = (usize::from(row.source.file), program.routine(row.routine).kind);
            let index = (row.source.line as usize).wrapping_sub(1);
            let line = self.lines[file].get(index).copied().unwrap_or_default();
            let number = self.numbering.get(&program.sources()[file].name).and_then(|numbers| numbers.get(index));
            // A switch's heading has the code that checks its index, and a bad one is the fault of the go to.
            let checks_index = kind == RoutineKind::Switch && row.source == program.routine(row.routine).declared;
            let is_library = program.sources()[file].is_library();
            table.push([
                Word::operand(number.copied().unwrap_or(row.source.line).into())
                    .with(POSITION, row.position.0.into())
                    .with(IS_BLOCK, is_inner_block(program, row.routine).into())
                    .with(IS_ADAPTER, (kind == RoutineKind::Adapter || checks_index || is_library).into()),
                Word::operand(self.text(pack, &program.sources()[file].name))
                    .with(ROUTINE_NAME, self.text(pack, &describe(program, row.routine))),
                Word::operand(self.text(pack, &shown_line(line))),
            ]);
        }
        let position = pack.len() as u64;
        pack.extend(table.as_flattened());
        Word::operand(position).with(ROWS, table.len() as u64)
    }

    /// The position of a text: its length, then its characters.
    pub fn text(&mut self, pack: &mut Vec<Word>, text: &str) -> u64 {
        let text = text.replace(char::is_control, " ");
        *self.texts.entry(text).or_insert_with_key(|text| {
            let position = pack.len() as u64;
            pack.push(Word::operand(text.len() as u64));
            pack.extend(Word::pack(text.as_bytes()));
            position
        })
    }
}

fn shown_line(text: &str) -> String {
    // Bound the work first: every routine on a huge line asks for that line.
    let start: String = text.chars().take(2 * SHOWN_CHARACTERS).collect();
    clip(start.trim_end(), SHOWN_CHARACTERS)
}

/// Whether a routine's frame lies on top of another of the same procedure. An activation takes its parent's place.
fn is_inner_block(program: &Object, id: RoutineId) -> bool {
    let routine = program.routine(id);
    match routine.parent {
        _ if routine.kind != RoutineKind::Block => false,
        Some(parent) if routine.is_activation() => is_inner_block(program, parent),
        _ => true,
    }
}

/// What a traceback calls a routine. A block goes by the name of what it lies in.
fn describe(program: &Object, routine: RoutineId) -> String {
    let mut outward = program.outward(routine).map(|id| program.routine(id));
    let named = outward.find(|one| one.kind != RoutineKind::Block).unwrap_or(program.routine(RoutineId::OUTER));
    let name = shown_line(&named.name);
    match named.kind {
        RoutineKind::Thunk => format!("the parameter `{name}`"),
        kind => format!("{kind} {name}"),
    }
}
