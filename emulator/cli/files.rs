//! Writing files and stdout.

use std::io::{self, Write};
use std::path::Path;

use crate::failure::{Failure, Status};

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    b6700_microcode::stored::write(path, bytes).map_err(|error| unwritable(path, error))
}

pub fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(Status::Usage, format!("cannot write {}: {error}", path.display()))
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::output)
}
