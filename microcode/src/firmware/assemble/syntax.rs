//! The grammar of one line of microcode. Names stay as slices of the source, so that errors can point at them.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till};
use nom::character::complete::{char, digit1, hex_digit1, space0};
use nom::combinator::{consumed, cut, eof, map_opt, opt, recognize, rest, value, verify};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::multi::{many0, separated_list0};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{Finish, Parser};

use crate::microword::{Alu, Relation};
use crate::operator::{Inline, InlineOperand, StackOperand, ValueType};
use crate::word::Field;

/// What a line holds, apart from its comment.
pub enum Line<'a> {
    Include(&'a str),
    Constant(&'a str, Term<'a>),
    Field(&'a str, Field),
    Operator(Heading<'a>),
    Description(&'a str),
    /// Either part may be missing. Each clause comes with its text.
    Microword(Option<&'a str>, Vec<(&'a str, Clause<'a>)>),
}

pub struct Heading<'a> {
    pub name: &'a str,
    pub private: bool,
    pub everywhere: bool,
    pub inline: Vec<InlineOperand>,
    pub takes: Vec<StackOperand>,
    pub leaves: Vec<StackOperand>,
}

/// A register, a field of one or a constant, with its text.
#[derive(Clone)]
pub struct Term<'a> {
    pub text: &'a str,
    pub atom: Atom<'a>,
    pub field: Option<FieldName<'a>>,
}

#[derive(Clone)]
pub enum Atom<'a> {
    Number(u64),
    Name(&'a str),
    /// `D[name.field]`
    Display(&'a str, Option<FieldName<'a>>),
}

#[derive(Clone, Copy)]
pub enum FieldName<'a> {
    Named(&'a str),
    Bits(Field),
}

pub enum Address<'a> {
    /// A base, and perhaps an offset.
    Sum(Term<'a>, Option<(Sign, Term<'a>)>),
    Couple(&'a str),
}

#[derive(Clone, Copy)]
pub enum Sign {
    Plus,
    Minus,
}

pub enum Clause<'a> {
    Move(Term<'a>, Term<'a>),
    Compute(Term<'a>, Alu, Term<'a>, Option<Term<'a>>),
    Read(Term<'a>, Address<'a>),
    Write(Address<'a>, Term<'a>),
    Fetch(Term<'a>),
    Input(Term<'a>, Address<'a>),
    Output(Address<'a>, Term<'a>),
    Load(Term<'a>, Term<'a>),
    Sleep,
    Dispatch,
    Go(Jump<'a>),
    Table(&'a str, Term<'a>),
    If(Test<'a>),
}

pub struct Test<'a> {
    pub tested: Term<'a>,
    pub relation: Relation,
    /// Zero if there is none.
    pub against: Option<Term<'a>>,
    pub then: Jump<'a>,
    /// The next microword if there is none.
    pub otherwise: Option<Jump<'a>>,
}

#[derive(Clone, Copy)]
pub enum Jump<'a> {
    Goto(&'a str),
    Call(&'a str),
    Return,
    Done,
}

/// Where a line went wrong, and what belonged there.
pub struct Unexpected<'a> {
    pub rest: &'a str,
    pub wanted: Option<&'static str>,
}

impl<'a> ParseError<&'a str> for Unexpected<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Unexpected { rest, wanted: None }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> ContextError<&'a str> for Unexpected<'a> {
    fn add_context(_: &'a str, wanted: &'static str, other: Self) -> Self {
        Unexpected { wanted: other.wanted.or(Some(wanted)), ..other }
    }
}

type Parsed<'a, T> = nom::IResult<&'a str, T, Unexpected<'a>>;

trait Rule<'a, T>: Parser<&'a str, Output = T, Error = Unexpected<'a>> {}
impl<'a, T, P: Parser<&'a str, Output = T, Error = Unexpected<'a>>> Rule<'a, T> for P {}

/// line = (declaration | description | microword) ["%" comment]
pub fn line(text: &str) -> Result<Line<'_>, Unexpected<'_>> {
    let end = expect("`;` or the end of the line", preceded(space0, alt((eof, preceded(char('%'), rest)))));
    let body = alt((declaration, heading.map(Line::Operator), string.map(Line::Description), microword));
    let parsed = terminated(body, end).parse(text).finish();
    parsed.map(|(_, line)| line).map_err(|error| Unexpected { rest: error.rest.trim_start(), ..error })
}

fn expect<'a, T>(wanted: &'static str, rule: impl Rule<'a, T>) -> impl Rule<'a, T> {
    cut(context(wanted, rule))
}

fn symbol<'a>(text: &'static str) -> impl Rule<'a, &'a str> {
    preceded(space0, tag(text))
}

fn keyword<'a>(word: &'static str) -> impl Rule<'a, &'a str> {
    verify(name, move |found: &str| found.eq_ignore_ascii_case(word))
}

/// This works on bytes for speed: every run assembles the firmware, and nearly every rule begins with a name.
fn name(input: &str) -> Parsed<'_, &str> {
    let start = &input[input.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
    if !start.bytes().next().is_some_and(|byte| byte.is_ascii_alphabetic()) {
        return Err(nom::Err::Error(Unexpected { rest: start, wanted: None }));
    }
    let (name, rest) =
        start.split_at(start.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count());
    Ok((rest, name))
}

/// label = ["."] name
fn label(input: &str) -> Parsed<'_, &str> {
    preceded(space0, recognize((opt(char('.')), name))).parse(input)
}

fn string(input: &str) -> Parsed<'_, &str> {
    delimited(symbol("\""), take_till(|c| c == '"'), expect("a closing `\"`", char('"'))).parse(input)
}

/// number = ["-"] (digits | "0x" hex digits | "0b" binary digits)
fn number(input: &str) -> Parsed<'_, u64> {
    let radix = |radix| move |digits| u64::from_str_radix(digits, radix).ok();
    let magnitude = alt((
        map_opt(preceded(tag_no_case("0x"), hex_digit1), radix(16)),
        map_opt(preceded(tag_no_case("0b"), digit1), radix(2)),
        map_opt(digit1, radix(10)),
    ));
    let signed = (opt(char('-')), magnitude).map(|(minus, n)| if minus.is_some() { n.wrapping_neg() } else { n });
    preceded(space0, signed).parse(input)
}

/// bits = "[" top ":" width "]"
fn bits(input: &str) -> Parsed<'_, Field> {
    let field = |(top, width)| Field::checked(u8::try_from(top).ok()?, u8::try_from(width).ok()?);
    let inside = map_opt(terminated(separated_pair(number, symbol(":"), number), symbol("]")), field);
    preceded(symbol("["), expect("`top:width]`, within bits 63 to 0", inside)).parse(input)
}

/// field = "." (name | bits)
fn field(input: &str) -> Parsed<'_, FieldName<'_>> {
    preceded(char('.'), expect("a field", alt((name.map(FieldName::Named), bits.map(FieldName::Bits))))).parse(input)
}

/// term = (number | bits | "D" "[" name [field] "]" | name) [field]
fn term(input: &str) -> Parsed<'_, Term<'_>> {
    let level = terminated((name, opt(field)), symbol("]")).map(|(name, field)| Atom::Display(name, field));
    let display =
        preceded((keyword("D"), symbol("[")), expect("a register that holds a level (or write D0 to D31)", level));
    let mask = bits.map(|field| Atom::Number(field.put(0, u64::MAX)));
    let atom = alt((number.map(Atom::Number), mask, display, name.map(Atom::Name)));
    let term = consumed((atom, opt(field))).map(|(text, (atom, field))| Term { text, atom, field });
    preceded(space0, term).parse(input)
}

fn needed_term(input: &str) -> Parsed<'_, Term<'_>> {
    expect("a register or a constant", term).parse(input)
}

/// declaration = "include" string | "constant" name "=" term | "field" name "=" bits
fn declaration(input: &str) -> Parsed<'_, Line<'_>> {
    let named = || terminated(expect("a name", name), expect("`=`", symbol("=")));
    alt((
        preceded(keyword("include"), expect("a file name in quotes", string)).map(Line::Include),
        preceded(keyword("constant"), (named(), needed_term)).map(|(name, term)| Line::Constant(name, term)),
        preceded(keyword("field"), (named(), expect("`[top:width]`", bits)))
            .map(|(name, bits)| Line::Field(name, bits)),
    ))
    .parse(input)
}

/// heading = {"private" | "everywhere"} "operator" name [kind name {"," kind name}] "(" operands "->" operands ")"
fn heading(input: &str) -> Parsed<'_, Heading<'_>> {
    let marks = many0(alt((keyword("private"), keyword("everywhere"))));
    let (input, marks) = terminated(marks, keyword("operator")).parse(input)?;
    let kind = map_opt(name, |kind| kind.parse::<Inline>().ok());
    let inline =
        (kind, expect("the operand's name", name)).map(|(kind, name)| InlineOperand { name: name.into(), kind });
    let (input, (name, inline, takes, leaves)) = (
        expect("the operator's name", name),
        separated_list0(symbol(","), inline),
        preceded(expect("a stack picture, such as `(b, a -> sum)`", symbol("(")), stack_operands),
        delimited(expect("`->`", symbol("->")), stack_operands, expect("`)`", symbol(")"))),
    )
        .parse(input)?;
    let is_marked = |word| marks.iter().any(|mark| mark.eq_ignore_ascii_case(word));
    let (private, everywhere) = (is_marked("private"), is_marked("everywhere"));
    Ok((input, Heading { name, private, everywhere, inline, takes, leaves }))
}

/// operands = [[type] name {"," [type] name}]
fn stack_operands(input: &str) -> Parsed<'_, Vec<StackOperand>> {
    let typed = (map_opt(name, |kind| kind.parse::<ValueType>().ok()), name);
    let operand = alt((typed, name.map(|name| (ValueType::Real, name))));
    separated_list0(symbol(","), operand.map(|(kind, name)| StackOperand { name: name.into(), kind })).parse(input)
}

/// microword = [label ":"] [clause {";" clause} [";"]]
fn microword(input: &str) -> Parsed<'_, Line<'_>> {
    let colon = (symbol(":"), nom::combinator::not(char('=')));
    let clauses = terminated(separated_list0(symbol(";"), preceded(space0, consumed(clause))), opt(symbol(";")));
    (opt(terminated(label, colon)), clauses).map(|(label, clauses)| Line::Microword(label, clauses)).parse(input)
}

/// clause = "sleep" | "dispatch" | "goto" label "+" term | jump | test | output | transfer
fn clause(input: &str) -> Parsed<'_, Clause<'_>> {
    let table = (preceded(keyword("goto"), label), preceded(symbol("+"), needed_term));
    alt((
        keyword("sleep").map(|_| Clause::Sleep),
        keyword("dispatch").map(|_| Clause::Dispatch),
        table.map(|(label, index)| Clause::Table(label, index)),
        jump.map(Clause::Go),
        test,
        output,
        transfer,
    ))
    .parse(input)
}

/// jump = "goto" label | "call" label | "return" | "done"
fn jump(input: &str) -> Parsed<'_, Jump<'_>> {
    alt((
        preceded(keyword("goto"), expect("a label", label)).map(Jump::Goto),
        preceded(keyword("call"), expect("a label", label)).map(Jump::Call),
        value(Jump::Return, keyword("return")),
        value(Jump::Done, keyword("done")),
    ))
    .parse(input)
}

/// test = "if" ("not" term | term [relation term]) jump ["else" jump]
fn test(input: &str) -> Parsed<'_, Clause<'_>> {
    let relation = alt((
        value(Relation::Unequal, symbol("!=")),
        value(Relation::AtMost, symbol("<=")),
        value(Relation::AtLeast, symbol(">=")),
        value(Relation::Equal, symbol("=")),
        value(Relation::Less, symbol("<")),
        value(Relation::Greater, symbol(">")),
    ));
    let condition = alt((
        preceded(keyword("not"), needed_term).map(|term| (term, Relation::Equal, None)),
        (needed_term, opt((relation, needed_term))).map(|(term, rest)| match rest {
            Some((relation, other)) => (term, relation, Some(other)),
            None => (term, Relation::Unequal, None),
        }),
    ));
    let needed_jump = || expect("`goto`, `call`, `return` or `done`", jump);
    (preceded(keyword("if"), condition), needed_jump(), opt(preceded(keyword("else"), needed_jump())))
        .map(|((tested, relation, against), then, otherwise)| {
            Clause::If(Test { tested, relation, against, then, otherwise })
        })
        .parse(input)
}

/// address = "[" ("couple" name | term [("+" | "-") term]) "]"
fn address(input: &str) -> Parsed<'_, Address<'_>> {
    let offset = (alt((value(Sign::Plus, symbol("+")), value(Sign::Minus, symbol("-")))), needed_term);
    let sum = (needed_term, opt(offset)).map(|(base, offset)| Address::Sum(base, offset));
    let inside = alt((preceded(keyword("couple"), name).map(Address::Couple), sum));
    delimited(symbol("["), inside, expect("`]`", symbol("]"))).parse(input)
}

fn becomes(input: &str) -> Parsed<'_, &str> {
    expect("`:=`", symbol(":=")).parse(input)
}

/// output = ("M" | "port") address ":=" term | "microstore" "[" term "]" ":=" "M" "[" term "]"
fn output(input: &str) -> Parsed<'_, Clause<'_>> {
    let stored = || separated_pair(address, becomes, needed_term);
    let subscript = || delimited(symbol("["), term, symbol("]"));
    let load = expect("`[address] := M[address]`", separated_pair(subscript(), (becomes, keyword("M")), subscript()));
    alt((
        preceded(keyword("M"), stored()).map(|(address, data)| Clause::Write(address, data)),
        preceded(keyword("port"), stored()).map(|(address, data)| Clause::Output(address, data)),
        preceded(keyword("microstore"), load).map(|(to, from)| Clause::Load(to, from)),
    ))
    .parse(input)
}

/// transfer = term ":=" (("M" | "port") address | "syllable" | unary term | term [binary term])
fn transfer(input: &str) -> Parsed<'_, Clause<'_>> {
    let (input, to) = terminated(term, becomes).parse(input)?;
    let to = || to.clone();
    let unary = alt((
        value(Alu::Zeros, keyword("zeros")),
        value(Alu::Surplus, keyword("surplus")),
        value(Alu::Bits, keyword("bits")),
        value(Alu::Ones, keyword("ones")),
    ));
    alt((
        preceded(keyword("M"), address).map(|address| Clause::Read(to(), address)),
        preceded(keyword("port"), address).map(|address| Clause::Input(to(), address)),
        keyword("syllable").map(|_| Clause::Fetch(to())),
        (unary, needed_term).map(|(alu, left)| Clause::Compute(to(), alu, left, None)),
        (needed_term, opt((binary, needed_term))).map(|(left, rest)| match rest {
            Some((alu, right)) => Clause::Compute(to(), alu, left, Some(right)),
            None => Clause::Move(to(), left),
        }),
    ))
    .parse(input)
}

fn binary(input: &str) -> Parsed<'_, Alu> {
    let spelling = alt((name, symbol("<<"), symbol(">>"), symbol("+"), symbol("-"), symbol("*"), symbol("/")));
    map_opt(spelling, |spelling: &str| {
        Some(match spelling.to_ascii_lowercase().as_str() {
            "+" => Alu::Add,
            "-" => Alu::Subtract,
            "and" => Alu::And,
            "or" => Alu::Or,
            "xor" => Alu::Xor,
            "without" => Alu::Without,
            "signed" => Alu::Signed,
            "<<" => Alu::Left,
            ">>" => Alu::Right,
            "rotated" => Alu::Rotated,
            "scaled" => Alu::Scaled,
            "rounded" => Alu::Rounded,
            "min" => Alu::Min,
            "*" => Alu::Multiply,
            "high" => Alu::High,
            "/" => Alu::Divide,
            "mod" => Alu::Remainder,
            _ => return None,
        })
    })
    .parse(input)
}
