//! What a trace table calls each activation, and the rows that say where its two links lead.
//!
//! The debugger numbers the activations of a routine that are on the stack at one instant. A table covers a whole run,
//! so it numbers all that there have been, whether or not it shows them.

use std::collections::HashMap;

use b6700_inspect::text::ordinal;
use b6700_inspect::{FrameId, Inspector, Scope, TASK_BASE};
use b6700_microcode::code::Couple;
use b6700_microcode::layout::FIRST_TASK_STACK;
use b6700_object::RoutineKind;

use super::Row;
use crate::tracer::{Activation, Dispatch};

/// An activation of a routine, or a frame on the heap.
#[derive(Clone, Copy)]
struct Numbered {
    scope: Scope,
    /// Counting from 1.
    number: usize,
    address: u32,
}

#[derive(Default)]
pub struct Titles {
    entries: HashMap<Scope, usize>,
    /// The last to have begun at each place.
    frames: HashMap<FrameId, Numbered>,
    /// Those that detached objects hold, by serial number.
    detached: HashMap<u64, Numbered>,
}

impl Titles {
    /// Notes that the newest activation has begun, with its cells in `frame`, which is its own or lies on the heap.
    pub fn begin(&mut self, dispatch: &Dispatch, frame: FrameId, scope: Scope) {
        let number = *self.entries.entry(scope).and_modify(|count| *count += 1).or_insert(1);
        let numbered = Numbered { scope, number, address: dispatch.inspector.frame_address(frame).unwrap_or(0) };
        let own = dispatch.calls.last().map(|newest| newest.frame);
        self.frames.extend(own.into_iter().chain([frame]).map(|frame| (frame, numbered)));
    }

    /// Takes the title of an activation that an object is carrying off the stack.
    pub fn detach(&mut self, activation: &Activation) {
        self.detached.extend(self.frames.get(&activation.frame).map(|&numbered| (activation.serial, numbered)));
    }

    /// Gives it back, at the place where the activation now lies.
    pub fn resume(&mut self, activation: &Activation) {
        self.frames.extend(self.detached.remove(&activation.serial).map(|numbered| (activation.frame, numbered)));
    }

    pub fn title(&self, inspector: &Inspector, frame: FrameId) -> String {
        let Some(&Numbered { scope, number, address }) = self.frames.get(&frame) else {
            return inspector.title_of(frame, frame.stack);
        };
        match inspector.programs.title(scope) {
            title if inspector.programs.routine(scope).kind.is_class() => format!("{title} at {address}"),
            title if number > 1 => format!("{title} ({})", ordinal(number)),
            title => title,
        }
    }

    /// The links of a frame that has just begun. One on the heap outlives its call, so it has no dynamic link.
    pub fn links(&self, dispatch: &Dispatch, frame: FrameId, level: u8) -> Vec<Row> {
        let inspector = dispatch.inspector;
        let address = inspector.frame_address(frame);
        let row = |name: &str, title| Row {
            address,
            couple: Couple::new(level, 0).map(|couple| couple.to_string()),
            name: name.to_owned(),
            values: vec![title],
        };
        let parent = address.and_then(|address| inspector.word(address)).map(FrameId::of);
        let parent = parent.map(|parent| row("static link", self.title(inspector, parent)));
        let caller = (frame.stack >= FIRST_TASK_STACK).then(|| row("dynamic link", self.caller(dispatch)));
        parent.into_iter().chain(caller).collect()
    }

    /// An adapter is the compiler's own and is not in the table, so whoever called the adapter counts as the caller.
    fn caller(&self, dispatch: &Dispatch) -> String {
        let programs = dispatch.inspector.programs;
        let is_adapter = |scope| programs.routine(scope).kind == RoutineKind::Adapter;
        let is_program = |one: &Activation| one.scope.is_some_and(|scope| !scope.program.is_mcp());
        let mut older = dispatch.calls.iter().rev().skip(1).filter(|one| !one.scope.is_some_and(is_adapter));
        match older.next() {
            Some(caller) if is_program(caller) => self.title(dispatch.inspector, caller.frame),
            _ if older.any(is_program) => "MCP".to_owned(),
            _ => TASK_BASE.to_owned(),
        }
    }
}
