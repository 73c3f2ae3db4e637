//! The syntax tree to the checked tree: this is where ALGOL's rules for names, types and parameters are.
//!
//! Each module adds to [`Checker`] the methods for one part of the language. Four serve all the others: [`meanings`]
//! lists what a name can be, [`scopes`] finds which it is, [`types`] says what may stand for what, and [`nodes`] makes
//! the commonest pieces of the tree. After an error a method carries on with something harmless, since the tree will
//! not be kept.

mod actuals;
mod adapters;
mod arrays;
mod assignments;
mod burroughs;
mod calls;
mod categories;
mod closures;
mod declarations;
mod exactness;
mod expressions;
mod functions;
mod guests;
mod handlers;
mod infix;
mod kinds;
mod labels;
mod large;
mod loops;
mod machines;
mod meanings;
mod nodes;
mod pointers;
mod procedures;
mod replacements;
mod scopes;
mod simula;
mod statements;
mod tables;
mod types;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::{Cell, Environment};
use b6700_source::{Diagnostic, Span};
use b6700_tree::{Adapter, Declaration, Export, Expression, ExpressionKind, Program, Storage, Symbol, Type};

use self::declarations::Locals;
use self::large::Large;
use self::meanings::{Frame, InstructionSet};
use self::scopes::Scopes;
use self::simula::Simula;
use crate::limits;
use crate::syntax::{self, Unit};
use crate::text::Text;

/// An expression as it was written.
type Written<'t> = &'t syntax::Expression<'t>;

/// The checked tree of `program`, unless `errors` has or gets an entry.
pub fn check<'t>(
    program: Unit<'t>,
    text: &'t Text,
    environment: &'t Environment,
    errors: &mut Vec<Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let mut checker = Checker {
        text,
        environment,
        system: environment.is_for_system(),
        errors: std::mem::take(errors),
        warnings: Vec::new(),
        scopes: Scopes::default(),
        symbols: 0,
        expressions: 0,
        nested_operators: 0,
        frame: Frame::OUTER,
        locals: Locals::default(),
        enclosing: Vec::new(),
        exports: Vec::new(),
        adapters: HashMap::new(),
        files: HashMap::new(),
        editor: None,
        large: Large::default(),
        simula: Simula::default(),
    };
    let checked = match program {
        Unit::Algol(program) => Some((checker.body(program), Vec::new(), program.span)),
        Unit::Large { program, library } => Some((checker.large_program(program, library), Vec::new(), program.span)),
        Unit::Simula(modules) => checker.simula_program(modules),
    };
    checker.report_undeclared();
    errors.append(&mut checker.errors);
    warnings.append(&mut checker.warnings);
    let name = Path::new(&text.sources()[0].name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (Checker { exports, symbols, simula, .. }, (body, classes, span)) = (checker, checked?);
    let (retains_every_frame, qualifications) = (simula.objects_see_names, simula.qualifications);
    errors.is_empty().then_some(Program {
        name,
        body,
        classes,
        qualifications,
        retains_every_frame,
        exports,
        symbols,
        span,
    })
}

struct Checker<'t> {
    text: &'t Text,
    environment: &'t Environment,
    /// Whether the unit is the MCP.
    system: bool,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    scopes: Scopes<'t>,
    /// How many have been made.
    symbols: usize,
    /// How many have been checked.
    expressions: usize,
    /// In the operands that have just been checked, the most operators that each lie inside the next.
    nested_operators: usize,
    /// That of the text being checked.
    frame: Frame,
    /// What has been found in that frame so far.
    locals: Locals,
    /// The procedures whose bodies hold the text being checked, outermost first.
    enclosing: Vec<Enclosing>,
    exports: Vec<Export>,
    /// By procedure. One may have a thousand parameters, and be passed any number of times.
    adapters: HashMap<Symbol, Rc<Adapter>>,
    /// A deck's files, by title and by whether they print.
    files: HashMap<(&'t str, bool), Symbol>,
    /// In a deck's list, the formal procedure that is given each item.
    editor: Option<Symbol>,
    large: Large<'t>,
    simula: Simula<'t>,
}

struct Enclosing {
    procedure: Symbol,
    /// Whether it is an instruction of a guest machine.
    is_instruction: bool,
    /// If it is an interpreter that runs on a guest machine, that machine's instructions.
    interpreter_on: Option<Rc<InstructionSet>>,
}

impl Checker<'_> {
    fn symbol(&mut self, name: &str, span: Span) -> Symbol {
        self.symbols += 1;
        Symbol::new(self.symbols - 1, name, span)
    }

    /// A variable of the current frame that the program cannot name.
    fn hidden_variable(&mut self, name: &str, kind: ValueType, span: Span) -> Symbol {
        let symbol = self.symbol(&format!("{}{name}", Cell::HIDDEN), span);
        self.locals.declarations.push(Declaration::Variable { symbol: symbol.clone(), kind, storage: Storage::Local });
        symbol
    }

    fn report(&mut self, error: Diagnostic) {
        if !self.has_given_up() {
            self.errors.push(error);
        }
    }

    /// Whether the program is refused, and further work could add nothing to the report.
    fn has_given_up(&self) -> bool {
        self.errors.len() >= limits::ERRORS || self.expressions > limits::CHECKED_EXPRESSIONS
    }

    /// Counts an expression that is about to be checked, and says whether the program has room for it.
    fn has_room_for(&mut self, written: Written) -> bool {
        if self.expressions == limits::CHECKED_EXPRESSIONS {
            let note = "It is compiled too many times over, as a controlled variable is for each element of its list.";
            self.error(limits::TOO_LARGE, written.span, note);
        }
        self.expressions += 1;
        self.expressions <= limits::CHECKED_EXPRESSIONS
    }

    fn error(&mut self, cause: &str, span: Span, note: impl Into<String>) {
        self.report(Diagnostic::new(cause, span).note(note));
    }

    fn warn(&mut self, cause: &str, span: Span, note: impl Into<String>) {
        if self.warnings.len() < limits::ERRORS {
            self.warnings.push(Diagnostic::new(cause, span).note(note));
        }
    }

    /// Reports an error in an expression, and gives something to stand in its place.
    fn refuse(&mut self, cause: &str, span: Span, note: impl Into<String>) -> Expression {
        self.error(cause, span, note);
        erroneous()
    }

    /// Says whether there are at most `most` of `things`, and complains if not.
    fn within_limit(&mut self, count: usize, most: usize, things: &str, span: Span) -> bool {
        if count > most {
            self.error(&format!("too many {things}"), span, format!("There are {count}, and the most is {most}."));
        }
        count <= most
    }

    /// The text at `span` on one line, cut to so many characters, as a name for the debugger to show.
    fn excerpt(&self, span: Span, most: usize) -> String {
        let text: String = self.text.slice(span).chars().take(most).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// What stands for an expression that has been complained about. It passes for anything.
fn erroneous() -> Expression {
    Expression::new(ExpressionKind::Logical(false), Type::Unspecified)
}

/// "1 subscript", "2 subscripts".
fn counted(count: usize, thing: &str) -> String {
    match count {
        0 => format!("no {thing}s"),
        1 => format!("1 {thing}"),
        _ => format!("{count} {thing}s"),
    }
}
