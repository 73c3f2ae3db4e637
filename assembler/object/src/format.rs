//! The object file: an [`Object`] in the envelope that all stored files share.

use b6700_source::stored::{Format, FormatError};

use crate::object::Object;

impl Object {
    /// The envelope of its file.
    pub const FORMAT: Format = Format { noun: "object file", magic: b"B6700OBJ", version: 1 };

    /// The contents of an object file.
    pub fn to_bytes(&self) -> Vec<u8> {
        Object::FORMAT.seal(self)
    }

    /// Reads and checks the contents of an object file. Call [`Object::bind`] before running it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Object, FormatError> {
        let object: Object = Object::FORMAT.open(bytes)?;
        object.check().map_err(|rule| Object::FORMAT.inconsistent(rule))?;
        Ok(object)
    }
}
