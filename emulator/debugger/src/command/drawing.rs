//! The command that exports pictures.

use crate::output_file;
use strum::VariantNames;

use super::path;
use crate::debugger::{Debugger, Reply};
use crate::error::{Error, Result};
use crate::picture::Picture;
use crate::text::printable;

pub fn picture(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let kinds = || format!("The pictures are {}.", Picture::VARIANTS.join(", "));
    let (kind, file) = text
        .split_once(char::is_whitespace)
        .ok_or_else(|| Error::usage("expected a picture and a file").note(kinds()))?;
    let picture =
        kind.parse().map_err(|_| Error::unknown("picture", kind, Picture::VARIANTS.iter().copied()).note(kinds()))?;
    let (path, svg) = (path(file.trim())?, debugger.views().picture(picture));
    let is_named_well = match path.extension() {
        Some(suffix) => suffix.eq_ignore_ascii_case("svg"),
        None => output_file::is_stream(path) || !path.exists(),
    };
    if !is_named_well {
        return Err(Error::file(path, "a picture is drawn only as SVG").note("Name a file that ends in .svg."));
    }
    output_file::write(path, svg.as_bytes()).map_err(|error| Error::file(path, error))?;
    Ok(format!("Wrote {}.", printable(&path.to_string_lossy())).into())
}
