//! The causes of interrupts, as `interrupt.mc` encodes them in the first parameter.

use std::fmt;

use b6700_microcode::microword::Register;
use b6700_microcode::word::Word;

use crate::scene::Scene;

/// The label at which every interrupt has its parameters ready, and has not yet touched the stack.
pub(crate) const INTERRUPT_LABEL: &str = "interrupt";

const IO: u8 = 20;
const CONTROL: u8 = 22;
const OPERATOR: u8 = 24;
const ALARM: u8 = 25;

/// Why the MCP is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub name: &'static str,
    /// Whether it is an error, as opposed to a request for service.
    pub is_fault: bool,
}

const fn fault(name: &'static str) -> Cause {
    Cause { name, is_fault: true }
}

const fn service(name: &'static str) -> Cause {
    Cause { name, is_fault: false }
}

/// Each cause, with the bit of its class and its own bit.
const CAUSES: [(u8, u8, Cause); 21] = [
    (OPERATOR, 0, fault("memory protect")),
    (OPERATOR, 1, fault("invalid operand")),
    (OPERATOR, 2, fault("divide by zero")),
    (OPERATOR, 3, fault("exponent overflow")),
    (OPERATOR, 4, fault("exponent underflow")),
    (OPERATOR, 5, fault("invalid index")),
    (OPERATOR, 6, fault("integer overflow")),
    (OPERATOR, 7, fault("bottom of stack")),
    (OPERATOR, 8, service("presence")),
    (OPERATOR, 9, fault("sequence error")),
    (OPERATOR, 10, fault("wrong parameter count")),
    (OPERATOR, 11, fault("privileged operator")),
    (OPERATOR, 12, service("block exit")),
    (OPERATOR, 13, service("go to")),
    (ALARM, 0, fault("loop")),
    (ALARM, 3, fault("invalid address")),
    (ALARM, 4, fault("stack underflow")),
    (ALARM, 5, fault("unknown operator")),
    (CONTROL, 0, service("timer")),
    (CONTROL, 1, service("stack limit")),
    (IO, IO, service("io")),
];

impl Cause {
    pub fn all() -> impl Iterator<Item = Cause> {
        CAUSES.into_iter().map(|(.., cause)| cause)
    }

    /// The cause that an interrupt's first parameter names.
    pub fn from_parameter(parameter: Word) -> Option<Cause> {
        let is_set = |bit: u8| parameter.bits() >> bit & 1 == 1;
        CAUSES.into_iter().find(|&(class, bit, _)| is_set(class) && is_set(bit)).map(|(.., cause)| cause)
    }

    /// Whether an interrupt with this first parameter came from within an operator, which is then run again.
    pub fn restarts(parameter: Word) -> bool {
        parameter.bits() >> OPERATOR & 1 == 1
    }

    /// The interrupt that the microcode is raising, if it has come to [`INTERRUPT_LABEL`].
    pub fn of(scene: &Scene) -> Cause {
        Cause::from_parameter(scene.register(Register::C)).unwrap_or(fault("an unknown cause"))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
