//! Noticing that the MCP has failed: it has faulted, it loops with interrupts off, or it idles with work ready.
//!
//! This needs no history, only a look at the machine whenever a slice of running ends.

use b6700_host::{Breakpoints, Machine, Stop};
use b6700_inspect::Inspector;
use b6700_inspect::mcp_symbols::Variable;
use b6700_inspect::text::grouped;
use b6700_microcode::layout::CONTROL;
use b6700_microcode::microword::{Register, Slot};

/// The cycles between checks on a machine that is running.
const CHECK_INTERVAL: u64 = 1 << 20;
/// For how many cycles the MCP may keep interrupts off, unless its free memory or its count of progress changes.
const TIMEOUT: u64 = 1 << 27;
/// After the timeout, so many more cycles are watched one by one, in case the checks all found interrupts off by chance.
const CONFIRMING_CYCLES: u64 = 1 << 21;
/// Whether the operator under way began in control state. P would not do, since every call clears its bit for a moment.
const IN_CONTROL: Slot = Slot { register: Register::Start, field: CONTROL };

/// The values of the MCP's variables that change while it is doing useful work.
type Progress = [Option<i64>; 2];

/// Reports an MCP that has failed, or keeps interrupts off for too long.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watchdog {
    next_check: u64,
    /// If the last check found interrupts off: since which cycle every check has, and the progress that was last seen.
    interrupts_off: Option<(u64, Option<Progress>)>,
}

impl Watchdog {
    /// The report, if the MCP has failed. Call this at least every few million cycles.
    pub fn examine(&mut self, inspector: &Inspector, stop: &Stop) -> Option<String> {
        let (machine, now) = (&inspector.machine, inspector.machine.cycles());
        match *stop {
            Stop::Halted { status } => return (status.bits() > 1).then(|| inspector.halt_report(status)),
            Stop::DoubleAlarm { first, second } => {
                let cause = format!("the microcode failed ({second}) while raising an alarm ({first})");
                return Some(inspector.report(&cause, 0));
            }
            Stop::Idle => return inspector.idle_report(true),
            _ if now < self.next_check => return None,
            _ => self.next_check = now.saturating_add(CHECK_INTERVAL),
        }
        if machine.is_asleep() || machine.slot(IN_CONTROL) == 0 {
            self.interrupts_off = None;
            return machine.is_asleep().then(|| inspector.idle_report(false)).flatten();
        }
        // A single check often finds interrupts off by chance, so the first one only starts the count.
        let Some((since, old_progress)) = self.interrupts_off else {
            self.interrupts_off = Some((now, None));
            return None;
        };
        let progress = [Variable::FreeWords, Variable::Progress].map(|variable| inspector.mcp_integer(variable));
        let since = if old_progress.is_none_or(|old| old == progress) { since } else { now };
        self.interrupts_off = Some((since, Some(progress)));
        if now - since < TIMEOUT {
            return None;
        }
        self.interrupts_off = None;
        let note = format!("\n  Interrupts have been off for more than {} cycles.", grouped(TIMEOUT));
        stays_in_control_state(machine).then(|| inspector.report("the MCP loops with interrupts off", 0) + &note)
    }
}

/// Tries a copy, so that the machine itself is left as it is.
fn stays_in_control_state(machine: &Machine) -> bool {
    let mut copy = machine.clone();
    let registers = vec![IN_CONTROL];
    copy.set_breakpoints(Breakpoints { registers, ..Breakpoints::default() });
    copy.run_until(machine.cycles().saturating_add(CONFIRMING_CYCLES)) == Stop::Reached
}

#[cfg(test)]
mod tests {
    use b6700_host::{Configuration, Input};
    use b6700_inspect::Programs;
    use b6700_microcode::Firmware;
    use b6700_os::System;
    use b6700_source::Source;

    use super::*;

    /// The report on a machine that is seen with interrupts off at the first and the last of so many cycles.
    fn report_after(cycles: u64) -> Option<String> {
        // It is awake only around the last look. Sleep takes the host no time, and raises no loop alarm.
        let nap = "port[timer_port] := T\nsleep";
        let text = format!(
            "dispatch\ndone\ndone\ndone\n{nap}\nK := 200\nawake: K := K - 1; if K > 0 goto awake\n{nap}\ndone\n"
        );
        let firmware = Firmware::empty().patched(Source { name: "toy.mc".to_owned(), text }, &[]).unwrap();
        let mut machine =
            Machine::new(Configuration { microwords: firmware.words(), memory_words: 16, ..Configuration::default() });
        machine.apply(&Input::Register(Slot::whole(Register::T), cycles - 100));
        machine.apply(&Input::Register(IN_CONTROL, 1));
        let (programs, mut watchdog) = (Programs::new(System::standard().mcp().clone(), &[]), Watchdog::default());
        let mut examine =
            |machine: &Machine| watchdog.examine(&Inspector::new(machine, &firmware, &programs), &Stop::Reached);
        assert_eq!(examine(&machine), None);
        assert_eq!(machine.run_until(cycles - 1), Stop::Reached);
        examine(&machine)
    }

    #[test]
    fn interrupts_may_be_off_for_134217728_cycles_and_no_more() {
        assert_eq!(report_after(134_217_728), None);
        assert!(report_after(134_217_729).unwrap().starts_with("the MCP loops with interrupts off"));
    }
}
