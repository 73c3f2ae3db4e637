//! Reading code back as instructions, with the names that the object gives to their couples.

use b6700_microcode::code::{self, Couple, Position};
use b6700_microcode::layout::{CONTROL, INLINE_OPERANDS, LABEL, LAST_CELL, LL, SEGMENT, STACK_OPERANDS};
use b6700_microcode::operator::Inline;
use b6700_microcode::word::Word;
use b6700_source::display::clip;

use crate::builder::EntryForm;
use crate::builder::link::absolute;
use crate::object::{Object, Role, Segment};
use crate::spelling;
use crate::tables::{Location, RoutineId};

/// The most of an operand that [`Object::show`] gives.
const SHOWN_CHARACTERS: usize = 60;

/// An operator with its inline operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction<'o> {
    /// Where it starts in its segment.
    pub position: Position,
    /// The routine that it belongs to.
    pub routine: RoutineId,
    /// The couple that it runs.
    pub operator: Couple,
    /// The name of the operator or instruction procedure there.
    pub name: Option<&'o str>,
    /// What follows it.
    pub operands: Vec<Decoded<'o>>,
    /// The operator and operands as they stand in the code.
    pub syllables: &'o [u16],
}

/// An inline operand, read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoded<'o> {
    /// A cell, and its name if it has one.
    Couple(Couple, Option<&'o str>),
    /// One syllable.
    Number(u16),
    /// A position in the same segment.
    Target(Position),
    /// Forty-eight bits.
    Literal(Word),
    /// A PCW.
    Entry {
        /// Where it leads.
        location: Location,
        /// The routine that it leads into.
        routine: RoutineId,
        /// What it is for.
        form: EntryForm,
        /// Whether it asks for control state.
        control: bool,
    },
    /// A string. Many instructions may share a long one, so its bytes come separately, from [`Object::text`].
    Text {
        /// The pool's segment.
        pool: u16,
        /// The string's length word in that pool.
        word: u16,
    },
}

impl Decoded<'_> {
    pub(crate) fn kind(&self) -> Inline {
        match self {
            Decoded::Couple(..) => Inline::Couple,
            Decoded::Number(_) => Inline::Number,
            Decoded::Target(_) => Inline::Target,
            Decoded::Literal(_) => Inline::Literal,
            Decoded::Entry { .. } => Inline::Entry,
            Decoded::Text { .. } => Inline::Text,
        }
    }
}

impl Object {
    /// The instructions of a segment, in order. A pool has none.
    pub fn instructions(&self, segment: u16) -> Vec<Instruction<'_>> {
        self.decode(segment).unwrap_or_default()
    }

    /// The string whose length is in this word of a pool.
    pub fn text(&self, pool: u16, word: u16) -> Option<Vec<u8>> {
        let (length, words) = self.text_words(pool, word)?;
        Some(words.iter().flat_map(|word| word.characters()).take(length).collect())
    }

    /// What a couple is called in the code of `from`: a cell of this unit, or an import.
    pub fn couple_name(&self, from: RoutineId, couple: Couple) -> Option<&str> {
        let cell = || self.cell_at(from, couple).map(|cell| cell.name.as_str());
        self.import_at(couple).map(|import| import.name.as_str()).or_else(cell)
    }

    /// An operand as a debugger shows it: short, on one line, and free of control characters.
    pub fn show(&self, operand: &Decoded) -> String {
        let shown = match *operand {
            Decoded::Couple(couple, Some(name)) => format!("{couple} {name}"),
            Decoded::Couple(couple, None) => couple.to_string(),
            Decoded::Number(number) => number.to_string(),
            Decoded::Target(position) => position.to_string(),
            Decoded::Literal(word) => spelling::literal(word),
            Decoded::Entry { location, routine, .. } => match self.routine(routine) {
                routine if routine.entry() == location => format!("{location} {}", routine.name),
                routine => format!("{location} in {}", routine.name),
            },
            Decoded::Text { pool, word } => spelling::quoted(&self.text(pool, word).unwrap_or_default()),
        };
        clip(&shown, SHOWN_CHARACTERS)
    }

    /// `None` for a pool, or if an operand leads nowhere. The check of an object file rests on that.
    pub(crate) fn decode(&self, segment: u16) -> Option<Vec<Instruction<'_>>> {
        let code = self.code(segment)?;
        let mut instructions: Vec<Instruction> = Vec::new();
        for (index, role) in code.parts() {
            let end = index + role.syllables();
            let syllables = code.syllables.get(index..end)?;
            if let Role::Operand(kind) = role {
                let last = instructions.last_mut()?;
                last.operands.push(self.operand(kind, syllables, segment, last.routine)?);
                last.syllables = &code.syllables[last.position.0.into()..end];
            } else {
                let (position, operator) = (Position(index as u16), Couple::from_syllable(syllables[0]));
                let routine = self.row_at(Location { segment, position })?.routine;
                let name = self.couple_name(routine, operator);
                instructions.push(Instruction { position, routine, operator, name, operands: vec![], syllables });
            }
        }
        Some(instructions)
    }

    fn operand(&self, kind: Inline, syllables: &[u16], segment: u16, routine: RoutineId) -> Option<Decoded<'_>> {
        let word = || code::pack(syllables).next().map(|word| Word::operand(word.get(Word::VALUE)));
        Some(match kind {
            Inline::Couple => {
                let couple = Couple::from_syllable(syllables[0]);
                Decoded::Couple(couple, self.couple_name(routine, couple))
            }
            Inline::Number => Decoded::Number(syllables[0]),
            Inline::Target => Decoded::Target(Position::from_syllable(syllables[0])),
            Inline::Literal => Decoded::Literal(word()?),
            Inline::Entry => self.entry_operand(word()?, segment)?,
            Inline::Text => {
                let (pool, word) = (absolute(syllables[0], segment), syllables[1]);
                self.text_words(pool, word)?;
                Decoded::Text { pool, word }
            }
        })
    }

    fn entry_operand(&self, pcw: Word, holder: u16) -> Option<Decoded<'_>> {
        let location = Location { segment: absolute(pcw.get(SEGMENT) as u16, holder), position: Position::of(pcw) };
        // A label after a routine's last instruction shares its position with whatever comes next.
        let before = Location { position: Position(location.position.0.saturating_sub(1)), ..location };
        let mut candidates = [location, before].into_iter().filter_map(|at| Some(self.row_at(at)?.routine));
        let routine = candidates.find(|&routine| u64::from(self.routine(routine).level) == pcw.get(LL))?;
        let form = match (pcw.get(STACK_OPERANDS) as u16, pcw.get(INLINE_OPERANDS) as u16) {
            _ if pcw.has(LABEL) => EntryForm::Label { last_cell: pcw.get(LAST_CELL) as u16 },
            (0, 0) => EntryForm::Plain,
            (stack, inline) => EntryForm::Instruction { stack, inline },
        };
        Some(Decoded::Entry { location, routine, form, control: pcw.has(CONTROL) })
    }

    /// The length of a string in bytes, and the words that hold it.
    pub(crate) fn text_words(&self, pool: u16, word: u16) -> Option<(usize, &[Word])> {
        let Segment::Pool(words) = self.segments.get(usize::from(pool))? else { return None };
        let (length, rest) = words.get(usize::from(word)..)?.split_first()?;
        let length = usize::try_from(length.bits()).ok()?;
        Some((length, rest.get(..length.div_ceil(Word::CHARACTERS))?))
    }
}
