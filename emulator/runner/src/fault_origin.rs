//! Finding the line of a user's microcode at which a fault was raised.
//!
//! The machine keeps no record of it: an alarm or a `goto invalid_operand` leaves no way back. So the last cycles are
//! run again on a copy, one microword at a time.

use b6700_host::{Breakpoints, Checkpoint, Input, Machine, Stop};
use b6700_inspect::text::excerpt;
use b6700_inspect::{INTERRUPT_LABEL, Inspector, WordLocation};
use b6700_microcode::code::Couple;
use b6700_microcode::microword::Register;
use b6700_microcode::{Firmware, Module};
use b6700_source::display::printable;

/// The cycles before the present that are stepped. The MCP takes far fewer to decide that an interrupt is a fault.
pub const LOOK_BACK: u64 = 1 << 14;

/// Whether a fault could be raised by microcode that is not the firmware's.
pub fn has_user_microcode(inspector: &Inspector) -> bool {
    inspector.firmware.words().len() > Firmware::standard().words().len()
        || inspector.programs.all().any(|(_, object)| !object.microcode_images().is_empty())
}

/// Two indented lines that name the operator and its line, if the latest fault came from a user's microcode. The
/// machine must have come from `start` by way of `inputs`.
pub fn fault_origin<'a>(
    inspector: &Inspector,
    start: &Checkpoint,
    inputs: impl IntoIterator<Item = &'a (u64, Input)>,
) -> Option<String> {
    let (mut copy, now) = (inspector.machine.host().clone(), inspector.machine.cycles());
    copy.set_breakpoints(Breakpoints::default());
    copy.restore(start);
    let labels: Vec<_> = inspector.labelled(INTERRUPT_LABEL).collect();
    let (mut inputs, mut last, mut found) = (inputs.into_iter().peekable(), None, None);
    loop {
        while let Some((_, input)) = inputs.next_if(|(cycle, _)| *cycle <= copy.cycles()) {
            copy.apply(input);
        }
        let is_running = copy.running_record() == inspector.machine.record();
        if is_running {
            last = user_microword(&copy).or(last.filter(|_| !copy.is_between_operators()));
        }
        if is_running && labels.contains(&copy.microaddress()) {
            let then = Inspector::new(&copy, inspector.firmware, inspector.programs);
            if then.interrupt_cause().is_fault {
                found = last.and_then(|address| describe_microword(&then, address));
            }
        }
        let next_input = inputs.peek().map_or(now, |(cycle, _)| *cycle);
        let limit = now.saturating_sub(LOOK_BACK).min(next_input).max(copy.cycles() + 1);
        if copy.cycles() >= now || copy.run_until(limit) != Stop::Reached {
            return found;
        }
    }
}

fn describe_microword(inspector: &Inspector, address: u16) -> Option<String> {
    let couple = inspector.syllable(inspector.code_address()).map(Couple::from_syllable);
    if inspector.firmware.origin(address).is_some() {
        let operator = couple.and_then(|couple| inspector.operator_at(couple)).map(|operator| operator.name.as_str());
        return describe(inspector.firmware, address, operator);
    }
    // The operators of a block's own microcode are cells of its frame.
    let cell =
        couple.map(|couple| inspector.address_in(Register::display(couple.level())) + u32::from(couple.offset()));
    let name = cell.and_then(|cell| inspector.meaning(WordLocation::Memory(cell))).map(|meaning| meaning.name);
    let declares = |module: &Module| module.operators().iter().any(|one| Some(&one.name) == name.as_ref());
    let images = inspector.programs.all().flat_map(|(_, object)| object.microcode_images());
    let modules = images.filter_map(|(.., image)| Module::from_image(&image));
    let loaded =
        modules.filter_map(|module| Some((module.locate(address, |at| inspector.machine.microword(at))?, module)));
    let (own_address, module) = loaded.min_by_key(|(_, module)| !declares(module))?;
    describe(module.assembled(), own_address, name.as_deref().filter(|_| declares(&module)))
}

/// The microword under way, or else the newest call that is waiting, if that lies beyond the firmware.
fn user_microword(machine: &Machine) -> Option<u16> {
    let calls = machine.micro_returns().iter().rev().map(|after| after.saturating_sub(1));
    let firmware = Firmware::standard().words().len();
    let is_written =
        |&address: &u16| usize::from(address) >= firmware && machine.microword(address) != Default::default();
    [machine.microaddress()].into_iter().chain(calls).find(is_written)
}

fn describe(microcode: &Firmware, address: u16, operator: Option<&str>) -> Option<String> {
    let origin = microcode.origin(address)?;
    let (source, line) = (&microcode.sources()[usize::from(origin.file)], origin.line);
    let text = excerpt(source.text.lines().nth(line as usize - 1)?.trim(), 120);
    let operator = operator.or(microcode.routine_at(address)).unwrap_or("an operator");
    Some(format!("  The microcode of {operator} had reached {}:{line}\n  {line} | {text}", printable(&source.name)))
}
