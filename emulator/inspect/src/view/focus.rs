//! What the user is looking at, and what was there at the last stop. A debugger keeps this, and the views read it.

use b6700_microcode::microword::Register;
use b6700_microcode::word::Word;
use b6700_object::SourceLine;
use strum::VariantArray;

use crate::inspector::{Frame, FrameId, Inspector, WordLocation};
use crate::programs::{Place, ProgramId};

/// The most popped words that stay in sight.
pub(super) const POPPED_WORDS: usize = 8;

/// The user's choices of what to see. The default follows the running code.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// The frame in which names are looked up, if it is not the running one.
    pub frame: Option<FrameId>,
    /// The line that `list` has asked for.
    pub line: Option<(ProgramId, SourceLine)>,
    /// The word that `examine` or `follow` last chose.
    pub word: Option<WordLocation>,
    /// The level of the tower to which source steps and backtraces keep, if `level` has chosen one.
    pub tower_level: Option<usize>,
    /// What to compare with, to mark changes.
    pub previous: PreviousStop,
}

impl Focus {
    /// The frame in which names are looked up.
    pub fn selected_frame(&self, inspector: &Inspector) -> Option<Frame> {
        self.frame.and_then(|id| inspector.frame(id)).or_else(|| inspector.current_frame())
    }

    /// The instruction to show: the one under way, unless an older frame has been selected.
    pub(super) fn selected_place(&self, inspector: &Inspector) -> Option<Place> {
        match self.selected_frame(inspector) {
            Some(frame) if Some(frame) != inspector.running_frame() => frame.place,
            _ => inspector.here(),
        }
    }
}

/// The running stack and the registers at one stop.
#[derive(Clone, Debug, Default)]
pub(super) struct StackAndRegisters {
    stack: u16,
    words: Vec<Word>,
    pub registers: Vec<u64>,
}

/// What was there at the last stop, so that views can mark what is different.
#[derive(Clone, Debug, Default)]
pub struct PreviousStop {
    pub(super) before: StackAndRegisters,
    /// How many words the stack held when it was lately at its fullest.
    pub(super) high_water: usize,
}

impl PreviousStop {
    /// Call just before the machine moves.
    pub fn remember(&mut self, inspector: &Inspector) {
        let stack = inspector.running_stack();
        let words: Vec<_> = (stack.base..=stack.top).map_while(|address| inspector.word(address)).collect();
        let recent = if self.before.stack == stack.number { self.high_water } else { 0 };
        self.high_water = recent.clamp(words.len(), words.len() + POPPED_WORDS);
        let registers =
            Register::VARIANTS[..Register::COUNT].iter().map(|&one| inspector.machine.register(one)).collect();
        self.before = StackAndRegisters { stack: stack.number, words, registers };
    }

    pub(super) fn register_changed(&self, register: Register, bits: u64) -> bool {
        self.before.registers.get(register as usize).is_some_and(|&old| old != bits)
    }

    /// The words that a stack held, if it was the running one.
    pub(super) fn words_of(&self, stack: u16) -> Option<&[Word]> {
        (self.before.stack == stack && !self.before.registers.is_empty()).then_some(&self.before.words)
    }
}
