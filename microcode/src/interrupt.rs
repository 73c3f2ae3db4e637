//! The causes of interrupts. An interrupt's first parameter has one bit set for its class, and one for its cause.
//!
//! This is the only definition of them. Microcode knows them as `invalid_index_cause` and `operator_class`, and the MCP
//! as `invalidIndexCause` and `operatorClass`.

use std::fmt;

use crate::microword::Alarm;
use crate::word::Word;

/// Where an interrupt comes from. The value is the number of its bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    /// A device has finished.
    Io = 20,
    /// The timer or the stack limit, between operators.
    Control = 22,
    /// An operator cannot go on. It is run again when the MCP returns.
    Operator = 24,
    /// The hardware has found the code or the microcode to be broken.
    Alarm = 25,
}

impl Class {
    /// Whether an interrupt with this first parameter is of this class.
    pub fn includes(self, parameter: Word) -> bool {
        is_set(parameter, self as u8)
    }
}

fn is_set(parameter: Word, bit: u8) -> bool {
    parameter.bits() >> bit & 1 == 1
}

/// Why the MCP is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// What reports and the debugger call it.
    pub name: &'static str,
    /// Its class.
    pub class: Class,
    /// The number of its own bit.
    pub bit: u8,
    /// Whether it is an error, as opposed to a request for service.
    pub is_fault: bool,
}

const fn fault(class: Class, bit: u8, name: &'static str) -> Cause {
    Cause { name, class, bit, is_fault: true }
}

const fn service(class: Class, bit: u8, name: &'static str) -> Cause {
    Cause { name, class, bit, is_fault: false }
}

impl Cause {
    /// Every cause that the firmware raises.
    pub const ALL: &[Cause] = &[
        fault(Class::Operator, 0, "memory protect"),
        fault(Class::Operator, 1, "invalid operand"),
        fault(Class::Operator, 2, "divide by zero"),
        fault(Class::Operator, 3, "exponent overflow"),
        fault(Class::Operator, 4, "exponent underflow"),
        fault(Class::Operator, 5, "invalid index"),
        fault(Class::Operator, 6, "integer overflow"),
        fault(Class::Operator, 7, "bottom of stack"),
        service(Class::Operator, 8, "presence"),
        fault(Class::Operator, 9, "sequence error"),
        fault(Class::Operator, 10, "wrong number of parameters"),
        fault(Class::Operator, 11, "privileged operator"),
        service(Class::Operator, 12, "block exit"),
        service(Class::Operator, 13, "go to"),
        fault(Class::Operator, 14, "none reference"),
        fault(Class::Operator, 15, "wrong class"),
        fault(Class::Operator, 16, "unmatched virtual"),
        fault(Class::Operator, 17, "object not detached"),
        fault(Class::Operator, 18, "object not operating"),
        service(Class::Operator, 19, "heap full"),
        fault(Class::Alarm, Alarm::Loop as u8, "loop"),
        fault(Class::Alarm, Alarm::InvalidAddress as u8, "invalid address"),
        fault(Class::Alarm, 4, "stack underflow"),
        fault(Class::Alarm, Alarm::UnknownOperator as u8, "unknown operator"),
        service(Class::Control, 0, "timer"),
        service(Class::Control, 1, "stack limit"),
        service(Class::Io, Class::Io as u8, "io"),
    ];

    /// What a first parameter is taken for if it names none of those.
    pub const UNKNOWN: Cause = fault(Class::Alarm, Class::Alarm as u8, "an unknown cause");

    /// The cause that an interrupt's first parameter names.
    pub fn from_parameter(parameter: Word) -> Option<Cause> {
        Cause::ALL.iter().copied().find(|cause| cause.class.includes(parameter) && is_set(parameter, cause.bit))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Alarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = Cause::ALL.iter().find(|cause| (cause.class, cause.bit) == (Class::Alarm, *self as u8));
        cause.unwrap_or(&Cause::UNKNOWN).fmt(f)
    }
}
