//! The parts of an expression that are Simula's: attributes, texts, `this`, and the variables of catch clauses.

use b6700_inspect::text::excerpt;
use b6700_inspect::{Frame, Scope, Thrown};
use b6700_microcode::layout::FIELDS;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Field, Word};
use b6700_object::{Cell, CellKind};

use super::evaluate::{Selected, Value};
use super::path::Root;
use super::{Evaluator, Expression, Path};
use crate::error::{Error, Result};

/// The most inner blocks that are looked through for a catch clause around them.
const DEEPEST_BLOCK: usize = 32;
/// What the compiler calls the variable that holds the object of an inspect statement.
const INSPECTED: &str = "inspected";

impl<'a> Evaluator<'a> {
    /// Follows a chain of dots. Each link is evaluated once, whether it turns out to be a variable or a value.
    pub(super) fn select(&self, expression: &Expression) -> Result<Selected> {
        match expression {
            Expression::Member(operand, name) => self.member(self.select(operand)?, name),
            Expression::Partial(operand, field) => part(self.select(operand)?, *field),
            Expression::Subscripted(..) | Expression::Applied(..) => self.path(expression).map(Selected::Variable),
            Expression::Name(_) | Expression::Machine(_) | Expression::Couple(_) => {
                self.path(expression).map(Selected::Variable).or_else(|_| self.value(expression).map(Selected::Value))
            }
            _ => self.value(expression).map(Selected::Value),
        }
    }

    pub(super) fn value_of(&self, selected: &Selected) -> Result<Value> {
        match selected {
            Selected::Value(value) => Ok(*value),
            Selected::Variable(path) if path.field == Field::WHOLE || path.register().is_some() => self.contents(path),
            Selected::Variable(path) => {
                Ok(Value::Bits(path.field.of(self.contents(&Path { field: Field::WHOLE, ..path.clone() })?.bits())))
            }
        }
    }

    fn member(&self, owner: Selected, name: &str) -> Result<Selected> {
        let inspector = self.inspector;
        let field = FIELDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, field)| field);
        let declared = if let Selected::Variable(path) = &owner { path.value_type() } else { None };
        let word = match self.value_of(&owner) {
            Ok(Value::Word(word)) => Some(word),
            Err(error) if field.is_none() => return Err(error),
            _ => None,
        };
        if let Some(object) = word.and_then(|word| inspector.object(word)) {
            if let Some(path) = self.attribute(&object, name) {
                return Ok(Selected::Variable(path));
            }
            if field != Some(Word::TAG) {
                return Err(self.missing_attribute(&object, name));
            }
        } else if declared == Some(ValueType::Object) && field != Some(Word::TAG) {
            return Err(Error::usage(format!("the reference before `.{}` is none", excerpt(name, 60))));
        }
        let text = word.filter(|&word| word != Word::ZERO || declared == Some(ValueType::Text));
        match (text.and_then(|word| inspector.text(word, 0)), name.to_lowercase().as_str(), field) {
            (Some(text), "length", _) => Ok(Selected::Value(Value::Bits(text.length as u64))),
            (Some(text), "pos", _) => Ok(Selected::Value(Value::Bits(text.position))),
            (.., Some(field)) => part(owner, field),
            (Some(_), ..) => {
                Err(Error::unknown("attribute", name, []).note("Of a text, `length` and `pos` can be shown."))
            }
            (None, ..) => Err(Error::unknown("field", name, FIELDS.iter().map(|&(known, _)| known))),
        }
    }

    fn attribute(&self, object: &Frame, name: &str) -> Option<Path> {
        let cell = self.inspector.attribute(object, name)?;
        let (offset, kind) = (cell.couple.offset(), Some(cell.kind));
        Some(Path::new(Root::Cell { frame: object.id, scope: object.scope, offset, kind }))
    }

    /// The attribute of this name in an object that an inspect statement has connected. The tables do not say where such
    /// a statement ends, so this is for names that mean nothing else.
    pub(super) fn inspected(&self, name: &str) -> Option<Path> {
        let inspector = self.inspector;
        inspector.static_chain(self.frame?).find_map(|frame| {
            let cells = inspector.programs.routine(frame.scope.filter(|scope| !scope.program.is_mcp())?).cells.iter();
            let holders = cells.rev().filter(|cell| cell.name.strip_prefix(Cell::HIDDEN) == Some(INSPECTED));
            let references = holders.filter_map(|cell| inspector.word(frame.address + u32::from(cell.couple.offset())));
            references.filter_map(|word| inspector.object(word)).find_map(|object| self.attribute(&object, name))
        })
    }

    fn missing_attribute(&self, object: &Frame, name: &str) -> Error {
        let programs = self.inspector.programs;
        let Some(class) = object.scope else { return Error::unknown("attribute", name, []) };
        let is_method = |layer: Scope| {
            let mut routines = programs.object(layer.program).routines();
            routines.any(|(_, one)| one.parent == Some(layer.routine) && one.name.eq_ignore_ascii_case(name))
        };
        if programs.prefixes(class).any(is_method) {
            return super::syntax::refused_call();
        }
        let cells = programs.routine(class).cells.iter().filter(|cell| programs.is_variable(cell));
        Error::unknown("attribute", name, cells.map(|cell| cell.name.as_str()))
            .note(format!("The object is {}.", self.inspector.title(object)))
    }

    /// What `this`, `none` or `notext` is, where the program has not declared that name.
    pub(super) fn simula_constant(&self, name: &str) -> Option<Value> {
        let is_object = |frame: &Frame| frame.scope.is_some_and(|scope| self.inspector.programs.is_class(scope));
        Some(Value::Word(match name.to_lowercase().as_str() {
            "none" | "notext" => Word::ZERO,
            "this" => self.inspector.reference_to(&self.inspector.static_chain(self.frame?).find(is_object)?),
            _ => return None,
        }))
    }

    /// `$thrown`.
    pub(super) fn thrown(&self) -> Result<Value> {
        match self.inspector.thrown() {
            Some(Thrown::Object(object)) => Ok(Value::Word(self.inspector.reference_to(&object))),
            Some(Thrown::Fault(_)) => Ok(Value::Word(Word::ZERO)),
            None => Err(Error::usage("nothing is being thrown or caught").note("`break throw` stops where it is.")),
        }
    }

    /// Whether a text has the characters of a constant, or `None` if neither side is a constant.
    pub(super) fn equals_constant(&self, left: &Expression, right: &Expression) -> Option<Result<bool>> {
        let ((other, Expression::Text(constant)) | (Expression::Text(constant), other)) = (left, right) else {
            return None;
        };
        Some(self.word(other).and_then(|word| {
            let text = self.inspector.text(word, constant.len());
            let text = text.ok_or_else(|| Error::usage("only a text can be compared with characters in quotes"))?;
            Ok(text.length == constant.len() && text.characters == constant.as_bytes())
        }))
    }

    /// The bits to store in a variable of one of Simula's types. Any others could make the program misread the heap.
    pub(super) fn simula_bits(&self, wanted: ValueType, expression: &Expression) -> Result<u64> {
        let word = self.word(expression)?;
        let (fits, needed) = match wanted {
            ValueType::Character => (word.bits() <= u8::MAX.into(), "a character, such as 'a'"),
            ValueType::Text => (self.inspector.text(word, 0).is_some(), "another text, or `notext`"),
            _ => (word == Word::ZERO || self.inspector.object(word).is_some(), "an object, or `none`"),
        };
        if fits { Ok(word.bits()) } else { Err(Error::usage(format!("that variable needs {needed}"))) }
    }

    /// The cell that a name means in a frame's text. The variable of a catch clause lies in the frame around it, with
    /// those of other clauses, so it hides another of its name only while its clause is running.
    pub(super) fn cell_named(&self, frame: Frame, name: &str) -> Option<&'a Cell> {
        let (programs, Scope { program, routine }) = (self.inspector.programs, frame.scope?);
        let object = programs.object(program);
        let is_named = |cell: &&Cell| cell.kind.is_declared() && programs.is_same_name(program, &cell.name, name);
        let innermost = |is_wanted: &dyn Fn(&Cell) -> bool| {
            let last_in =
                |scope| object.cells_declared_by(scope).filter(is_named).filter(|cell| is_wanted(cell)).last();
            object.outward(routine).find_map(last_in)
        };
        let nearest = innermost(&|_| true)?;
        if nearest.kind != CellKind::Variable(ValueType::Object) {
            return Some(nearest);
        }
        let clauses: Vec<_> = programs.catch_clauses(program).filter(|clause| is_named(&clause.variable)).collect();
        if clauses.is_empty() {
            return Some(nearest);
        }
        let frames = self.inspector.frames(frame.id.stack);
        let places: Vec<_> =
            frames.iter().filter(|one| one.id <= frame.id).take(DEEPEST_BLOCK).filter_map(|one| one.place).collect();
        // Of two clauses that both hold a place, the inner one has the later cell.
        let is_in_force = |cell: &Cell| {
            let own = clauses.iter().find(|clause| std::ptr::eq(clause.variable, cell));
            own.is_none_or(|clause| places.iter().any(|place| clause.holds(place)))
        };
        innermost(&is_in_force).or(Some(nearest))
    }
}

fn part(whole: Selected, inner: Field) -> Result<Selected> {
    let path = match whole {
        Selected::Value(value) => return Ok(Selected::Value(Value::Bits(inner.of(value.bits())))),
        Selected::Variable(path) => path,
    };
    let field = inner.top().checked_add(path.field.shift()).filter(|&top| top <= path.field.top());
    let field = field.and_then(|top| Field::checked(top, inner.width()));
    Ok(Selected::Variable(Path {
        field: field.ok_or_else(|| Error::usage("that field lies outside the other"))?,
        ..path
    }))
}
