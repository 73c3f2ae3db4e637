//! The registers at each microword, as a value change dump for a waveform viewer.

use std::io::{self, Write};

use b6700_host::Machine;
use b6700_microcode::Firmware;
use b6700_microcode::microword::Slot;
use vcd::{IdCode, TimescaleUnit, Value, VarType, Writer};

use super::follower::{Moment, Observer};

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

/// The observer that writes a VCD file.
pub struct Waveform<'a> {
    writer: Writer<&'a mut dyn Write>,
    firmware: &'a Firmware,
    wires: Vec<Wire>,
    routine: IdCode,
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
        if self.is_cut {
            self.writer.comment(&format!("cut off at the limit of {} microwords", self.limit))?;
        }
        self.writer.flush()
    }

    fn sample(&mut self, machine: &Machine) -> io::Result<()> {
        self.writer.timestamp(machine.cycles().saturating_mul(CYCLE_NANOSECONDS.into()))?;
        self.writer
            .change_string(self.routine, self.firmware.routine_at(machine.microaddress()).unwrap_or("loaded"))?;
        for wire in &mut self.wires {
            let value = wire.slot.map_or(machine.microaddress().into(), |slot| machine.slot(slot))
                & (u64::MAX >> (64 - wire.width));
            let bit = |index: u32| Value::from(value >> index & 1 == 1);
            match wire.shown.replace(value) {
                Some(old) if old == value => {}
                _ if wire.width == 1 => self.writer.change_scalar(wire.code, bit(0))?,
                // A viewer fills in the leading zeros.
                _ => self.writer.change_vector(wire.code, (0..=value.max(1).ilog2()).rev().map(bit))?,
            }
        }
        Ok(())
    }
}

impl Observer for Waveform<'_> {
    fn operator(&mut self, moment: &Moment) {
        self.is_wanted = self.with_mcp || moment.in_program().is_some();
    }

    fn microword(&mut self, machine: &Machine) {
        if self.is_wanted {
            self.is_cut = self.written == self.limit;
            if !self.has_seen_enough() {
                self.written += 1;
                self.failure = self.sample(machine).err();
            }
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.is_cut || self.failure.is_some()
    }
}
