//! Objects, texts and variables, as the source would speak of them.

use b6700_microcode::layout::{FIRST_TASK_STACK, RECORD, STUFFED};
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{Cell, CellKind, Passing, RoutineKind, Specification};

use super::{Frame, FrameId, Inspector, Referent, WordLocation, value_type};
use crate::programs::Scope;
use crate::text::{excerpt, operand, quoted};

/// The most of a text that a value shows, and of a variable's name.
const SHOWN_CHARACTERS: usize = 60;
const NAME_WIDTH: usize = 40;
/// The most of a value in a list.
const VALUE_WIDTH: usize = 48;
/// The most elements of an array that get a line each.
const SHOWN_ELEMENTS: u64 = 4;

/// A variable, a parameter or an element of an array, with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedValue {
    /// Its name, with its subscript if it has one.
    pub name: String,
    /// Its value in plain words.
    pub value: String,
    /// The word that holds it or, for a whole array, its descriptor. An element that has not been made has none.
    pub location: Option<WordLocation>,
    /// The object that it refers to, or the frame on the heap that it is a closure in.
    pub target: Option<Frame>,
    /// The routine that declares it. For an object that may be a prefix.
    pub layer: Scope,
}

impl NamedValue {
    /// Its value, for a list of many. A text's own blanks are kept, unless it has to be cut.
    pub(crate) fn short_value(&self) -> String {
        if self.value.len() > VALUE_WIDTH { excerpt(&self.value, VALUE_WIDTH) } else { self.value.clone() }
    }
}

impl Inspector<'_> {
    /// A word that leads to an object, a text or saved frames: its description, and where it leads.
    pub(super) fn heap_reference(&self, word: Word) -> Option<(String, Option<WordLocation>)> {
        if word.tag() != Tag::Software {
            return None;
        }
        let text = || {
            let text = self.text(word, SHOWN_CHARACTERS)?;
            let rest = if text.length > text.characters.len() { "..." } else { "" };
            let position = if text.position > 1 { format!(" with pos {}", text.position) } else { String::new() };
            Some(format!("{}{rest}{position}", quoted(&text.characters, '"')))
        };
        let saved = || self.leads_to_saved_frames(word).then(|| "the saved frames of a detached object".to_owned());
        let description = self.object(word).map(|object| self.title(&object)).or_else(text).or_else(saved)?;
        Some((description, Some(WordLocation::Memory(word.get(RECORD) as u32))))
    }

    /// The object whose method or statements a frame is running.
    pub fn receiver(&self, frame: &Frame) -> Option<Frame> {
        let routine = self.programs.routine(frame.scope?);
        let parent = self.retained_frame(frame.parent?)?;
        let object = match routine.kind {
            RoutineKind::Procedure => parent,
            _ if !routine.is_activation() => return None,
            // A method that has its own frame on the heap runs one level further in.
            _ if self.programs.routine(parent.scope?).kind == RoutineKind::Procedure => {
                self.retained_frame(parent.parent?)?
            }
            _ => parent,
        };
        self.programs.is_class(object.scope?).then_some(object)
    }

    /// The newest frame of a stack that runs the statements of a frame on the heap.
    pub fn activation(&self, stack: u16, of: FrameId) -> Option<Frame> {
        let is_activation = |scope| self.programs.routine(scope).is_activation();
        self.frames(stack).iter().copied().find(|one| one.parent == Some(of) && one.scope.is_some_and(is_activation))
    }

    /// The cell of an object that has this name. A subclass's hides its prefix's.
    pub fn attribute(&self, object: &Frame, name: &str) -> Option<&Cell> {
        let (scope, programs) = (object.scope?, self.programs);
        let mut cells = programs.routine(scope).cells.iter();
        cells.rfind(|cell| cell.kind.is_declared() && programs.is_same_name(scope.program, &cell.name, name))
    }

    /// The parameters and variables of a frame, in order. The first few elements of an array are among them.
    pub fn named_values(&self, frame: &Frame) -> Vec<NamedValue> {
        let Some(scope) = frame.scope else { return Vec::new() };
        let cells = self.programs.routine(scope).cells.iter().filter(|cell| self.programs.is_variable(cell));
        let made = cells.filter(|cell| frame.address_of(cell.couple) <= frame.top);
        made.flat_map(|cell| self.values_of(frame, scope, cell)).collect()
    }

    fn values_of(&self, frame: &Frame, scope: Scope, cell: &Cell) -> Vec<NamedValue> {
        let location = WordLocation::Memory(frame.address_of(cell.couple));
        let (name, layer) = (excerpt(&cell.name, NAME_WIDTH), self.programs.layer_of(scope, cell.couple.offset()));
        let remark =
            |name: String, value: String| NamedValue { name, value, location: Some(location), target: None, layer };
        let value_at = |name: String, referent: Referent| {
            let word = self.fetch(referent).unwrap_or_default();
            let location = if let Referent::At(location) = referent { Some(location) } else { None };
            let value = match location.and_then(|location| self.double_text(location)) {
                Some(value) => value,
                None if word.tag() == Tag::Operand => operand(word, value_type(cell.kind)),
                None => self.meaning_in(word, None, Some(*frame)).value,
            };
            let is_closure = value_type(cell.kind) == Some(ValueType::Closure) && word.has(STUFFED);
            let target = if is_closure { self.retained_frame(FrameId::of(word)) } else { self.object(word) };
            NamedValue { name, value, location, target, layer }
        };
        let is_on_stack = frame.id.stack >= FIRST_TASK_STACK;
        match cell.kind {
            CellKind::Array { .. } | CellKind::Parameter(_, Specification::Array(_)) => {}
            // Its word is in the frame's activation, or leads to where a detached object's frames used to be.
            CellKind::Parameter(Passing::Name, _) if !is_on_stack => return vec![remark(name, "by name".to_owned())],
            _ => return vec![value_at(name, Referent::At(location))],
        }
        let Some(array) = self.array(location, cell.kind) else { return vec![remark(name, "an array".to_owned())] };
        let &[(low, Some(length @ 1..))] = &array.bounds[..] else {
            let bound = |&(low, length): &(i64, Option<u64>)| format!("{low}:{}", low + length.unwrap_or(0) as i64 - 1);
            return vec![remark(
                name,
                format!("array [{}]", array.bounds.iter().map(bound).collect::<Vec<_>>().join(", ")),
            )];
        };
        let shown = if length > SHOWN_ELEMENTS + 1 { SHOWN_ELEMENTS } else { length };
        let elements = (low..low + shown as i64)
            .filter_map(|at| Some(value_at(format!("{name}[{at}]"), self.subscript(&array, at)?)));
        let rest = format!("{name}[{}:{}]", low + shown as i64, low + length as i64 - 1);
        elements.chain((shown < length).then(|| remark(rest, "...".to_owned()))).collect()
    }
}
