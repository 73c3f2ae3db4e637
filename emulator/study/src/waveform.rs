//! The registers at each microword, as a value change dump for a waveform viewer.
//!
//! The format is IEEE 1364's, with the string variable that GTKWave added. Microwords that are passed over are a
//! stretch in which dumping is off and every value is unknown, since a viewer would otherwise show the last ones as
//! still held.

use std::io::{self, Write};

use b6700_host::Machine;
use b6700_microcode::Firmware;
use b6700_microcode::microword::Slot;
use vcd::{IdCode, SimulationCommand, TimescaleUnit, Value, VarType, Writer};

use crate::tracer::{Dispatch, Observer};

/// A cycle of the B6700's 5 MHz clock.
pub(crate) const CYCLE_NANOSECONDS: u32 = 200;
/// Each register that is shown, with as many of its bits as mean anything.
#[rustfmt::skip]
const SIGNALS: [(&str, u32); 28] = [
    ("A", 51), ("B", 51), ("AROF", 1), ("BROF", 1), ("S", 20), ("F", 20), ("SNR", 10),
    ("PDR", 14), ("PIR", 13), ("PSR", 3), ("LL", 5), ("N", 1),
    ("D0", 20), ("D1", 20), ("D2", 20), ("D3", 20), ("D4", 20), ("D5", 20), ("D6", 20), ("D7", 20),
    ("C", 64), ("E", 64), ("K", 64), ("T", 64), ("U", 64), ("V", 64), ("W", 64), ("Z", 64),
];
const MICROADDRESS_BITS: u32 = 13;

struct Wire {
    /// `None` for the micro-address.
    slot: Option<Slot>,
    width: u32,
    code: IdCode,
    shown: Option<u64>,
}

impl Wire {
    /// Writes these bits, most significant first. A viewer fills in leading zeros, or repeats a leading unknown.
    fn write(&self, writer: &mut Writer<&mut dyn Write>, mut bits: impl Iterator<Item = Value>) -> io::Result<()> {
        match self.width {
            1 => bits.try_for_each(|bit| writer.change_scalar(self.code, bit)),
            _ => writer.change_vector(self.code, bits),
        }
    }
}

/// How far the dump has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dump {
    NotBegun,
    /// The last microword that was written ends at this cycle.
    On(u64),
    Off,
}

/// The observer that writes a VCD file.
pub struct Waveform<'a> {
    writer: Writer<&'a mut dyn Write>,
    firmware: &'a Firmware,
    wires: Vec<Wire>,
    routine: IdCode,
    dump: Dump,
    with_mcp: bool,
    is_wanted: bool,
    written: u64,
    limit: u64,
    is_cut: bool,
    failure: Option<io::Error>,
}

impl<'a> Waveform<'a> {
    /// Writes the heading. The MCP's microwords are passed over unless `with_mcp`, and at most `limit` are written.
    pub fn new(firmware: &'a Firmware, with_mcp: bool, limit: u64, out: &'a mut dyn Write) -> io::Result<Self> {
        let mut writer = Writer::new(out);
        writer.timescale(1, TimescaleUnit::NS)?;
        writer.add_module("b6700")?;
        let routine = writer.add_var(VarType::String, 1, "routine", None)?;
        let wire = |(name, width)| {
            Ok(Wire { slot: Slot::named(name), width, code: writer.add_wire(width, name)?, shown: None })
        };
        let wires =
            [("microaddress", MICROADDRESS_BITS)].into_iter().chain(SIGNALS).map(wire).collect::<io::Result<_>>()?;
        writer.upscope()?;
        writer.enddefinitions()?;
        Ok(Waveform {
            writer,
            firmware,
            wires,
            routine,
            dump: Dump::NotBegun,
            with_mcp,
            is_wanted: with_mcp,
            written: 0,
            limit,
            is_cut: false,
            failure: None,
        })
    }

    /// Ends the file.
    pub fn finish(mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        // A viewer ends at the last time that is named, so the last microword would have no width.
        if let Dump::On(end) = self.dump {
            self.stamp(end)?;
        }
        if self.is_cut {
            self.writer.comment(&format!("cut off at the limit of {} microwords", self.limit))?;
        }
        self.writer.flush()
    }

    fn stamp(&mut self, cycle: u64) -> io::Result<()> {
        self.writer.timestamp(cycle.saturating_mul(CYCLE_NANOSECONDS.into()))
    }

    fn sample(&mut self, machine: &Machine) -> io::Result<()> {
        let (now, address) = (machine.cycles(), machine.microaddress());
        let end = now.saturating_add(machine.microword(address).cycles().into());
        let section = match std::mem::replace(&mut self.dump, Dump::On(end)) {
            Dump::NotBegun => Some(SimulationCommand::Dumpvars),
            Dump::Off => Some(SimulationCommand::Dumpon),
            Dump::On(_) => None,
        };
        self.stamp(now)?;
        section.map_or(Ok(()), |section| self.writer.begin(section))?;
        self.writer.change_string(self.routine, self.firmware.routine_at(address).unwrap_or("loaded"))?;
        for wire in &mut self.wires {
            let value = wire.slot.map_or(address.into(), |slot| machine.slot(slot)) & (u64::MAX >> (64 - wire.width));
            if wire.shown.replace(value) != Some(value) {
                let bit = |index: u32| Value::from(value >> index & 1 == 1);
                wire.write(&mut self.writer, (0..=value.max(1).ilog2()).rev().map(bit))?;
            }
        }
        section.map_or(Ok(()), |_| self.writer.end())
    }

    fn suspend(&mut self, cycle: u64) -> io::Result<()> {
        self.dump = Dump::Off;
        self.stamp(cycle)?;
        self.writer.begin(SimulationCommand::Dumpoff)?;
        self.writer.change_string(self.routine, "x")?;
        for wire in &mut self.wires {
            wire.shown = None;
            wire.write(&mut self.writer, std::iter::once(Value::X))?;
        }
        self.writer.end()
    }
}

impl Observer for Waveform<'_> {
    fn operator(&mut self, dispatch: &Dispatch) {
        self.is_wanted = self.with_mcp || dispatch.in_program().is_some();
    }

    fn microword(&mut self, machine: &Machine) {
        if self.is_wanted {
            self.is_cut = self.written == self.limit;
            if !self.has_seen_enough() {
                self.written += 1;
                self.failure = self.sample(machine).err();
            }
        } else if matches!(self.dump, Dump::On(_)) {
            self.failure = self.suspend(machine.cycles()).err();
        }
    }

    fn needs_control_state(&self) -> bool {
        self.with_mcp
    }

    fn has_seen_enough(&self) -> bool {
        self.is_cut || self.failure.is_some()
    }
}
