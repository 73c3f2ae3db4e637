//! The library, of which only the definitions that a program leads to are expanded.
//!
//! It is Scheme with a few more forms, which `os/scheme/basic/types.scm` explains. Its names never mean the program's
//! variables, so a program may define any of them for itself.

use std::collections::{BTreeMap, HashMap, HashSet};

use b6700_microcode::datum::{DatumType, Misuse, Special};
use b6700_microcode::operator::ValueType;
use b6700_source::{Diagnostic, Span};
use b6700_tree::Symbol;
use strum::VariantArray;

use super::bindings::Definition;
use super::{Expanded, Expander, Scope, call, name_of};
use crate::core::{Call, Expression, Form, Origin, Primitive, REPORT_MISUSE, SYMBOL_NAMES, VariableId};
use crate::datum::{Datum, DatumKind};

#[derive(Default)]
pub struct Library<'d> {
    /// For each name, what gives its variable a value.
    definitions: HashMap<&'d str, Definition<'d>>,
    /// For a name and a number of arguments, what replaces such a call.
    inline: HashMap<(&'d str, usize), Definition<'d>>,
    exports: HashSet<&'d str>,
    /// The numbers that the microcode also knows by name.
    numbers: HashMap<String, i64>,
    /// The variables that have been used, and those of them whose definitions have yet to be expanded.
    variables: HashMap<&'d str, VariableId>,
    waiting: Vec<(VariableId, Definition<'d>)>,
}

impl<'d> Library<'d> {
    pub fn new(forms: &'d [Datum]) -> Expanded<Library<'d>> {
        let mut library = Library::default();
        for form in forms {
            if let Some(names) = form.after("export") {
                library.exports.extend(names.iter().filter_map(Datum::symbol));
            } else if let Some(parts) = form.after("define-inline") {
                let definition = Definition::new(parts, form.span)?;
                let (name, count) = (name_of(definition.name)?, definition.formals.map_or(0, |all| all.required.len()));
                library.inline.insert((name, count), definition);
                library.definitions.entry(name).or_insert(definition);
            } else {
                let definition = Definition::new(form.after("define").unwrap_or_default(), form.span)?;
                library.definitions.insert(name_of(definition.name)?, definition);
            }
        }
        library.add_numbers::<DatumType>(|kind| kind as i64);
        library.add_numbers::<Special>(|code| code as i64);
        library.add_numbers::<Misuse>(|reason| reason as i64);
        Ok(library)
    }

    fn add_numbers<T: VariantArray + Copy + Into<&'static str>>(&mut self, value: fn(T) -> i64) {
        self.numbers.extend(T::VARIANTS.iter().map(|&one| (one.into().replace('_', "-"), value(one))));
    }

    pub fn exports(&self) -> impl Iterator<Item = &'d str> {
        self.exports.iter().copied()
    }

    pub fn is_inline(&self, name: &'d str, arguments: usize, sees_all: bool) -> bool {
        self.inline.contains_key(&(name, arguments)) && (sees_all || self.exports.contains(name))
    }
}

impl<'d> Expander<'d> {
    /// Makes the two variables that every program has.
    pub(super) fn begin_library(&mut self) -> Expanded<()> {
        let names = self.new_variable(b6700_object::SYMBOL_NAMES, Span::default(), Origin::Library);
        self.library.variables.insert("symbol-names", names);
        let reporter =
            self.library_variable("report-misuse", true).ok_or_else(|| missing("report-misuse", Span::default()))?;
        debug_assert_eq!((names, reporter), (SYMBOL_NAMES, REPORT_MISUSE));
        self.variables[names].span = self.variables[reporter].span;
        Ok(())
    }

    pub(super) fn library_variable(&mut self, name: &'d str, sees_all: bool) -> Option<VariableId> {
        if !sees_all && !self.library.exports.contains(name) {
            return None;
        }
        if let Some(&variable) = self.library.variables.get(name) {
            return Some(variable);
        }
        let definition = *self.library.definitions.get(name)?;
        // A breakpoint on the program's procedure of the same name must not stop in this one too.
        let title = if self.globals.contains_key(name) { format!("library's {name}") } else { name.to_owned() };
        let variable = self.new_variable(&title, definition.name.span, Origin::Library);
        self.library.variables.insert(name, variable);
        self.library.waiting.push((variable, definition));
        Some(variable)
    }

    /// The definitions that have been used, and those that they use, in the order of the text.
    pub(super) fn library_definitions(&mut self) -> Expanded<Vec<Expression>> {
        self.scope.is_library = true;
        let mut expanded = BTreeMap::new();
        while let Some((variable, definition)) = self.library.waiting.pop() {
            expanded.insert((definition.span.file, definition.span.start), self.definition(variable, definition)?);
        }
        Ok(expanded.into_values().collect())
    }

    /// What a name in the library's text means, if it is an inline procedure's parameter or one of the machine's numbers.
    pub(super) fn library_meaning(&mut self, name: &str, span: Span) -> Option<Expression> {
        let number = self.library.numbers.get(name).filter(|_| self.scope.is_library);
        let constant = number.map(|&number| Expression { form: Form::Constant(DatumKind::Integer(number)), span });
        constant.or_else(|| self.scope.arguments.remove(name))
    }

    /// A call of one of the library's procedures, whatever the program has defined under its name.
    pub(super) fn library_call(&mut self, name: &'d str, arguments: Vec<Expression>, span: Span) -> Expanded {
        let Some(&Definition { formals: Some(formals), body, .. }) = self.library.inline.get(&(name, arguments.len()))
        else {
            let procedure = self.library_variable(name, true).ok_or_else(|| missing(name, span))?;
            return call(self.reference(procedure, span), arguments, span);
        };
        let arguments = formals.required.iter().filter_map(Datum::symbol).zip(arguments).collect();
        let inner = Scope { is_library: true, site: Some(span), arguments, ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, inner);
        let expanded = self.sequence(body, span);
        self.scope = outer;
        expanded
    }

    pub(super) fn primitive(&mut self, keyword: &str, parts: &'d [Datum], span: Span) -> Expanded {
        let Some((first, rest)) = parts.split_first() else { return Err(missing(keyword, span)) };
        if keyword == "%apply" {
            let spread = Call { callee: self.expression(first)?, arguments: self.expressions(rest)?, spreads: true };
            return Ok(Expression { form: Form::Call(Box::new(spread)), span });
        }
        let (name, mut operands) = (name_of(first)?, self.expressions(rest)?);
        let primitive = if keyword == "%operator" {
            let operator = self.environment.operator(name).ok_or_else(|| missing(name, span))?;
            let number = |operand: Expression| match operand.form {
                Form::Constant(DatumKind::Integer(number)) => Ok(number as u16),
                _ => Err(missing(name, span)),
            };
            let inline =
                operands.drain(..operator.inline.len().min(rest.len())).map(number).collect::<Expanded<_>>()?;
            let is_test = operator.leaves.last().is_some_and(|result| result.kind == ValueType::Boolean);
            Primitive::Operator { operator: Symbol::outside(name, operator.couple), inline, is_test }
        } else {
            let export = self.environment.export(name).ok_or_else(|| missing(name, span))?;
            Primitive::System { procedure: Symbol::outside(name, export.couple), gives_value: keyword == "%function" }
        };
        Ok(Expression { form: Form::Primitive(primitive, operands), span })
    }
}

fn missing(name: &str, span: Span) -> Diagnostic {
    let note = format!("This needs `{name}`, which is not declared as Scheme's library expects.");
    Diagnostic::new("missing intrinsic", span).note(note)
}
