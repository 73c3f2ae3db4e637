//! Coming to a stop: choosing the frame to show, and saying why and where.

use b6700_inspect::text::{grouped, table};
use b6700_inspect::view::{Views, WordView};
use b6700_inspect::{INTERRUPT_LABEL, MachineId, Place, WordLocation};
use b6700_microcode::microword::{Register, Slot};
use b6700_object::RoutineKind;
use b6700_runner::{Ending, has_user_microcode};

use crate::binding::StopEvent;
use crate::breakpoint::Trigger;
use crate::debugger::{Debugger, Style, ending_text};
use crate::motion::{Motion, MoveEnd};
use crate::reply::Reply;

/// The most words of the stack that the bench shows.
const BENCH_WORDS: u32 = 16;

impl Debugger {
    pub(crate) fn arrive(&mut self, arrival: MoveEnd, style: Style) -> Reply {
        if self.run.has_answered_read() {
            let now = self.run.now();
            let again = Motion::to_cycle(&mut self.run, now);
            self.complete_motion(again);
        }
        match &arrival {
            MoveEnd::Events(_) | MoveEnd::Beginning => self.select_running_machine(),
            MoveEnd::Ended(Ending::McpFailed { .. }) => self.select_machine(&MachineId::default()),
            // Which machine was running then is an accident.
            MoveEnd::Ended(_) | MoveEnd::Interrupted => self.select_machine(&self.run.selected().clone()),
        }
        let events = if let MoveEnd::Events(events) = &arrival { &events[..] } else { &[] };
        let trigger = |event: &StopEvent| match event {
            StopEvent::Breakpoint(number, _) => self.breakpoints.all.get(number).map(|breakpoint| &breakpoint.trigger),
            _ => None,
        };
        let is_sought = events.iter().any(|event| matches!(trigger(event), Some(Trigger::At(_) | Trigger::Trap)));
        let in_microcode = |event| matches!(trigger(event), Some(Trigger::MicroLabel(_) | Trigger::MicroLine(..)));
        let is_microscopic = style == Style::Microword || events.iter().any(in_microcode);
        let mut reasons: Vec<_> = events.iter().filter_map(|event| self.reason(event)).collect();
        let inspector = self.run.inspector();
        let is_raising = inspector.labelled(INTERRUPT_LABEL).any(|address| address == inspector.machine.microaddress());
        if is_raising
            && events.iter().any(|event| matches!(event, StopEvent::Fault(..)))
            && has_user_microcode(&inspector)
        {
            reasons.extend(self.run.fault_origin());
        }
        let in_mcp = inspector.here().is_some_and(|place| place.program.is_mcp());
        self.mcp_visited = in_mcp && (self.mcp_visited || is_sought);

        // Whoever did not ask to be in the MCP is shown the line of the program that called it.
        let is_incidental = !events.is_empty()
            || matches!(arrival, MoveEnd::Interrupted | MoveEnd::Ended(Ending::CycleLimit | Ending::WantsInput));
        let in_library =
            !is_sought && inspector.here().is_some_and(|place| inspector.programs.is_hidden(place.scope()));
        if (in_mcp || in_library) && is_incidental && !self.enters_mcp() {
            // While programs wait for input, the processor is on none of their stacks.
            let is_idle = matches!(arrival, MoveEnd::Ended(Ending::WantsInput));
            let waiting =
                || inspector.stacks().filter(|_| is_idle).find_map(|stack| inspector.program_frame(stack.number));
            self.focus.frame = inspector.newest_program_frame().or_else(waiting).map(|frame| frame.id);
        }
        if matches!(arrival, MoveEnd::Ended(Ending::Halted(_))) && !self.enters_mcp() {
            let first = inspector.programs.all().find(|(program, _)| !program.is_mcp());
            self.focus.line =
                first.map(|(program, object)| (program, object.routine(b6700_object::RoutineId::OUTER).declared));
        }
        match &arrival {
            MoveEnd::Ended(Ending::McpFailed { report, .. }) => reasons.push(format!("Stopped: {report}")),
            MoveEnd::Ended(ending) => reasons.push(ending_text(ending)),
            MoveEnd::Beginning => reasons.push("This is the beginning of history.".to_owned()),
            MoveEnd::Interrupted => reasons.push("Interrupted.".to_owned()),
            MoveEnd::Events(_) => {
                reasons.extend((style == Style::Result && events.is_empty()).then(|| self.result()).flatten())
            }
        }

        let views = self.views();
        let position_text = match arrival {
            MoveEnd::Ended(Ending::BenchDone) => bench_stack(&views),
            MoveEnd::Ended(Ending::Halted(_) | Ending::McpFailed { .. } | Ending::WantsInput | Ending::Stalled) => {
                format!("cycle {}\n", grouped(self.run.now()))
            }
            _ if inspector.is_booting() || self.run.is_bench() || is_microscopic => {
                position_text(&views, Style::Microword)
            }
            MoveEnd::Events(ref events) if !events.is_empty() => position_text(&views, Style::Source),
            _ => position_text(&views, style),
        };
        let reply = Reply::from(reasons.join("\n"));
        Reply { text: reply.text + &position_text, ..reply }
    }

    /// Also deletes a temporary breakpoint, which has now done its work.
    fn reason(&mut self, event: &StopEvent) -> Option<String> {
        let (number, detail) = match event {
            StopEvent::Goal(_) | StopEvent::Rebuilt(..) => return None,
            StopEvent::Fault(number, cause) => (*number, format!("Fault: {cause}")),
            StopEvent::Breakpoint(number, detail) | StopEvent::Changed(number, _, detail) => {
                (Some(*number), format!("{} {number}: {detail}", self.breakpoints.all.get(number)?.noun()))
            }
        };
        self.breakpoints.all.retain(|&one, breakpoint| Some(one) != number || !breakpoint.temporary);
        Some(detail)
    }

    /// RETN leaves its result in B.
    fn result(&self) -> Option<String> {
        let inspector = self.run.inspector();
        let from = inspector.place(b6700_host::CodeAddress::of(inspector.register(Register::Start)))?;
        let meaning = inspector
            .meaning(WordLocation::Register(Register::B))
            .filter(|_| inspector.machine.slot(Slot::BROF) == 1)?;
        let scope = inspector.programs.owner_of_cells(from.scope());
        (inspector.programs.routine(scope).kind != RoutineKind::Program)
            .then(|| format!("{} returned {}.", inspector.programs.title(scope), meaning.value))
    }
}

/// The cycle and the place, with the line, instruction or microword that is next.
pub(crate) fn position_text(views: &Views, style: Style) -> String {
    let (inspector, cycle) = (&views.inspector, grouped(views.inspector.machine.cycles()));
    let cycle = cycle + &views.machine_name().map_or(String::new(), |name| format!(", machine {name}"));
    if style == Style::Microword {
        let view = views.microcode();
        let line =
            view.source.as_ref().map_or(view.decoded() + "\n", |source| source.excerpt(source.focus..=source.focus));
        let next =
            views.instruction().filter(|_| inspector.is_dispatching() && !inspector.machine.will_be_interrupted());
        let next = next.map_or(String::new(), |instruction| format!(", for {}", instruction.text()));
        return format!("cycle {cycle}: {}{next}\n{line}", view.heading());
    }
    let frame = views.selected_frame();
    let call = frame.map_or("outside any frame".to_owned(), |frame| inspector.call_text(&frame));
    let tasks = inspector.stacks().filter(|stack| inspector.is_program_stack(stack.number)).count();
    let stack = frame.filter(|_| tasks > 1).map_or(String::new(), |frame| format!(", stack {}", frame.id.stack));
    let mut out = format!("cycle {cycle}{stack}: {call}\n");
    let place = frame.and_then(|frame| frame.place).filter(|_| style != Style::Operator);
    let source = place.and_then(|place| views.source_at(place.program, place.row.source, Some(place)));
    out.extend(source.map(|source| source.excerpt(source.focus..=source.focus)));
    let is_top = frame == inspector.running_frame();
    let is_entry = |place: Place| inspector.programs.routine(place.scope()).entry() == place.location;
    let is_start = |place: Place| place.starts_statement() || is_entry(place);
    let is_mid_statement =
        !inspector.machine.is_running() || !inspector.is_dispatching() || !inspector.here().is_some_and(is_start);
    if is_top && (style == Style::Operator || is_mid_statement) {
        out += &format!("  {}\n", views.sentence());
    }
    out
}

/// The cycle, and the operands on the bench.
pub(crate) fn bench_stack(views: &Views) -> String {
    let view = views.stack();
    let own = view.frames.first().map_or(0, |frame| frame.top - frame.frame.id.displacement + 1);
    let words = views.top_words(&view, own.min(BENCH_WORDS));
    format!("cycle {}\n{}", views.inspector.machine.cycles(), table(words.iter().map(WordView::columns)))
}
