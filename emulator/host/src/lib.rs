//! The host: registers, memory, a sequencer and devices, which run microcode one cycle at a time.
//!
//! It must never know an operator, a terminal or a file. A driver builds a [`Machine`], calls [`Machine::run_until`], takes
//! its [`Output`] and answers with [`Input`]. The same inputs at the same cycles give the same run.
//!
//! Start reading at [`engine::execute`] for what a microword means, and at `step.rs` for how time passes.
//! `exchange.rs` runs one machine inside another.

mod breakpoints;
mod checkpoint;
mod cycle;
mod decode;
mod devices;
mod domain;
pub mod engine;
mod exchange;
mod integers;
pub mod log;
mod machine;
mod memory;
mod microstore;
mod pages;
mod processor;
mod record;
mod step;
mod stop;
mod tower;
mod view;

use std::collections::BTreeSet;

use crate::breakpoints::BreakpointFilter;
use crate::devices::Devices;
use crate::memory::Memory;
use crate::microstore::Microstore;
use crate::processor::Processor;

pub use breakpoints::{Breakpoints, CodeAddress, Hit};
pub use checkpoint::Checkpoint;
pub use devices::{DEVICE_LATENCY, OVERLAY_WORDS, Output, Written};
pub use machine::{Configuration, Input, Machine};
pub use memory::Window;
pub use processor::LOOP_CYCLES;
pub use stop::Stop;
pub use tower::{Exchange, Tower};
pub use view::MachineView;

/// A machine's whole state, apart from the engine that runs it.
#[derive(Clone, Debug)]
pub struct Core {
    /// The registers and the sequencer.
    pub processor: Processor,
    /// Main memory.
    pub memory: Memory,
    /// The microstore.
    pub microstore: Microstore,
    /// The micro-addresses that have changed, until an engine takes them.
    pub rewritten: BTreeSet<u16>,
    /// What has run, if the driver has asked to know.
    pub log: Option<Box<log::Log>>,
    /// What the last dispatch fetched, for the log.
    syllable: Option<u16>,
    breakpoints: Breakpoints,
    filter: BreakpointFilter,
    devices: Devices,
    output: Vec<Output>,
    tower: Tower,
    /// While a microword that was emulated is being finished, what its port reads as. It then reaches no device.
    answer: Option<u64>,
}
