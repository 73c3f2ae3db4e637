//! The envelope of every stored file: a magic word, a version, a length and a checksum, then the contents in postcard's
//! encoding.
//!
//! That encoding follows the order of fields and variants in the types, so a change to any of them, other than a new
//! last variant, needs a new version and a way to read the old one.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// One kind of stored file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What messages call it, such as `object file`.
    pub noun: &'static str,
    /// Its first bytes.
    pub magic: &'static [u8; 8],
    /// The version that is written, counting from 1.
    pub version: u32,
}

/// What is wrong with a stored file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The magic word is missing.
    WrongKind,
    /// The file has this version, which is later than any known here.
    Newer(u32),
    /// The file ends before its header says that it does.
    Truncated,
    /// The bytes have changed since they were written.
    Damaged,
    /// The checksum matches, but the contents break this rule of the format.
    Inconsistent(&'static str),
}

/// Why some bytes are not a file of the format that was wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatError {
    format: Format,
    /// What is wrong.
    pub flaw: Flaw,
}

impl Format {
    /// Whether `bytes` claim to be of this format.
    pub fn recognises(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic)
    }

    /// The file that holds `contents`.
    pub fn seal(self, contents: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_stdvec(contents).expect("everything that is stored has an encoding");
        let header = [self.version, body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [self.magic.as_slice(), header.as_flattened(), &body].concat()
    }

    /// The contents of a file, once its envelope has been checked.
    pub fn open<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, FormatError> {
        match postcard::take_from_bytes(self.body(bytes).map_err(|flaw| FormatError { format: self, flaw })?) {
            Ok((contents, [])) => Ok(contents),
            _ => Err(self.inconsistent("its contents cannot be decoded")),
        }
    }

    /// The error for contents that decode, but break `rule`.
    pub fn inconsistent(self, rule: &'static str) -> FormatError {
        FormatError { format: self, flaw: Flaw::Inconsistent(rule) }
    }

    fn body(self, bytes: &[u8]) -> Result<&[u8], Flaw> {
        let mut rest = bytes.strip_prefix(self.magic).ok_or(Flaw::WrongKind)?;
        let mut number = || {
            let (first, after) = rest.split_first_chunk().ok_or(Flaw::Truncated)?;
            rest = after;
            Ok(u32::from_le_bytes(*first))
        };
        match number()? {
            version if version == self.version => {}
            version if version > self.version => return Err(Flaw::Newer(version)),
            _ => return Err(Flaw::Inconsistent("it has an unknown version")),
        }
        let (length, checksum) = (number()? as usize, number()?);
        if rest.len() < length {
            return Err(Flaw::Truncated);
        }
        if rest.len() > length || crc32fast::hash(rest) != checksum {
            return Err(Flaw::Damaged);
        }
        Ok(rest)
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Format { noun, version, .. } = self.format;
        match self.flaw {
            Flaw::WrongKind => write!(f, "not a b6700 {noun}"),
            Flaw::Newer(found) => {
                write!(f, "{noun} of a newer format (version {found}; this b6700 reads version {version})")
            }
            Flaw::Truncated => write!(f, "truncated {noun}"),
            Flaw::Damaged => write!(f, "damaged {noun} (its checksum does not match)"),
            Flaw::Inconsistent(rule) => write!(f, "damaged {noun} ({rule})"),
        }
    }
}

impl std::error::Error for FormatError {}
