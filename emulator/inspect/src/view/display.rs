//! The display registers, and the frames that they point at.

use std::fmt;

use b6700_microcode::layout::ADDRESS;
use b6700_microcode::microword::Register;
use b6700_microcode::word::Word;
use serde::Serialize;

use super::Views;
use crate::inspector::FrameId;
use crate::text::{flag, table};

/// The display registers in use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisplayView {
    /// From D\[LL\] down to D\[0\].
    pub registers: Vec<DisplayRegister>,
}

/// One display register.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisplayRegister {
    /// Its number.
    pub level: u8,
    /// The environment pointer that it holds.
    pub frame: FrameId,
    /// The address that it holds.
    pub address: u32,
    /// Whether that frame is on the heap.
    pub on_heap: bool,
    /// The title of that frame.
    pub title: String,
    /// Whether it has changed since the last stop.
    pub changed: bool,
    /// Whether it disagrees with the static chain, as it does until an entry or exit has rebuilt it.
    pub stale: bool,
}

impl fmt::Display for DisplayView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |one: &DisplayRegister| {
            let at = match one.on_heap {
                true => format!("on the heap at {}", one.address),
                false => format!("stack {} + {}", one.frame.stack, one.frame.displacement),
            };
            let stale = if one.stale { "stale" } else { "" };
            [format!("{} D[{}]", flag(one.changed, '+'), one.level), one.title.clone(), at, stale.to_owned()]
        };
        f.write_str(&table(self.registers.iter().map(row)))
    }
}

impl Views<'_> {
    /// The display, as the registers hold it at this cycle.
    pub fn display(&self) -> DisplayView {
        let inspector = &self.inspector;
        let chain: Vec<_> =
            inspector.running_frame().into_iter().flat_map(|frame| inspector.static_chain(frame)).collect();
        let register = |level| {
            let (register, word) = (Register::display(level), inspector.register(Register::display(level)));
            let frame = FrameId::of(word);
            DisplayRegister {
                level,
                frame,
                address: word.get(ADDRESS) as u32,
                on_heap: inspector.frame_on_heap(frame).is_some(),
                title: if word == Word::ZERO {
                    "not set".to_owned()
                } else {
                    inspector.title_of(frame, inspector.running_stack().number)
                },
                changed: self.focus.previous.register_changed(register, inspector.machine.register(register)),
                stale: !chain.iter().any(|one| one.level == level && one.id == frame),
            }
        };
        DisplayView { registers: (0..=inspector.level()).rev().map(register).collect() }
    }
}
