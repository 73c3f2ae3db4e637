//! Registers, and the three ways in which a microword names a value.

use std::fmt;

use strum::VariantArray;

use super::Encoded;
use crate::layout;
use crate::word::Field;

/// One of the host's 64-bit registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::FromRepr, strum::IntoStaticStr, VariantArray)]
#[derive(serde::Serialize, serde::Deserialize)]
#[strum(serialize_all = "UPPERCASE")]
#[repr(u8)]
#[rustfmt::skip]
#[allow(missing_docs, reason = "display and scratch registers differ only in name")]
pub enum Register {
    // The display. Each holds its frame's environment pointer and its address.
    D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, D10, D11, D12, D13, D14, D15,
    D16, D17, D18, D19, D20, D21, D22, D23, D24, D25, D26, D27, D28, D29, D30, D31,
    // Scratch, which the host zeroes when an operator ends.
    C, E, K, T, U, V, W, Z,
    /// The top of the stack, if AROF is set.
    A,
    /// The item under A, if BROF is set.
    B,
    /// AROF and BROF together.
    Full,
    /// The address of the last stack word in memory.
    S,
    /// The address of the newest MSCW, entered or not.
    F,
    /// The base of the running stack.
    Bosr,
    /// The limit of the running stack.
    Losr,
    /// The number of the running stack.
    Snr,
    /// PSR, PIR, N, LL and PDR, laid out as in a PCW.
    P,
    /// P as it was when this operator began.
    Start,
    /// The descriptor of the running code segment.
    Pbr,
    /// The address of the segment table.
    Segments,
    /// Not a register of its own: the display register that this microword's `select` field picks.
    #[strum(serialize = "D[]")]
    Selected,
}

impl Register {
    /// How many registers there are.
    pub const COUNT: usize = Register::Selected as usize;
    /// The registers that hold nothing between operators.
    pub const SCRATCH: [Register; 8] = {
        use Register::{C, E, K, T, U, V, W, Z};
        [C, E, K, T, U, V, W, Z]
    };

    /// The display register for a lexical level. Only the level's low five bits count.
    pub fn display(level: u8) -> Register {
        Register::VARIANTS[usize::from(level % 32)]
    }

    /// The name that microcode uses.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A field of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Slot {
    /// The register.
    pub register: Register,
    /// The bits of it.
    pub field: Field,
}

impl Slot {
    /// Set while A holds an item.
    pub const AROF: Slot = Slot { register: Register::Full, field: Field::new(1, 1) };
    /// Set while B holds an item.
    pub const BROF: Slot = Slot { register: Register::Full, field: Field::new(0, 1) };

    /// Registers of the B6700 that are fields of a wider register here.
    pub(crate) const ALIASES: [(&str, Slot); 7] = [
        ("AROF", Slot::AROF),
        ("BROF", Slot::BROF),
        ("PSR", Slot { register: Register::P, field: layout::PSR }),
        ("PIR", Slot { register: Register::P, field: layout::PIR }),
        ("N", Slot { register: Register::P, field: layout::CONTROL }),
        ("LL", Slot { register: Register::P, field: layout::LL }),
        ("PDR", Slot { register: Register::P, field: layout::SEGMENT }),
    ];

    /// The whole of a register.
    pub const fn whole(register: Register) -> Slot {
        Slot { register, field: Field::WHOLE }
    }

    /// The register or alias with this name, in either case.
    pub fn named(name: &str) -> Option<Slot> {
        let registers = Register::VARIANTS[..Register::COUNT].iter().map(|&one| (one.name(), Slot::whole(one)));
        registers.chain(Slot::ALIASES).find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, slot)| slot)
    }

    /// Whether the two share a bit.
    pub(crate) fn overlaps(self, other: Slot) -> bool {
        self.register == other.register && self.field.put(0, u64::MAX) & other.field.put(0, u64::MAX) != 0
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Slot::ALIASES.iter().find(|(_, slot)| slot == self) {
            Some((name, _)) => f.write_str(name),
            None if self.field == Field::WHOLE => f.write_str(self.register.name()),
            None => write!(f, "{}.{}", self.register.name(), self.field),
        }
    }
}

/// An input to a unit, or a destination. A destination that is not a register discards the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A signed 13-bit number, shifted left.
    Constant {
        /// From -4,096 to 4,095.
        number: i16,
        /// From 0 to 63.
        shift: u8,
    },
    /// The constant that has ones in this field and zeros elsewhere.
    Mask(Field),
    /// A field of a register, right-justified.
    Register(Slot),
}

// An operand is encoded as a number and a shift, or else as a field, which is either a mask or part of a register.
const NUMBER: Field = Field::new(18, 13);
const SHIFT: Field = Field::new(5, 6);
const IS_FIELD: Field = Field::new(19, 1);
const IS_MASK: Field = Field::new(18, 1);
const REGISTER: Field = Field::new(17, 6);
const TOP: Field = Field::new(11, 6);
const WIDTH_LESS_ONE: Field = Field::new(5, 6);

impl Operand {
    /// The operand that stands for `value`, if a microword can hold it.
    pub fn constant(value: u64) -> Option<Operand> {
        let fits = |shift: u32| {
            let number = i16::try_from(value as i64 >> shift).ok()?;
            (-4096..4096).contains(&number).then_some(Operand::Constant { number, shift: shift as u8 })
        };
        let mask = || {
            let field = Field::checked(value.ilog2() as u8, value.count_ones() as u8)?;
            (field.put(0, u64::MAX) == value).then_some(Operand::Mask(field))
        };
        fits(0).or_else(|| fits(value.trailing_zeros())).or_else(mask)
    }

    /// The value, if it is a constant.
    pub fn value(self) -> Option<u64> {
        match self {
            Operand::Constant { number, shift } => Some((i64::from(number) << shift) as u64),
            Operand::Mask(field) => Some(field.put(0, u64::MAX)),
            Operand::Register(_) => None,
        }
    }

    /// The register field, if it is one.
    pub fn slot(self) -> Option<Slot> {
        match self {
            Operand::Register(slot) => Some(slot),
            _ => None,
        }
    }
}

impl Default for Operand {
    fn default() -> Operand {
        Operand::Constant { number: 0, shift: 0 }
    }
}

impl Encoded for Operand {
    const WIDTH: usize = 20;

    fn encode(self) -> u32 {
        let field = |field: Field| {
            IS_FIELD.put(0, 1) | TOP.put(0, field.top().into()) | WIDTH_LESS_ONE.put(0, u64::from(field.width()) - 1)
        };
        (match self {
            Operand::Constant { number, shift } => NUMBER.put(0, number as u64) | SHIFT.put(0, shift.into()),
            Operand::Mask(mask) => IS_MASK.put(field(mask), 1),
            Operand::Register(slot) => REGISTER.put(field(slot.field), slot.register as u64),
        }) as u32
    }

    fn decode(bits: u32) -> Option<Operand> {
        let bits = u64::from(bits);
        if IS_FIELD.of(bits) == 0 {
            // Shifting up and down again extends the sign.
            let spare = 16 - NUMBER.width();
            let number = (NUMBER.of(bits) as i16) << spare >> spare;
            return Some(Operand::Constant { number, shift: SHIFT.of(bits) as u8 });
        }
        let field = Field::checked(TOP.of(bits) as u8, WIDTH_LESS_ONE.of(bits) as u8 + 1)?;
        if IS_MASK.of(bits) == 1 {
            return Some(Operand::Mask(field));
        }
        Some(Operand::Register(Slot { register: Register::from_repr(REGISTER.of(bits) as u8)?, field }))
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Operand::Constant { number, shift: 0 } => write!(f, "{number}"),
            Operand::Constant { number, shift } => write!(f, "{number}<<{shift}"),
            Operand::Mask(field) => write!(f, "{field}"),
            Operand::Register(slot) => write!(f, "{slot}"),
        }
    }
}
