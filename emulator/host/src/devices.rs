//! The units on the I/O bus. They move words and characters, and know nothing of what those mean.
//!
//! A command is only a deadline. Nothing moves until the first dispatch or sleep at or after it, and then everything
//! moves at once, so no device needs attention on any other cycle.

use std::collections::VecDeque;

use b6700_microcode::port::{Command, PORTS_PER_UNIT, ProcessorPort, Unit, UnitPort};
use b6700_microcode::word::Word;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::memory::Memory;
use crate::pages::Pages;

/// The cycles that every transfer takes, before one more for each word that is written or read from a disk.
pub const DEVICE_LATENCY: u64 = 200;
/// The further cycles that the overlay disk takes to find its place: enough for another task to do some work meanwhile.
const SEEK_LATENCY: u64 = 5_000;
/// The words on the overlay disk.
pub const OVERLAY_WORDS: usize = 1 << 20;
const CHARACTERS_PER_WORD: u64 = Word::CHARACTERS as u64;
const UNITS: usize = Unit::VARIANTS.len();

/// Something that has left the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// When it left. A run that stops at this cycle has not produced it yet, and one that stops later has.
    pub cycle: u64,
    /// The unit that was written.
    pub unit: Unit,
    /// What was written.
    pub written: Written,
}

/// The data of one transfer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written {
    /// To the printer, the supervisor's console or the compiler.
    Characters(Vec<u8>),
    /// To the user's pack.
    Words {
        /// Where the first of them goes.
        position: u64,
        /// The words, with their tags.
        words: Vec<Word>,
    },
}

/// One unit's registers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Channel {
    address: u64,
    count: u64,
    position: u64,
    command: Option<Command>,
    /// `None` if it is idle, or if its read has been told to wait for characters.
    deadline: Option<u64>,
    /// Characters that have arrived and not been read. `None` marks an end of input.
    queue: VecDeque<Option<u8>>,
}

/// The state of the units, apart from what is on their disks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Controller {
    channels: [Channel; UNITS],
    /// One bit for each unit with an interrupt pending.
    pub pending: u64,
    pub date: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    pub controller: Controller,
    /// Empty for a unit that is not a disk.
    pub disks: [Pages; UNITS],
}

fn index(unit: Unit) -> usize {
    unit as usize - 1
}

fn is_disk(unit: Unit) -> bool {
    matches!(unit, Unit::SystemPack | Unit::JobPack | Unit::OverlayDisk | Unit::UserPack)
}

fn delivers_characters(unit: Unit) -> bool {
    matches!(unit, Unit::Keyboard | Unit::Compiler)
}

/// The unit that a port belongs to, and which of its ports it is.
fn decode(port: u64) -> Option<(Unit, UnitPort)> {
    let unit = Unit::from_repr(port / PORTS_PER_UNIT).filter(|unit| !matches!(unit, Unit::Timer | Unit::Attention))?;
    Some((unit, UnitPort::from_repr(port % PORTS_PER_UNIT)?))
}

impl Devices {
    pub fn mount(&mut self, unit: Unit, disk: Pages) {
        self.disks[index(unit)] = disk;
    }

    pub fn disk(&self, unit: Unit) -> &Pages {
        &self.disks[index(unit)]
    }

    pub fn set_disk_word(&mut self, unit: Unit, position: usize, word: Word) {
        let disk = &mut self.disks[index(unit)];
        if position < disk.len() {
            disk.write(position, &[word]);
        }
    }

    /// Puts words at the end of a disk, which grows to hold them.
    pub fn lengthen(&mut self, unit: Unit, words: &[Word]) {
        let disk = &mut self.disks[index(unit)];
        let end = disk.len();
        *disk = std::mem::take(disk).widened(end + words.len());
        disk.write(end, words);
    }

    fn channel(&mut self, unit: Unit) -> &mut Channel {
        &mut self.controller.channels[index(unit)]
    }

    pub fn interrupt(&mut self, unit: Unit) {
        self.controller.pending |= 1 << unit as u64;
    }

    /// The earliest deadline.
    #[inline]
    pub fn next_event(&self) -> Option<u64> {
        self.controller.channels.iter().filter_map(|channel| channel.deadline).min()
    }

    /// Whether the unit has a read that was told to wait.
    pub fn awaits(&self, unit: Unit) -> bool {
        let channel = &self.controller.channels[index(unit)];
        channel.command.is_some() && channel.deadline.is_none()
    }

    pub fn queued_bytes(&self) -> usize {
        self.controller.channels.iter().map(|channel| channel.queue.len() * size_of::<Option<u8>>()).sum()
    }

    /// Reads a port. One that does not exist reads as zero.
    pub fn input(&mut self, port: u64, clock: u64, memory: &Memory) -> u64 {
        if let Some((unit, port)) = decode(port) {
            return match port {
                UnitPort::AddressPort => self.channel(unit).address,
                UnitPort::CountPort => self.channel(unit).count,
                UnitPort::PositionPort => self.channel(unit).position,
                UnitPort::CommandPort => self.channel(unit).command.map_or(0, |command| command as u64),
                UnitPort::CapacityPort => self.disk(unit).len() as u64,
            };
        }
        let Controller { pending, date, .. } = &mut self.controller;
        match ProcessorPort::from_repr(port) {
            Some(ProcessorPort::InterruptPort) if *pending != 0 => {
                let unit = pending.trailing_zeros();
                *pending &= !(1 << unit);
                unit.into()
            }
            Some(ProcessorPort::ClockPort) => clock,
            Some(ProcessorPort::MemorySizePort) => memory.size() as u64,
            Some(ProcessorPort::DatePort) => *date,
            _ => 0,
        }
    }

    /// Writes a port. One that does not exist ignores it.
    pub fn output(&mut self, port: u64, value: u64, clock: u64, memory: &Memory) {
        if port == ProcessorPort::TimerPort as u64 {
            self.channel(Unit::Timer).deadline = (value != 0).then(|| clock.saturating_add(value));
            self.controller.pending &= !(1 << Unit::Timer as u64);
        }
        let Some((unit, port)) = decode(port) else { return };
        let channel = self.channel(unit);
        match port {
            UnitPort::AddressPort => channel.address = value,
            UnitPort::CountPort => channel.count = value,
            UnitPort::PositionPort => channel.position = value,
            UnitPort::CapacityPort => {}
            UnitPort::CommandPort => {
                channel.command = Command::from_repr(value);
                let words = match channel.command {
                    _ if is_disk(unit) => channel.count,
                    Some(Command::Write) => channel.count.div_ceil(CHARACTERS_PER_WORD),
                    _ => 0,
                };
                let seek = if unit == Unit::OverlayDisk { SEEK_LATENCY } else { 0 };
                let latency = DEVICE_LATENCY + seek + words.min(memory.size() as u64);
                channel.deadline = channel.command.map(|_| clock.saturating_add(latency));
            }
        }
    }

    /// Queues characters, or ends of input, and lets a read that was waiting for them finish.
    pub fn supply(&mut self, unit: Unit, characters: impl IntoIterator<Item = Option<u8>>, clock: u64) {
        if delivers_characters(unit) {
            let channel = self.channel(unit);
            channel.queue.extend(characters);
            if channel.command.is_some() && !channel.queue.is_empty() {
                channel.deadline.get_or_insert(clock);
            }
        }
    }

    /// Lets a read that has nothing to deliver wait, while the machine runs on.
    pub fn postpone(&mut self, unit: Unit) {
        if self.is_starved(unit) {
            self.channel(unit).deadline = None;
        }
    }

    /// Whether the unit has been told to read, and has nothing to deliver.
    fn is_starved(&self, unit: Unit) -> bool {
        let Channel { command, count, queue, .. } = &self.controller.channels[index(unit)];
        delivers_characters(unit) && *command == Some(Command::Read) && *count > 0 && queue.is_empty()
    }

    fn is_due(&self, unit: Unit, clock: u64) -> bool {
        self.controller.channels[index(unit)].deadline.is_some_and(|deadline| deadline <= clock)
    }

    /// Whether an interrupt is pending, or will be once the units have settled at this cycle.
    pub fn will_interrupt(&self, clock: u64) -> bool {
        let finishes = |&unit: &Unit| self.is_due(unit, clock) && !self.is_starved(unit);
        self.controller.pending != 0 || Unit::VARIANTS.iter().any(finishes)
    }

    /// Finishes every command whose deadline has come. If one is a read with nothing to deliver, it finishes none and
    /// names that unit, so the state in which the driver answers is the one that any run to this cycle would reach.
    pub fn settle(&mut self, clock: u64, memory: &mut Memory, output: &mut Vec<Output>) -> Result<(), Unit> {
        if let Some(&unit) = Unit::VARIANTS.iter().find(|&&unit| self.is_due(unit, clock) && self.is_starved(unit)) {
            return Err(unit);
        }
        for &unit in Unit::VARIANTS {
            if self.is_due(unit, clock) {
                self.channel(unit).deadline = None;
                self.interrupt(unit);
                let Some(command) = self.channel(unit).command.take() else { continue };
                let (moved, written) = self.transfer(unit, command, memory).unwrap_or((0, None));
                self.channel(unit).count = moved;
                output.extend(written.map(|written| Output { cycle: clock, unit, written }));
            }
        }
        Ok(())
    }

    /// How many words or characters were moved, and what the driver must hear of; or `None` if the unit refuses.
    fn transfer(&mut self, unit: Unit, command: Command, memory: &mut Memory) -> Option<(u64, Option<Written>)> {
        let (channel, disk) = (&mut self.controller.channels[index(unit)], &mut self.disks[index(unit)]);
        let Channel { count, position, .. } = *channel;
        let words = if is_disk(unit) { count } else { count.div_ceil(CHARACTERS_PER_WORD) };
        let addresses = memory.whole().part(channel.address, words)?.addresses();
        if count == 0 || (is_disk(unit) && position.checked_add(count)? > disk.len() as u64) {
            return None;
        }
        let contents = addresses.clone().filter_map(|address| memory.read_real(address)).map(Word::from_bits);
        match (command, unit) {
            (Command::Read, _) if is_disk(unit) => {
                for (address, position) in addresses.zip(position as usize..) {
                    memory.write_real(address, disk.get(position).bits());
                }
                Some((count, None))
            }
            (Command::Write, Unit::OverlayDisk | Unit::UserPack) => {
                let words: Vec<_> = contents.collect();
                disk.write(position as usize, &words);
                Some((count, (unit == Unit::UserPack).then_some(Written::Words { position, words })))
            }
            (Command::Read, _) if delivers_characters(unit) => {
                let characters = take(&mut channel.queue, count as usize, unit == Unit::Keyboard);
                for (address, word) in addresses.zip(Word::pack(&characters)) {
                    memory.write_real(address, word.bits());
                }
                Some((characters.len() as u64, None))
            }
            (Command::Write, Unit::Printer | Unit::Supervisor | Unit::Compiler) => {
                let characters = contents.flat_map(Word::characters).take(count as usize).collect();
                Some((count, Some(Written::Characters(characters))))
            }
            _ => None,
        }
    }
}

/// What one read delivers. An end of input is a read of its own, which delivers nothing.
fn take(queue: &mut VecDeque<Option<u8>>, most: usize, by_lines: bool) -> Vec<u8> {
    let mut characters = Vec::new();
    while let Some(&Some(character)) = queue.front().filter(|_| characters.len() < most) {
        queue.pop_front();
        characters.push(character);
        if by_lines && character == b'\n' {
            break;
        }
    }
    if characters.is_empty() {
        queue.pop_front();
    }
    characters
}
