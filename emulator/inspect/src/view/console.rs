//! What the machine has printed and been told, up to the present cycle.

use std::fmt;

use b6700_source::display::printable;
use serde::Serialize;

use super::Views;
use crate::console_log::Speaker;

/// The most bytes in one line of the view. A longer line is folded.
const LINE_BYTES: usize = 1000;
/// Ctrl-D, which is how an end of input is shown.
const END_OF_INPUT: u8 = 4;

/// The last lines of the console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConsoleView {
    /// The last lines, oldest first.
    pub lines: Vec<ConsoleLine>,
    /// What has been typed and not yet read, with line ends shown as symbols.
    pub typed_ahead: String,
    /// Whether the machine is waiting for the keyboard.
    pub wants_input: bool,
}

/// One line of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConsoleLine {
    /// Who wrote it.
    pub speaker: Speaker,
    /// What it says.
    pub text: String,
}

impl fmt::Display for ConsoleView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|ConsoleLine { speaker, text }| match speaker {
            Speaker::Keyboard => writeln!(f, "< {text}"),
            _ => writeln!(f, "{text}"),
        })
    }
}

impl Views<'_> {
    /// The last `most` lines of the console. Stepping back takes lines away.
    pub fn console(&self, most: usize) -> ConsoleView {
        let run = &self.run;
        // Reading the log from its end costs only as much as the lines that are wanted. It builds each line reversed.
        let backwards = run
            .console
            .until(self.inspector.machine.cycles())
            .rev()
            .flat_map(|entry| entry.bytes.iter().rev().map(|&byte| (entry.speaker, byte)));
        let mut lines: Vec<(Speaker, Vec<u8>)> = Vec::new();
        for (speaker, byte) in backwards {
            let is_full = |line: &[u8]| line.len() >= LINE_BYTES && line.last().is_some_and(|byte| byte & 0xC0 != 0x80);
            if byte == b'\n' || lines.last().is_none_or(|(last, line)| *last != speaker || is_full(line)) {
                if lines.len() == most {
                    break;
                }
                lines.push((speaker, Vec::new()));
            }
            if let Some((_, line)) = lines.last_mut().filter(|_| byte != b'\n') {
                line.push(byte);
            }
        }
        let line = |(speaker, mut bytes): (Speaker, Vec<u8>)| {
            bytes.reverse();
            ConsoleLine { speaker, text: printable(String::from_utf8_lossy(&bytes).trim_end_matches('\r')) }
        };
        let typed: Vec<_> = run.typed.iter().map(|typed| typed.unwrap_or(END_OF_INPUT)).take(LINE_BYTES).collect();
        ConsoleView {
            lines: lines.into_iter().rev().map(line).collect(),
            typed_ahead: printable(&String::from_utf8_lossy(&typed)),
            wants_input: run.wants_input,
        }
    }
}
