//! Choosing the names that a disassembly uses.
//!
//! The debug tables hold names as the source had them: repeated, hidden by inner ones, or not names at all. Here each
//! gets a spelling that assembly accepts and that differs from every other in sight, so nothing is ever hidden.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use b6700_microcode::code::Couple;

use crate::builder::EntryForm;
use crate::decode::{Decoded, Instruction};
use crate::imports::Shape;
use crate::object::Object;
use crate::spelling::{continues_name, is_operator_name, starts_name};
use crate::tables::{ArrayPart, Cell, CellKind, Location, RoutineId, RoutineKind, children};

/// A name is repeated at each use, so a longer one is cut.
const MAX_NAME_CHARACTERS: usize = 64;
/// A longer string is declared once, as a constant.
const MAX_INLINE_TEXT_BYTES: usize = 120;

/// How many operands an instruction procedure takes from the stack, and how many follow it in the code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct OperandCounts {
    pub stack: u16,
    pub inline: u16,
}

/// What one routine is called, and all that it declares.
#[derive(Default)]
pub(crate) struct Scope {
    pub name: String,
    /// The cell of the enclosing frame that holds the routine's PCW, and so shares its name.
    pub cell: Option<Couple>,
    /// Both are zero unless it is an instruction procedure.
    pub operands: OperandCounts,
    pub children: Vec<RoutineId>,
    /// The parameters that the heading lists, from the first cell on.
    pub parameters: u16,
    pub cells: BTreeMap<u16, String>,
    pub labels: BTreeMap<Location, String>,
}

/// The names of a whole unit.
pub(crate) struct Names {
    pub scopes: Vec<Scope>,
    /// The long strings, by pool and word.
    pub texts: BTreeMap<(u16, u16), String>,
}

impl Names {
    pub fn new(object: &Object, segments: &[Vec<Instruction>]) -> Names {
        let inner = children(object.routines().map(|(_, routine)| routine.parent));
        let mut namer = Namer {
            object,
            scopes: inner.into_iter().map(|children| Scope { children, ..Scope::default() }).collect(),
            destinations: vec![BTreeSet::new(); object.routines().len()],
            in_sight: HashSet::new(),
            operators: HashSet::new(),
            suffixes: HashMap::new(),
            claimed: Vec::new(),
        };
        for import in object.imports() {
            match import.shape {
                Shape::Operator { .. } => namer.operators.insert(import.name.to_ascii_uppercase()),
                _ => namer.in_sight.insert(import.name.clone()),
            };
        }
        let long_texts = namer.survey(segments);
        let texts = long_texts.into_iter().map(|text| (text, namer.numbered("text"))).collect();
        namer.scopes[RoutineId::OUTER.index()].name = identifier(object.name(), "main");
        namer.name_tree(RoutineId::OUTER);
        Names { scopes: namer.scopes, texts }
    }

    pub fn scope(&self, routine: RoutineId) -> &Scope {
        &self.scopes[routine.index()]
    }
}

/// Whether a PCW is written with its routine's name, and not a label's.
pub(crate) fn names_routine(object: &Object, routine: RoutineId, location: Location, form: EntryForm) -> bool {
    let is_label = matches!(form, EntryForm::Label { .. });
    !is_label && routine != RoutineId::OUTER && location == object.routine(routine).entry()
}

struct Namer<'o> {
    object: &'o Object,
    scopes: Vec<Scope>,
    /// For each routine, the places that need a label.
    destinations: Vec<BTreeSet<Location>>,
    in_sight: HashSet<String>,
    /// In capitals, since an operator may be written in any case.
    operators: HashSet<String>,
    /// The last number put after each stem. It never goes back, so a search for a free name never starts over.
    suffixes: HashMap<String, u32>,
    /// The names in sight that routines declare, outermost first.
    claimed: Vec<String>,
}

impl Namer<'_> {
    /// Notes where labels are needed and the operands of each instruction procedure. Returns the long strings.
    fn survey(&mut self, segments: &[Vec<Instruction>]) -> BTreeSet<(u16, u16)> {
        let mut long_texts = BTreeSet::new();
        for (segment, instructions) in (0..).zip(segments) {
            let operands = instructions.iter().flat_map(|one| one.operands.iter().map(|&each| (one.routine, each)));
            for (from, operand) in operands {
                match operand {
                    Decoded::Target(position) => {
                        self.destinations[from.index()].insert(Location { segment, position });
                    }
                    Decoded::Entry { location, routine, form, .. } => {
                        if !names_routine(self.object, routine, location, form) {
                            self.destinations[routine.index()].insert(location);
                        } else if let EntryForm::Instruction { stack, inline } = form
                            && self.object.routine(routine).kind == RoutineKind::Instruction
                        {
                            self.scopes[routine.index()].operands = OperandCounts { stack, inline };
                        }
                    }
                    Decoded::Text { pool, word } => {
                        if self.object.text_words(pool, word).is_some_and(|(bytes, _)| bytes > MAX_INLINE_TEXT_BYTES) {
                            long_texts.insert((pool, word));
                        }
                    }
                    Decoded::Couple(..) | Decoded::Number(_) | Decoded::Literal(_) => {}
                }
            }
        }
        long_texts
    }

    /// Names all that a routine declares, then all inside it, and takes those names out of sight again.
    fn name_tree(&mut self, id: RoutineId) {
        let outer_names = self.claimed.len();
        let children = self.scopes[id.index()].children.clone();
        children.iter().for_each(|&child| self.name_routine(child));
        let labels = self.name_written_labels(id);
        self.name_parameters(id);
        self.name_cells(id, labels);
        for location in std::mem::take(&mut self.destinations[id.index()]) {
            if !self.scopes[id.index()].labels.contains_key(&location) {
                let name = self.numbered("L");
                self.scopes[id.index()].labels.insert(location, name);
            }
        }
        children.iter().for_each(|&child| self.name_tree(child));
        for name in self.claimed.drain(outer_names..) {
            self.in_sight.remove(&name);
        }
    }

    fn name_routine(&mut self, id: RoutineId) {
        let routine = self.object.routine(id);
        let kind = routine.kind.to_string();
        let stem = identifier(&routine.name, &kind);
        self.scopes[id.index()].name = match routine.kind {
            RoutineKind::Thunk => self.numbered(&kind),
            RoutineKind::Block if stem == kind => self.numbered(&kind),
            RoutineKind::Adapter if !stem.contains(&kind) => self.claim(&format!("{stem}_{kind}")),
            RoutineKind::Instruction => loop {
                let name = self.claim(&stem);
                if is_operator_name(&name) && self.operators.insert(name.to_ascii_uppercase()) {
                    break name;
                }
            },
            _ => self.claim(&stem),
        };
    }

    /// Returns the new name of each label, by its name in the source.
    fn name_written_labels(&mut self, id: RoutineId) -> HashMap<String, String> {
        let mut renamed = HashMap::new();
        for label in &self.object.routine(id).labels {
            if !self.scopes[id.index()].labels.contains_key(&label.location) {
                let name = self.claim(&identifier(&label.name, "label"));
                self.scopes[id.index()].labels.insert(label.location, name.clone());
                renamed.entry(label.name.clone()).or_insert(name);
            }
        }
        renamed
    }

    fn name_parameters(&mut self, id: RoutineId) {
        let routine = self.object.routine(id);
        let offsets = Couple::FIRST_CELL..=Couple::MAX_OFFSET;
        let is_parameter =
            |offset| routine.cell(offset).is_some_and(|cell| matches!(cell.kind, CellKind::Parameter(..)));
        let OperandCounts { stack, inline } = self.scopes[id.index()].operands;
        let count = match routine.kind {
            RoutineKind::Instruction => stack + inline,
            RoutineKind::Program | RoutineKind::Block | RoutineKind::Thunk => 0,
            _ => offsets.clone().take_while(|&offset| is_parameter(offset)).count() as u16,
        };
        self.scopes[id.index()].parameters = count;
        for offset in offsets.take(count.into()) {
            let name = self.claim(&routine.cell(offset).map_or("operand".to_owned(), cell_stem));
            self.scopes[id.index()].cells.insert(offset, name);
        }
    }

    fn name_cells(&mut self, id: RoutineId, mut labels: HashMap<String, String>) {
        for cell in &self.object.routine(id).cells {
            let offset = cell.couple.offset();
            if self.scopes[id.index()].cells.contains_key(&offset) {
                continue;
            }
            let child_without_cell = cell.kind.routine().filter(|&child| {
                self.object.routine(child).parent == Some(id) && self.scopes[child.index()].cell.is_none()
            });
            let name = if let Some(child) = child_without_cell {
                self.scopes[child.index()].cell = Some(cell.couple);
                self.scopes[child.index()].name.clone()
            } else if let Some(label) = (cell.kind == CellKind::Label).then(|| labels.remove(&cell.name)).flatten() {
                label
            } else {
                self.claim(&cell_stem(cell))
            };
            self.scopes[id.index()].cells.insert(offset, name);
        }
    }

    /// `stem` if it is free, or else `stem_2`, `stem_3` and so on.
    fn claim(&mut self, stem: &str) -> String {
        if self.take(stem) { stem.to_owned() } else { self.counted(&format!("{stem}_"), 1) }
    }

    /// `stem1`, `stem2` and so on.
    fn numbered(&mut self, stem: &str) -> String {
        self.counted(stem, 0)
    }

    fn counted(&mut self, prefix: &str, after: u32) -> String {
        loop {
            let suffix = self.suffixes.entry(prefix.to_owned()).or_insert(after);
            *suffix += 1;
            let name = format!("{prefix}{suffix}");
            if self.take(&name) {
                return name;
            }
        }
    }

    fn take(&mut self, name: &str) -> bool {
        let free = self.in_sight.insert(name.to_owned());
        if free {
            self.claimed.push(name.to_owned());
        }
        free
    }
}

fn cell_stem(cell: &Cell) -> String {
    let name = identifier(&cell.name, "cell");
    match cell.kind {
        CellKind::Result(_) => name + "_result",
        CellKind::Array { part: ArrayPart::Rows, .. } => name + "_rows",
        CellKind::Array { part: ArrayPart::LowerBound(dimension), .. } => format!("{name}_lower{dimension}"),
        _ => name,
    }
}

/// `text` as a name, with `_` for each run of other characters, or `fallback` if that leaves nothing.
fn identifier(text: &str, fallback: &str) -> String {
    let start: String = text.chars().take(MAX_NAME_CHARACTERS).collect();
    let words: Vec<_> = start.split(|character| !continues_name(character)).filter(|word| !word.is_empty()).collect();
    match words.join("_") {
        name if name.is_empty() => fallback.to_owned(),
        name if name.starts_with(starts_name) => name,
        name => format!("_{name}"),
    }
}
