//! Classes and objects.
//!
//! A class is a procedure whose frame is on the heap, and which gives that frame as its result. The frame has the cells
//! of the prefixes first, so their code finds each attribute at the same couple in any object. A class's own procedures
//! and classes get no cells: a call pushes the object, and names the code itself.
//!
//! Each class has its own copy of its prefixes' statements, with its own in the place of `inner`. So that costs nothing,
//! and the cells that statements need can come after all the attributes.

use b6700_microcode::code::Couple;
use b6700_microcode::layout::CLASS;
use b6700_microcode::word::Word;
use b6700_object::{Cell, CellKind, Entry, NamedLabel, Operand, RoutineKind};
use b6700_tree::{
    Attribute, AttributeFetch, Class, ClassId, Declaration, Match, Shape, Statement, Symbol, Type, deeper,
};

use crate::frames::Content;
use crate::operators::Op::*;
use crate::{Binding, Lowering, Then};

impl<'t> Lowering<'t> {
    /// Gives a class its routine, and each of its attributes a cell.
    pub(crate) fn allot_class(&mut self, id: ClassId) {
        for class in self.hierarchy.layers(id) {
            if self.binding(&class.symbol).routine.is_none() {
                deeper(|| self.allot_layer(class));
            }
        }
    }

    fn allot_layer(&mut self, class: &'t Class) {
        let Some(routine) = self.routine_for(&class.symbol, RoutineKind::Class) else { return };
        if self.routine(self.frame).class.is_none() {
            self.allot(&class.symbol, Content::Entry(Entry::routine(routine)), CellKind::Procedure(routine));
        }
        self.routine(routine).class = Some(class.id);
        self.inside(routine, |this| {
            let prefix = class.prefix.and_then(|prefix| this.binding(&this.hierarchy.class(prefix).symbol).routine);
            if let Some(prefix) = prefix {
                this.routine(routine).cells = this.routine(prefix).cells.clone();
                this.builder.inherit_cells(prefix, routine);
            } else if this.may_detach(class.id) {
                let cell = this.new_cell(routine, Content::Zero, class.symbol.span());
                this.name_cell(cell, "reactivation point", CellKind::Temporary);
            }
            class.parameters.iter().for_each(|parameter| _ = this.allot_parameter(parameter));
            this.allot_cells(&class.body.declarations);
            class.body.labels.iter().for_each(|label| _ = this.allot(label, Content::Zero, CellKind::Label));
        });
    }

    /// Whether the objects in a class without a prefix need the cell that leads to a detached one's frames.
    fn may_detach(&self, root: ClassId) -> bool {
        self.hierarchy.within(root).iter().any(|&class| self.hierarchy.class(class).detaches)
    }

    /// Generates a class's procedures, and the code that makes and runs an object.
    pub(crate) fn class(&mut self, id: ClassId) {
        let (class, layers) = (self.hierarchy.class(id), self.hierarchy.layers(id));
        let Some(routine) = self.binding(&class.symbol).routine else { return };
        self.inside(routine, |this| {
            layers.iter().for_each(|layer| this.bind_jumps(layer));
            if class.is_block && this.may_detach(layers[0].id) {
                this.routine(routine).cells[0] = Content::Literal(Word::operand(1));
            }
            this.in_activation(|this| {
                for layer in &layers {
                    let is_wanted = |declaration: &&Declaration| layer.id == id || declaration.acts_on_entry();
                    layer.body.declarations.iter().filter(is_wanted).for_each(|one| deeper(|| this.declaration(one)));
                }
                this.routine(routine).subclasses = layers.iter().rev().copied().collect();
                this.inner();
                this.at(class.body.end);
                this.this(id);
                this.emit(RETN);
            });
        });
    }

    /// Makes the labels of a class those of the copy of its statements that is about to be generated.
    fn bind_jumps(&mut self, class: &'t Class) {
        self.declare_labels(&class.body);
        let jumps = class.matches.iter().filter_map(|found| match found {
            Match::Jump { variable, target } => Some((variable, target)),
            Match::Procedure { .. } => None,
        });
        for (cell, target) in class.body.labels.iter().map(|label| (label, label)).chain(jumps) {
            let (cell, target) = (self.cell(cell), self.binding(target));
            let content =
                target.label.map(Content::Label).or(target.routine.map(|code| Content::Entry(Entry::routine(code))));
            self.routine(self.frame).set_content(cell, content.unwrap_or(Content::Zero));
        }
    }

    /// The statements of the next class inward, if there is one.
    pub(crate) fn inner(&mut self) {
        if let Some(class) = self.routine(self.frame).subclasses.pop() {
            self.statements(&class.body.statements, Then::Continue);
        }
    }

    /// Puts a statement between the two labels by which a debugger finds it.
    pub(crate) fn connection(&mut self, variable: &Symbol, class: ClassId, body: &'t Statement, then: Then) {
        if class == ClassId::ANY {
            return self.statement(body, then);
        }
        let (offset, class) = (self.cell(variable).offset(), self.hierarchy.class(class).symbol.name());
        let [start, end] =
            NamedLabel::CONNECTION.map(|name| self.builder.named_label(&format!("{name}{offset} {class}")));
        self.place(start);
        self.statement(body, then);
        self.place(end);
    }

    /// Tells a debugger which class the references in a symbol's cell must be in.
    pub(crate) fn name_qualification(&mut self, symbol: &Symbol, class: ClassId) {
        if let Binding { frame: Some(frame), cell: Some(cell), .. } = self.binding(symbol)
            && class != ClassId::ANY
        {
            let name = format!("{}{}", Cell::QUALIFICATION, self.hierarchy.class(class).symbol.name());
            self.builder.name_cell(frame, cell, &name, CellKind::Temporary);
        }
    }

    pub(crate) fn this(&mut self, class: ClassId) {
        let Some(routine) = self.binding(&self.hierarchy.class(class).symbol).routine else { return };
        self.frame_as_object(routine);
    }

    /// Enters a procedure or a class that a class declares, once the object and the parameters have been pushed.
    pub(crate) fn enter_method(&mut self, procedure: &Symbol) {
        let Some(routine) = self.binding(procedure).routine else { return };
        self.emit_with(ENTD, &[Operand::Entry(Entry::routine(routine))]);
    }

    pub(crate) fn attribute(&mut self, Attribute { symbol, object, span }: &'t Attribute, fetch: AttributeFetch) {
        self.expression(object);
        self.at(*span);
        let cell = self.cell(symbol);
        self.emit_numbers(if fetch == AttributeFetch::Word { LDAT } else { ATTR }, [cell.offset()]);
        if fetch == AttributeFetch::Double {
            self.emit(LOAD);
        }
    }

    /// Takes an object, and leaves the word in one of its cells.
    pub(crate) fn attribute_in(&mut self, cell: Couple) {
        self.emit_numbers(LDAT, [cell.offset()]);
    }

    /// From the top down: four bits of form, four of type, and the range of classes that a reference may have. The
    /// numbers of the types are those of `simula/objects.alg` in the MCP's library.
    pub(crate) fn shape(&mut self, Shape { form, ty }: Shape) {
        let (ty, [first, last]) = match ty {
            Type::Integer | Type::Wide => (1, [0; 2]),
            Type::Real | Type::Number => (2, [0; 2]),
            Type::Double | Type::Long => (3, [0; 2]),
            Type::Boolean => (4, [0; 2]),
            Type::Character => (5, [0; 2]),
            Type::Text => (6, [0; 2]),
            Type::Object(class) => (7, self.class_range(class)),
            Type::None => (7, self.class_range(ClassId::ANY)),
            _ => (0, [0; 2]),
        };
        let (kind, width) = ((form as i64) << 4 | ty, CLASS.width());
        self.integer((kind << width | i64::from(first)) << width | i64::from(last));
    }
}
