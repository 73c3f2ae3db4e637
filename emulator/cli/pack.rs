//! The drive that holds the user's pack: a file of sectors, written in place.
//!
//! The drive knows nothing of files. It promises the MCP one thing: a write of a single sector happens whole or not at
//! all, after every write before it and before every write after it.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use b6700_microcode::word::Word;
use b6700_os::user_pack::{Contents, SECTOR_BYTES, SECTOR_WORDS, Sector, label, sector, sectors_in};

use crate::failure::{Failure, Status};
use crate::{files, output_file};

/// The size of a new pack unless another is asked for, in units of 1,024 bytes.
pub const USUAL_KIB: u32 = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Others may read too, and sectors that fail their checksums are handed to the MCP as unreadable.
    Read,
    /// Others may read too, but it must be sound, since a machine is to run on a copy of it.
    Copy,
    /// Nobody else may have it open, and it must be sound.
    Write,
}

pub struct Pack {
    path: PathBuf,
    file: File,
    capacity: u32,
    /// The sectors that the label says are in the file. All after them are zeros.
    labelled: u32,
    /// The sectors that are in the file.
    present: u32,
    damaged: Vec<u32>,
    /// How many more sectors may be written before the power fails.
    pub power_left: Option<u64>,
    /// Whether to wait for the host's disk at each commit. Without that, the pack still survives the end of the
    /// process, but not a failure of the host.
    pub waits_for_disk: bool,
}

/// The words on a pack of this size.
pub fn capacity_words(kib: u32) -> usize {
    sectors_in(kib) as usize * SECTOR_WORDS
}

/// The size of a pack of so many words.
pub fn kib_of(words: usize) -> u32 {
    (words / SECTOR_WORDS * SECTOR_BYTES / 1024) as u32
}

/// The file of a new pack. It needs no sectors, since to the MCP a pack of zeros is an empty one.
pub fn blank(kib: u32) -> Sector {
    label(sectors_in(kib), 0)
}

fn lock(file: &File, access: Access) -> io::Result<()> {
    match if access == Access::Write { file.try_lock() } else { file.try_lock_shared() } {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => Err(io::Error::other("the pack is in use by another b6700")),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Holds a file that is about to be replaced, so that no pack is taken from under a running machine.
pub fn claim(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    lock(&file, Access::Write).map(|()| file)
}

impl Pack {
    /// Opens a pack, and reads its words as far as they have ever been written.
    pub fn open(path: &Path, access: Access) -> Result<(Pack, Vec<Word>), Failure> {
        let refusal = |why: String| Failure::new(Status::Usage, format!("cannot open {}: {why}", path.display()));
        let (pack, words) = Pack::read(path, access).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => refusal("there is no such pack\n  `b6700 disk new` makes one.".to_owned()),
            _ => refusal(error.to_string()),
        })?;
        match pack.damage().filter(|_| access != Access::Read) {
            Some(damage) => {
                Err(refusal(damage + "\n  `b6700 disk check` says which files can still be copied from it."))
            }
            None => Ok((pack, words)),
        }
    }

    fn read(path: &Path, access: Access) -> io::Result<(Pack, Vec<Word>)> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("not a b6700 pack"));
        }
        if access == Access::Write {
            output_file::open_writable(path)?;
        }
        let file = File::options().read(true).write(access == Access::Write).open(path)?;
        lock(&file, access)?;
        let Contents { capacity, words, damaged } =
            Contents::read(BufReader::with_capacity(1 << 16, &file), file.metadata()?.len())?;
        let (path, labelled) = (path.to_owned(), (words.len() / SECTOR_WORDS) as u32);
        Ok((
            Pack { path, file, capacity, labelled, present: labelled, damaged, power_left: None, waits_for_disk: true },
            words,
        ))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn capacity_words(&self) -> usize {
        self.capacity as usize * SECTOR_WORDS
    }

    /// What is wrong with the pack's sectors, if anything is.
    pub fn damage(&self) -> Option<String> {
        Some(match self.damaged.as_slice() {
            [] => return None,
            [only] => format!("damaged pack (sector {only} fails its checksum)"),
            [first, rest @ ..] => format!("damaged pack (sector {first} and {} more fail their checksums)", rest.len()),
        })
    }

    /// Carries out one of the machine's writes.
    pub fn write(&mut self, position: u64, words: &[Word]) -> Result<(), Failure> {
        if !(position as usize).is_multiple_of(SECTOR_WORDS) || !words.len().is_multiple_of(SECTOR_WORDS) {
            return Err(self.failure(io::Error::other("the MCP wrote part of a sector")));
        }
        let first = (position as usize / SECTOR_WORDS) as u32;
        for gap in self.present..first {
            self.put(gap + 1, &sector(gap, &[]))?;
        }
        self.present = self.present.max(first + (words.len() / SECTOR_WORDS) as u32);
        let is_single = words.len() == SECTOR_WORDS;
        // A sector beyond what the label counts would be taken for zeros, so there the label is what commits it.
        let is_counted = first < self.labelled;
        if is_single && is_counted {
            self.settle()?;
        }
        for (number, words) in (first..).zip(words.chunks(SECTOR_WORDS)) {
            self.put(number + 1, &sector(number, words))?;
        }
        if is_single { self.settle() } else { Ok(()) }
    }

    /// Waits until all that has been written is on the host's disk, and counted by the label.
    pub fn settle(&mut self) -> Result<(), Failure> {
        if self.waits_for_disk {
            self.file.sync_data().map_err(|error| self.failure(error))?;
        }
        if self.labelled < self.present {
            self.put(0, &label(self.capacity, self.present))?;
            self.labelled = self.present;
            self.settle()?;
        }
        Ok(())
    }

    fn put(&mut self, place: u32, sector: &Sector) -> Result<(), Failure> {
        if self.power_left == Some(0) {
            return Err(Failure::new(Status::CycleLimit, format!("power cut while writing {}", self.path.display())));
        }
        self.power_left = self.power_left.map(|left| left - 1);
        let offset = SeekFrom::Start(u64::from(place) * SECTOR_BYTES as u64);
        self.file.seek(offset).and_then(|_| self.file.write_all(sector)).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Failure {
        files::unwritable(&self.path, error)
    }
}
