//! Event traces, written as the run goes: JSON Lines, or task switches in the Chrome trace format.

use std::io::{self, Write};

use b6700_host::Machine;
use b6700_microcode::Firmware;
use serde_json::{Value, json};

use crate::tracer::{Dispatch, Observer};
use crate::waveform::CYCLE_NANOSECONDS;

/// What counts as an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The start of each statement.
    Lines,
    /// Each dispatch.
    Operators,
    /// Each microword.
    Microwords,
    /// Each turn that a stack has on the processor.
    Switches,
}

/// The observer that writes events.
pub struct EventLog<'a> {
    kind: EventKind,
    firmware: &'a Firmware,
    with_mcp: bool,
    out: &'a mut dyn Write,
    failure: Option<io::Error>,
    /// How many more may be written.
    room: u64,
    limit: u64,
    is_cut: bool,
    /// Whether the operator under way is one whose events are wanted.
    is_wanted: bool,
    /// The turn under way: its stack, its name and its first cycle.
    turn: Option<(u16, String, u64)>,
}

impl<'a> EventLog<'a> {
    /// Leaves out the MCP's own statements, operators and microwords unless `with_mcp`, and stops after `limit` events.
    pub fn new(kind: EventKind, firmware: &'a Firmware, with_mcp: bool, limit: u64, out: &'a mut dyn Write) -> Self {
        EventLog {
            kind,
            firmware,
            with_mcp,
            out,
            failure: None,
            room: limit,
            limit,
            is_cut: false,
            is_wanted: with_mcp,
            turn: None,
        }
    }

    /// Ends the trace at this cycle.
    pub fn finish(mut self, cycle: u64) -> io::Result<()> {
        self.end_turn(cycle);
        self.failure.take().map_or(Ok(()), Err)?;
        let cut = self.is_cut.then_some(self.limit);
        match self.kind {
            EventKind::Switches if self.room == self.limit => {
                writeln!(self.out, "{}", json!({"traceEvents": [], "cut_at": cut}))?
            }
            EventKind::Switches => writeln!(self.out, "\n], \"cut_at\": {}}}", json!(cut))?,
            _ if self.is_cut => writeln!(self.out, "{}", json!({"cut_at": cut}))?,
            _ => {}
        }
        self.out.flush()
    }

    fn write(&mut self, event: Value) {
        let (before, after) = match self.kind {
            EventKind::Switches if self.room == self.limit => ("{\"traceEvents\": [\n", ""),
            EventKind::Switches => (",\n", ""),
            _ => ("", "\n"),
        };
        self.is_cut = self.room == 0;
        if !self.has_seen_enough() {
            self.room -= 1;
            self.failure = write!(self.out, "{before}{event}{after}").err();
        }
    }

    fn end_turn(&mut self, now: u64) {
        let microseconds = |cycles: u64| (cycles as f64) * f64::from(CYCLE_NANOSECONDS) / 1000.0;
        if let Some((stack, name, start)) = self.turn.take() {
            let (ts, dur) = (microseconds(start), microseconds(now - start));
            let args = json!({"cycle": start, "cycles": now - start});
            self.write(json!({"name": name, "ph": "X", "pid": 1, "tid": stack, "ts": ts, "dur": dur, "args": args}));
        }
    }
}

impl Observer for EventLog<'_> {
    fn operator(&mut self, dispatch: &Dispatch) {
        let (inspector, cycle) = (dispatch.inspector, dispatch.inspector.machine.cycles());
        self.is_wanted = self.with_mcp || dispatch.in_program().is_some();
        let is_event = match self.kind {
            EventKind::Lines => dispatch.starts_statement(),
            EventKind::Operators => true,
            EventKind::Microwords => false,
            EventKind::Switches => {
                if self.turn.as_ref().is_none_or(|(stack, ..)| *stack != dispatch.stack) {
                    self.end_turn(cycle);
                    self.turn = Some((dispatch.stack, inspector.stack_title(dispatch.stack), cycle));
                }
                false
            }
        };
        if is_event && self.is_wanted {
            let mut event = json!({"cycle": cycle, "stack": dispatch.stack, "level": inspector.level()});
            if let Some(place) = dispatch.place {
                event["file"] = json!(inspector.programs.source(&place).map(|source| &source.name));
                event["line"] = json!(place.row.source.line);
                event["routine"] = json!(inspector.programs.title(place.scope()));
            }
            if self.kind == EventKind::Operators {
                event["operator"] = json!(dispatch.operator_name());
                event["location"] = json!(dispatch.place.map(|place| place.location.to_string()));
            }
            self.write(event);
        }
    }

    fn microword(&mut self, machine: &Machine) {
        if self.kind == EventKind::Microwords && self.is_wanted {
            let address = machine.microaddress();
            let origin = self.firmware.origin(address);
            self.write(json!({
                "cycle": machine.cycles(),
                "microaddress": address,
                "routine": self.firmware.routine_at(address),
                "file": origin.map(|origin| &self.firmware.sources()[usize::from(origin.file)].name),
                "line": origin.map(|origin| origin.line),
                "fields": machine.microword(address).to_string(),
            }));
        }
    }

    fn needs_control_state(&self) -> bool {
        self.with_mcp || self.kind == EventKind::Switches
    }

    fn has_seen_enough(&self) -> bool {
        self.is_cut || self.failure.is_some()
    }
}
