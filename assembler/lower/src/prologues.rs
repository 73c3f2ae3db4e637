//! The code that builds a routine's frame. It is generated last, when the frame's size is known, and put before the body.

use b6700_object::{Entry, Operand, RoutineId};

use crate::Lowering;
use crate::code::Code;
use crate::frames::{Content, MadeOnEntry};
use crate::operators::Op::*;

impl Lowering<'_> {
    /// Puts before a routine's body the code that builds its frame.
    pub(crate) fn prologue(&mut self, id: RoutineId) {
        let activation = self.routine(id).activation;
        if let Some(activation) = activation {
            self.before_code_of(activation, id, |this| {
                this.fill_frame(id);
                this.set_up(id);
            });
        }
        self.before_code_of(id, id, |this| {
            let (parameters, last_cell) = (this.routine(id).parameters(), this.routine(id).last_cell_on_stack());
            if this.routine(id).counts_parameters {
                this.emit_with(ARGS, &[Operand::Number(parameters as u16)]);
            }
            if this.routine(id).is_variadic {
                this.gather_rest(parameters);
            }
            if let Some(activation) = activation {
                return this.make_frame(id, activation);
            }
            let cells = this.routine(id).cells.clone();
            cells.iter().for_each(|&content| this.push_content(content, last_cell));
            if cells.len() > parameters {
                this.emit(PUSH);
            }
            this.set_up(id);
        });
    }

    fn before_code_of(&mut self, routine: RoutineId, frame: RoutineId, generate: impl FnOnce(&mut Self)) {
        let start = Code::new(self.routine(routine).declared);
        let body = std::mem::replace(&mut self.routine(routine).code, start);
        (self.current, self.frame) = (routine, frame);
        generate(self);
        self.routine(routine).code.append(body);
    }

    pub(crate) fn push_content(&mut self, content: Content, last_cell: u16) {
        match content {
            Content::Parameter | Content::KeptParameter => {}
            Content::Zero => self.emit(ZERO),
            Content::SecondWord => self.emit(XTND),
            Content::Nowhere => self.emit(NULP),
            Content::Nil => self.emit_all(&[ZERO, MKCL]),
            Content::Literal(word) => self.literal(word),
            Content::Entry(entry) => self.emit_with(MPCW, &[Operand::Entry(entry)]),
            Content::Label(label) => self.emit_with(MPCW, &[Operand::Entry(Entry::label(label, last_cell))]),
        }
    }

    /// Makes what a frame must have before its first statement.
    fn set_up(&mut self, id: RoutineId) {
        if id == RoutineId::OUTER {
            if self.options.collect_eagerly {
                self.begin_system_call("collecteagerly");
                self.emit(ENTR);
            }
            self.fill_table();
            self.list_handlers();
        }
        std::mem::take(&mut self.routine(id).arrays).into_iter().for_each(|array| self.set_up_on_entry(array));
        for MadeOnEntry { cell, maker, parameter } in std::mem::take(&mut self.routine(id).made) {
            self.begin_system_call(maker);
            self.integer(parameter);
            self.emit(ENTR);
            self.name_call(cell, &[OVRD]);
        }
    }
}
