//! Interpreters, machine variables and loadable microcode.
//!
//! All that is known of a machine's instructions comes from the declarations of the interpreter that it starts with.
//! [`super::guests`] checks the code that runs on one.

use std::rc::Rc;

use b6700_microcode::nest::MAX_INSTRUCTIONS;
use b6700_microcode::operator::{Operator, StackOperand, ValueType};
use b6700_object::{Formal, Passing, Specification};
use b6700_tree::{Declaration, Expression, Fetch, Microcode, ProcedureKind, Symbol, Type};

use super::meanings::{InstructionSet, Machine, Meaning};
use super::{Checker, Written, counted};
use crate::syntax::{self, ExpressionKind as Syntax, MicrocodeFile, Name};

impl<'t> Checker<'t> {
    /// The instructions that a block declares.
    pub(super) fn instructions_of(&mut self, block: &syntax::Block) -> InstructionSet {
        block.instructions().map(|written| (written.name.text.into(), self.signature(written).formals.into())).collect()
    }

    pub(super) fn interpreter(&mut self, symbol: &Symbol, instructions: InstructionSet) -> Meaning<'t> {
        self.within_limit(instructions.len(), MAX_INSTRUCTIONS, "instructions", symbol.span());
        Meaning::Interpreter(Machine { symbol: symbol.clone(), frame: self.frame, instructions: Rc::new(instructions) })
    }

    /// Declares an interpreter's program counter, in the place of a procedure's formals.
    pub(super) fn interpreter_heading(&mut self, written: &'t syntax::Procedure<'t>) -> ProcedureKind {
        let is_plain = written.result.is_none() && written.values.is_empty() && written.specifications.is_empty();
        if let ([name], true) = (&written.formals[..], is_plain) {
            return ProcedureKind::Interpreter(
                self.declare_new(*name, |pc| Meaning::Formal(pc, Specification::Unspecified)),
            );
        }
        let note = "An interpreter has no type and one parameter, its program counter: `interpreter x(pc);`.";
        self.error("malformed interpreter heading", written.name.span, note);
        written.formals.iter().for_each(|&name| self.declare(name, Meaning::Erroneous));
        ProcedureKind::Plain
    }

    pub(super) fn instruction_heading(&mut self, written: &syntax::Procedure) -> ProcedureKind {
        if written.result.is_some() {
            let note = "A guest's instruction leaves its result in an operand, or in the interpreter's variables.";
            self.error("guest instruction with a type", written.name.span, note);
        }
        ProcedureKind::Instruction
    }

    /// Declares a file's operators, or else an interpreter whose instructions they are.
    pub(super) fn declare_microcode(
        &mut self,
        interpreter: Option<Name<'t>>,
        file: MicrocodeFile<'t>,
    ) -> Option<Declaration> {
        let Some(module) = self.text.microcode(file) else {
            interpreter.into_iter().for_each(|name| self.declare(name, Meaning::Erroneous));
            return None;
        };
        if module.operators().is_empty() {
            self.error("microcode without operators", file.span, "Nothing could call it. Declare one with `operator`.");
        }
        let frame = self.frame;
        let declare = |operator: &'t Operator| match interpreter {
            Some(_) => self.symbol(&operator.name, file.span),
            None => {
                let name = Name { text: &operator.name, span: file.span };
                self.declare_new(name, |symbol| Meaning::Operator(symbol, operator, frame))
            }
        };
        let operators = module.operators().iter().map(declare).collect();
        let interpreter = interpreter.map(|name| {
            let symbol = self.symbol(name.text, name.span);
            let describe =
                |operator: &Operator| (operator.name.as_str().into(), operator.takes.iter().map(operand).collect());
            let meaning = self.interpreter(&symbol, module.operators().iter().map(describe).collect());
            self.declare(name, meaning);
            symbol
        });
        Some(Declaration::Microcode(Microcode { operators, interpreter, image: module.image(), span: file.span }))
    }

    pub(super) fn declare_machine(&mut self, name: Name<'t>, first: Name<'t>) -> Option<Declaration> {
        let Machine { symbol: interpreter, instructions, .. } = match self.meaning(first) {
            Meaning::Interpreter(interpreter) => interpreter,
            other => {
                self.misused(first, &other, "an interpreter");
                self.declare(name, Meaning::Erroneous);
                return None;
            }
        };
        let frame = self.frame;
        let symbol = self.declare_new(name, |symbol| Meaning::Machine(Machine { symbol, frame, instructions }));
        Some(Declaration::Machine { symbol, interpreter })
    }

    /// A reference to the interpreter that a name stands for, and what is known of that.
    pub(super) fn machine(&mut self, name: Name<'t>) -> (Expression, Option<Machine>) {
        let (machine, fetch) = match self.meaning(name) {
            Meaning::Interpreter(interpreter) => (interpreter, Fetch::Reference),
            Meaning::Machine(machine) => (machine, Fetch::Contents),
            other => return (self.misused(name, &other, "a machine or an interpreter"), None),
        };
        (Expression::variable(&machine.symbol, fetch, Type::Reference, None), Some(machine))
    }

    /// What is assigned to a machine variable. It must have the variable's instructions, and last as long.
    pub(super) fn value_for_machine(&mut self, variable: &Machine, value: Written<'t>) -> Expression {
        let name = match &value.bare().kind {
            Syntax::Identifier(name) => *name,
            Syntax::Conditional(arms, last) => {
                return self
                    .conditional(arms, last, Type::Reference, |this, arm| this.value_for_machine(variable, arm));
            }
            _ => {
                let note = "A machine variable takes an interpreter, another machine, or a conditional choice of them.";
                return self.refuse("expected a machine or an interpreter", value.span, note);
            }
        };
        let (reference, source) = self.machine(name);
        let Some(source) = source else { return reference };
        if source.frame.depth > variable.frame.depth {
            self.require_retention(source.frame, name);
        }
        let shape = |(name, operands): &(Rc<str>, Rc<[Formal]>)| {
            format!("`{name}`, with {}", counted(operands.len(), "operand"))
        };
        let nth = |machine: &Machine, index| machine.instructions.get(index).map_or("nothing".to_owned(), shape);
        let mut pairs =
            (0..=variable.instructions.len()).map(|index| (index, nth(variable, index), nth(&source, index)));
        if let Some((index, wanted, found)) = pairs.find(|(_, wanted, found)| wanted != found) {
            let note =
                format!("Instruction {} of the machine is {wanted}, but `{}` has {found}.", index + 1, name.text);
            self.error("interpreter of another machine", name.span, note);
        }
        reference
    }

    pub(super) fn program_counter(&mut self, counter: Written) -> Expression {
        if let Some(Meaning::Formal(formal, Specification::Unspecified)) = self.find_named(counter) {
            return Expression::variable(&formal, Fetch::Address, Type::Reference, None);
        }
        let note = "It is an interpreter's parameter, or an unspecified formal for which one has been passed.";
        self.refuse("expected a program counter", counter.span, note)
    }
}

/// A microcoded instruction's operand. One that is a `word` may be anything, such as a label or a procedure.
fn operand(declared: &StackOperand) -> Formal {
    let is_anything = declared.kind == ValueType::Word;
    let specification = if is_anything { Specification::Unspecified } else { Specification::Simple(declared.kind) };
    Formal { name: declared.name.clone(), passing: Passing::Name, specification }
}
