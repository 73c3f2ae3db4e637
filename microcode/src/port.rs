//! The I/O bus: the numbered ports through which microcode reaches devices.
//!
//! Ports below 8 are the processor's own. Each unit has eight more, starting at eight times its number.

use strum::{FromRepr, IntoStaticStr, VariantArray};

/// Ports that belong to the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub enum ProcessorPort {
    /// Read: the lowest unit that has an interrupt pending, which is thereby cleared, or 0 if none has.
    InterruptPort,
    /// Write: the timer interrupts after this many cycles. Zero disarms it. Either withdraws its pending interrupt.
    TimerPort,
    /// Read: the cycle count.
    ClockPort,
    /// Read: the number of words of memory.
    MemorySizePort,
    /// Write: stops the machine, with this exit status.
    HaltPort,
    /// Read: the date that the driver last gave, in seconds since 1970.
    DatePort,
    /// Write: runs the encapsulated machine whose record is at this address, until it traps.
    MachinePort,
}

/// Everything that can interrupt.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromRepr, IntoStaticStr, VariantArray, serde::Serialize, serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub enum Unit {
    /// The interval timer, which is set through [`ProcessorPort::TimerPort`].
    Timer = 1,
    /// Characters in.
    Keyboard,
    /// Characters out: what programs print.
    Printer,
    /// Characters out: the MCP's messages to the operator.
    Supervisor,
    /// The read-only pack that holds the level 0 frame and the MCP.
    SystemPack,
    /// The read-only pack that holds the programs to run.
    JobPack,
    /// The disk to which the MCP overlays data.
    OverlayDisk,
    /// The pack that holds the user's files. Its capacity is 0 if there is none.
    UserPack,
    /// Characters out and in: a request to the cross-compiler, and its reply.
    Compiler,
    /// The operator's break key, which interrupts and moves nothing.
    Attention,
}

/// The ports of each unit, counted from its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub enum UnitPort {
    /// Where in memory the transfer starts.
    AddressPort,
    /// How many words or characters to move. When the transfer ends, how many were moved.
    CountPort,
    /// Where on the disk the transfer starts, in words.
    PositionPort,
    /// Write: starts a [`Command`], or with 0 cancels one. Read: the command under way, or 0.
    CommandPort,
    /// Read: the number of words on the disk.
    CapacityPort,
}

/// What a unit can be told to do.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromRepr, IntoStaticStr, VariantArray, serde::Serialize, serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub enum Command {
    /// From the unit to memory.
    Read = 1,
    /// From memory to the unit.
    Write,
}

/// How many port numbers each unit takes up.
pub const PORTS_PER_UNIT: u64 = 8;
