//! The expander: data to the forms of `core`.
//!
//! This file finds what a name means, and takes each list to the function for its keyword. A keyword is only a name that
//! nothing else has been bound to, so a program may call a variable `list` or even `if`.

mod bindings;
mod choices;
mod includes;
mod library;
mod quotation;
mod refusals;

use std::collections::HashMap;

use b6700_microcode::datum::Special;
use b6700_object::Environment;
use b6700_source::{Diagnostic, Span};
use b6700_tree::deeper;

pub use self::includes::read_with_includes;
use self::library::Library;
use crate::core::{Call, Expression, Form, Origin, Program, Variable, VariableId};
use crate::datum::{Datum, DatumKind};

/// How many arguments a call may have. They wait on the stack, under a mark that has a 14-bit link.
const MAX_ARGUMENTS: usize = 4_000;

/// Each keyword, and the shape of its form.
const KEYWORDS: [(&str, &str); 19] = [
    ("and", "(and expression ...)"),
    ("begin", "(begin expression ...)"),
    ("case", "(case key ((datum ...) expression ...) ... (else expression ...))"),
    ("cond", "(cond (test expression ...) ... (else expression ...))"),
    ("define", "(define name expression)` or `(define (name parameter ...) body)"),
    ("do", "(do ((variable first next) ...) (test result ...) command ...)"),
    ("if", "(if test consequence alternative)"),
    ("include", "(include \"file.scm\")"),
    ("lambda", "(lambda (parameter ...) body)"),
    ("let", "(let ((variable expression) ...) body)"),
    ("let*", "(let* ((variable expression) ...) body)"),
    ("letrec", "(letrec ((variable expression) ...) body)"),
    ("letrec*", "(letrec* ((variable expression) ...) body)"),
    ("or", "(or expression ...)"),
    ("quasiquote", "(quasiquote template)"),
    ("quote", "(quote datum)"),
    ("set!", "(set! variable expression)"),
    ("unless", "(unless test expression ...)"),
    ("when", "(when test expression ...)"),
];

type Expanded<T = Expression> = Result<T, Diagnostic>;

/// The program that some top-level forms make, with what it uses of the library's.
pub fn expand(forms: &[Datum], library: &[Datum], environment: &Environment) -> Result<Program, Vec<Diagnostic>> {
    let mut expander = Expander {
        environment,
        library: Library::new(library).map_err(|error| vec![error])?,
        variables: Vec::new(),
        procedures: 1,
        globals: HashMap::new(),
        scope: Scope::default(),
        open_clauses: 0,
    };
    expander.begin_library().map_err(|error| vec![error])?;
    let own = expander.top_level(forms)?;
    let mut forms = expander.library_definitions().map_err(|error| vec![error])?;
    forms.extend(own);
    Ok(Program { variables: expander.variables, procedures: expander.procedures, forms })
}

struct Expander<'d> {
    environment: &'d Environment,
    library: Library<'d>,
    variables: Vec<Variable>,
    procedures: usize,
    /// What the program defines at its top level.
    globals: HashMap<&'d str, VariableId>,
    scope: Scope<'d>,
    /// How many clauses of `cond` the text in hand lies inside, without their brackets.
    open_clauses: usize,
}

/// What the text that is being expanded can see.
#[derive(Default)]
struct Scope<'d> {
    /// For each name, the variables that have it. The last hides the others.
    locals: HashMap<&'d str, Vec<VariableId>>,
    /// Those names, in the order in which they were bound.
    bound: Vec<&'d str>,
    is_library: bool,
    /// In the body of an inline procedure, the call that it replaces, and the arguments that have yet to be used.
    site: Option<Span>,
    arguments: HashMap<&'d str, Expression>,
}

impl<'d> Expander<'d> {
    /// The text at which a fault in this datum's code is to be reported.
    fn span(&self, datum: &Datum) -> Span {
        self.scope.site.unwrap_or(datum.span)
    }

    fn new_variable(&mut self, name: &str, span: Span, origin: Origin) -> VariableId {
        let (name, is_defined) = (name.to_owned(), origin == Origin::Bound);
        self.variables.push(Variable {
            name,
            span,
            origin,
            is_assigned: false,
            is_used_early: false,
            is_defined,
            uses: 0,
        });
        self.variables.len() - 1
    }

    /// Makes a new variable, and lets `name` stand for it until the scope ends.
    fn bind(&mut self, name: &'d Datum, origin: Origin) -> Expanded<VariableId> {
        let spelling = name_of(name)?;
        let variable = self.new_variable(spelling, name.span, origin);
        self.scope.locals.entry(spelling).or_default().push(variable);
        self.scope.bound.push(spelling);
        Ok(variable)
    }

    /// Runs `expand`, and then forgets the names that it has bound.
    fn scoped<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.scope.bound.len();
        let result = expand(self);
        for name in self.scope.bound.split_off(outside) {
            self.scope.locals.entry(name).or_default().pop();
        }
        result
    }

    /// The variable that a name stands for, unless it is the library's.
    fn own_variable(&self, name: &str) -> Option<VariableId> {
        let local = self.scope.locals.get(name).and_then(|variables| variables.last());
        local.or_else(|| self.globals.get(name).filter(|_| !self.scope.is_library)).copied()
    }

    /// The name of a symbol that has not been bound, and so may be a keyword.
    fn free_name(&self, datum: &'d Datum) -> Option<&'d str> {
        datum.symbol().filter(|name| self.own_variable(name).is_none() && !self.scope.arguments.contains_key(name))
    }

    /// The other elements of a list that begins with this keyword.
    fn after_keyword(&self, keyword: &str, datum: &'d Datum) -> Option<&'d [Datum]> {
        datum.after(keyword).filter(|_| self.own_variable(keyword).is_none())
    }

    fn variable(&mut self, datum: &'d Datum) -> Expanded<VariableId> {
        let name = name_of(datum)?;
        let found = self.own_variable(name).or_else(|| self.library_variable(name, self.scope.is_library));
        found.ok_or_else(|| self.unbound(name, datum.span))
    }

    fn unbound(&self, name: &str, span: Span) -> Diagnostic {
        if let Some((_, shape)) = KEYWORDS.iter().find(|(keyword, _)| *keyword == name) {
            return Diagnostic::new("misplaced keyword", span).note(format!("It begins a form: `{shape}`."));
        }
        refusals::refuse(name, span).unwrap_or_else(|| {
            let own = self.scope.bound.iter().chain(self.globals.keys()).copied();
            let mut known: Vec<_> = own.chain(self.library.exports()).chain(KEYWORDS.map(|(name, _)| name)).collect();
            known.sort_unstable();
            Diagnostic::new(format!("unbound variable {name}"), span).suggest(name, known)
        })
    }

    fn note_use(&mut self, id: VariableId) {
        let variable = &mut self.variables[id];
        variable.uses += 1;
        variable.is_used_early |= !variable.is_defined;
    }

    fn reference(&mut self, variable: VariableId, span: Span) -> Expression {
        self.note_use(variable);
        Expression { form: Form::Reference(variable), span }
    }

    fn expressions(&mut self, data: &'d [Datum]) -> Expanded<Vec<Expression>> {
        data.iter().map(|datum| self.expression(datum)).collect()
    }

    fn sequence(&mut self, data: &'d [Datum], span: Span) -> Expanded {
        Ok(Expression::sequence(self.expressions(data)?, span))
    }

    fn expression(&mut self, datum: &'d Datum) -> Expanded {
        let span = self.span(datum);
        match &datum.kind {
            DatumKind::Symbol(name) => match self.library_meaning(name, span) {
                Some(meaning) => Ok(meaning),
                None => self.variable(datum).map(|variable| self.reference(variable, span)),
            },
            DatumKind::List(_, Some(_)) => Err(Diagnostic::new("misplaced dot", span).note("A call has no dot.")),
            DatumKind::List(elements, None) => match elements.split_first() {
                Some((first, rest)) => deeper(|| self.combination(first, rest, span)),
                None => Err(Diagnostic::new("empty call", span).note("The empty list is written `'()`.")),
            },
            _ => Ok(Expression::constant(datum, span)),
        }
    }

    fn combination(&mut self, first: &'d Datum, rest: &'d [Datum], span: Span) -> Expanded {
        let Some(keyword) = self.free_name(first) else { return self.call(first, rest, span) };
        match (keyword, rest) {
            ("quote", [datum]) => Ok(Expression::constant(datum, span)),
            ("quasiquote", [template]) => self.quasiquote(template, 1),
            ("set!", [name, value]) => self.assignment(name, value, span),
            ("begin", _) => self.sequence(rest, span),
            ("lambda", [formals, body @ ..]) => self.lambda("lambda", formals, body, span),
            ("let", [name, bindings, body @ ..]) if name.symbol().is_some() => {
                self.named_let(name, bindings, body, span)
            }
            ("let" | "let*", [bindings, body @ ..]) => self.plain_let(keyword, bindings, body, span),
            ("letrec" | "letrec*", [bindings, body @ ..]) => self.letrec(keyword, bindings, body, span),
            ("do", [bindings, exit, commands @ ..]) => self.do_loop(bindings, exit, commands, span),
            ("if", [test, consequence, alternative @ ..]) if alternative.len() <= 1 => {
                let arm = (self.expression(test)?, self.expression(consequence)?);
                Ok(choices::conditional(arm, self.sequence(alternative, span)?, span))
            }
            ("when" | "unless", [test, body @ ..]) => {
                let (test, body, nothing) = (
                    self.expression(test)?,
                    self.sequence(body, span)?,
                    Expression::special(Special::Unspecified, span),
                );
                let (consequence, alternative) = if keyword == "when" { (body, nothing) } else { (nothing, body) };
                Ok(choices::conditional((test, consequence), alternative, span))
            }
            ("and", []) => Ok(Expression::special(Special::True, span)),
            ("or", []) => Ok(Expression::special(Special::False, span)),
            ("and", _) => Ok(Expression { form: Form::And(self.expressions(rest)?), span }),
            ("or", _) => Ok(Expression { form: Form::Or(self.expressions(rest)?), span }),
            ("cond", [_, ..]) => self.cond(rest, span),
            ("case", [key, clauses @ ..]) => self.case(key, clauses, span),
            ("define", _) => Err(Diagnostic::new("misplaced definition", span)
                .note("A definition belongs at the top level, or in the body of a `lambda` or a `let`.")),
            ("include", _) => Err(Diagnostic::new("misplaced include", span).note("It belongs at the top level.")),
            _ if KEYWORDS.iter().any(|(known, _)| *known == keyword) => Err(malformed(keyword, span)),
            _ if self.scope.is_library && keyword.starts_with('%') => self.primitive(keyword, rest, span),
            _ if self.library.is_inline(keyword, rest.len(), self.scope.is_library) => {
                let arguments = self.expressions(rest)?;
                self.library_call(keyword, arguments, span)
            }
            _ => self.call(first, rest, span),
        }
    }

    fn call(&mut self, callee: &'d Datum, arguments: &'d [Datum], span: Span) -> Expanded {
        call(self.expression(callee)?, self.expressions(arguments)?, span)
    }

    fn assignment(&mut self, name: &'d Datum, value: &'d Datum, span: Span) -> Expanded {
        let variable = self.variable(name)?;
        if self.variables[variable].origin == Origin::Library && !self.scope.is_library {
            let note = "Its calls are compiled in line. To replace it throughout the program, define it.";
            return Err(Diagnostic::new("assignment to a standard procedure", name.span).note(note));
        }
        self.note_use(variable);
        self.variables[variable].is_assigned = true;
        Ok(Expression { form: Form::Assignment(variable, Box::new(self.expression(value)?)), span })
    }
}

fn call(callee: Expression, arguments: Vec<Expression>, span: Span) -> Expanded {
    if arguments.len() > MAX_ARGUMENTS {
        return Err(Diagnostic::new("too many arguments", span).note(format!("A call has at most {MAX_ARGUMENTS}.")));
    }
    Ok(Expression { form: Form::Call(Box::new(Call { callee, arguments, spreads: false })), span })
}

fn name_of(datum: &Datum) -> Expanded<&str> {
    datum.symbol().ok_or_else(|| Diagnostic::new("not a name", datum.span).note("A variable's name belongs here."))
}

/// The error for a form, or a part of one, that does not have its keyword's shape.
fn malformed(keyword: &str, span: Span) -> Diagnostic {
    let shapes = KEYWORDS.iter().filter(|(known, _)| *known == keyword);
    let error = Diagnostic::new(format!("malformed {keyword}"), span);
    shapes.fold(error, |error, (_, shape)| error.note(format!("Write `{shape}`.")))
}
