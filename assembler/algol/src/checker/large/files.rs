//! Files and their attributes. A file is an array of its block, in which the library keeps its attributes and its state.

use b6700_microcode::operator::ValueType;
use b6700_object::Specification;
use b6700_source::{Diagnostic, Span};
use b6700_tree::{Declaration, Expression, Primitive, Relation, StatementKind, Storage, Type};
use strum::VariantNames;

use super::arrays::{from_zero, vector};
use super::followed_by;
use super::literals::literal_text;
use crate::checker::declarations::{Pending, complete};
use crate::checker::meanings::Meaning;
use crate::checker::nodes::{contents, for_effect, logical, proper_system_call, statement_of};
use crate::checker::{Checker, Written, erroneous};
use crate::syntax::{self, ExpressionKind as Syntax, Infix, LargeExpression, Link, Name, Part};

/// The length of a file's array, which `os/large/basic/attributes.alg` lays out.
const FILE_WORDS: i64 = 72;

/// In the order of their places in a file's array. Those from `BlockSize` on are only remembered.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "UPPERCASE")]
#[rustfmt::skip]
enum Attribute {
    Kind, MaxRecSize, FrameSize, Units, #[strum(to_string = "MYUSE", serialize = "FILEUSE")] MyUse, NewFile,
    DependentSpecs, FileType, FileKind, UpdateFile, Open, Present, Resident, Available, LastRecord, NextRecord, Record,
    BlockSize, Areas, AreaSize, AreaLength, Buffers, Flexible, MinRecSize, SaveFactor, Protection, SecurityType,
    SecurityUse, IntMode, ExtMode, DependentIntMode, BlockStructure, Exclusive, BackupKind, PageSize, TrimBlanks,
    #[strum(to_string = "TITLE", serialize = "LTITLE", serialize = "FILENAME", serialize = "LFILENAME")] Title,
}

impl Attribute {
    fn ty(self) -> Type {
        use Attribute::*;
        match self {
            NewFile | DependentSpecs | UpdateFile | Open | Present | Resident | Flexible | DependentIntMode => {
                Type::Boolean
            }
            Exclusive | TrimBlanks => Type::Boolean,
            _ => Type::Integer,
        }
    }

    fn can_be_set(self) -> bool {
        use Attribute::*;
        !matches!(self, Present | Resident | Available | LastRecord | NextRecord | Record)
    }
}

/// The kinds of device. They may stand alone in a declaration, for `KIND=` and themselves.
#[rustfmt::skip]
const KINDS: &[(&str, i64)] = &[
    ("DONTCARE", 0), ("DISK", 1), ("SPO", 2), ("ODT", 2), ("REMOTE", 3), ("PRINTER", 7), ("READER", 9), ("PUNCH", 11),
    ("PACK", 17), ("DISKPACK", 17), ("TAPE", 45),
];

/// The other names for the values of attributes.
#[rustfmt::skip]
const MNEMONICS: &[(&str, i64)] = &[
    ("IN", 1), ("OUT", 2), ("IO", 3), ("WORDS", 0), ("CHARACTERS", 1),
    ("SINGLE", 0), ("HEX", 2), ("BCL", 3), ("EBCDIC", 4), ("ASCII", 5),
    ("TEMPORARY", 0), ("SAVE", 1), ("PROTECTED", 2), ("PRIVATE", 0), ("PUBLIC", 1), ("GUARDED", 2), ("SECURED", 4),
    ("FIXED", 0), ("EXTERNAL", 1), ("VARIABLE", 2), ("TERMINATED", -1),
    ("ALGOLSYMBOL", 64), ("COBOLSYMBOL", 65), ("FORTRANSYMBOL", 66), ("ESPOLSYMBOL", 72), ("DCALGOLSYMBOL", 73),
    ("JOBSYMBOL", 75), ("DMALGOLSYMBOL", 77), ("DATA", 192), ("SEQDATA", 193), ("CDATA", 197), ("TEXTDATA", 201),
];

fn number_of(name: &str, among: &[(&str, i64)]) -> Option<i64> {
    among.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, number)| number)
}

fn any_mnemonic(name: &str) -> Option<i64> {
    number_of(name, KINDS).or_else(|| number_of(name, MNEMONICS))
}

/// The file whose title an expression is, if it is one.
pub fn file_of_title(written: Written<'_>) -> Option<Written<'_>> {
    let LargeExpression::Attribute(file, name) = written.large()? else { return None };
    (name.text.parse() == Ok(Attribute::Title)).then_some(file)
}

impl<'t> Checker<'t> {
    pub(super) fn declare_large_file(
        &mut self,
        name: Name<'t>,
        attributes: &'t [syntax::Expression<'t>],
        pending: &mut Vec<Pending<'t>>,
    ) {
        let symbol = self.declare_new(name, |symbol| Meaning::Part(Part::File, symbol));
        pending.push(complete(vector(&symbol, ValueType::Real, Storage::Local, from_zero(FILE_WORDS))));
        pending.push(Box::new(move |this| {
            let [text, length] = literal_text(name.text.to_ascii_uppercase().as_bytes());
            let naming = this.library_call("nameFile", [contents(&symbol), text, length], name.span);
            let call =
                attributes.iter().map(|one| this.listed_attribute(contents(&symbol), one)).fold(naming, followed_by);
            Declaration::Preparation { call, span: name.span }
        }));
    }

    pub(in crate::checker) fn is_large_file(&self, name: Name) -> bool {
        self.text.is_large
            && matches!(
                self.find(name.text),
                Some(Meaning::Part(Part::File, _) | Meaning::Formal(_, Specification::File))
            )
    }

    /// `F(KIND=DISK, TITLE="X.")` as a statement.
    pub(in crate::checker) fn attribute_statement(
        &mut self,
        name: Name<'t>,
        attributes: &'t [syntax::Expression<'t>],
    ) -> StatementKind {
        if attributes.is_empty() {
            self.error("expected a procedure", name.span, format!("`{}` is a file.", name.text));
        }
        let mut set = |attribute: Written<'t>| {
            let file = self.named_part(name, None, Part::File);
            statement_of(for_effect(self.listed_attribute(file, attribute)), attribute.span)
        };
        StatementKind::Compound(attributes.iter().map(&mut set).collect())
    }

    /// `KIND=DISK`, or just `DISK`, or a Boolean attribute that is to be true.
    fn listed_attribute(&mut self, file: Expression, written: Written<'t>) -> Expression {
        let (name, value) = match &written.kind {
            Syntax::Chain(first, links) => match (&first.kind, &links[..]) {
                (Syntax::Identifier(name), [Link { operator: Infix::Relation(Relation::Equal), operand, .. }]) => {
                    (Some(*name), Some(operand))
                }
                _ => (None, None),
            },
            Syntax::Identifier(name) => (Some(*name), None),
            _ => (None, None),
        };
        let Some(name) = name else {
            return self.refuse(
                "expected an attribute",
                written.span,
                "Attributes are given as in `(KIND=DISK, NEWFILE)`.",
            );
        };
        if let Some(kind) = number_of(name.text, KINDS).filter(|_| value.is_none()) {
            return self.setting(file, Attribute::Kind, Expression::integer(kind), name.span);
        }
        match (self.attribute_named(name), value) {
            (None, _) => erroneous(),
            (Some(attribute), Some(value)) => self.assigned_attribute(file, attribute, name, value),
            (Some(attribute), None) if attribute.ty() == Type::Boolean => {
                self.setting(file, attribute, logical(true), name.span)
            }
            _ => self.refuse("attribute without a value", name.span, format!("Write `{}=` and its value.", name.text)),
        }
    }

    fn attribute_named(&mut self, name: Name) -> Option<Attribute> {
        let attribute = name.text.parse().ok();
        if attribute.is_none() {
            let error = Diagnostic::new(format!("the file attribute {} is not supported", name.text), name.span);
            self.report(error.suggest(name.text, Attribute::VARIANTS.iter().copied()));
        }
        attribute
    }

    fn setting(&mut self, file: Expression, attribute: Attribute, value: Expression, span: Span) -> Expression {
        self.library_call("setAttribute", [file, Expression::integer(attribute as i64), value], span)
    }

    fn assigned_attribute(
        &mut self,
        file: Expression,
        attribute: Attribute,
        name: Name,
        value: Written<'t>,
    ) -> Expression {
        if attribute == Attribute::Kind
            && matches!(value.kind, Syntax::Identifier(kind) if kind.text == "PORT" && self.find(kind.text).is_none())
        {
            return self.refuse("data communications are not supported", value.span, "Use a REMOTE or a DISK file.");
        }
        if attribute == Attribute::Title {
            return self.set_title(file, value);
        }
        if !attribute.can_be_set() {
            return self.refuse("attribute cannot be set", name.span, format!("{} can only be read.", name.text));
        }
        // A mnemonic hides a file or an array of its name, such as DISK, but not a number.
        let is_number = matches!(
            self.find_named(value),
            Some(Meaning::Variable(..) | Meaning::Formal(_, Specification::Simple(_)))
        );
        let mnemonic = if let Syntax::Identifier(name) = value.kind { any_mnemonic(name.text) } else { None };
        let value = match mnemonic.filter(|_| !is_number) {
            Some(number) => Expression::integer(number),
            None => self.value_as(value, attribute.ty(), format_args!("The value of {}", name.text)),
        };
        let value = if value.ty == Type::Boolean { value.then(Primitive::Isolate(0, 1), Type::Integer) } else { value };
        self.setting(file, attribute, value, name.span)
    }

    /// A title at a pointer ends at its first period. One in a string may have others.
    pub(super) fn set_title(&mut self, file: Expression, title: Written<'t>) -> Expression {
        if self.is_text_at_pointer(title) {
            let pointer = self.pointer(title);
            return self.library_call("takeTitle", [file, pointer], title.span);
        }
        let [text, length] = self.text_of(title);
        self.library_call("setTitle", [file, text, length], title.span)
    }

    /// The file before the dot of an attribute. A task there is refused, since its attributes belong to the real MCP.
    pub(super) fn attribute_owner(&mut self, owner: Written<'t>) -> Expression {
        let is_task = self.find_named(owner).is_some_and(|meaning| meaning.holding(ValueType::Task).is_some());
        if is_task || matches!(owner.kind, Syntax::Identifier(name) if matches!(name.text, "MYSELF" | "MYJOB")) {
            let note = "They belong to the real MCP. Only `MYSELF.STATUS := VALUE(TERMINATED)` is known.";
            return self.refuse("task attributes are not supported", owner.span, note);
        }
        self.part(owner, Part::File)
    }

    pub(super) fn set_attribute(&mut self, owner: Written<'t>, name: Name, value: Written<'t>) -> Expression {
        let is_myself = matches!(owner.kind, Syntax::Identifier(Name { text: "MYSELF", .. }));
        let terminates = matches!(value.large(), Some(LargeExpression::Mnemonic(Name { text: "TERMINATED", .. })));
        if is_myself && name.text == "STATUS" && (terminates || value.constant == Some(-1)) {
            return proper_system_call("stop", []);
        }
        let file = self.attribute_owner(owner);
        let attribute = (file.ty != Type::Unspecified).then(|| self.attribute_named(name)).flatten();
        attribute.map_or_else(erroneous, |attribute| self.assigned_attribute(file, attribute, name, value))
    }

    pub(super) fn attribute_value(&mut self, owner: Written<'t>, name: Name) -> Expression {
        let file = self.attribute_owner(owner);
        match (file.ty != Type::Unspecified).then(|| self.attribute_named(name)).flatten() {
            None => erroneous(),
            Some(Attribute::Title) => self.refuse_string(name.span),
            Some(attribute) => self
                .library_call("attributeOf", [file, Expression::integer(attribute as i64)], name.span)
                .retyped(attribute.ty()),
        }
    }

    pub(super) fn mnemonic(&mut self, name: Name) -> Option<i64> {
        let number = any_mnemonic(name.text);
        if number.is_none() {
            let known = KINDS.iter().chain(MNEMONICS).map(|&(known, _)| known);
            self.report(Diagnostic::new("unknown mnemonic", name.span).suggest(name.text, known));
        }
        number
    }
}
