//! The file that holds a user's pack: a label, and then sectors, each with its own checksum.
//!
//! docs/formats.md draws it. What the sectors mean is known only to the MCP.

use std::io::{self, Read};

use b6700_microcode::word::{Tag, Word};

const MAGIC: &[u8; 8] = b"B6700PAK";
const VERSION: u32 = 1;
/// A sector fills one of the host disk's own, which is what keeps it from being half written.
pub const SECTOR_BYTES: usize = 512;
/// The machine's words in a sector.
pub const SECTOR_WORDS: usize = 84;
const DATA_BYTES: usize = Word::CHARACTERS * SECTOR_WORDS;
/// The MCP gives out sectors in blocks of this many.
const BLOCK_SECTORS: u32 = 4;
/// The size of the smallest pack, in units of 1,024 bytes.
pub const LEAST_KIB: u32 = 8;
/// The size of the largest.
pub const MOST_KIB: u32 = 256 << 10;

/// A sector as it stands in the file.
pub type Sector = [u8; SECTOR_BYTES];

/// The sectors of a pack of this size.
pub fn sectors_in(kib: u32) -> u32 {
    kib * (1024 / SECTOR_BYTES as u32) / BLOCK_SECTORS * BLOCK_SECTORS
}

/// The start of a file that has room for `capacity` sectors, and holds the first `sectors` of them. The rest are zeros.
pub fn label(capacity: u32, sectors: u32) -> Sector {
    sealed(&[MAGIC, [VERSION, capacity, sectors].map(u32::to_le_bytes).as_flattened()].concat(), 0)
}

/// The sector of this number, holding at most [`SECTOR_WORDS`] words.
pub fn sector(number: u32, words: &[Word]) -> Sector {
    sealed(&words.iter().flat_map(|word| word.characters()).collect::<Vec<_>>(), number + 1)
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

/// What a pack's file holds.
pub struct Contents {
    /// The sectors that it has room for.
    pub capacity: u32,
    /// Its words, as far as they have ever been written. Those of a damaged sector have a tag, which no disk stores.
    pub words: Vec<Word>,
    /// The sectors that fail their checksums.
    pub damaged: Vec<u32>,
}

impl Contents {
    /// Reads a file of `length` bytes.
    pub fn read(mut file: impl Read, length: u64) -> io::Result<Contents> {
        let flaw = |text: &str| Err(io::Error::other(text));
        let mut first = Vec::new();
        file.by_ref().take(SECTOR_BYTES as u64).read_to_end(&mut first)?;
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
        if length < (u64::from(labelled) + 1) * SECTOR_BYTES as u64 {
            return flaw("truncated pack");
        }

        let (mut words, mut damaged) = (Vec::with_capacity(labelled as usize * SECTOR_WORDS), Vec::new());
        for number in 0..labelled {
            let mut sector = [0; SECTOR_BYTES];
            file.read_exact(&mut sector)?;
            if sealed(&sector[..DATA_BYTES], number + 1) == sector {
                words.extend(Word::pack(&sector[..DATA_BYTES]));
            } else {
                words.extend([Word::new(Tag::Control, 0); SECTOR_WORDS]);
                damaged.push(number);
            }
        }
        Ok(Contents { capacity, words, damaged })
    }
}
