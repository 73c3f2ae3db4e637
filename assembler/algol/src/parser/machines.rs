//! The declarations of machines, interpreters and microcode, and what a procedure's heading says of them.

use nom::Parser;
use nom::combinator::cut;

use super::declarations::at_qualifier;
use super::input::{Parsed, Tokens, expect, identifier, list};
use crate::syntax::{Declared, MicrocodeFile, Name, ProcedureKind};
use crate::token::{Kind, Symbol};

/// Whether a declaration begins here with one of this module's words. None of them is reserved.
pub fn begins_declaration(input: Tokens) -> bool {
    microcode_file(input).is_some()
        || ["machine", "interpreter", "instruction", "retained", "closure"].iter().any(|word| at_qualifier(input, word))
}

/// microcode declaration = "microcode" string
fn microcode_file(input: Tokens) -> Option<(Tokens, MicrocodeFile)> {
    let Kind::String(path) = &input.ahead(1).kind else { return None };
    let file = MicrocodeFile { path, span: input.ahead(1).span };
    input.next().is_word("microcode").then(|| (input.advance().advance(), file))
}

/// declaration = microcode declaration | "interpreter" identifier ";" microcode declaration
///     | "machine" identifier ":=" identifier { "," identifier ":=" identifier }
pub fn declaration(input: Tokens) -> Option<Parsed<Declared>> {
    if let Some((rest, file)) = microcode_file(input) {
        return Some(Ok((rest, Declared::Microcode(file))));
    }
    if at_qualifier(input, "machine") {
        return Some(list(machine).map(Declared::Machines).parse(input.advance()));
    }
    let (rest, name) = identifier(input.advance()).ok().filter(|_| input.next().is_word("interpreter"))?;
    let (rest, file) = microcode_file(rest.advance()).filter(|_| rest.next().is(Symbol::Semicolon))?;
    Some(Ok((rest, Declared::MicrocodedInterpreter(name, file))))
}

fn machine(input: Tokens) -> Parsed<(Name, Name)> {
    let note = "A machine starts with an interpreter, from which it has its instructions: `machine x := xinalgol`.";
    (identifier, expect(Symbol::Becomes, note), cut(identifier)).map(|(name, _, first)| (name, first)).parse(input)
}

/// The word that stands next in the place of `procedure`, if one does.
pub fn form(input: Tokens) -> Option<ProcedureKind> {
    let forms = [("interpreter", ProcedureKind::Interpreter), ("instruction", ProcedureKind::Instruction)];
    forms.into_iter().find(|(word, _)| at_qualifier(input, word)).map(|(_, form)| form)
}

/// machine part = [ "on" identifier ";" ]
pub fn machine_part(input: Tokens) -> Parsed<Option<Name>> {
    if !(input.next().is_word("on") && input.ahead(1).identifier().is_some()) {
        return Ok((input, None));
    }
    let note = "A heading ends with the machine that runs the body, as in `on x;`.";
    (identifier, expect(Symbol::Semicolon, note)).map(|(name, _)| Some(name)).parse(input.advance())
}
