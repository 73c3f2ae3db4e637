//! What the microword under way asks of the data path: which units are busy, and which registers they read and write.

use std::fmt;

use b6700_microcode::code::Position;
use b6700_microcode::layout::{ADDRESS, CONTROL, DISPLACEMENT, LEVEL, LL, SEGMENT, STACK};
use b6700_microcode::microword::{
    Action, Alu, Bus, Count, Flag, MICROSTORE_WORDS, Microword, Operand, Register, Relation, Slot,
};
use b6700_microcode::number::MAX_INTEGER;
use b6700_microcode::word::Word;
use b6700_source::display::printable;
use serde::Serialize;
use strum::VariantArray;

use super::Views;
use crate::text::{decimal, table};

/// The units of the data path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray, Serialize)]
#[strum(serialize_all = "lowercase")]
pub enum PathUnit {
    /// The arithmetic unit, with its shifter, multiplier and divider.
    #[strum(to_string = "ALU")]
    Alu,
    /// The first transfer bus.
    #[strum(to_string = "bus 1")]
    Bus1,
    /// The second transfer bus.
    #[strum(to_string = "bus 2")]
    Bus2,
    /// The bus to memory and devices.
    Memory,
    /// The counter on S.
    Counter,
    /// AROF and BROF.
    Flags,
    /// The comparator.
    Test,
    /// The sequencer.
    Next,
}

/// What this cycle's microword uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DataPathView {
    /// Every unit, with what it does, or `None` if it is idle.
    pub units: Vec<(PathUnit, Option<String>)>,
    /// Every register, except display registers that this microword leaves alone.
    pub registers: Vec<RegisterUse>,
}

/// One register.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RegisterUse {
    /// Which.
    pub register: Register,
    /// All 64 bits.
    pub bits: u64,
    /// Those bits, shown as suits the register.
    pub value: String,
    /// Whether those bits can be taken apart as a word. The display, P and the flags have fields of their own.
    pub holds_word: bool,
    /// Whether this microword reads it.
    pub read: bool,
    /// Whether this microword writes it.
    pub written: bool,
    /// The units that read it.
    pub read_by: Vec<PathUnit>,
    /// The units that write it.
    pub written_by: Vec<PathUnit>,
    /// Whether it has changed since the last stop.
    pub changed: bool,
}

impl fmt::Display for DataPathView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let busy = self.units.iter().filter_map(|(unit, work)| Some([unit.to_string(), work.clone()?]));
        let used = self.registers.iter().filter(|one| one.read || one.written).map(|one| {
            let how = [("read", one.read), ("written", one.written)].into_iter().filter(|&(_, is)| is);
            let how = how.map(|(word, _)| word).collect::<Vec<_>>().join(", ");
            [one.register.name().to_owned(), one.value.clone(), how]
        });
        write!(f, "{}{}", table(busy), table(used))
    }
}

impl Views<'_> {
    /// The registers and units that the microword under way uses.
    pub fn data_path(&self) -> DataPathView {
        let machine = &self.inspector.machine;
        let word = machine.microword(machine.microaddress());
        let level = word.select.slot().map(|slot| machine.slot(slot)).or(word.select.value()).unwrap_or(0);
        let actual = |slot: Slot| match slot.register {
            Register::Selected => Register::display((level & LEVEL.mask()) as u8),
            register => register,
        };
        let (traffic, selector) = (traffic(word, actual), word.select.slot().map(actual));
        let register = |&register: &Register| {
            let read_by: Vec<_> =
                traffic.iter().filter(|one| one.reads.contains(&register)).map(|one| one.unit).collect();
            let written_by: Vec<_> =
                traffic.iter().filter(|one| one.writes.contains(&register)).map(|one| one.unit).collect();
            let read = !read_by.is_empty() || selector == Some(register);
            let (bits, written) = (machine.register(register), !written_by.is_empty());
            let (value, changed) =
                (register_text(register, bits), self.focus.previous.register_changed(register, bits));
            let holds_word = register > Register::D31
                && !matches!(register, Register::P | Register::Start | Register::Full)
                && Word::from_bits(bits).bits() == bits;
            let usage = RegisterUse { register, bits, value, holds_word, read, written, read_by, written_by, changed };
            (read || written || register > Register::D31).then_some(usage)
        };
        let work = |unit| self.work(unit, word, &|operand| operand_text(operand, actual));
        DataPathView {
            units: PathUnit::VARIANTS.iter().map(|&unit| (unit, work(unit))).collect(),
            registers: Register::VARIANTS[..Register::COUNT].iter().filter_map(register).collect(),
        }
    }

    fn work(&self, unit: PathUnit, word: Microword, show: &dyn Fn(Operand) -> String) -> Option<String> {
        let transfer = |from, to: Operand| to.slot().map(|_| format!("{} := {}", show(to), show(from)));
        let address = || match word.offset.value() {
            Some(0) => show(word.base),
            _ => format!("{} + {}", show(word.base), show(word.offset)),
        };
        match unit {
            PathUnit::Alu => match word.alu {
                Alu::Idle => None,
                Alu::Pass => transfer(word.left, word.result),
                Alu::Zeros | Alu::Surplus | Alu::Bits | Alu::Ones => {
                    Some(format!("{} := {} {}", show(word.result), word.alu, show(word.left)))
                }
                alu => Some(format!("{} := {} {alu} {}", show(word.result), show(word.left), show(word.right))),
            },
            PathUnit::Bus1 => transfer(word.from1, word.to1),
            PathUnit::Bus2 => transfer(word.from2, word.to2),
            PathUnit::Memory => Some(match word.bus {
                Bus::Idle => return None,
                Bus::Read => format!("{} := M[{}]", show(word.data), address()),
                Bus::Write => format!("M[{}] := {}", address(), show(word.data)),
                Bus::Input => format!("{} := port[{}]", show(word.data), address()),
                Bus::Output => format!("port[{}] := {}", address(), show(word.data)),
                Bus::Fetch => format!("{} := the syllable at P", show(word.data)),
                Bus::Load => format!("microstore[{}] := M[{}]", show(word.base), show(word.offset)),
                Bus::Sleep => "waits for an interrupt".to_owned(),
                Bus::Dispatch => "fetches a syllable, and the word that it names".to_owned(),
            }),
            PathUnit::Counter => match word.count {
                Count::Hold => None,
                Count::Up => Some("S := S + 1".to_owned()),
                Count::Down => Some("S := S - 1".to_owned()),
            },
            PathUnit::Flags => {
                let moved =
                    [("AROF", word.arof), ("BROF", word.brof)].into_iter().filter(|&(_, flag)| flag != Flag::Hold);
                let moved: Vec<_> =
                    moved.map(|(name, flag)| format!("{name} := {}", u8::from(flag == Flag::Set))).collect();
                (!moved.is_empty()).then(|| moved.join("; "))
            }
            PathUnit::Test => {
                let relation = ["", "=", "!=", "<", "<=", ">", ">="][word.test as usize];
                (word.test != Relation::Always)
                    .then(|| format!("{} {relation} {}", show(word.tested), show(word.against)))
            }
            PathUnit::Next if word.bus == Bus::Dispatch => Some("the operator's microcode".to_owned()),
            PathUnit::Next if word.test == Relation::Always => Some(self.action(word.then)),
            PathUnit::Next => Some(format!("if so {}, else {}", self.action(word.then), self.action(word.otherwise))),
        }
    }

    fn action(&self, action: Action) -> String {
        let label = |distance: i16| {
            let to = self.inspector.machine.microaddress().wrapping_add_signed(distance);
            let to = to % MICROSTORE_WORDS as u16;
            let label = self.inspector.firmware.labels().rfind(|&(_, address)| address == to);
            label.map_or(to.to_string(), |(name, _)| printable(name))
        };
        match action {
            Action::Trap => "trap".to_owned(),
            Action::Next => "the next microword".to_owned(),
            Action::Goto(distance) => format!("goto {}", label(distance)),
            Action::Call(distance) => format!("call {}", label(distance)),
            Action::Table(distance) => format!("into the table at {}", label(distance)),
            Action::Return => "return".to_owned(),
            Action::Done => "done".to_owned(),
        }
    }
}

/// Some registers that one unit reads and writes.
struct Traffic {
    unit: PathUnit,
    reads: Vec<Register>,
    writes: Vec<Register>,
}

/// All that a microword reads and writes. `actual` gives the register that a slot means in this cycle.
fn traffic(word: Microword, actual: impl Fn(Slot) -> Register) -> Vec<Traffic> {
    let registers = |operands: &[Operand]| operands.iter().filter_map(|one| one.slot()).map(&actual).collect();
    let named = |unit, reads: &[Operand], writes: &[Operand]| Traffic {
        unit,
        reads: registers(reads),
        writes: registers(writes),
    };
    let mut all = vec![
        named(PathUnit::Alu, &[word.left, word.right], &[word.result]),
        named(PathUnit::Bus1, &[word.from1], &[word.to1]),
        named(PathUnit::Bus2, &[word.from2], &[word.to2]),
        match word.bus.delivers() {
            true => named(PathUnit::Memory, &[word.base, word.offset], &[word.data]),
            false => named(PathUnit::Memory, &[word.base, word.offset, word.data], &[]),
        },
        named(PathUnit::Test, &[word.tested, word.against], &[]),
    ];
    // These use registers that the microword has no field for.
    let mut implied = |unit, reads, writes| all.push(Traffic { unit, reads, writes });
    if word.count != Count::Hold {
        implied(PathUnit::Counter, vec![Register::S], vec![Register::S]);
    }
    if (word.arof, word.brof) != (Flag::Hold, Flag::Hold) {
        implied(PathUnit::Flags, vec![], vec![Register::Full]);
    }
    if matches!(word.bus, Bus::Fetch | Bus::Dispatch) {
        implied(PathUnit::Memory, vec![Register::P, Register::Pbr], vec![Register::P]);
    }
    if word.bus == Bus::Dispatch {
        implied(PathUnit::Memory, vec![], vec![Register::Start]);
    }
    all
}

fn operand_text(operand: Operand, actual: impl Fn(Slot) -> Register) -> String {
    match (operand.slot(), operand.value()) {
        (Some(slot), _) => Slot { register: actual(slot), ..slot }.to_string(),
        (_, Some(value)) if (value as i64).unsigned_abs() < 1 << 16 => (value as i64).to_string(),
        (_, value) => format!("{:#X}", value.unwrap_or(0)),
    }
}

/// A register's contents, shown as suits what it is used for.
pub fn register_text(register: Register, bits: u64) -> String {
    let word = Word::from_bits(bits);
    match register {
        _ if register <= Register::D31 => {
            format!("address {} (stack {} + {})", word.get(ADDRESS), word.get(STACK), word.get(DISPLACEMENT))
        }
        Register::P | Register::Start => {
            let state = if word.has(CONTROL) { ", control state" } else { "" };
            format!("{}:{}, LL {}{state}", word.get(SEGMENT), Position::of(word), word.get(LL))
        }
        Register::Full => format!("AROF {}, BROF {}", Slot::AROF.field.of(bits), Slot::BROF.field.of(bits)),
        _ if (bits as i64).unsigned_abs() <= MAX_INTEGER => (bits as i64).to_string(),
        Register::A | Register::B if bits == word.get(Word::VALUE) => format!("{word:?} = {}", decimal(word)),
        _ if bits == word.bits() => format!("{word:?}"),
        _ => format!("{bits:#018X}"),
    }
}
