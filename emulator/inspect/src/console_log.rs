//! What has been printed and typed on the console. Snapshots hold it, so the order of the fields here is fixed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// The most memory that the log takes.
const MAX_BYTES: usize = 16 << 20;

/// Who wrote something on the console.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    /// A program, on the printer.
    Program,
    /// The MCP, to the operator.
    Supervisor,
    /// Someone at the keyboard.
    Keyboard,
}

/// Something that was written on the console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleEntry {
    /// The first cycle at which it is visible.
    pub cycle: u64,
    /// Who wrote it.
    pub speaker: Speaker,
    /// The characters, as they were written.
    pub bytes: Vec<u8>,
}

impl ConsoleEntry {
    fn bytes_used(&self) -> usize {
        size_of::<ConsoleEntry>() + self.bytes.len()
    }
}

/// Recent console output and input, by the cycle at which it appeared.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<ConsoleEntry>", into = "Vec<ConsoleEntry>")]
pub struct ConsoleLog {
    entries: VecDeque<ConsoleEntry>,
    bytes_used: usize,
}

impl ConsoleLog {
    /// Adds an entry, and drops the oldest ones if the log is full.
    pub fn write(&mut self, entry: ConsoleEntry) {
        self.bytes_used += entry.bytes_used();
        self.entries.push_back(entry);
        while self.bytes_used > MAX_BYTES
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes_used -= oldest.bytes_used();
        }
    }

    /// The entries that have appeared by a cycle.
    pub fn until(&self, cycle: u64) -> impl DoubleEndedIterator<Item = &ConsoleEntry> {
        self.entries.range(..self.count_until(cycle))
    }

    fn count_until(&self, cycle: u64) -> usize {
        self.entries.partition_point(|entry| entry.cycle <= cycle)
    }

    /// Forgets what comes after a cycle.
    pub fn truncate(&mut self, cycle: u64) {
        self.bytes_used -= self.entries.drain(self.count_until(cycle)..).map(|entry| entry.bytes_used()).sum::<usize>();
    }
}

impl From<Vec<ConsoleEntry>> for ConsoleLog {
    fn from(entries: Vec<ConsoleEntry>) -> ConsoleLog {
        ConsoleLog { bytes_used: entries.iter().map(ConsoleEntry::bytes_used).sum(), entries: entries.into() }
    }
}

impl From<ConsoleLog> for Vec<ConsoleEntry> {
    fn from(log: ConsoleLog) -> Vec<ConsoleEntry> {
        log.entries.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_keeps_16_mib_and_then_loses_its_oldest_entry() {
        let entry = |cycle, weight: usize| ConsoleEntry {
            cycle,
            speaker: Speaker::Program,
            bytes: vec![b'x'; weight - size_of::<ConsoleEntry>()],
        };
        let oldest = |log: &ConsoleLog| log.until(u64::MAX).next().unwrap().cycle;
        let mut log = ConsoleLog::from(vec![entry(1, 1 << 20)]);
        (2..=16).for_each(|cycle| log.write(entry(cycle, 1 << 20)));
        assert_eq!(oldest(&log), 1);

        // A future that is forgotten gives its room back.
        log.truncate(15);
        log.write(entry(16, 1 << 20));
        assert_eq!(oldest(&log), 1);
        log.truncate(15);
        log.write(entry(16, (1 << 20) + 1));
        assert_eq!(oldest(&log), 2);
    }
}
