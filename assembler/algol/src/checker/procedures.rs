//! Procedure declarations: the heading, the formals and the body.

use std::collections::HashMap;
use std::rc::Rc;

use b6700_microcode::layout::STACK_OPERANDS;
use b6700_microcode::operator::ValueType;
use b6700_object::{Formal, Passing, Signature, Specification};
use b6700_tree::{self as tree, Parameter, RunsOn, deeper};

use super::meanings::{Array, Frame, Meaning, Origin, Procedure, STRING_VARIABLE, stored};
use super::{Checker, Enclosing};
use crate::limits;
use crate::syntax::{self, Name, ProcedureKind};

impl<'t> Checker<'t> {
    /// What a heading says of its procedure, which the caller is to declare. If it has too many parameters, its name is
    /// declared here, as an error.
    pub(super) fn new_procedure(&mut self, written: &'t syntax::Procedure<'t>) -> Option<Rc<Procedure>> {
        let name = written.name;
        if !self.within_limit(written.formals.len(), limits::PARAMETERS, "parameters", name.span) {
            self.declare(name, Meaning::Erroneous);
            return None;
        }
        Some(Rc::new(Procedure {
            symbol: self.symbol(name.text, name.span),
            signature: self.signature(written),
            result: written.result.map(|_| self.symbol(name.text, name.span)),
            frame: self.frame,
            is_operator: written.kind == ProcedureKind::Instruction,
            is_system: self.at_system_level(),
        }))
    }

    pub(super) fn declare_procedure(&mut self, written: &'t syntax::Procedure<'t>) -> Option<Rc<Procedure>> {
        let (name, procedure) = (written.name, self.new_procedure(written)?);
        let is_double = |formal: &Formal| {
            formal.passing == Passing::Value && formal.specification == Specification::Simple(ValueType::Double)
        };
        let has_double = written.result == Some(ValueType::Double) || procedure.signature.formals.iter().any(is_double);
        if has_double && written.kind != ProcedureKind::Plain {
            self.error("double in a one-word place", name.span, "Pass it by name, to a plain procedure.");
        }
        let mut meaning = Meaning::Procedure(procedure.clone());
        match written.kind {
            ProcedureKind::Plain => {}
            ProcedureKind::Retained => self.check_retainable(written, &procedure.signature),
            ProcedureKind::Instruction => {
                self.within_limit(written.formals.len(), STACK_OPERANDS.mask() as usize, "operands", name.span);
            }
            ProcedureKind::Interpreter => {
                let instructions = written.body.as_block().map(|block| self.instructions_of(block)).unwrap_or_default();
                meaning = self.interpreter(&procedure.symbol, instructions);
            }
        }
        self.declare(name, meaning);
        Some(procedure)
    }

    pub(super) fn signature(&mut self, written: &syntax::Procedure) -> Signature {
        let unspecified = |name: &Name| Formal {
            name: name.text.to_owned(),
            passing: Passing::Name,
            specification: Specification::Unspecified,
        };
        let mut formals: Vec<_> = written.formals.iter().map(unspecified).collect();
        let positions: HashMap<_, _> = written.formals.iter().map(|name| name.text).zip(0usize..).collect();
        let specified =
            written.specifications.iter().flat_map(|(how, names)| names.iter().map(|name| (name, Some(*how))));
        for (name, specification) in written.values.iter().map(|name| (name, None)).chain(specified) {
            let Some(formal) = positions.get(name.text).map(|&position| &mut formals[position]) else {
                self.not_a_parameter(*name, written.name);
                continue;
            };
            let repeated = match specification {
                None => std::mem::replace(&mut formal.passing, Passing::Value) == Passing::Value,
                Some(how) => std::mem::replace(&mut formal.specification, how) != Specification::Unspecified,
            };
            if repeated {
                let note = "A parameter stands at most once in the value part, and once among the specifications.";
                self.error("parameter specified twice", name.span, note);
            }
        }
        if self.text.is_deck {
            // The B5500 copied nothing larger than a word, whatever the value part said.
            let is_never_copied = |formal: &&mut Formal| {
                !matches!(formal.specification, Specification::Simple(_) | Specification::Label | STRING_VARIABLE)
            };
            formals.iter_mut().filter(is_never_copied).for_each(|formal| formal.passing = Passing::Name);
        }
        written.formals.iter().zip(&formals).for_each(|(&name, formal)| self.check_passing(name, formal));
        if let Some(kind) = written.result {
            self.refuse_opaque(kind, written.name.span);
            self.refuse_pointer(kind, written.name.span);
        }
        Signature { result: written.result, formals }
    }

    pub(super) fn not_a_parameter(&mut self, name: Name, procedure: Name) {
        let note = format!("`{}` has no parameter `{}`.", procedure.text, name.text);
        self.error("not a parameter", name.span, note + " Local variables are declared after `begin`.");
    }

    fn check_passing(&mut self, name: Name, formal: &Formal) {
        if let Specification::Array(kind) | Specification::Procedure(Some(kind)) = formal.specification {
            self.refuse_pointer(kind, name.span);
        }
        match (formal.passing, formal.specification) {
            (Passing::Value, Specification::Unspecified) => {
                let note =
                    format!("A parameter called by value needs a type, as in `value {0}; real {0};`.", name.text);
                self.error("value parameter without a specification", name.span, note);
            }
            (Passing::Value, Specification::Procedure(_) | Specification::Switch) => {
                let note = "A procedure or a switch has no value to copy. Leave it out of the value part.";
                self.error("parameter cannot be called by value", name.span, note);
            }
            (Passing::Name, Specification::Simple(ValueType::Word)) | (_, Specification::Array(ValueType::Word)) => {
                let note = "A word may be a reference itself, so only a simple one can be passed, and only by value.";
                self.error("word parameter not called by value", name.span, note);
            }
            (_, Specification::Array(ValueType::Closure) | Specification::Procedure(Some(ValueType::Closure))) => {
                let note = "There are no arrays of closures, and a procedure that gives one is passed as a `closure`.";
                self.error("closure in a specification", name.span, note);
            }
            (Passing::Value, Specification::Simple(kind) | Specification::Array(kind))
            | (_, Specification::Procedure(Some(kind))) => self.refuse_opaque(kind, name.span),
            _ => {}
        }
    }

    pub(super) fn procedure(&mut self, written: &'t syntax::Procedure<'t>, declared: &Procedure) -> tree::Procedure {
        let is_instruction = declared.is_operator && declared.frame.has_optable;
        // An interpreter's instructions are part of it, and run on whatever it does.
        let inherited =
            self.enclosing.last().and_then(|parent| parent.interpreter_on.clone()).filter(|_| is_instruction);
        let is_interpreter = written.kind == ProcedureKind::Interpreter;
        let frame = Frame {
            is_retained: written.kind == ProcedureKind::Retained,
            has_optable: is_interpreter || written.machine.is_some() || inherited.is_some(),
            ..declared.frame.inner()
        };
        let check = |this: &mut Self| {
            let kind = match written.kind {
                ProcedureKind::Plain | ProcedureKind::Retained => tree::ProcedureKind::Plain,
                ProcedureKind::Instruction if is_instruction => this.instruction_heading(written),
                ProcedureKind::Instruction => tree::ProcedureKind::Operator,
                ProcedureKind::Interpreter => this.interpreter_heading(written),
            };
            let formals = written.formals.iter().zip(&declared.signature.formals).filter(|_| !is_interpreter);
            let parameters =
                formals.map(|(&name, formal)| this.parameter(written, name, formal, is_instruction)).collect();
            let (runs_on, machine) = match (written.machine, inherited) {
                (Some(name), _) => {
                    let (interpreter, machine) = this.machine(name);
                    let instructions = machine.map(|machine| machine.instructions).unwrap_or_default();
                    (RunsOn::Guest { interpreter, span: name.span }, Some(instructions))
                }
                (None, Some(instructions)) => (RunsOn::SameAsParent, Some(instructions)),
                (None, None) => (RunsOn::Boss, None),
            };
            let interpreter_on = machine.clone().filter(|_| is_interpreter);
            this.enclosing.push(Enclosing { procedure: declared.symbol.clone(), is_instruction, interpreter_on });
            let body = deeper(|| match machine {
                Some(instructions) => this.guest_body(written, &instructions),
                None => this.body(&written.body),
            });
            this.enclosing.pop();
            let (symbol, result) = (declared.symbol.clone(), declared.result.clone().zip(written.result));
            tree::Procedure {
                symbol,
                kind,
                control: written.control,
                counts_parameters: false,
                parameters,
                result,
                runs_on,
                body,
            }
        };
        self.in_frame(frame, |this| this.in_scope(written.name.span.to(written.body.span), check))
    }

    /// Declares a formal. An instruction evaluates its own value parameters, which saves the call of an adapter.
    fn parameter(
        &mut self,
        of: &syntax::Procedure,
        name: Name<'t>,
        formal: &Formal,
        is_instruction: bool,
    ) -> Parameter {
        let Formal { passing, specification, .. } = *formal;
        let specified = of.lower_bounds.iter().find(|(names, _)| names.iter().any(|other| other.text == name.text));
        let lower_bounds = specified.map(|(_, bounds)| bounds.clone());
        let symbol = self.declare_new(name, |symbol| match (passing, specification) {
            (Passing::Value, Specification::Simple(kind)) => Meaning::Variable(symbol, kind),
            (_, Specification::Array(element)) => {
                let lower_bounds = lower_bounds.clone().map(Into::into).unwrap_or_default();
                Meaning::Array(Rc::new(Array { symbol, element, origin: Origin::Formal(passing), lower_bounds }))
            }
            _ => Meaning::Formal(symbol, specification),
        });
        let evaluation = is_instruction.then(|| self.evaluated(&symbol, formal)).flatten();
        // The debugger is to show a row of characters as the words that they lie in.
        let specification = match specification {
            Specification::Array(element) => Specification::Array(stored(element)),
            other => other,
        };
        Parameter { symbol, passing, specification, evaluation, lower_bounds: lower_bounds.unwrap_or_default() }
    }

    /// The variable for a function's result, if the text being checked lies in the function's body.
    pub(super) fn result_of(&self, procedure: &Procedure) -> Option<tree::Symbol> {
        procedure.result.clone().filter(|_| self.enclosing.iter().any(|around| around.procedure == procedure.symbol))
    }
}
