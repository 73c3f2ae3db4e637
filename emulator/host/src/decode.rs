//! Decoding a microword, which is done when it is stored and not when it runs.

use b6700_microcode::layout::ADDRESS;
use b6700_microcode::microword::{
    Action, Alarm, Alu, Bus, Count, Flag, MICROSTORE_WORDS, Microword, Operand, Register, Relation, Slot,
};

use crate::Core;
use crate::breakpoints::CodeAddress;
use crate::log::Event;

/// Where the sequencer goes when it runs off either end of the micro-return stack. It lies just past the microstore,
/// so it is never written, and raises the alarm.
pub(crate) const NOWHERE: u16 = MICROSTORE_WORDS as u16;

/// Runs a microword.
pub(crate) type Handler = fn(&mut Core, &Decoded) -> Result<u16, Alarm>;

/// A source, decoded: the bits `register >> shift & mask`. A constant has no register, and masks a word of all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub(crate) mask: u64,
    pub(crate) register: Option<Register>,
    pub(crate) shift: u8,
}

impl From<Operand> for Source {
    fn from(operand: Operand) -> Source {
        match operand.slot() {
            Some(Slot { register, field }) => {
                Source { mask: field.mask(), register: Some(register), shift: field.shift() }
            }
            None => Source { mask: operand.value().unwrap_or(0), register: None, shift: 0 },
        }
    }
}

/// A destination, decoded: the bits `place` of a register, which take `value << shift`. A constant has no such bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) place: u64,
    pub(crate) register: Option<Register>,
    pub(crate) shift: u8,
}

impl From<Operand> for Destination {
    fn from(operand: Operand) -> Destination {
        let Source { mask, register, shift } = operand.into();
        Destination { place: register.map_or(0, |_| mask << shift), register, shift }
    }
}

/// A [`Relation`]. Its opposite is the same comparison, with the two ways out exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Less,
    Greater,
}

/// An [`Action`], with its distance turned into an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    To(u16),
    Call(u16),
    Table(u16),
    Return,
    Done,
}

/// How much it takes to reach the operands of a microword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Access {
    /// No transfer shifts a source, or writes less than a whole register.
    Direct,
    /// They may be any fields.
    Fields,
    /// They may be fields of the selected display register too.
    Display,
}

/// Which units a microword uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub traps: bool,
    pub bus: Bus,
    pub access: Access,
    pub computes: bool,
    /// How many of the transfer buses.
    pub moves: u8,
    /// The counter on S, or the flags of A and B.
    pub adjusts: bool,
}

impl Shape {
    fn of(word: Microword) -> Shape {
        let (traps, computes) = (word.then == Action::Trap, word.alu != Alu::Idle);
        let moves = if word.to2.slot().is_some() { 2 } else { word.to1.slot().is_some().into() };

        let compared = [word.tested, word.against].into_iter().filter_map(Operand::slot);
        let selects = word.reads().chain(word.writes()).chain(compared).any(|slot| slot.register == Register::Selected);
        let destinations_used =
            [(computes, word.result), (moves > 0, word.to1), (moves > 1, word.to2), (word.bus.delivers(), word.data)];
        let needs_shifter = word.reads().any(|slot| slot.field.shift() != 0)
            || destinations_used
                .into_iter()
                .any(|(used, operand)| used && Destination::from(operand).place != u64::MAX);
        Shape {
            traps,
            bus: if traps { Bus::Idle } else { word.bus },
            access: match (selects, needs_shifter) {
                (true, _) => Access::Display,
                (false, true) => Access::Fields,
                (false, false) => Access::Direct,
            },
            computes,
            moves,
            adjusts: (word.count, word.arof, word.brof) != (Count::Hold, Flag::Hold, Flag::Hold),
        }
    }
}

/// A microword, ready to run at the address where it was stored.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    handler: Handler,
    /// Where it is stored.
    pub address: u16,
    pub(crate) cycles: u8,
    /// Its cycles if it is plain, and otherwise the largest number. One comparison with the cycles that are left then
    /// tells the inner loop whether it may run the microword.
    pub(crate) plain_cycles: u64,
    pub(crate) shape: Shape,
    pub(crate) alu: Alu,
    pub(crate) test: Option<Comparison>,
    /// What it adds to S.
    pub(crate) count: i8,
    /// The bits of FULL to clear, and to set.
    pub(crate) emptied: u8,
    pub(crate) filled: u8,
    pub(crate) then: Jump,
    pub(crate) otherwise: Jump,
    /// The address to which its call returns.
    pub(crate) following: u16,
    pub(crate) tested: Source,
    pub(crate) against: Source,
    pub(crate) left: Source,
    pub(crate) right: Source,
    pub(crate) result: Destination,
    pub(crate) from: [Source; 2],
    pub(crate) to: [Destination; 2],
    pub(crate) base: Source,
    pub(crate) offset: Source,
    pub(crate) data: Source,
    pub(crate) delivery: Destination,
    pub(crate) select: Source,
    /// One bit for each register that it may write.
    destinations: u64,
    updates_display: bool,
}

impl Decoded {
    /// `handler` chooses the code that runs a microword of a given shape.
    pub(crate) fn new(word: Microword, address: u16, handler: fn(Shape) -> Handler) -> Decoded {
        let at = |distance: i16| microaddress(u64::from(address.wrapping_add_signed(distance)));
        let jump = |action| match action {
            Action::Trap => Jump::To(NOWHERE),
            Action::Next => Jump::To(at(1)),
            Action::Goto(distance) => Jump::To(at(distance)),
            Action::Call(distance) => Jump::Call(at(distance)),
            Action::Table(distance) => Jump::Table(at(distance)),
            Action::Return => Jump::Return,
            Action::Done => Jump::Done,
        };
        let flags = |wanted: Flag| {
            let bit = |flag, slot: Slot| slot.field.put(0, u64::from(flag == wanted)) as u8;
            bit(word.arof, Slot::AROF) | bit(word.brof, Slot::BROF)
        };
        let (test, [then, otherwise]) = match (word.test, [word.then, word.otherwise].map(jump)) {
            (Relation::Always, ways) => (None, ways),
            (Relation::Equal, ways) => (Some(Comparison::Equal), ways),
            (Relation::Less, ways) => (Some(Comparison::Less), ways),
            (Relation::Greater, ways) => (Some(Comparison::Greater), ways),
            (Relation::Unequal, [holds, fails]) => (Some(Comparison::Equal), [fails, holds]),
            (Relation::AtLeast, [holds, fails]) => (Some(Comparison::Less), [fails, holds]),
            (Relation::AtMost, [holds, fails]) => (Some(Comparison::Greater), [fails, holds]),
        };
        let shape = Shape::of(word);
        let is_plain = !shape.traps && !matches!(word.bus, Bus::Input | Bus::Output | Bus::Load | Bus::Sleep);
        Decoded {
            handler: handler(shape),
            address,
            cycles: word.cycles(),
            plain_cycles: if is_plain { word.cycles().into() } else { u64::MAX },
            shape,
            alu: word.alu,
            test,
            count: i8::from(word.count == Count::Up) - i8::from(word.count == Count::Down),
            emptied: flags(Flag::Clear),
            filled: flags(Flag::Set),
            then,
            otherwise,
            following: at(1),
            tested: word.tested.into(),
            against: word.against.into(),
            left: word.left.into(),
            right: word.right.into(),
            result: word.result.into(),
            from: [word.from1, word.from2].map(Source::from),
            to: [word.to1, word.to2].map(Destination::from),
            base: word.base.into(),
            offset: word.offset.into(),
            data: word.data.into(),
            delivery: word.data.into(),
            select: word.select.into(),
            updates_display: word.writes().any(|Slot { register, field }| {
                (register == Register::Selected || register <= Register::D31) && field.shift() == ADDRESS.shift()
            }),
            destinations: word.writes().fold(0, |set, slot| match slot.register {
                Register::Selected => set | u64::from(u32::MAX),
                register => set | 1 << register as u8,
            }),
        }
    }

    /// Carries out its last cycle, as [`execute`](crate::engine::execute) would but faster.
    #[inline(always)]
    pub fn run(&self, core: &mut Core) -> Result<u16, Alarm> {
        (self.handler)(core, self)
    }

    /// How many cycles it takes.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.cycles.into()
    }

    /// The microword as a log has it, given register P as it was before, and what it has fetched if it is a dispatch.
    pub fn event(&self, place: u64, syllable: Option<u16>) -> Event {
        Event {
            microaddress: self.address,
            cycles: self.cycles,
            bus: self.shape.bus,
            updates_display: self.updates_display,
            dispatch: self.dispatches().then(|| (CodeAddress::of(place.into()), syllable)),
        }
    }

    /// Whether it begins an operator.
    pub fn dispatches(&self) -> bool {
        self.shape.bus == Bus::Dispatch
    }

    /// Whether it keeps to registers and memory, leaving devices and the microstore alone.
    pub fn is_plain(&self) -> bool {
        self.plain_cycles != u64::MAX
    }

    /// Whether the arithmetic unit or a bus may deliver to this register.
    pub fn may_write(&self, register: Register) -> bool {
        self.destinations >> register as u8 & 1 == 1
    }
}

/// Micro-addresses wrap round.
pub(crate) const fn microaddress(number: u64) -> u16 {
    (number % MICROSTORE_WORDS as u64) as u16
}
