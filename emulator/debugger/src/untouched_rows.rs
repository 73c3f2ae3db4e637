//! Making a row that the program has never touched, so that `set` can change an element of it.
//!
//! Only the MCP knows how to make one. So a copy of the machine is given the presence interrupt that a touch would
//! raise, and is run until the row is there. What that has changed in memory and on the overlay disk is then changed
//! in the machine itself, whose registers and clock stay as they were.

use std::ops::RangeInclusive;

use b6700_host::{Breakpoints, Input, Machine, OVERLAY_WORDS, Stop};
use b6700_inspect::mcp_symbols::{Column, Constant, Procedure, Variable};
use b6700_inspect::{AREA_KIND, Inspector};
use b6700_microcode::layout::{ADDRESS, CONTROL, COPY, PRESENT};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::port::Unit;
use b6700_microcode::word::{Tag, Word};

use crate::error::{Error, Result};

const PRESENCE_LABEL: &str = "presence";
/// While one of these procedures of the MCP runs, its tables of memory may be half changed.
const MEMORY_MANAGERS: [Procedure; 4] =
    [Procedure::Allocate, Procedure::Free, Procedure::FreeRows, Procedure::MakePresent];
/// The MCP's variables that change when it overlays something to make room.
const OVERLAY_COUNTS: [Variable; 2] = [Variable::Overlays, Variable::OverlayHand];
/// Far more than the MCP takes to clear a stretch of memory and fill the longest row.
const MOST_CYCLES: u64 = 1 << 25;
const STEP_FIRST: &str = "`next` goes on to a statement, where it can be set.";
const TOP_REGISTERS: [Register; 2] = [Register::B, Register::A];

/// The changes that give a row to the absent descriptor at `mom`, for the job that runs on the stack `owner`.
pub(crate) fn make_row(inspector: &Inspector, mom: u32, owner: u16) -> Result<Vec<Input>> {
    let managers = MEMORY_MANAGERS.map(|name| inspector.programs.mcp_procedure(name));
    let frames = inspector.frames(inspector.running_stack().number);
    if frames.iter().any(|frame| frame.scope.is_some() && managers.contains(&frame.scope)) {
        return Err(Error::usage("that row has yet to be made, and the MCP is busy with memory").note(STEP_FIRST));
    }
    if !inspector.machine.is_running() {
        return Err(Error::usage("that row has yet to be made, and its machine is not running").note(STEP_FIRST));
    }
    let no_room = || Error::usage("that row has yet to be made, and the MCP cannot make it now");
    let (after, scratch) = after_presence_interrupt(inspector, mom, owner).ok_or_else(no_room)?;

    let words = (0..after.memory_words() as u32).filter(|address| !scratch.contains(address));
    let words = words.filter_map(|address| Some((address, after.word(address.into())?)));
    let words = words.filter(|&(address, word)| inspector.word(address) != Some(word));
    let mut inputs: Vec<_> = words.map(|(address, word)| Input::Word(address, word)).collect();

    let then = Inspector::new(&after, inspector.firmware, inspector.programs);
    if OVERLAY_COUNTS.iter().any(|&name| then.mcp_integer(name) != inspector.mcp_integer(name)) {
        // In the middle of an operator or of the MCP, a register may hold the address of what has just left memory.
        let is_at_rest = inspector.machine.is_between_operators() && !inspector.register(Register::P).has(CONTROL);
        if !is_at_rest || !inspector.has_real_disks() {
            return Err(no_room().note(STEP_FIRST));
        }
        let saved = TOP_REGISTERS
            .into_iter()
            .zip(scratch)
            .filter_map(|(register, address)| Some(Input::Register(Slot::whole(register), then.word(address)?.bits())));
        inputs.extend(saved.chain(overlay_changes(inspector, &after)));
    }
    Ok(inputs)
}

/// A copy of the machine in which the row is present, and the words above the stack that were used to get there.
fn after_presence_interrupt(inspector: &Inspector, mom: u32, owner: u16) -> Option<(Machine, RangeInclusive<u32>)> {
    let (mut copy, running) = (inspector.machine.host().clone(), inspector.running_stack().number);
    copy.set_breakpoints(Breakpoints::default());
    // The MCP charges the row to the running task's job.
    let [payer, owner] = [running, owner].map(|stack| inspector.mcp_column(Column::Job)?.nth(stack.into()));
    let (payer, owner) = (payer?, owner?);
    // A and B go on the stack, where the MCP will find any copy in them of a descriptor that it overlays.
    let top = inspector.address_in(Register::S);
    let saved =
        TOP_REGISTERS.into_iter().zip(top + 1..).map(|(register, at)| Input::Word(at, inspector.register(register)));
    let descriptor = Word::new(Tag::Descriptor, 0).with(COPY, 1).with(ADDRESS, mom.into());
    let interrupt = [
        Input::Word(payer, inspector.word(owner)?),
        Input::Register(Slot::AROF, 0),
        Input::Register(Slot::BROF, 0),
        Input::Register(Slot::whole(Register::S), u64::from(top) + TOP_REGISTERS.len() as u64),
        Input::Register(Slot::whole(Register::U), descriptor.bits()),
        Input::Jump(inspector.labelled(PRESENCE_LABEL).next()?),
    ];
    let apply =
        |copy: &mut Machine, input| inspector.machine.translate(input).iter().for_each(|input| copy.apply(input));
    saved.chain(interrupt).for_each(|input| apply(&mut copy, input));
    // After a real interrupt the running code would be read in again if it had been dropped. Here it must stay.
    let code = running_code_area(inspector).and_then(|link| Some((link, inspector.word(link)?.get(AREA_KIND))));
    let set_kind = |copy: &mut Machine, link: u32, kind| {
        copy.word(link.into()).map(|word| apply(copy, Input::Word(link, word.with(AREA_KIND, kind))))
    };
    if let Some((link, _)) = code {
        set_kind(&mut copy, link, inspector.mcp_constant(Constant::SaveArea)? as u64);
    }

    let mut highest = top;
    while !copy.word(mom.into())?.has(PRESENT) {
        let has_switched_stack = copy.register(Register::Snr) != u64::from(running);
        if has_switched_stack
            || copy.cycles() > inspector.machine.cycles() + MOST_CYCLES
            || copy.step_microword() != Stop::Reached
        {
            return None;
        }
        // After a trap the monitor has changed things that no list of inputs could repeat.
        if copy.running_record() != inspector.machine.record() {
            return None;
        }
        highest = highest.max(ADDRESS.of(copy.register(Register::S)) as u32);
    }
    apply(&mut copy, Input::Word(payer, inspector.word(payer)?));
    if let Some((link, kind)) = code {
        set_kind(&mut copy, link, kind);
    }
    Some((copy, top + 1..=highest))
}

/// The address of the first link word of the area that holds the running code, if the MCP has read that code in.
fn running_code_area(inspector: &Inspector) -> Option<u32> {
    let segment =
        inspector.word(inspector.address_in(Register::Segments) + u32::from(inspector.code_address().segment))?;
    let area = Some(segment.get(ADDRESS) as i64).filter(|_| segment.has(PRESENT))?;
    (area >= inspector.mcp_integer(Variable::FirstArea)?)
        .then_some((area - inspector.mcp_constant(Constant::LinkWords)?) as u32)
}

fn overlay_changes(inspector: &Inspector, after: &Machine) -> impl Iterator<Item = Input> {
    (0..OVERLAY_WORDS).filter_map(|position| {
        let word = after.disk_word(Unit::OverlayDisk, position)?;
        let is_new = inspector.machine.disk_word(Unit::OverlayDisk, position) != Some(word);
        is_new.then_some(Input::DiskWord(Unit::OverlayDisk, position as u32, word))
    })
}

/// The change to a word of a row that has been overlaid.
pub(crate) fn set_overlaid(inspector: &Inspector, position: u32, word: Word) -> Result<Input> {
    let is_reading =
        inspector.mcp_element(Column::UnitUser, Unit::OverlayDisk as usize) != inspector.mcp_constant(Constant::Nobody);
    let start = inspector.mcp_integer(Variable::ArrivingSector).zip(inspector.mcp_constant(Constant::SectorWords));
    let longest_row = inspector.machine.memory_words() as i64 / 16;
    let may_hold = |(sector, words)| (0..longest_row).contains(&(i64::from(position) - sector * words));
    if is_reading && start.is_some_and(may_hold) {
        return Err(Error::usage("that row may be on its way into memory").note(STEP_FIRST));
    }
    Ok(Input::DiskWord(Unit::OverlayDisk, position, word))
}
