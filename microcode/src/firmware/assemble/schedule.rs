//! Fits the clauses of one line onto the units of one microword, and refuses a line that needs a unit twice.

use super::Mistake;
use super::names::{Meaning, Names};
use super::syntax::{Address, Clause, Jump, Sign, Term, Test};
use crate::layout::{ADDRESS, LEVEL, OFFSET, POSITION};
use crate::microword::{Action, Alu, Bus, Count, Flag, Microword, Operand, Register, Slot};

/// The parts of the data path that a clause can take for itself.
#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Part {
    #[strum(to_string = "the arithmetic unit")]
    Alu,
    #[strum(to_string = "the memory bus")]
    Bus,
    #[strum(to_string = "the sequencer")]
    Sequencer,
    #[strum(to_string = "the display selector")]
    Selector,
}

/// Gives the distance from this microword to a label.
pub type Labels<'s, 'a> = &'s dyn Fn(&'a str) -> Result<i16, Mistake<'a>>;

struct Schedule<'s, 'a> {
    names: &'s Names,
    labels: Labels<'s, 'a>,
    word: Microword,
    /// The text of the clause being placed.
    clause: &'a str,
    taken: Vec<(Part, &'a str)>,
    written: Vec<(Slot, &'a str)>,
    /// Plain transfers wait until last, since they can use the arithmetic unit if nothing else does.
    moves: Vec<(Operand, Operand, &'a str)>,
}

/// The microword that carries out `clauses` in one cycle.
pub fn schedule<'a>(
    clauses: &[(&'a str, Clause<'a>)],
    names: &Names,
    labels: Labels<'_, 'a>,
) -> Result<Microword, Mistake<'a>> {
    let word = Microword { then: Action::Next, ..Microword::default() };
    let mut schedule = Schedule { names, labels, word, clause: "", taken: vec![], written: vec![], moves: vec![] };
    for (text, clause) in clauses {
        schedule.clause = text;
        schedule.place(clause)?;
    }
    if schedule.word.bus == Bus::Dispatch && clauses.len() > 1 {
        return Err(Mistake::new("`dispatch` must stand alone", schedule.clause));
    }
    schedule.place_moves()
}

impl<'a> Schedule<'_, 'a> {
    fn place(&mut self, clause: &Clause<'a>) -> Result<(), Mistake<'a>> {
        match clause {
            Clause::Move(to, from) => self.transfer(to, from)?,
            Clause::Compute(to, alu, left, right) => self.compute(to, *alu, left, right.as_ref())?,
            Clause::Read(to, address) => self.bus(Bus::Read, Some(address), Some(to))?,
            Clause::Write(address, from) => self.bus(Bus::Write, Some(address), Some(from))?,
            Clause::Input(to, address) => self.bus(Bus::Input, Some(address), Some(to))?,
            Clause::Output(address, from) => self.bus(Bus::Output, Some(address), Some(from))?,
            Clause::Sleep => self.bus(Bus::Sleep, None, None)?,
            Clause::Dispatch => self.bus(Bus::Dispatch, None, None)?,
            Clause::Fetch(to) => {
                self.bus(Bus::Fetch, None, Some(to))?;
                // A fetch advances P, unless it is fetching a branch target straight into P.
                let position = Slot { register: Register::P, field: POSITION };
                if !self.word.data.slot().is_some_and(|to| to.overlaps(position)) {
                    self.write(position)?;
                }
            }
            Clause::Load(to, from) => {
                self.bus(Bus::Load, None, None)?;
                (self.word.base, self.word.offset) = (self.source(to)?, self.source(from)?);
            }
            Clause::Go(jump) => {
                self.take(Part::Sequencer)?;
                self.word.then = self.action(*jump)?;
            }
            Clause::Table(label, index) => {
                self.take(Part::Sequencer)?;
                (self.word.then, self.word.tested) = (Action::Table((self.labels)(label)?), self.source(index)?);
            }
            Clause::If(Test { tested, relation, against, then, otherwise }) => {
                self.take(Part::Sequencer)?;
                (self.word.test, self.word.tested) = (*relation, self.source(tested)?);
                self.word.against = self.optional_source(against.as_ref())?;
                self.word.then = self.action(*then)?;
                self.word.otherwise = otherwise.map_or(Ok(Action::Next), |jump| self.action(jump))?;
            }
        }
        Ok(())
    }

    fn transfer(&mut self, to: &Term<'a>, from: &Term<'a>) -> Result<(), Mistake<'a>> {
        let (to, from) = (self.destination(to)?, self.source(from)?);
        let flag = from.value().map(|value| if value & 1 == 1 { Flag::Set } else { Flag::Clear });
        match (to.slot(), flag) {
            (Some(Slot::AROF), Some(flag)) => self.word.arof = flag,
            (Some(Slot::BROF), Some(flag)) => self.word.brof = flag,
            _ => self.moves.push((to, from, self.clause)),
        }
        Ok(())
    }

    fn compute(
        &mut self,
        to: &Term<'a>,
        alu: Alu,
        left: &Term<'a>,
        right: Option<&Term<'a>>,
    ) -> Result<(), Mistake<'a>> {
        let (result, left, right) = (self.destination(to)?, self.source(left)?, self.optional_source(right)?);
        let steps_s = result == left && left.slot() == Some(Slot::whole(Register::S)) && right.value() == Some(1);
        match alu {
            Alu::Add if steps_s => self.word.count = Count::Up,
            Alu::Subtract if steps_s => self.word.count = Count::Down,
            _ => {
                self.take(Part::Alu)?;
                self.word = Microword { alu, left, right, result, ..self.word };
            }
        }
        Ok(())
    }

    fn bus(&mut self, bus: Bus, address: Option<&Address<'a>>, data: Option<&Term<'a>>) -> Result<(), Mistake<'a>> {
        self.take(Part::Bus)?;
        self.word.bus = bus;
        self.word.data = match data {
            Some(to) if bus.delivers() => self.destination(to)?,
            from => self.optional_source(from)?,
        };
        (self.word.base, self.word.offset) = match address {
            None => Default::default(),
            Some(Address::Couple(name)) => {
                let register = self.names.slot(name, None)?.register;
                let frame = self.operand(Meaning::Display(Slot { register, field: LEVEL }, ADDRESS), name)?;
                (frame, Operand::Register(Slot { register, field: OFFSET }))
            }
            Some(Address::Sum(base, None)) => (self.source(base)?, Operand::default()),
            Some(Address::Sum(base, Some((Sign::Plus, offset)))) => (self.source(base)?, self.source(offset)?),
            Some(Address::Sum(base, Some((Sign::Minus, offset)))) => {
                let Meaning::Constant(value) = self.names.meaning(offset)? else {
                    return Err(Mistake::new("only a constant can be subtracted in an address", offset.text));
                };
                (self.source(base)?, self.operand(Meaning::Constant(value.wrapping_neg()), offset.text)?)
            }
        };
        Ok(())
    }

    fn place_moves(mut self) -> Result<Microword, Mistake<'a>> {
        let moves = std::mem::take(&mut self.moves);
        for (index, &(to, from, clause)) in moves.iter().enumerate() {
            self.clause = clause;
            match index {
                0 => (self.word.to1, self.word.from1) = (to, from),
                1 => (self.word.to2, self.word.from2) = (to, from),
                _ => {
                    let buses = format!("`{}` and `{}` have the two transfer buses.", moves[0].2, moves[1].2);
                    self.take(Part::Alu).map_err(|mistake| mistake.note(buses))?;
                    self.word = Microword { alu: Alu::Pass, left: from, result: to, ..self.word };
                }
            }
        }
        Ok(self.word)
    }

    fn take(&mut self, part: Part) -> Result<(), Mistake<'a>> {
        if let Some((_, first)) = self.taken.iter().find(|(taken, _)| *taken == part) {
            return Err(Mistake::new(format!("two uses of {part} in one cycle"), self.clause)
                .note(format!("`{first}` and `{}` both need it. Put them on separate lines.", self.clause)));
        }
        self.taken.push((part, self.clause));
        Ok(())
    }

    fn write(&mut self, slot: Slot) -> Result<(), Mistake<'a>> {
        if let Some((_, first)) = self.written.iter().find(|(written, _)| written.overlaps(slot)) {
            return Err(Mistake::new(format!("two writes to {} in one cycle", slot.register.name()), self.clause)
                .note(format!("`{first}` and `{}` write the same bits.", self.clause)));
        }
        self.written.push((slot, self.clause));
        Ok(())
    }

    fn operand(&mut self, meaning: Meaning, text: &'a str) -> Result<Operand, Mistake<'a>> {
        match meaning {
            Meaning::Register(slot) => Ok(Operand::Register(slot)),
            Meaning::Constant(value) => Operand::constant(value).ok_or_else(|| {
                Mistake::new("constant too wide for a microword", text)
                    .note("A constant is 12 bits and a sign, at any position, or one run of ones.")
                    .note("Build a wider one a field at a time.")
            }),
            Meaning::Display(level, field) => {
                if self.word.select != Operand::Register(level) {
                    self.take(Part::Selector)?;
                    self.word.select = Operand::Register(level);
                }
                Ok(Operand::Register(Slot { register: Register::Selected, field }))
            }
        }
    }

    fn source(&mut self, term: &Term<'a>) -> Result<Operand, Mistake<'a>> {
        self.operand(self.names.meaning(term)?, term.text)
    }

    fn optional_source(&mut self, term: Option<&Term<'a>>) -> Result<Operand, Mistake<'a>> {
        term.map_or(Ok(Operand::default()), |term| self.source(term))
    }

    fn destination(&mut self, term: &Term<'a>) -> Result<Operand, Mistake<'a>> {
        let operand = self.source(term)?;
        self.write(operand.slot().ok_or_else(|| Mistake::new("assignment to a constant", term.text))?)?;
        Ok(operand)
    }

    fn action(&self, jump: Jump<'a>) -> Result<Action, Mistake<'a>> {
        Ok(match jump {
            Jump::Goto(label) => Action::Goto((self.labels)(label)?),
            Jump::Call(label) => Action::Call((self.labels)(label)?),
            Jump::Return => Action::Return,
            Jump::Done => Action::Done,
        })
    }
}
