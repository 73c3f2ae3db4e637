//! Reading a machine: what its words mean, given the firmware's and the programs' tables.
//!
//! An [`Inspector`] looks at one instant, and changes nothing. It trusts nothing that it reads, since the machine may be
//! in the middle of an operator or wrecked by a student's microcode: whatever cannot be made out is `None`.
//!
//! Each file adds the methods for one subject. Start with `frames.rs`, which walks stacks, then `rows.rs`, which follows
//! references and descriptors, and `words.rs`, which explains a word. `mcp.rs` reads the MCP's variables, and `tasks.rs`,
//! `areas.rs`, `faults.rs` and `machines.rs` build on it.

mod areas;
mod data;
mod doubles;
mod exceptions;
mod faults;
mod frames;
mod machines;
mod mcp;
mod nests;
mod objects;
mod rows;
mod tasks;
mod traceback;
mod word_kinds;
mod word_values;
mod words;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use b6700_host::{CodeAddress, MachineView};
use b6700_microcode::code::{self, Couple, SYLLABLES_PER_WORD};
use b6700_microcode::layout::{ADDRESS, LENGTH, LL, PRESENT};
use b6700_microcode::microword::{Bus, Register, Slot};
use b6700_microcode::operator::Operator;
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;
use b6700_microcode::{Firmware, Origin};
use b6700_object::Location;
use b6700_source::display::printable;
use serde::Serialize;

use crate::programs::{Place, ProgramId, Programs};

pub use areas::{AREA_KIND, Area, AreaKind};
pub use exceptions::Thrown;
pub use faults::INTERRUPT_LABEL;
pub use frames::{Frame, FrameId, Stack, TASK_BASE};
pub use machines::MachineId;
pub use mcp::TRUNK_STACK;
pub use nests::{GUEST_FETCH_LABEL, IpRecord};
pub use objects::NamedValue;
pub use rows::{Array, Referent};
pub use tasks::{Task, TaskState};
pub use word_kinds::WordKind;
pub use words::{Links, Meaning, value_type};

/// Where a word is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum WordLocation {
    /// At this address.
    Memory(u32),
    /// In a register.
    Register(Register),
    /// At this position on the overlay disk.
    Overlay(u32),
}

impl WordLocation {
    /// The word so many further on. A register has no neighbours.
    pub fn plus(self, words: u32) -> Option<WordLocation> {
        match self {
            WordLocation::Memory(address) => Some(WordLocation::Memory(address.checked_add(words)?)),
            WordLocation::Overlay(position) => Some(WordLocation::Overlay(position.checked_add(words)?)),
            WordLocation::Register(_) => (words == 0).then_some(self),
        }
    }
}

/// As an expression that names it.
impl std::fmt::Display for WordLocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            WordLocation::Memory(address) => write!(f, "$M[{address}]"),
            WordLocation::Register(register) => write!(f, "${}", register.name()),
            WordLocation::Overlay(position) => write!(f, "$overlay[{position}]"),
        }
    }
}

/// A machine at one cycle, with the tables that explain it.
pub struct Inspector<'a> {
    /// The machine.
    pub machine: MachineView<'a>,
    /// The microcode in its microstore.
    pub firmware: &'a Firmware,
    /// The code that it may be running.
    pub programs: &'a Programs,
    id: MachineId,
    real_programs: &'a Programs,
    loaded: OnceCell<Vec<(ProgramId, u16)>>,
    all_stacks: OnceCell<Vec<Stack>>,
    stacks: RefCell<HashMap<u16, Rc<[Frame]>>>,
    /// The addresses of the pointers that have been followed. While none of them changes, nothing that was found moves.
    pointers: RefCell<Vec<u32>>,
}

impl<'a> Inspector<'a> {
    /// Reads nothing until it is asked to. Given the host, it looks at whichever machine is running.
    pub fn new(machine: impl Into<MachineView<'a>>, firmware: &'a Firmware, programs: &'a Programs) -> Inspector<'a> {
        Inspector {
            machine: machine.into(),
            id: MachineId::default(),
            real_programs: programs,
            firmware,
            programs,
            loaded: OnceCell::new(),
            all_stacks: OnceCell::new(),
            stacks: RefCell::default(),
            pointers: RefCell::default(),
        }
    }

    /// Supplies the result of [`Inspector::loaded`], for a caller that has it from an earlier instant.
    pub fn with_loaded(self, loaded: Vec<(ProgramId, u16)>) -> Inspector<'a> {
        Inspector { loaded: loaded.into(), ..self }
    }

    /// The word that is kept somewhere.
    pub fn read(&self, location: WordLocation) -> Option<Word> {
        match location {
            WordLocation::Memory(address) => self.word(address),
            WordLocation::Register(register) => Some(self.register(register)),
            WordLocation::Overlay(_) if !self.has_real_disks() => None,
            WordLocation::Overlay(position) => self.machine.disk_word(Unit::OverlayDisk, position as usize),
        }
    }

    /// The word at an address, or `None` outside memory.
    pub fn word(&self, address: u32) -> Option<Word> {
        self.machine.word(address.into())
    }

    /// The word in a register.
    pub fn register(&self, register: Register) -> Word {
        Word::from_bits(self.machine.register(register))
    }

    /// The address in a register.
    pub fn address_in(&self, register: Register) -> u32 {
        self.register(register).get(ADDRESS) as u32
    }

    /// Those of A and B that hold items of the running stack, top first, each with the flag that says so.
    pub(crate) fn held_registers(&self) -> impl Iterator<Item = (Register, Slot)> {
        let both = [(Register::A, Slot::AROF), (Register::B, Slot::BROF)];
        both.into_iter().filter(|&(_, full)| self.machine.slot(full) != 0)
    }

    /// Reads a word that points at something else, and notes its address.
    fn read_pointer(&self, location: WordLocation) -> Option<Word> {
        if let WordLocation::Memory(address) = location {
            self.pointers.borrow_mut().push(address);
        }
        self.read(location)
    }

    /// The addresses of the pointers that have been followed so far. A debugger watches them, to learn when what it has
    /// found is moved.
    pub fn take_pointers_read(&self) -> Vec<u32> {
        self.pointers.take()
    }

    /// The lexical level that is running.
    pub fn level(&self) -> u8 {
        self.register(Register::P).get(LL) as u8
    }

    /// Whether the bootstrap has yet to hand over to the MCP.
    pub fn is_booting(&self) -> bool {
        self.machine.is_booting()
    }

    /// Whether the host is at its dispatch, so that P names the operator to come and none is under way.
    pub fn is_dispatching(&self) -> bool {
        self.machine.microword(self.machine.microaddress()).bus == Bus::Dispatch
    }

    /// Where the operator stands that is under way or about to begin.
    pub fn code_address(&self) -> CodeAddress {
        CodeAddress::of(self.register(if self.is_dispatching() { Register::P } else { Register::Start }))
    }

    /// The same, as an instruction of a known program.
    pub fn here(&self) -> Option<Place> {
        self.place(self.code_address()).filter(|_| !self.is_booting())
    }

    /// The instruction at an address in the segment table.
    pub fn place(&self, code: CodeAddress) -> Option<Place> {
        let in_unit = |program, first| {
            let location = Location { segment: code.segment.checked_sub(first)?, position: code.position };
            self.programs.place(program, location)
        };
        self.loaded().iter().find_map(|&(program, first)| in_unit(program, first))
    }

    /// The addresses that a location has now: none if its program has not been loaded.
    pub fn code_addresses(&self, program: ProgramId, location: Location) -> impl Iterator<Item = CodeAddress> {
        let copies = self.loaded().iter().filter(move |&&(one, _)| one == program);
        copies.map(move |&(_, first)| CodeAddress { segment: first + location.segment, position: location.position })
    }

    /// Each program in the segment table, with its first segment.
    pub fn loaded(&self) -> &[(ProgramId, u16)] {
        self.loaded.get_or_init(|| self.loaded_programs())
    }

    /// The syllable at an address, if its segment is in memory.
    pub fn syllable(&self, code: CodeAddress) -> Option<u16> {
        let descriptor = self.word(self.address_in(Register::Segments) + u32::from(code.segment))?;
        let index = usize::from(code.position.0);
        let word = (index / SYLLABLES_PER_WORD) as u64;
        let word = self.machine.word(descriptor.get(ADDRESS) + word).filter(|_| word < descriptor.get(LENGTH))?;
        descriptor.has(PRESENT).then(|| code::syllables(word)[index % SYLLABLES_PER_WORD])
    }

    /// The microcoded operator that a syllable runs.
    pub fn operator_at(&self, couple: Couple) -> Option<&'a Operator> {
        self.firmware.operators().iter().find(|operator| operator.couple == couple)
    }

    /// The microcoded operator that is under way or about to begin.
    pub fn operator(&self) -> Option<&'a Operator> {
        let syllable = self.syllable(self.code_address()).filter(|_| !self.is_booting())?;
        self.operator_at(Couple::from_syllable(syllable))
    }

    /// The name of the operator or subroutine that a microword lies in.
    pub(crate) fn microroutine_name(&self, address: u16) -> String {
        printable(self.firmware.routine_at(address).unwrap_or("unnamed microcode"))
    }

    /// The microwords that were assembled from a line, in each copy of its file.
    pub fn microwords_of_line(&self, file: &str, line: u32) -> Vec<u16> {
        let is_there =
            |origin: Origin| origin.line == line && self.firmware.sources()[usize::from(origin.file)].name == file;
        (0..self.firmware.words().len() as u16).filter(|&at| self.firmware.origin(at).is_some_and(is_there)).collect()
    }

    /// Every micro-address that has this label. A patch may have declared it again.
    pub fn labelled(&self, label: &str) -> impl Iterator<Item = u16> {
        self.firmware.labels().filter(move |(name, _)| name.eq_ignore_ascii_case(label)).map(|(_, address)| address)
    }
}
