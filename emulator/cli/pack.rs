//! The drive that holds the user's pack: a file of sectors, written in place. docs/pack-format.md draws it.
//!
//! The drive knows nothing of files. It promises the MCP one thing: a write of a single sector happens whole or not at
//! all, after every write before it and before every write after it.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use b6700_microcode::word::{Tag, Word};

use crate::failure::{Failure, Status};

const MAGIC: &[u8; 8] = b"B6700PAK";
const VERSION: u32 = 1;
/// A sector fills one of the host disk's own, which is what keeps it from being half written.
const SECTOR_BYTES: usize = 512;
const SECTOR_WORDS: usize = 84;
const DATA_BYTES: usize = 6 * SECTOR_WORDS;
/// The MCP gives out sectors in blocks of this many.
const BLOCK_SECTORS: u32 = 4;
/// The size of a scratch pack, and of a new one unless another is asked for, in units of 1,024 bytes.
pub const USUAL_KIB: u32 = 64 << 10;
pub const LEAST_KIB: u32 = 8;
pub const MOST_KIB: u32 = 256 << 10;

type Sector = [u8; SECTOR_BYTES];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Others may read too, and sectors that fail their checksums are handed to the MCP as unreadable.
    Read,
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
}

/// The words on a pack of this size.
pub fn capacity_words(kib: u32) -> usize {
    sectors_in(kib) as usize * SECTOR_WORDS
}

fn sectors_in(kib: u32) -> u32 {
    kib * (1024 / SECTOR_BYTES as u32) / BLOCK_SECTORS * BLOCK_SECTORS
}

/// The file of a new pack. It needs no sectors, since to the MCP a pack of zeros is an empty one.
pub fn blank(kib: u32) -> Sector {
    label(sectors_in(kib), 0)
}

fn label(capacity: u32, sectors: u32) -> Sector {
    sealed(&[MAGIC, [VERSION, capacity, sectors].map(u32::to_le_bytes).as_flattened()].concat(), 0)
}

/// A sector carries its place in the file, so that one which has strayed is noticed too.
fn sealed(data: &[u8], place: u32) -> Sector {
    let mut sector = [0; SECTOR_BYTES];
    sector[..data.len()].copy_from_slice(data);
    sector[DATA_BYTES..][..4].copy_from_slice(&place.to_le_bytes());
    let checksum = crc32fast::hash(&sector[..SECTOR_BYTES - 4]);
    sector[SECTOR_BYTES - 4..].copy_from_slice(&checksum.to_le_bytes());
    sector
}

fn is_sound(sector: &Sector, place: u32) -> bool {
    sealed(&sector[..DATA_BYTES], place) == *sector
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
        match pack.damage().filter(|_| access == Access::Write) {
            Some(damage) => {
                Err(refusal(damage + "\n  `b6700 disk check` says which files can still be copied from it."))
            }
            None => Ok((pack, words)),
        }
    }

    fn read(path: &Path, access: Access) -> io::Result<(Pack, Vec<Word>)> {
        let flaw = |text: &str| Err(io::Error::other(text));
        if !path.metadata()?.is_file() {
            return flaw("not a b6700 pack");
        }
        let file = File::options().read(true).write(access == Access::Write).open(path)?;
        lock(&file, access)?;

        let (mut reader, mut first) = (BufReader::with_capacity(1 << 16, &file), Vec::new());
        reader.by_ref().take(SECTOR_BYTES as u64).read_to_end(&mut first)?;
        let Some(numbers) = first.strip_prefix(MAGIC) else { return flaw("not a b6700 pack") };
        let Ok(first) = Sector::try_from(first.as_slice()) else { return flaw("truncated pack") };
        let [version, capacity, labelled] = [0, 1, 2].map(|index| u32::from_le_bytes(numbers.as_chunks().0[index]));
        if version > VERSION {
            return flaw(&format!("pack of a newer format (version {version}; this b6700 reads version {VERSION})"));
        }
        let sizes = sectors_in(LEAST_KIB)..=sectors_in(MOST_KIB);
        if first != label(capacity, labelled) || !sizes.contains(&capacity) || labelled > capacity {
            return flaw("damaged pack (its label fails its checksum)");
        }
        if file.metadata()?.len() < (u64::from(labelled) + 1) * SECTOR_BYTES as u64 {
            return flaw("truncated pack");
        }

        let (mut words, mut damaged) = (Vec::with_capacity(labelled as usize * SECTOR_WORDS), Vec::new());
        for place in 1..=labelled {
            let mut sector = [0; SECTOR_BYTES];
            reader.read_exact(&mut sector)?;
            if is_sound(&sector, place) {
                words.extend(Word::pack(&sector[..DATA_BYTES]));
            } else {
                words.extend([Word::new(Tag::Control, 0); SECTOR_WORDS]);
                damaged.push(place - 1);
            }
        }
        Ok((
            Pack { path: path.to_owned(), file, capacity, labelled, present: labelled, damaged, power_left: None },
            words,
        ))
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
            self.put(gap + 1, &sealed(&[], gap + 1))?;
        }
        self.present = self.present.max(first + (words.len() / SECTOR_WORDS) as u32);
        let is_single = words.len() == SECTOR_WORDS;
        // A sector beyond what the label counts would be taken for zeros, so there the label is what commits it.
        let is_counted = first < self.labelled;
        if is_single && is_counted {
            self.settle()?;
        }
        for (place, words) in (first + 1..).zip(words.chunks(SECTOR_WORDS)) {
            let data: Vec<u8> = words.iter().flat_map(|word| word.characters()).collect();
            self.put(place, &sealed(&data, place))?;
        }
        if is_single { self.settle() } else { Ok(()) }
    }

    /// Waits until all that has been written is on the host's disk, and counted by the label.
    fn settle(&mut self) -> Result<(), Failure> {
        self.file.sync_data().map_err(|error| self.failure(error))?;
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
        Failure::new(Status::Usage, format!("cannot write {}: {error}", self.path.display()))
    }
}
