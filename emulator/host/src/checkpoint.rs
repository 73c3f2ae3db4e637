//! The whole state of a machine at one cycle: saving it, putting it back, and hashing it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::Core;
use crate::devices::Devices;
use crate::microstore::Microstore;
use crate::pages::Pages;
use crate::processor::Processor;
use crate::tower::Tower;

/// A machine's state, with its packs and its pending I/O. Successive checkpoints share every page that is unchanged.
///
/// `Checkpoint<()>` is the form in which it was stored before machines could be encapsulated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint<T = Tower> {
    processor: Processor,
    memory: Pages,
    microstore: Microstore,
    devices: Devices,
    tower: T,
}

impl From<Checkpoint<()>> for Checkpoint {
    fn from(Checkpoint { processor, memory, microstore, devices, tower: () }: Checkpoint<()>) -> Checkpoint {
        Checkpoint { processor, memory, microstore, devices, tower: Tower::default() }
    }
}

impl Checkpoint {
    /// The cycle at which it was taken.
    pub fn cycle(&self) -> u64 {
        self.processor.clock
    }

    /// The bytes of the host's memory that it holds and does not share with an earlier one. Summed over each checkpoint
    /// and the one before, this is what a history costs.
    pub fn bytes_beyond(&self, earlier: Option<&Checkpoint>) -> usize {
        let disks = self.devices.disks.iter().enumerate();
        size_of::<Checkpoint>()
            + self.devices.queued_bytes()
            + self.memory.bytes_beyond(earlier.map(|earlier| &earlier.memory))
            + self.microstore.bytes_beyond(earlier.map(|earlier| &earlier.microstore))
            + disks.map(|(at, disk)| disk.bytes_beyond(earlier.map(|one| &one.devices.disks[at]))).sum::<usize>()
    }
}

impl Core {
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint {
            processor: self.processor.clone(),
            memory: self.memory.save(),
            microstore: self.microstore.clone(),
            devices: self.devices.clone(),
            tower: self.tower.clone(),
        }
    }

    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) {
        self.memory.restore(&checkpoint.memory);
        self.breakpoints.words.iter().for_each(|&address| self.memory.watch(address, true));
        self.rewritten.extend(self.microstore.differences(&checkpoint.microstore));
        self.microstore = checkpoint.microstore.clone();
        self.processor = checkpoint.processor.clone();
        self.devices = checkpoint.devices.clone();
        self.tower = checkpoint.tower.clone();
        self.show_window();
        self.output.clear();
    }

    pub(crate) fn digest(&self) -> u64 {
        let plain = (&self.processor, self.microstore.hash(), &self.devices.controller);
        let mut hasher = Xxh3::new();
        hasher.update(&postcard::to_stdvec(&plain).expect("plain data can be serialised"));
        if self.tower != Tower::default() {
            hasher.update(&postcard::to_stdvec(&self.tower).expect("plain data can be serialised"));
        }
        self.memory.hash(&mut hasher);
        self.devices.disks.iter().for_each(|disk| disk.hash(&mut hasher));
        hasher.digest()
    }
}
