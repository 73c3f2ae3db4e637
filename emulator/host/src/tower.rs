//! The encapsulated machines that are running, one inside another. All of it is plain data.

use b6700_microcode::encapsulation::Trap;
use serde::{Deserialize, Serialize};

use crate::memory::Window;

/// The host's registers for one encapsulated machine. No machine can read or write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Level {
    /// Its base and limit.
    pub window: Window,
    /// The real address of its record.
    pub record: u32,
    /// The cycle at which it was entered.
    pub entered: u64,
    /// It traps at the first dispatch from this cycle on.
    pub deadline: u64,
    /// Whether its monitor has said that an interrupt is pending.
    pub pending: bool,
}

/// A change of machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exchange {
    /// Into an encapsulated machine.
    Entry,
    /// Out of one, to its monitor.
    Trap(Trap),
}

/// What the host keeps for encapsulation. It is empty while the real machine runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tower {
    /// The outermost first.
    pub(crate) levels: Vec<Level>,
    /// The exchange that is under way. The processor counts its cycles as it does those of a microword.
    pub(crate) exchange: Option<Exchange>,
}
