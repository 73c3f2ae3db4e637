//! The command that exports pictures.

use b6700_inspect::{Filling, Picture};
use b6700_source::display::printable;
use strum::VariantNames;

use super::{first_word, path};
use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::reply::Reply;

pub fn picture(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let kinds = || format!("The pictures are {}.", Picture::VARIANTS.join(", "));
    let (filling, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("blank") => (Filling::Blank, rest),
        _ => (Filling::Filled, text),
    };
    let (kind, file) = text
        .split_once(char::is_whitespace)
        .ok_or_else(|| Error::usage("expected a picture and a file").note(kinds()))?;
    let picture =
        kind.parse().map_err(|_| Error::unknown("picture", kind, Picture::VARIANTS.iter().copied()).note(kinds()))?;
    let (path, svg) = (path(file.trim())?, debugger.views().picture(picture, filling));
    let is_named_well = match path.extension() {
        Some(suffix) => suffix.eq_ignore_ascii_case("svg"),
        None => debugger.storage.is_stream(path) || !debugger.storage.exists(path),
    };
    if !is_named_well {
        return Err(Error::file(path, "a picture is drawn only as SVG").note("Name a file that ends in .svg."));
    }
    debugger.storage.write(path, svg.as_bytes()).map_err(|error| Error::file(path, error))?;
    Ok(format!("Wrote {}.", printable(&path.to_string_lossy())).into())
}
