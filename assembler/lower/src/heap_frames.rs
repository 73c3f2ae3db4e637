//! Frames on the heap: those of objects, and of procedures and blocks that are retained.
//!
//! Such a routine is entered like any other. Its first act is MAKE, which gives it a frame on the heap and leaves on the
//! stack only an *activation*, one level deeper, in which its statements run. That has no cells, and borrows the frame's.
//!
//! Nothing on the heap may lead into the stack, which a coroutine's frames are moved about in. So parameters that are
//! called by name stay in the activation, and a go to finds the activation from the frame that has its label.

use b6700_microcode::code::Couple;
use b6700_object::{Entry, Operand, Routine, RoutineId, RoutineKind};
use b6700_tree::{Block, Fetch};

use crate::Lowering;
use crate::frames::Content;
use crate::operators::Op::*;

impl Lowering<'_> {
    /// Puts the current frame on the heap, and runs `generate` with instructions going to its activation.
    pub(crate) fn in_activation(&mut self, generate: impl FnOnce(&mut Self)) {
        let (frame, span) = (self.frame, self.routine(self.frame).declared);
        let name = format!("{} {}", Routine::ACTIVATION, self.routine(frame).name);
        let Some(activation) = self.new_routine(RoutineKind::Block, &name, span) else { return };
        self.routine(frame).activation = Some(activation);
        self.current = activation;
        generate(self);
        self.current = frame;
    }

    /// Whether the frame of a procedure's body or of an inner block lies on the heap.
    pub(crate) fn is_retained(&self, block: &Block) -> bool {
        block.retained || self.retains_every_frame
    }

    /// Runs `generate` in an activation if the block is retained, and otherwise in its own frame.
    pub(crate) fn perhaps_in_activation(&mut self, block: &Block, generate: impl FnOnce(&mut Self)) {
        if self.is_retained(block) { self.in_activation(generate) } else { generate(self) }
    }

    /// Pushes a reference to the frame on the heap that the display has at a routine's level.
    pub(crate) fn frame_as_object(&mut self, routine: RoutineId) {
        let frame = self.couple(routine, 0);
        self.emit_with(THIS, &[Operand::Couple(frame)]);
    }

    /// All the code of a routine whose frame is on the heap.
    pub(crate) fn make_frame(&mut self, frame: RoutineId, activation: RoutineId) {
        let class = self.routine(frame).class.map_or(0, |class| self.class_number(class));
        let cells = self.routine(frame).cells.len() as u16;
        self.emit_with(MPCW, &[Operand::Entry(Entry::routine(activation))]);
        self.emit_numbers(MAKE, [cells, class]);
    }

    /// The start of an activation: it fills those cells of the new frame that are not to be zero.
    pub(crate) fn fill_frame(&mut self, frame: RoutineId) {
        let (cells, keeps) = (self.routine(frame).cells.clone(), self.routine(frame).keeps_parameters());
        let last_cell = self.routine(frame).last_cell_on_stack();
        // The parameters are on the stack, the last one on top.
        for (offset, content) in (Couple::FIRST_CELL..=Couple::MAX_OFFSET).zip(&cells).rev() {
            match content {
                Content::Zero | Content::KeptParameter => continue,
                Content::Parameter if keeps => {
                    let original = self.couple(self.current, offset);
                    self.name_call(original, &[LODT]);
                }
                Content::Parameter => {}
                Content::SecondWord => {
                    let (first, second) = (self.couple(frame, offset - 1), self.couple(frame, offset));
                    self.emit_all(&[ZERO, XTND]);
                    self.name_call(second, &[OVRD]);
                    self.name_call(first, &[OVRD]);
                    continue;
                }
                &other => self.push_content(other, last_cell),
            }
            let cell = self.couple(frame, offset);
            self.name_call(cell, &[OVRD]);
        }
    }

    /// As `fetch`, for a parameter that has stayed in the activation of this frame.
    pub(crate) fn fetch_kept(&mut self, frame: RoutineId, cell: Couple, fetch: Fetch) {
        self.frame_as_object(frame);
        self.emit_numbers(ACTV, [cell.offset()]);
        match fetch {
            // Only a cell can be read for its value, so the frame's own holds the word for just that long.
            Fetch::Value | Fetch::WholeValue => {
                self.name_call(cell, &[OVRD]);
                self.emit_with(if fetch == Fetch::Value { VALC } else { VALD }, &[Operand::Couple(cell)]);
            }
            Fetch::LastReference => self.emit_all(&[EVAL, STFF]),
            Fetch::Closure => self.emit(GETC),
            Fetch::Word | Fetch::Contents | Fetch::Address | Fetch::Reference => {}
        }
    }
}
