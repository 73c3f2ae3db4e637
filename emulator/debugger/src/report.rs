//! Coming to a stop: choosing the frame to show, and saying why and where.

use b6700_microcode::microword::{Register, Slot};
use b6700_object::RoutineKind;

use crate::breakpoint::{Sign, Trigger};
use crate::debugger::{Debugger, Reply};
use crate::fault_watch::FaultWatch;
use crate::interrupt::INTERRUPT_LABEL;
use crate::motion::{Arrival, Motion};
use crate::programs::Place;
use crate::run::Ending;
use crate::scene::Spot;
use crate::text::grouped;
use crate::view::Views;

/// The most words of the stack that the bench shows.
const BENCH_WORDS: u32 = 16;

/// The level at which a stop is described, which is that of the command that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Microword,
    Operator,
    Source,
    /// As `Source`, with the result of the function that has just been left.
    Result,
}

impl Debugger {
    pub(crate) fn arrive(&mut self, arrival: Arrival, style: Style) -> Reply {
        if self.run.is_leaving() {
            let now = self.run.now();
            let again = Motion::to_cycle(&mut self.run, now);
            self.complete_motion(again);
        }
        let signs = if let Arrival::Signs(signs) = &arrival { &signs[..] } else { &[] };
        let trigger = |sign: &Sign| match sign {
            Sign::Breakpoint(number, _) => self.breakpoints.all.get(number).map(|breakpoint| &breakpoint.trigger),
            _ => None,
        };
        let is_sought = signs.iter().any(|sign| matches!(trigger(sign), Some(Trigger::At(_))));
        let in_microcode = |sign| matches!(trigger(sign), Some(Trigger::MicroLabel(_) | Trigger::MicroLine(..)));
        let is_microscopic = style == Style::Microword || signs.iter().any(in_microcode);
        let mut reasons: Vec<_> = signs.iter().filter_map(|sign| self.reason(sign)).collect();
        let scene = self.run.scene();
        let is_raising = scene.labelled(INTERRUPT_LABEL).any(|address| address == scene.machine.microaddress());
        if is_raising
            && signs.iter().any(|sign| matches!(sign, Sign::Fault(..)))
            && FaultWatch::is_needed(scene.firmware, scene.programs.all().map(|(_, object)| object))
        {
            reasons.extend(self.run.culprit());
        }
        let in_mcp = scene.here().is_some_and(|place| place.program.is_mcp());
        self.mcp_visited = in_mcp && (self.mcp_visited || is_sought);

        // Whoever did not ask to be in the MCP is shown the line of the program that called it.
        let is_incidental = !signs.is_empty()
            || matches!(arrival, Arrival::Interrupted | Arrival::Ended(Ending::CycleLimit | Ending::WantsInput));
        if in_mcp && is_incidental && !self.enters_mcp() {
            // While programs wait for input, the processor is on none of their stacks.
            let is_idle = matches!(arrival, Arrival::Ended(Ending::WantsInput));
            let waiting = || scene.stacks().filter(|_| is_idle).find_map(|stack| scene.program_frame(stack.number));
            self.selected = scene.newest_program_frame().or_else(waiting).map(|frame| frame.id);
        }
        if matches!(arrival, Arrival::Ended(Ending::Halted(_))) && !self.enters_mcp() {
            let first = scene.programs.all().find(|(program, _)| !program.is_mcp());
            self.listed =
                first.map(|(program, object)| (program, object.routine(b6700_object::RoutineId::OUTER).declared));
        }
        match arrival {
            Arrival::Ended(Ending::McpFailed { .. }) => reasons.push(format!("Stopped: {}", self.run.report)),
            Arrival::Ended(ending) => reasons.push(ending.to_string()),
            Arrival::Beginning => reasons.push("This is the beginning of history.".to_owned()),
            Arrival::Interrupted => reasons.push("Interrupted.".to_owned()),
            Arrival::Signs(_) => {
                reasons.extend((style == Style::Result && signs.is_empty()).then(|| self.result()).flatten())
            }
        }

        let views = self.views();
        let whereabouts = match arrival {
            Arrival::Ended(Ending::BenchDone) => views.bench_stack(),
            Arrival::Ended(Ending::Halted(_) | Ending::McpFailed { .. } | Ending::WantsInput | Ending::Stalled) => {
                format!("cycle {}\n", grouped(self.run.now()))
            }
            _ if scene.is_booting() || self.run.is_bench() || is_microscopic => views.whereabouts(Style::Microword),
            Arrival::Signs(ref signs) if !signs.is_empty() => views.whereabouts(Style::Source),
            _ => views.whereabouts(style),
        };
        let reply = Reply::from(reasons.join("\n"));
        Reply { text: reply.text + &whereabouts, ..reply }
    }

    /// Also deletes a temporary breakpoint, which has now done its work.
    fn reason(&mut self, sign: &Sign) -> Option<String> {
        let (number, detail) = match sign {
            Sign::Goal(_) | Sign::Rebuilt(..) => return None,
            Sign::Fault(number, cause) => (*number, format!("Fault: {cause}")),
            Sign::Breakpoint(number, detail) | Sign::Changed(number, _, detail) => {
                (Some(*number), format!("{} {number}: {detail}", self.breakpoints.all.get(number)?.noun()))
            }
        };
        self.breakpoints.all.retain(|&one, breakpoint| Some(one) != number || !breakpoint.temporary);
        Some(detail)
    }

    /// RETN leaves its result in B.
    fn result(&self) -> Option<String> {
        let scene = self.run.scene();
        let from = scene.place(b6700_host::CodeAddress::of(scene.register(Register::Start)))?;
        let meaning = scene.meaning(Spot::Register(Register::B)).filter(|_| scene.machine.slot(Slot::BROF) == 1)?;
        let kind = scene.programs.routine(from.scope()).kind;
        (kind != RoutineKind::Program)
            .then(|| format!("{} returned {}.", scene.programs.title(from.scope()), meaning.value))
    }
}

impl Views<'_> {
    /// The cycle and the place, with the line, instruction or microword that is next.
    pub(crate) fn whereabouts(&self, style: Style) -> String {
        let (scene, cycle) = (&self.scene, grouped(self.scene.machine.cycles()));
        if style == Style::Microword {
            let view = self.microcode();
            let line = view
                .source
                .as_ref()
                .map_or(view.decoded() + "\n", |source| source.excerpt(source.focus..=source.focus));
            let next = self.instruction().filter(|_| scene.is_dispatching() && !scene.machine.will_be_interrupted());
            let next = next.map_or(String::new(), |instruction| format!(", for {}", instruction.text()));
            return format!("cycle {cycle}: {}{next}\n{line}", view.heading());
        }
        let frame = self.selected_frame();
        let call = frame.map_or("outside any frame".to_owned(), |frame| scene.call_text(&frame));
        let tasks = scene.stacks().filter(|stack| scene.is_program_stack(stack.number)).count();
        let stack = frame.filter(|_| tasks > 1).map_or(String::new(), |frame| format!(", stack {}", frame.id.stack));
        let mut out = format!("cycle {cycle}{stack}: {call}\n");
        let place = frame.and_then(|frame| frame.place).filter(|_| style != Style::Operator);
        let source = place.and_then(|place| self.source_at(place.program, place.row.source, Some(place)));
        out.extend(source.map(|source| source.excerpt(source.focus..=source.focus)));
        let is_top = frame == scene.running_frame();
        let is_entry = |place: Place| scene.programs.routine(place.scope()).entry() == place.location;
        let is_start = |place: Place| place.starts_statement() || is_entry(place);
        let is_mid_statement = !scene.is_dispatching() || !scene.here().is_some_and(is_start);
        if is_top && (style == Style::Operator || is_mid_statement) {
            out += &format!("  {}\n", self.sentence());
        }
        out
    }

    pub(crate) fn bench_stack(&self) -> String {
        let view = self.stack();
        let own = view.frames.first().map_or(0, |frame| frame.top - frame.frame.id.displacement + 1);
        let text = self.stack_text(&view, own.min(BENCH_WORDS));
        let words = text.lines().filter(|line| !["Stack", "--", "..."].iter().any(|heading| line.starts_with(heading)));
        words.fold(format!("cycle {}\n", self.scene.machine.cycles()), |all, line| all + line + "\n")
    }
}
