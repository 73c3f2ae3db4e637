//! The job pack: the programs that the MCP is to run, as code files. `mcp/kernel/loader.alg` reads it.
//!
//! The pack opens with the [`Mode`], the time slice, the number of jobs, and the position of each job's code file. A
//! code file has the number of its segments, its entry point and the position of its name; then an absent descriptor
//! for each segment, ready for the segment table; then a word for each that leads to its line table.
//!
//! It also has the systems from which encapsulated machines are booted, which `inner_system.rs` describes.

use std::ops::Range;
use std::sync::Arc;

use b6700_microcode::layout::{ADDRESS, PLACE};
use b6700_microcode::word::{Field, Word};
use b6700_object::Object;

use crate::error::LoadError;
use crate::inner_system::{self, HEADING_WORDS, is_mcp, system_name};
use crate::line_table::{LineTables, Numbering};
use crate::system::System;
use crate::system_pack::{ALIGNMENT, append_segment};

/// The cycles that a task may run while another of its priority is ready: 40 ms of a B6700's time.
pub const DEFAULT_TIME_SLICE: u32 = 200_000;
/// The MCP reads the pack in blocks of this size, and keeps the last. What is added after halt/load has whole blocks, so
/// an encapsulated MCP has never kept a block of a file that it was not yet allowed to see.
const BLOCK_WORDS: usize = 32;
const MAX_WORDS: usize = ALIGNMENT << ADDRESS.width();
const CODE_FILE_HEADING: usize = 3;
/// Bits of the first word, above the mode.
const PROMPTS: u64 = 1 << 4;
const PACK_IS_NAMED: u64 = 1 << 5;
const FILES_ARE_DISCARDED: u64 = 1 << 6;
const LENDS_MICROSTORE: u64 = 1 << 7;
/// The position of a stage, if the MCP is to give its devices to an encapsulated machine. A stage is three words: the
/// position of that machine's system, its words of memory, and what this field is to read as inside it.
const STAGE: Field = Field::new(47, 24);

/// What the MCP does once it is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Runs the jobs and halts, saying nothing of its own unless one fails.
    Run,
    /// Serves the operator's console, with the jobs on hand.
    Console,
    /// Copies files to and from the user's pack, on orders from the host.
    Librarian,
    /// Serves the console without prompts, since nobody sees what is typed.
    UnpromptedConsole,
}

impl Mode {
    /// As `mcp/kernel/controller.alg` reads it.
    fn code(self) -> u64 {
        match self {
            Mode::Console => self as u64 | PROMPTS,
            Mode::UnpromptedConsole => Mode::Console as u64,
            Mode::Run | Mode::Librarian => self as u64,
        }
    }
}

/// The pack's words, with the program behind each code file.
#[derive(Clone, Debug)]
pub struct JobPack {
    words: Vec<Word>,
    files: Vec<(usize, Arc<Object>)>,
}

impl JobPack {
    /// A pack with one job for each program. Equal programs have one code file, and so share their code in memory.
    pub fn new(mode: Mode, time_slice: u32, programs: Vec<Object>) -> Result<JobPack, LoadError> {
        let label = [mode.code(), time_slice.into(), programs.len() as u64];
        let mut pack = JobPack { words: label.map(Word::operand).to_vec(), files: Vec::new() };
        pack.words.resize(label.len() + programs.len(), Word::ZERO);
        for (index, program) in programs.into_iter().enumerate() {
            pack.words[label.len() + index] = Word::operand(pack.add_aligned(1, program, &Numbering::new())? as u64);
        }
        pack.fill_block();
        Ok(pack)
    }

    /// The pack that a machine has now, given its words and the programs behind its code files.
    pub fn resume(words: Vec<Word>, files: impl IntoIterator<Item = (usize, Arc<Object>)>) -> JobPack {
        let files = files.into_iter().filter(|(position, _)| *position < words.len()).collect();
        JobPack { words, files }
    }

    /// Tells the MCP that the user's pack is one that the user has named, and so may hold files already.
    pub fn note_named_pack(&mut self) {
        self.set_flag(PACK_IS_NAMED);
    }

    /// Tells the MCP that nothing which it writes to the user's pack will be kept.
    pub fn note_discarded_files(&mut self) {
        self.set_flag(FILES_ARE_DISCARDED);
    }

    /// Tells the MCP that an encapsulated machine may have the free part of the microstore.
    pub fn lend_microstore(&mut self) {
        self.set_flag(LENDS_MICROSTORE);
    }

    fn set_flag(&mut self, flag: u64) {
        self.words[0] = Word::operand(self.words[0].bits() | flag);
    }

    /// Has whichever MCP would have run the jobs run inside another, with this system and so many words of memory.
    /// Call it for the innermost machine first.
    pub fn encapsulate(&mut self, system: &System, memory_words: usize) -> Result<(), LoadError> {
        let stage = [self.add_system(system)? as u64, memory_words as u64, self.words[0].get(STAGE)];
        self.words[0] = self.words[0].with(STAGE, self.words.len() as u64);
        self.words.extend(stage.map(Word::operand));
        self.fill_block();
        Ok(())
    }

    /// The positions of the systems that a pack with these words has encapsulated, the outermost first.
    pub fn encapsulated_systems(word: impl Fn(usize) -> Option<Word>) -> Vec<usize> {
        let number = |position| word(position).map(|word| word.bits() as usize);
        let first = word(0).map(|label| label.get(STAGE) as usize);
        let stages = std::iter::successors(first, |&stage| number(stage + 2).filter(|&next| next < stage));
        stages.take_while(|&stage| stage != 0).filter_map(number).collect()
    }

    /// Puts a system at the end of the pack, unless it is there already, and returns its position.
    pub fn add_system(&mut self, system: &System) -> Result<usize, LoadError> {
        let mcp = system.mcp();
        if let Some((position, _)) = self.files.iter().find(|(_, known)| known == mcp) {
            return Ok(*position);
        }
        let start = self.words.len();
        self.words.resize(start + HEADING_WORDS, Word::ZERO);
        append_code_file(&mut self.words, mcp, &system_name(mcp), &Numbering::new());
        let heading = inner_system::heading(system, self.words.len());
        self.words[start..][..HEADING_WORDS].copy_from_slice(&heading);
        self.words.extend(system.pack());
        self.fill_block();
        self.keep_file(start, Arc::clone(mcp))
    }

    /// The words that belong to the code file or the system at a position.
    pub(crate) fn stretch(&self, position: usize) -> Range<usize> {
        let mut starts = self.files.iter().filter(|(at, _)| *at >= position).map(|(at, file)| at - words_before(file));
        starts.next().unwrap_or(0)..starts.next().unwrap_or(self.words.len())
    }

    /// Puts a code file at the end of the pack, unless it is there already, and returns its position.
    pub fn add(&mut self, program: Object) -> Result<usize, LoadError> {
        self.add_numbered(program, &Numbering::new())
    }

    /// The same, for a program whose reports are to cite sequence numbers.
    pub(crate) fn add_numbered(&mut self, program: Object, numbering: &Numbering) -> Result<usize, LoadError> {
        let position = self.add_aligned(BLOCK_WORDS, program, numbering);
        self.fill_block();
        position
    }

    /// A file that is there already will do only if its position is a multiple of `alignment`.
    fn add_aligned(&mut self, alignment: usize, program: Object, numbering: &Numbering) -> Result<usize, LoadError> {
        // An equal program may have had its lines numbered differently.
        let is_at = |position: usize| {
            let mut words = vec![Word::ZERO; position];
            append_code_file(&mut words, &program, program.name(), numbering);
            self.words[position..].starts_with(&words[position..])
        };
        if let Some((position, _)) =
            self.files.iter().find(|(at, known)| at % alignment == 0 && **known == program && is_at(*at))
        {
            return Ok(*position);
        }
        let start = self.words.len();
        append_code_file(&mut self.words, &program, program.name(), numbering);
        self.keep_file(start, Arc::new(program))
    }

    /// Notes what has been written from `start` on and returns its position, or takes it back if the pack is too long.
    fn keep_file(&mut self, start: usize, program: Arc<Object>) -> Result<usize, LoadError> {
        if self.words.len() > MAX_WORDS {
            self.words.truncate(start);
            let why = format!("the programs of one run fill at most {MAX_WORDS} words");
            return Err(LoadError::TooLarge(program.sources()[0].name.clone(), why));
        }
        let position = start + words_before(&program);
        self.files.push((position, program));
        Ok(position)
    }

    fn fill_block(&mut self) {
        self.words.resize(self.words.len().next_multiple_of(BLOCK_WORDS), Word::ZERO);
    }

    /// The whole pack.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Each code file's position and program. The MCP keeps the position in `codeFile[job]`.
    pub fn files(&self) -> &[(usize, Arc<Object>)] {
        &self.files
    }
}

fn words_before(file: &Object) -> usize {
    if is_mcp(file) { HEADING_WORDS } else { 0 }
}

fn append_code_file(pack: &mut Vec<Word>, program: &Object, name: &str, numbering: &Numbering) {
    let (start, count) = (pack.len(), program.segments().len());
    let descriptors = start + CODE_FILE_HEADING;
    pack.resize(descriptors + 2 * count, Word::ZERO);

    let mut lines = LineTables::new(program, numbering);
    let name = lines.text(pack, name);
    let heading = [count as u64, program.entry().get(PLACE), name];
    pack[start..descriptors].copy_from_slice(&heading.map(Word::operand));
    for (index, segment) in program.segments().iter().enumerate() {
        pack[descriptors + index] = append_segment(pack, segment);
        pack[descriptors + count + index] = lines.append(pack, index as u16);
    }
}
