//! The machine as a driver sees it: run it, look at it, and change it through [`Input`].

use b6700_microcode::layout::MEMORY_WORDS;
use b6700_microcode::microword::{Alarm, Microword, Register, Slot};
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;
use serde::{Deserialize, Serialize};

use crate::Core;
use crate::breakpoints::{BreakpointFilter, Breakpoints};
use crate::checkpoint::Checkpoint;
use crate::devices::{Devices, OVERLAY_WORDS, Output};
use crate::engine::{Engine, Statistics, Stepping};
use crate::log::{Event, Log};
use crate::memory::Memory;
use crate::pages::Pages;
use crate::processor::Processor;
use crate::stop::Stop;
use crate::tower::{Exchange, Tower};

/// What a machine is built from. The default has all of memory, an empty microstore and no packs.
#[derive(Clone, Copy, Debug)]
pub struct Configuration<'a> {
    /// The microstore's contents, from address 0.
    pub microwords: &'a [Microword],
    /// The words of memory, of which at most 2^20 are fitted.
    pub memory_words: usize,
    /// The pack that halt/load reads.
    pub system_pack: &'a [Word],
    /// The pack of programs to run.
    pub job_pack: &'a [Word],
    /// The user's pack; empty if there is none.
    pub user_pack: &'a [Word],
    /// The size of the user's pack, if it has zeros after those words.
    pub user_pack_words: usize,
}

impl Default for Configuration<'_> {
    fn default() -> Self {
        Configuration {
            microwords: &[],
            memory_words: MEMORY_WORDS,
            system_pack: &[],
            job_pack: &[],
            user_pack: &[],
            user_pack_words: 0,
        }
    }
}

/// A change from outside. The same inputs, applied at the same cycles in the same order, repeat a run exactly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// Queues characters for the keyboard or the compiler.
    Characters(Unit, Vec<u8>),
    /// Queues an end of input, which one read takes, with a count of 0.
    EndOfInput(Unit),
    /// Leaves the unit's read pending until something is queued, while the machine runs on.
    NotYet(Unit),
    /// Raises the attention interrupt.
    Attention,
    /// Sets what the date port reads, in seconds since 1970.
    Date(u64),
    /// Writes the word at a real address, if there is one. No watch is hit.
    Word(u32, Word),
    /// Sets a register, or a field of one.
    Register(Slot, u64),
    /// Stores microwords, from an address upward.
    Microwords(u16, Vec<Microword>),
    /// Abandons the microword under way and any micro-calls, and starts at this micro-address, even after a halt.
    Jump(u16),
    /// Puts words at the end of a disk, which grows to hold them.
    Lengthen(Unit, Vec<Word>),
    /// Writes the word at a position on a disk, if there is one.
    DiskWord(Unit, u32, Word),
}

/// A machine's state, which is all in its [`Core`], and an engine to run it. The engine holds only caches.
///
/// The registers and words that it gives are those of whichever machine is running, the real one or an encapsulated one.
/// A [`MachineView`](crate::MachineView) gives those of any other.
pub struct Machine {
    pub(crate) core: Core,
    engine: Box<dyn Engine>,
}

/// The copy has the same state, and a new engine of the same kind.
impl Clone for Machine {
    fn clone(&self) -> Machine {
        Machine { core: self.core.clone(), engine: self.engine.fresh() }
    }
}

impl Machine {
    /// A machine that has just been switched on, and is about to halt/load. For one that does not boot, go on to apply
    /// [`Input::Word`], [`Input::Register`] and [`Input::Jump`].
    pub fn new(configuration: Configuration<'_>) -> Machine {
        let mut devices = Devices::default();
        devices.mount(Unit::SystemPack, Pages::new(configuration.system_pack));
        devices.mount(Unit::JobPack, Pages::new(configuration.job_pack));
        devices.mount(Unit::UserPack, Pages::new(configuration.user_pack).widened(configuration.user_pack_words));
        devices.mount(Unit::OverlayDisk, Pages::zeros(OVERLAY_WORDS));
        let core = Core {
            processor: Processor::new(),
            memory: Memory::new(configuration.memory_words),
            microstore: configuration.microwords.to_vec().into(),
            rewritten: Default::default(),
            log: None,
            syllable: None,
            breakpoints: Breakpoints::default(),
            filter: BreakpointFilter::new(&Breakpoints::default()),
            devices,
            output: Vec::new(),
            tower: Tower::default(),
            answer: None,
        };
        Machine { core, engine: Box::new(Stepping) }
    }

    /// Changes the engine, which changes nothing but the speed.
    pub fn set_engine(&mut self, engine: Box<dyn Engine>) {
        self.engine = engine;
    }

    /// How the engine has spent its time.
    pub fn statistics(&self) -> Statistics {
        self.engine.statistics()
    }

    /// Runs until the clock reads `cycle`, even in mid-microword, or until something stops the machine sooner.
    pub fn run_until(&mut self, cycle: u64) -> Stop {
        self.engine.run_until(&mut self.core, cycle)
    }

    /// Runs to the end of the microword under way or, if the machine is asleep, to its next event.
    pub fn step_microword(&mut self) -> Stop {
        self.core.step(u64::MAX).err().unwrap_or(Stop::Reached)
    }

    /// Makes a change from outside, now.
    pub fn apply(&mut self, input: &Input) {
        let core = &mut self.core;
        let clock = core.processor.clock;
        match *input {
            Input::Characters(unit, ref bytes) => core.devices.supply(unit, bytes.iter().copied().map(Some), clock),
            Input::EndOfInput(unit) => core.devices.supply(unit, [None], clock),
            Input::NotYet(unit) => core.devices.postpone(unit),
            Input::Lengthen(unit, ref words) => core.devices.lengthen(unit, words),
            Input::DiskWord(unit, position, word) => core.devices.set_disk_word(unit, position as usize, word),
            Input::Attention => core.devices.interrupt(Unit::Attention),
            Input::Date(seconds) => core.devices.controller.date = seconds,
            Input::Word(address, word) => {
                core.memory.write_real(address, word.bits());
                core.memory.hits.clear();
            }
            Input::Register(Slot { register: Register::Selected, .. }, _) => {}
            Input::Register(Slot { register, field }, value) => {
                core.processor.set(register as u8, field.put(core.processor.register(register), value));
            }
            Input::Microwords(first, ref words) => {
                (first..=u16::MAX).zip(words).for_each(|(address, &word)| core.set_microword(address, word));
            }
            Input::Jump(microaddress) => {
                core.processor.jump(microaddress);
                (core.processor.alarm, core.processor.end, core.tower.exchange) = (None, None, None);
            }
        }
    }

    /// What has left the machine since the last call, in order.
    pub fn take_output(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.core.output)
    }

    /// The log of what has run, which is kept from the first call on. That makes either engine slower.
    pub fn log(&mut self) -> &mut Log {
        self.core.log.get_or_insert_default()
    }

    /// The log, if one is being kept.
    pub fn logged(&self) -> Option<&Log> {
        self.core.log.as_deref()
    }

    /// The microword that is about to begin, as a log will have it. A dispatch is taken to fetch this syllable.
    pub fn as_logged(&self, syllable: Option<u16>) -> Event {
        self.core.current_microword().event(self.register(Register::P), syllable)
    }

    /// Cycles since the machine was switched on.
    pub fn cycles(&self) -> u64 {
        self.core.processor.clock
    }

    /// Operators begun since then. One that is restarted counts again.
    pub fn operators(&self) -> u64 {
        self.core.processor.operators
    }

    /// All 64 bits of a register.
    pub fn register(&self, register: Register) -> u64 {
        self.core.processor.register(register)
    }

    /// A field of a register.
    pub fn slot(&self, slot: Slot) -> u64 {
        self.core.slot(slot)
    }

    /// The word at an address, or `None` outside memory.
    pub fn word(&self, address: u64) -> Option<Word> {
        self.core.memory.read(address).ok().map(Word::from_bits)
    }

    /// The number of words of memory.
    pub fn memory_words(&self) -> usize {
        self.core.memory.size()
    }

    /// The word at a position on a disk, or `None` if the unit has no such word.
    pub fn disk_word(&self, unit: Unit, position: usize) -> Option<Word> {
        let disk = self.core.devices.disk(unit);
        (position < disk.len()).then(|| disk.get(position))
    }

    /// The address of the microword under way.
    pub fn microaddress(&self) -> u16 {
        self.core.processor.microaddress
    }

    /// How many of its cycles that microword has already waited.
    pub fn waited(&self) -> u8 {
        self.core.processor.waited
    }

    /// The micro-return stack, oldest first.
    pub fn micro_returns(&self) -> &[u16] {
        self.core.processor.returns.addresses()
    }

    /// The microword at an address.
    pub fn microword(&self, address: u16) -> Microword {
        self.core.microstore.word(address)
    }

    /// The alarm that has been raised since the last dispatch.
    pub fn alarm(&self) -> Option<Alarm> {
        self.core.processor.alarm
    }

    /// Whether a dispatch is about to begin.
    pub fn is_between_operators(&self) -> bool {
        self.waited() == 0 && self.core.current_microword().dispatches()
    }

    /// Whether a dispatch that began now would take an interrupt, or trap.
    pub fn will_be_interrupted(&self) -> bool {
        self.core.will_be_interrupted()
    }

    /// Whether the machine is waiting for an interrupt, and so will skip to its next event.
    pub fn is_asleep(&self) -> bool {
        self.core.is_asleep()
    }

    /// Whether a dispatch that began now would trap.
    pub fn will_be_preempted(&self) -> bool {
        self.core.will_be_preempted()
    }

    /// The change of machine that is under way.
    pub fn exchange(&self) -> Option<Exchange> {
        self.core.tower.exchange
    }

    /// The cycle at which the timer or a transfer is next due.
    pub fn next_event(&self) -> Option<u64> {
        self.core.devices.next_event()
    }

    /// Whether the unit has a read that was answered with [`Input::NotYet`], and still waits.
    pub fn awaits_input(&self, unit: Unit) -> bool {
        self.core.devices.awaits(unit)
    }

    /// Where the machine will stop.
    pub fn breakpoints(&self) -> &Breakpoints {
        &self.core.breakpoints
    }

    /// Replaces the breakpoints, and gives back the old ones.
    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) -> Breakpoints {
        let core = &mut self.core;
        core.breakpoints.words.iter().for_each(|&address| core.memory.watch(address, false));
        breakpoints.words.iter().for_each(|&address| core.memory.watch(address, true));
        core.filter = BreakpointFilter::new(&breakpoints);
        std::mem::replace(&mut core.breakpoints, breakpoints)
    }

    /// The whole state, at the cost of the pages written since the last checkpoint or restore.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.core.checkpoint()
    }

    /// Goes to the state in a checkpoint from any machine. Breakpoints and the engine stay; untaken output is dropped.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.core.restore(checkpoint);
    }

    /// A hash of all that a checkpoint would hold.
    pub fn digest(&self) -> u64 {
        self.core.digest()
    }
}
