//! Expressions. Each leaves one item on the stack.

use b6700_object::Operand;
use b6700_tree::{ElementFetch, Expression, ExpressionKind, Fetch, Flag, Symbol, deeper};

use crate::operators::Op::*;
use crate::{Binding, Lifetime, Lowering, Then};

impl<'t> Lowering<'t> {
    pub(crate) fn expression(&mut self, expression: &'t Expression) {
        self.actual(expression, Lifetime::Statement);
    }

    /// Pushes an expression that may be a thunk or an adapter, whose cell must hold it for so long.
    pub(crate) fn actual(&mut self, expression: &'t Expression, lifetime: Lifetime) {
        deeper(|| match &expression.kind {
            ExpressionKind::Literal(word) => self.literal(*word),
            ExpressionKind::DoubleLiteral(words) => {
                words.iter().for_each(|&word| self.literal(word));
                self.emit(JOIN);
            }
            ExpressionKind::Logical(value) => self.integer((*value).into()),
            ExpressionKind::String(bytes) => self.string(bytes),
            ExpressionKind::Variable { symbol, fetch, at } => {
                self.at_if_given(*at);
                self.fetch(symbol, *fetch);
            }
            ExpressionKind::Element(element, fetch) => {
                self.element(element);
                self.emit_all(match fetch {
                    ElementFetch::Value => &[NXLV],
                    ElementFetch::Double => &[INDX, LOAD],
                    ElementFetch::Word => &[INDX, LODT],
                    ElementFetch::Reference => &[INDX],
                    ElementFetch::Row => &[NXLN],
                });
            }
            ExpressionKind::Attribute(attribute, fetch) => self.attribute(attribute, *fetch),
            ExpressionKind::This(class) => self.this(*class),
            ExpressionKind::Shape(shape) => self.shape(*shape),
            ExpressionKind::Rows(array) => {
                let heading = self.cell(array);
                self.rows_in_heading(heading);
            }
            ExpressionKind::Subarray(element, dimensions) => self.subarray(element, *dimensions),
            ExpressionKind::Borrow(array, rows) => self.borrow_rows(array, rows),
            ExpressionKind::Flag(flag) => self.emit(if *flag == Flag::Overflow { ROFF } else { RTFF }),
            ExpressionKind::PointerToElement(element) => self.pointer_to(element.span, |this| this.element(element)),
            ExpressionKind::PointerToRow(row, span) => self.pointer_to(*span, |this| {
                this.emit(ZERO);
                this.expression(row);
            }),
            ExpressionKind::Operations(first, operations) => {
                self.actual(first, lifetime);
                operations.iter().for_each(|operation| self.operation(operation));
            }
            ExpressionKind::Conditional(arms, last) => self.choose(arms, last, Self::expression),
            ExpressionKind::Assignment(assignment) => self.assignment_value(assignment),
            ExpressionKind::Call(call) => self.call(call),
            ExpressionKind::SwitchEntry(switch, index, span) => {
                self.emit(MKST);
                self.fetch(switch, Fetch::Address);
                self.expression(index);
                self.at(*span);
                self.emit(ENTR);
            }
            ExpressionKind::ElementOrLabel(formal, subscript) => self.element_or_label(formal, subscript),

            ExpressionKind::Thunk(thunk) => self.thunk(thunk, lifetime),
            ExpressionKind::Copy(value) => self.copy(value),
            ExpressionKind::Function(function) => self.function_as_thunk(function),
            ExpressionKind::Adapter(adapter, span) => self.adapter(adapter, *span, lifetime),
            ExpressionKind::Anonymous(procedure) => self.anonymous(procedure, lifetime),
            ExpressionKind::LastingAdapter(adapter, span) => self.lasting_adapter(adapter, *span),

            ExpressionKind::Defined(symbol, span) => self.defined(symbol, *span),
            ExpressionKind::Closure(closure) => self.closure(closure),
            ExpressionKind::Sequence(statements, value) => {
                self.statements(statements, Then::Continue);
                self.expression(value);
            }
            ExpressionKind::ShortCircuit(..) => self.truth_by_branching(expression),

            ExpressionKind::Kind(kind) => self.integer(*kind as i64),
            ExpressionKind::KindOf(formal) => {
                let cell = self.cell(formal);
                self.emit_with(GKND, &[Operand::Couple(cell)]);
            }
            ExpressionKind::Checked { formal, kind, value, at } => {
                self.at_if_given(*at);
                self.expression(kind);
                let cell = self.cell(formal);
                self.emit_with(CKND, &[Operand::Couple(cell)]);
                self.expression(value);
            }
        });
    }

    pub(crate) fn fetch(&mut self, symbol: &Symbol, fetch: Fetch) {
        let cell = self.cell(symbol);
        if let Binding { is_kept: true, frame: Some(frame), .. } = self.binding(symbol) {
            return self.fetch_kept(frame, cell, fetch);
        }
        match fetch {
            Fetch::Value => self.value_call(cell),
            Fetch::WholeValue => self.emit_with(VALD, &[Operand::Couple(cell)]),
            Fetch::Closure => self.name_call(cell, &[GETC]),
            Fetch::Word => self.name_call(cell, &[LODT]),
            Fetch::Contents => self.name_call(cell, &[LOAD]),
            Fetch::Address => self.name_call(cell, &[]),
            Fetch::Reference => self.name_call(cell, &[STFF]),
            Fetch::LastReference => self.name_call(cell, &[EVAL, STFF]),
        }
    }
}
