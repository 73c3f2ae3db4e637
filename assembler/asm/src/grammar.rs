//! The statements of assembly. Each function parses the rule that stands above it, within one line.

use b6700_microcode::operator::ValueType;
use b6700_object::spelling::Keyword;
use b6700_object::{CellKind, Passing, Specification};
use b6700_source::{Diagnostic, Span};
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{consumed, eof, map_opt, opt, peek};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};
use nom::{Offset, Parser};

use crate::syntax::{Cell, Entry, EntryForm, Form, Heading, Instruction, Item, Operand, Parameter, Place, Statement};
use crate::token::{Parsed, Problem, count, couple, expect, literal, name, path, refuse, spaced, string, symbol, word};

const PARAMETER_FORMS: &str = "Parameters look like `x`, `integer n`, `name real x` or `name real array a`.";
const ENTRY_FORMS: &str = "A PCW is `NAME`, `entry(NAME)`, `entry(NAME, STACK, INLINE)`, `label(NAME)`, `label(NAME, LAST)` or `control(PCW)`.";

/// One file, against which slices of its text become spans.
#[derive(Clone, Copy)]
pub struct Grammar<'a> {
    pub file: u16,
    pub text: &'a str,
}

impl<'a> Grammar<'a> {
    pub fn span(self, slice: &str) -> Span {
        let start = self.text.offset(slice);
        Span::new(self.file, start..start + slice.len())
    }

    pub fn diagnostic(self, error: nom::Err<Problem>) -> Diagnostic {
        let (nom::Err::Error(problem) | nom::Err::Failure(problem)) = error else {
            unreachable!("every parser here takes a complete line")
        };
        let diagnostic = Diagnostic::new(problem.cause, self.span(problem.at));
        if problem.note.is_empty() { diagnostic } else { diagnostic.note(problem.note) }
    }

    /// label = name ":"
    pub fn label(self, input: &'a str) -> Option<(&'a str, Span)> {
        terminated(self.name(), symbol(':')).parse(input).ok()
    }

    /// The keyword that a statement starts with, if any.
    pub fn keyword(self, input: &'a str) -> Option<(&'a str, Keyword, Span)> {
        let (rest, text) = name(input).ok()?;
        Some((rest, text.parse().ok()?, self.span(text)))
    }

    /// statement = heading | "end" [name] | cells | constants | machines | ("include" | "microcode") string | "segment"
    ///     | instruction
    pub fn statement(self, input: &'a str) -> Parsed<'a, Statement> {
        let variable = |value, rest| self.cells(CellKind::Variable(value), rest);
        let (rest, statement) = match self.keyword(input) {
            None => self.instruction(input)?,
            Some((rest, keyword, span)) => match keyword {
                Keyword::End => opt(self.name()).map(Statement::End).parse(rest)?,
                Keyword::Integer => variable(ValueType::Integer, rest)?,
                Keyword::Real => variable(ValueType::Real, rest)?,
                Keyword::Boolean => variable(ValueType::Boolean, rest)?,
                Keyword::Word => variable(ValueType::Word, rest)?,
                Keyword::String => self.cells(CellKind::String, rest)?,
                Keyword::Label => self.cells(CellKind::Label, rest)?,
                Keyword::Constant => self.constants(rest)?,
                Keyword::Include => expect("a file name in quotes", "", string).map(Statement::Include).parse(rest)?,
                Keyword::Microcode => {
                    expect("a file name in quotes", "", string).map(Statement::Microcode).parse(rest)?
                }
                Keyword::Machine => self.machines(rest)?,
                Keyword::Segment => (rest, Statement::Items(vec![Item::Segment])),
                _ => self.heading(Heading::new(keyword, span), rest)?,
            },
        };
        let boundary = spaced(alt((eof.map(drop), peek(one_of(";%")).map(drop))));
        let note = "Statements are parted by `;` or a new line, and a comment starts with `%`.";
        let (rest, ()) = expect("the end of the statement", note, boundary)(rest)?;
        Ok((rest, statement))
    }

    /// heading = ("program" | "system") name attributes
    ///         | ("procedure" | "interpreter" | "adapter" | "switch") name [parameters] attributes
    ///         | "instruction" name [name {"," name}] parameters attributes
    ///         | ("block" | "thunk") name attributes
    ///         | "begin" [name]
    fn heading(self, mut heading: Heading, input: &'a str) -> Parsed<'a, Statement> {
        let mut rest;
        if heading.keyword == Keyword::Begin {
            (rest, heading.name) = opt(self.name()).parse(input)?;
        } else {
            (rest, heading.name) = expect("a name", "", self.name()).map(Some).parse(input)?;
            if heading.keyword == Keyword::Instruction {
                (rest, heading.inline) = many0(terminated(self.name(), opt(symbol(',')))).parse(rest)?;
                let note = "The inline operands come first, then those on the stack: `instruction addk k (x)`.";
                (rest, heading.parameters) = expect("`(`", note, |input| self.parameters(input))(rest)?;
            } else if matches!(
                heading.keyword,
                Keyword::Procedure | Keyword::Interpreter | Keyword::Adapter | Keyword::Switch | Keyword::Class
            ) {
                (rest, heading.parameters) =
                    opt(|input| self.parameters(input)).map(Option::unwrap_or_default).parse(rest)?;
            }
            (rest, ()) = self.attributes(&mut heading, rest)?;
        }
        heading.span = heading.name.map_or(heading.span, |name| heading.span.to(name));
        Ok((rest, Statement::Heading(heading)))
    }

    /// attributes = {place | "bare" | "on" name}
    fn attributes(self, heading: &mut Heading, mut rest: &'a str) -> Parsed<'a, ()> {
        let has_cell = !matches!(heading.keyword, Keyword::Program | Keyword::System);
        loop {
            if let Ok((after, _)) = word("bare").parse(rest) {
                (rest, heading.bare) = (after, true);
            } else if let Ok((after, _)) = word("on").parse(rest) {
                (rest, heading.machine) = expect("a machine", "", self.name()).map(Some).parse(after)?;
            } else if has_cell && heading.at.is_none() && word("at").parse(rest).is_ok() {
                (rest, heading.at) = self.place(rest)?;
            } else {
                return Ok((rest, ()));
            }
        }
    }

    /// place = "at" couple
    fn place(self, input: &'a str) -> Parsed<'a, Option<Place>> {
        let place = preceded(word("at"), expect("a couple", "Say where the cell is, as in `at [2,3]`.", couple));
        opt(place.map(|(text, couple)| Place { couple, span: self.span(text) })).parse(input)
    }

    /// parameters = "(" [parameter {"," parameter}] ")"
    fn parameters(self, input: &'a str) -> Parsed<'a, Vec<Parameter>> {
        let (rest, _) = symbol('(')(input)?;
        let none = symbol(')').map(|_| Vec::new());
        let some =
            terminated(|input| list(|input| self.parameter(input), input), expect("`,` or `)`", "", symbol(')')));
        alt((none, some)).parse(rest)
    }

    /// parameter = ["name"] [specification] name
    fn parameter(self, input: &'a str) -> Parsed<'a, Parameter> {
        let classify = |words: Vec<&str>| {
            let (name, before) = words.split_last()?;
            let before: Vec<_> = before.iter().map(|word| word.to_ascii_lowercase()).collect();
            let before: Vec<_> = before.iter().map(String::as_str).collect();
            let (passing, before) = match before.as_slice() {
                ["name", before @ ..] => (Passing::Name, before),
                before => (Passing::Value, before),
            };
            Some(Parameter { name: self.span(name), passing, specification: specification(before)? })
        };
        expect("a parameter", PARAMETER_FORMS, map_opt(many1(name), classify))(input)
    }

    /// cells = (type | "string" | "label") cell {"," cell}
    /// cell  = name [place | "=" operand]
    fn cells(self, kind: CellKind, input: &'a str) -> Parsed<'a, Statement> {
        if let Ok((_, (text, _))) = (alt((word("procedure"), word("array"))), name).parse(input)
            && (name, word("at"), symbol('[')).parse(input).is_err()
        {
            let note = "A procedure has no type: it returns a value by RETN. An array comes from the MCP, as a `word`.";
            return refuse(text, "an ALGOL declaration in assembly", note);
        }
        let cell = |input| {
            let (rest, name) = expect("a name", "", self.name())(input)?;
            let (rest, at) = self.place(rest)?;
            let initial = preceded(symbol('='), expect("a value", "", |input| self.operand(input)));
            let (rest, initial) = opt(initial).parse(rest)?;
            Ok((rest, Item::Cell(Box::new(Cell { name, kind, at, initial }))))
        };
        list(cell, input).map(|(rest, items)| (rest, Statement::Items(items)))
    }

    /// constants = "constant" name "=" literal {"," name "=" literal}
    fn constants(self, input: &'a str) -> Parsed<'a, Statement> {
        let note = "A constant is declared as in `constant limit = 10`.";
        let parts =
            (expect("a name", note, self.name()), expect("`=`", note, symbol('=')), expect("a literal", note, literal));
        let constant = parts.map(|(name, _, value)| Item::Constant(name, value));
        list(constant, input).map(|(rest, items)| (rest, Statement::Items(items)))
    }

    /// machines = "machine" name "=" name {"," name "=" name}
    fn machines(self, input: &'a str) -> Parsed<'a, Statement> {
        let note = "A machine starts with an interpreter, as in `machine x = xinassembly`.";
        let name = |what| expect(what, note, self.name());
        let machine = (name("a name"), expect("`=`", note, symbol('=')), name("an interpreter"));
        list(machine.map(|(name, _, first)| Item::Machine(name, first)), input)
            .map(|(rest, items)| (rest, Statement::Items(items)))
    }

    /// instruction = (name | couple) [operand {[","] operand}]
    fn instruction(self, input: &'a str) -> Parsed<'a, Statement> {
        let operator = alt((name.map(|text| (text, None)), couple.map(|(text, couple)| (text, Some(couple)))));
        let (rest, (operator, couple)) = expect("an operator, a label or a declaration", "", operator)(input)?;
        let operand = |input| self.operand(input);
        let further = alt((preceded(symbol(','), expect("an operand", "", operand)), operand));
        let (rest, operands) = opt((operand, many0(further))).parse(rest)?;
        let operands = operands.into_iter().flat_map(|(first, further)| [first].into_iter().chain(further)).collect();
        let instruction = Instruction { operator: self.span(operator), couple, operands };
        Ok((rest, Statement::Items(vec![Item::Instruction(instruction)])))
    }

    /// operand = couple | literal | "control" "(" (entry | path) ")" | entry | path
    fn operand(self, input: &'a str) -> Parsed<'a, Operand> {
        let declared = path.map(|path| Entry { path: self.span(path), form: EntryForm::Declared, control: false });
        let inner = expect("a PCW", ENTRY_FORMS, alt((|input| self.entry(input), declared)));
        let control = (word("control"), symbol('('), inner, expect("`)`", ENTRY_FORMS, symbol(')')))
            .map(|(_, _, entry, _)| Entry { control: true, ..entry });
        let form = alt((
            couple.map(|(_, couple)| Form::Couple(couple)),
            literal.map(Form::Literal),
            alt((control, |input| self.entry(input))).map(|entry| Form::Entry(Box::new(entry))),
            path.map(|_| Form::Name),
        ));
        spaced(consumed(form)).map(|(text, form)| Operand { span: self.span(text), form }).parse(input)
    }

    /// entry = "entry" "(" path ["," count "," count] ")" | "label" "(" path ["," count] ")"
    fn entry(self, input: &'a str) -> Parsed<'a, Entry> {
        let (rest, keyword) = terminated(alt((word("entry"), word("label"))), symbol('(')).parse(input)?;
        let (rest, path) = expect("a name", ENTRY_FORMS, path)(rest)?;
        let next = || preceded(symbol(','), count);
        let (rest, form) = if keyword.eq_ignore_ascii_case("label") {
            opt(next()).map(|last_cell| EntryForm::Label { last_cell }).parse(rest)?
        } else {
            let shape = (next(), next()).map(|(stack, inline)| EntryForm::Instruction { stack, inline });
            opt(shape).map(|shape| shape.unwrap_or(EntryForm::Declared)).parse(rest)?
        };
        let (rest, _) = expect("`)`", ENTRY_FORMS, symbol(')'))(rest)?;
        Ok((rest, Entry { path: self.span(path), form, control: false }))
    }

    fn name(self) -> impl Parser<&'a str, Output = Span, Error = Problem<'a>> {
        name.map(move |text| self.span(text))
    }
}

/// element {"," element}, where an element says for itself what is wrong with it.
fn list<'a, T>(element: impl Parser<&'a str, Output = T, Error = Problem<'a>>, input: &'a str) -> Parsed<'a, Vec<T>> {
    nom::multi::separated_list1(symbol(','), element).parse(input)
}

/// specification = type | [type] "array" | [type] "procedure" | "label" | "switch" | "string" | "file" | "format" |
/// "list"
fn specification(words: &[&str]) -> Option<Specification> {
    Some(match *words {
        [] => Specification::Unspecified,
        ["label"] => Specification::Label,
        ["switch"] => Specification::Switch,
        ["string"] => Specification::String,
        ["file"] => Specification::File,
        ["format"] => Specification::Format,
        ["list"] => Specification::List,
        ["array"] => Specification::Array(ValueType::Real),
        ["procedure"] => Specification::Procedure(None),
        [value] => Specification::Simple(value.parse().ok()?),
        [element, "array"] => Specification::Array(element.parse().ok()?),
        [result, "procedure"] => Specification::Procedure(Some(result.parse().ok()?)),
        _ => return None,
    })
}
