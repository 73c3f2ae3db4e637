//! The object file: a magic word, a version, a length and a checksum, then the object in postcard's encoding.
//!
//! The encoding follows the order of fields and variants in the types, so a change to any of them, other than a new
//! last variant, needs a new [`VERSION`] and a way to read the old one.

use crate::object::Object;

const MAGIC: &[u8; 8] = b"B6700OBJ";
const VERSION: u32 = 1;

/// Why some bytes are not an object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The magic word is missing.
    #[error("not an object file")]
    NotAnObject,
    /// The file has this version, which is later than any known here.
    #[error("object file of a newer format (version {0}; this b6700 reads version {VERSION})")]
    Newer(u32),
    /// The file ends before its header says that it does.
    #[error("truncated object file")]
    Truncated,
    /// The bytes have changed since they were written.
    #[error("damaged object file (its checksum does not match)")]
    Damaged,
    /// The checksum matches, but the contents break this rule of the format.
    #[error("damaged object file ({0})")]
    Inconsistent(&'static str),
}

impl Object {
    /// The contents of an object file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(self).expect("every part of an object has an encoding");
        let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &body].concat()
    }

    /// Reads and checks the contents of an object file. Call [`Object::bind`] before running it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Object, FormatError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(FormatError::NotAnObject)?;
        let mut number = || {
            let (first, after) = rest.split_first_chunk().ok_or(FormatError::Truncated)?;
            rest = after;
            Ok(u32::from_le_bytes(*first))
        };
        match number()? {
            VERSION => {}
            0 => return Err(FormatError::Inconsistent("there is no version 0")),
            version => return Err(FormatError::Newer(version)),
        }
        let (length, checksum) = (number()? as usize, number()?);
        if rest.len() < length {
            return Err(FormatError::Truncated);
        }
        if rest.len() > length || crc32fast::hash(rest) != checksum {
            return Err(FormatError::Damaged);
        }
        let Ok((object, [])) = postcard::take_from_bytes::<Object>(rest) else {
            return Err(FormatError::Inconsistent("its contents cannot be decoded"));
        };
        object.check().map_err(FormatError::Inconsistent)?;
        Ok(object)
    }
}
