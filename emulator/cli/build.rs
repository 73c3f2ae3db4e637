//! `build` and `dis`: translating without running.

use std::path::{Path, PathBuf};

use b6700_microcode::{Firmware, Patch};
use b6700_object::Object;
use b6700_os::LoadError;
use b6700_source::{Files, Source};
use clap::Args;

use crate::failure::{Failure, Status};
use crate::files::{self, HostFiles};
use crate::options::SystemOptions;
use crate::output_file;

#[derive(Args)]
pub struct BuildArguments {
    /// A file of ALGOL (.alg), assembly (.asm) or microcode (.mc), or the name of an example
    source: PathBuf,
    /// Where to write the result [default: beside the source, as .obj or .mco]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the source beside its code; then a file is written only with -o
    #[arg(long)]
    listing: bool,
    #[command(flatten)]
    system: SystemOptions,
}

#[derive(Args)]
pub struct DisArguments {
    /// An object file
    object: PathBuf,
}

pub fn build(arguments: &BuildArguments) -> Result<(), Failure> {
    let source = &arguments.source;
    let (bytes, listing, suffix) = if source.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("mc")) {
        let text = HostFiles.read(source).map_err(|error| unreadable(source, error))?;
        let patch = Patch::build(Source::decode(&source.to_string_lossy(), &text)?, &HostFiles)?;
        let standard = Firmware::standard();
        let listing = arguments.listing.then(|| patch.apply(standard)).transpose()?;
        (patch.to_bytes(), listing.map(|patched| patched.listing(standard.sources().len())), "mco")
    } else {
        let object = arguments.system.load()?.program(source, &HostFiles)?;
        (object.to_bytes(), arguments.listing.then(|| b6700_object::listing(&object)), "obj")
    };

    let beside = || (!arguments.listing).then(|| source.with_extension(suffix));
    if let Some(output) = arguments.output.clone().or_else(beside) {
        if source.exists() && output_file::would_overwrite(&output, source) {
            return Err(Failure::new(Status::Usage, format!("cannot write {}: it is the source", output.display())));
        }
        files::write(&output, &bytes)?;
    }
    listing.map_or(Ok(()), |listing| files::print(&listing))
}

pub fn dis(arguments: &DisArguments) -> Result<(), Failure> {
    let path = &arguments.object;
    let bytes =
        files::open(path).and_then(|file| files::read(file, u64::MAX)).map_err(|error| unreadable(path, error))?;
    let object = Object::from_bytes(&bytes).map_err(|error| LoadError::Damaged(path.display().to_string(), error))?;
    files::print(&b6700_object::disassemble(&object))
}

fn unreadable(path: &Path, error: std::io::Error) -> LoadError {
    LoadError::Unreadable(path.display().to_string(), error)
}
