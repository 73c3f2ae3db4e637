//! The dynamic chain and the static chain, with each frame written as a call.

use std::fmt;

use b6700_object::CellKind;
use serde::Serialize;

use super::Views;
use crate::inspector::{Frame, Inspector, WordKind, WordLocation};
use crate::text::{counted, excerpt, flag};

/// The most parameters of a frame that a backtrace shows, and the most of each.
const SHOWN_PARAMETERS: usize = 8;
const PARAMETER_WIDTH: usize = 40;

/// Both chains.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BacktraceView {
    /// Who called whom, newest first: each frame's number, and the frame as a call with its place.
    pub dynamic: Vec<(usize, String)>,
    /// The number of the selected frame.
    pub selected: Option<usize>,
    /// The selected frame and the frames that enclose it: each one's level and title.
    pub enclosing: Vec<(u8, String)>,
}

impl fmt::Display for BacktraceView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Dynamic chain:")?;
        let mut expected = 0;
        for (number, call) in &self.dynamic {
            if *number > expected {
                writeln!(f, "       ... {} ...", counted((number - expected) as u64, "more frame"))?;
            }
            writeln!(f, "{} #{number:<3} {call}", flag(self.selected == Some(*number), '>'))?;
            expected = number + 1;
        }
        writeln!(f, "Static chain:")?;
        self.enclosing.iter().try_for_each(|(level, title)| writeln!(f, "  level {level:<2} {title}"))
    }
}

impl Views<'_> {
    /// Both chains of the selected frame's stack. Of a long dynamic chain, the `most` frames at its two ends.
    pub fn backtrace(&self, most: usize) -> BacktraceView {
        let inspector = &self.inspector;
        let selected = self.selected_frame();
        let stack = self.selected_stack();
        let frames = inspector.frames(stack);
        let oldest = most / 4;
        let is_wanted =
            |frame: &Frame| self.focus.tower_level.is_none_or(|level| level == inspector.tower_level(frame));
        let wanted: Vec<_> = frames.iter().enumerate().filter(|(_, frame)| is_wanted(frame)).collect();
        let shown = wanted.iter().enumerate().filter(|&(at, _)| at < most - oldest || at + oldest >= wanted.len());
        let shown = shown.map(|(_, &one)| one);
        let chain = selected.into_iter().flat_map(|frame| inspector.static_chain(frame));
        BacktraceView {
            dynamic: shown.map(|(number, frame)| (number, inspector.call_text(frame))).collect(),
            selected: frames.iter().position(|frame| Some(frame.id) == selected.map(|frame| frame.id)),
            enclosing: chain.map(|frame| (frame.level, inspector.title_of(frame.id, stack))).collect(),
        }
    }
}

impl Inspector<'_> {
    /// A frame as a call, such as `fib (2nd) with n = 4, at fib.alg:3`.
    pub fn call_text(&self, frame: &Frame) -> String {
        let cells = frame.scope.into_iter().flat_map(|scope| &self.programs.routine(scope).cells);
        let cells =
            cells.filter(|cell| matches!(cell.kind, CellKind::Parameter(..)) && self.programs.is_variable(cell));
        let mut parameters = cells.filter_map(|cell| {
            let location = WordLocation::Memory(frame.address_of(cell.couple));
            let meaning = self.meaning_in(self.read(location)?, Some(location), Some(*frame));
            let value = if meaning.kind == WordKind::Sirw { self.actual(meaning.word) } else { meaning.value };
            Some(format!("{} = {}", meaning.name, excerpt(value.trim_start_matches("thunk "), PARAMETER_WIDTH)))
        });
        let receiver = self.receiver(frame).map(|object| format!("this = {}", self.title(&object)));
        let mut shown: Vec<_> = receiver.into_iter().chain(parameters.by_ref().take(SHOWN_PARAMETERS)).collect();
        shown.extend(parameters.next().map(|_| "...".to_owned()));
        let with = if shown.is_empty() { String::new() } else { format!(" with {},", shown.join(", ")) };
        match frame.place {
            Some(place) => format!("{}{with} at {}", self.title(frame), self.programs.file_and_line(&place)),
            None => self.title(frame),
        }
    }
}
