//! The one encoder, through which the assembler and the compiler both emit.
//!
//! Code is collected routine by routine, with holes where an operand names a label, a routine or a string. Nothing has
//! an address until [`Builder::finish`] hands it all to [`link`].

pub(crate) mod link;

use std::collections::HashMap;
use std::rc::Rc;

use b6700_microcode::code::{self, Couple};
use b6700_microcode::operator::Inline;
use b6700_microcode::word::Word;
use b6700_source::{MAX_DIAGNOSTICS, Source, Span};

use crate::environment::Environment;
use crate::error::{BuildError, BuildErrorKind};
use crate::exports::Export;
use crate::object::{MAX_TEXT_BYTES, Object, Role};
use crate::tables::{Cell, CellKind, RoutineId, RoutineKind};

/// A thunk's name is a whole expression, so it is cut to this many characters.
const MAX_THUNK_NAME: usize = 80;

/// A place in the code, which can be used before it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) usize);

/// A pooled string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(pub(crate) usize);

/// An inline operand. There is one variant for each kind of [`Inline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A cell.
    Couple(Couple),
    /// One syllable.
    Number(u16),
    /// A label in the same routine and segment.
    Target(Label),
    /// The 48 bits under the tag.
    Literal(Word),
    /// A PCW.
    Entry(Entry),
    /// A string.
    Text(Text),
}

impl Operand {
    /// How it is encoded.
    pub fn kind(self) -> Inline {
        match self {
            Operand::Couple(_) => Inline::Couple,
            Operand::Number(_) => Inline::Number,
            Operand::Target(_) => Inline::Target,
            Operand::Literal(_) => Inline::Literal,
            Operand::Entry(_) => Inline::Entry,
            Operand::Text(_) => Inline::Text,
        }
    }
}

/// A PCW whose address is not yet known. Its level is that of the routine that it leads into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Where it leads.
    pub to: Destination,
    /// What it is for.
    pub form: EntryForm,
    /// Whether it asks for control state.
    pub control: bool,
}

/// Where a PCW leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// To a routine's first instruction.
    Routine(RoutineId),
    /// To a label in any routine.
    Label(Label),
}

/// What the top bits of a PCW say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryForm {
    /// It is entered, or taken by a dynamic branch.
    Plain,
    /// It is a label for a go to from another frame.
    Label {
        /// The offset of the last cell in the label's frame.
        last_cell: u16,
    },
    /// It is an instruction procedure.
    Instruction {
        /// How many words it takes from the stack.
        stack: u16,
        /// How many syllables follow it in the code.
        inline: u16,
    },
}

impl Entry {
    /// The PCW that enters a routine.
    pub fn routine(routine: RoutineId) -> Entry {
        Entry { to: Destination::Routine(routine), form: EntryForm::Plain, control: false }
    }

    /// The PCW for a dynamic branch to a label, which may be in another segment.
    pub fn branch(label: Label) -> Entry {
        Entry { to: Destination::Label(label), form: EntryForm::Plain, control: false }
    }

    /// A label PCW, for a go to from another frame.
    pub fn label(label: Label, last_cell: u16) -> Entry {
        Entry { form: EntryForm::Label { last_cell }, ..Entry::branch(label) }
    }

    /// This entry, asking for control state or not.
    #[must_use]
    pub fn with_control(self, control: bool) -> Entry {
        Entry { control, ..self }
    }
}

/// Consecutive instructions that are not yet in a segment. Offsets count syllables from its start.
#[derive(Default)]
pub(crate) struct Buffer {
    pub syllables: Vec<u16>,
    pub roles: Vec<Role>,
    pub holes: Vec<Hole>,
    pub marks: Vec<Mark>,
}

/// An operand that waits for addresses.
pub(crate) struct Hole {
    pub offset: usize,
    pub operand: Operand,
    pub span: Span,
}

/// The source of the instructions from `offset` on.
pub(crate) struct Mark {
    pub offset: usize,
    pub span: Span,
    pub starts_statement: bool,
}

/// A routine under construction.
pub(crate) struct Draft {
    pub name: String,
    pub kind: RoutineKind,
    pub level: u8,
    pub parent: Option<RoutineId>,
    pub declared: Span,
    pub cells: Vec<Cell>,
    /// One for each segment that its code is in.
    pub buffers: Vec<Buffer>,
    span: Span,
    starts_statement: bool,
}

impl Draft {
    fn new(name: String, kind: RoutineKind, level: u8, parent: Option<RoutineId>, declared: Span) -> Draft {
        let buffers = vec![Buffer::default()];
        Draft { name, kind, level, parent, declared, cells: vec![], buffers, span: declared, starts_statement: false }
    }
}

/// Where a label stands.
#[derive(Clone, Copy)]
pub(crate) struct LabelPosition {
    pub routine: RoutineId,
    pub buffer: usize,
    pub offset: usize,
}

/// Collects the code and debug tables of one unit.
///
/// Instructions go to the *current* routine, which is at first the outer block, [`RoutineId::OUTER`]. Emitting never
/// fails on the spot: what is wrong is kept, with the current source position, and [`Builder::finish`] returns it.
pub struct Builder<'e> {
    pub(crate) environment: &'e Environment,
    pub(crate) drafts: Vec<Draft>,
    pub(crate) labels: Vec<Option<LabelPosition>>,
    pub(crate) label_names: Vec<(Label, String)>,
    pub(crate) texts: Vec<Rc<[u8]>>,
    pub(crate) exports: Vec<Export>,
    pub(crate) errors: Vec<BuildError>,
    known_texts: HashMap<Rc<[u8]>, Text>,
    current: RoutineId,
}

impl<'e> Builder<'e> {
    /// Starts a unit called `name`, whose outer block begins at `declared` and runs at the environment's level.
    pub fn new(name: &str, declared: Span, environment: &'e Environment) -> Builder<'e> {
        Builder {
            environment,
            drafts: vec![Draft::new(name.to_owned(), RoutineKind::Program, environment.level(), None, declared)],
            labels: Vec::new(),
            label_names: Vec::new(),
            texts: Vec::new(),
            exports: Vec::new(),
            errors: Vec::new(),
            known_texts: HashMap::new(),
            current: RoutineId::OUTER,
        }
    }

    /// Declares a routine one level inside `parent`, without making it current. A thunk's `name` is the text of its
    /// actual parameter. Every routine must have code by the time of [`Builder::finish`].
    ///
    /// # Panics
    /// If `kind` is [`RoutineKind::Program`], which only the outer block is.
    pub fn routine(
        &mut self,
        parent: RoutineId,
        kind: RoutineKind,
        name: &str,
        declared: Span,
    ) -> Result<RoutineId, BuildError> {
        assert_ne!(kind, RoutineKind::Program, "a unit has one outer block");
        let level = self.level(parent) + 1;
        if level > Couple::MAX_LEVEL {
            return Err(BuildError { kind: BuildErrorKind::TooDeep, span: declared });
        }
        let name = if kind == RoutineKind::Thunk { abridge(name) } else { name.to_owned() };
        self.drafts.push(Draft::new(name, kind, level, Some(parent), declared));
        Ok(RoutineId::new(self.drafts.len() - 1))
    }

    /// The lexical level at which a routine runs.
    pub fn level(&self, routine: RoutineId) -> u8 {
        self.drafts[routine.index()].level
    }

    /// The routine that instructions go to.
    pub fn current(&self) -> RoutineId {
        self.current
    }

    /// Sends instructions to the end of `routine`, and returns the routine that was current. Each routine remembers its
    /// own source position, so a thunk can be generated in the middle of a statement.
    pub fn select(&mut self, routine: RoutineId) -> RoutineId {
        std::mem::replace(&mut self.current, routine)
    }

    /// Puts what follows in the current routine into a new segment. Control does not fall through, and a
    /// [`Operand::Target`] cannot cross: branch by [`Entry::branch`].
    pub fn continue_in_new_segment(&mut self) {
        self.draft().buffers.push(Buffer::default());
    }

    /// Says which text the current routine's next instructions come from.
    pub fn at(&mut self, span: Span) {
        self.draft().span = span;
    }

    /// As [`Builder::at`], and the next instruction starts a statement: a debugger's step stops there.
    pub fn statement(&mut self, span: Span) {
        self.at(span);
        self.draft().starts_statement = true;
    }

    /// A label that stands nowhere yet.
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// As [`Builder::label`], with a name for listings and the debugger.
    pub fn named_label(&mut self, name: &str) -> Label {
        let label = self.label();
        self.label_names.push((label, name.to_owned()));
        label
    }

    /// Puts `label` before the current routine's next instruction.
    pub fn place(&mut self, label: Label) {
        let placed =
            LabelPosition { routine: self.current, buffer: self.buffer_index(), offset: self.buffer().syllables.len() };
        if self.labels[label.0].replace(placed).is_some() {
            self.refuse(BuildErrorKind::LabelPlacedTwice);
        }
    }

    /// Pools a string. Equal strings share their words, and one that no instruction uses takes none.
    pub fn text(&mut self, bytes: &[u8]) -> Text {
        if bytes.len() > MAX_TEXT_BYTES {
            self.refuse(BuildErrorKind::TextTooLong);
            return self.text(b"");
        }
        if let Some(&text) = self.known_texts.get(bytes) {
            return text;
        }
        let (text, bytes) = (Text(self.texts.len()), Rc::<[u8]>::from(bytes));
        self.texts.push(bytes.clone());
        self.known_texts.insert(bytes, text);
        text
    }

    /// Emits the firmware's operator of exactly this name.
    pub fn emit(&mut self, operator: &str, operands: &[Operand]) {
        match self.environment.operator(operator) {
            Some(operator) => self.emit_couple(operator.couple, operands),
            None => self.refuse(BuildErrorKind::UnknownOperator(operator.to_owned())),
        }
    }

    /// Emits any couple as an instruction. If it is one of the firmware's operators, the operands must be those that
    /// it declares. Otherwise it is taken for an instruction procedure, whose shape is the caller's concern.
    pub fn emit_couple(&mut self, couple: Couple, operands: &[Operand]) {
        if let Some(operator) = self.environment.operator_at(couple) {
            let expected = operator.inline.iter().map(|operand| operand.kind);
            if !expected.clone().eq(operands.iter().map(|operand| operand.kind())) {
                let (operator, expected) = (operator.name.clone(), expected.collect());
                return self.refuse(BuildErrorKind::WrongOperands { operator, expected });
            }
        }
        let draft = self.draft();
        let (span, starts_statement) = (draft.span, std::mem::take(&mut draft.starts_statement));
        let buffer = self.buffer();
        if starts_statement || buffer.marks.last().is_none_or(|mark| mark.span != span) {
            buffer.marks.push(Mark { offset: buffer.syllables.len(), span, starts_statement });
        }
        buffer.push(Role::Operator, &[couple.syllable()]);
        for &operand in operands {
            let role = Role::Operand(operand.kind());
            match operand {
                Operand::Couple(couple) => buffer.push(role, &[couple.syllable()]),
                Operand::Number(number) => buffer.push(role, &[number]),
                Operand::Literal(word) => buffer.push(role, &code::syllables(word)),
                Operand::Target(_) | Operand::Entry(_) | Operand::Text(_) => {
                    buffer.holes.push(Hole { offset: buffer.syllables.len(), operand, span });
                    buffer.push(role, &[0; code::SYLLABLES_PER_WORD][..operand.kind().syllables()]);
                }
            }
        }
    }

    /// Names a cell for the debugger. `scope` is the routine that declares the name. The cell is in that routine's
    /// frame or, like an own variable, in the frame of one around it. An array's cells all take the array's name.
    pub fn name_cell(&mut self, scope: RoutineId, couple: Couple, name: &str, kind: CellKind) {
        let mut outward = std::iter::successors(Some(scope), |routine| self.drafts[routine.index()].parent);
        match outward.find(|&routine| self.level(routine) == couple.level()) {
            Some(frame) => self.drafts[frame.index()].cells.push(Cell { name: name.to_owned(), couple, kind, scope }),
            None => self.refuse(BuildErrorKind::CellOutOfScope(couple)),
        }
    }

    /// Gives a class the named cells that its prefix has so far.
    pub fn inherit_cells(&mut self, prefix: RoutineId, class: RoutineId) {
        let inherited: Vec<_> =
            self.drafts[prefix.index()].cells.iter().map(|cell| Cell { scope: class, ..cell.clone() }).collect();
        self.drafts[class.index()].cells.extend(inherited);
        self.drafts[class.index()].kind = RoutineKind::Subclass(prefix);
    }

    /// Offers a declaration of the MCP's outer block to programs.
    pub fn export(&mut self, export: Export) {
        self.exports.push(export);
    }

    /// Lays out the segments and fills in every address. All spans index `sources`.
    ///
    /// # Errors
    /// What was refused, in the order met. Each converts into a diagnostic.
    pub fn finish(self, sources: &[Source]) -> Result<Object, Vec<BuildError>> {
        if self.errors.is_empty() { link::link(self, sources) } else { Err(self.errors) }
    }

    fn refuse(&mut self, kind: BuildErrorKind) {
        let span = self.draft().span;
        // One more than is shown lets the report say that there are more.
        if self.errors.len() <= MAX_DIAGNOSTICS {
            self.errors.push(BuildError { kind, span });
        }
    }

    fn draft(&mut self) -> &mut Draft {
        &mut self.drafts[self.current.index()]
    }

    fn buffer_index(&self) -> usize {
        self.drafts[self.current.index()].buffers.len() - 1
    }

    fn buffer(&mut self) -> &mut Buffer {
        let index = self.buffer_index();
        &mut self.draft().buffers[index]
    }
}

impl Buffer {
    fn push(&mut self, role: Role, syllables: &[u16]) {
        self.syllables.extend(syllables);
        self.roles.push(role);
    }
}

/// `text` on one line, and cut short if it is long.
fn abridge(text: &str) -> String {
    let mut characters = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let kept: String = characters.by_ref().take(MAX_THUNK_NAME).collect();
    if characters.next().is_some() { kept + "..." } else { kept }
}
