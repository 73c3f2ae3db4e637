//! `build` and `dis`: translating without running.

use std::path::PathBuf;

use b6700_microcode::{Firmware, Patch};
use b6700_object::Object;
use b6700_os::{LoadError, Stage};
use b6700_source::has_suffix;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, Status};
use crate::files::{self, HostFiles};
use crate::options::SystemOptions;
use crate::output_file;

#[derive(Args)]
pub struct BuildArguments {
    /// A file of ALGOL (.alg), Simula (.sim), Scheme (.scm), assembly (.asm) or microcode (.mc), or the name of an example
    source: PathBuf,
    /// Where to write the result [default: beside the source, as .obj or .mco]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the source beside its code; then a file is written only with -o
    #[arg(long)]
    listing: bool,
    /// Print what one stage of the compiler makes of the program, and write no file
    #[arg(long, value_name = "STAGE", conflicts_with_all = ["listing", "output"])]
    #[arg(value_parser = PossibleValuesParser::new(Stage::NAMES).try_map(|name| name.parse::<Stage>()))]
    emit: Option<Stage>,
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
    if let Some(stage) = arguments.emit {
        if ["mc", "mco", "asm", "obj"].into_iter().any(|suffix| has_suffix(source, suffix)) {
            return Err(Failure::new(
                Status::Usage,
                "--emit shows the compiler's stages, and this is not for the compiler",
            ));
        }
        return files::print(&arguments.system.load()?.stage(stage, source, &HostFiles)?);
    }
    let (bytes, listing, suffix) = if has_suffix(source, "mc") {
        let patch = Patch::build(files::source(source)?, &HostFiles)?;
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
            return Err(files::unwritable(&output, "it is the source"));
        }
        files::write(&output, &bytes)?;
    }
    listing.map_or(Ok(()), |listing| files::print(&listing))
}

pub fn dis(arguments: &DisArguments) -> Result<(), Failure> {
    let path = &arguments.object;
    let bytes = files::open(path)
        .and_then(|file| files::read(file, u64::MAX))
        .map_err(|error| files::unreadable(path, error))?;
    let object = Object::from_bytes(&bytes).map_err(|error| LoadError::Damaged(path.display().to_string(), error))?;
    files::print(&b6700_object::disassemble(&object))
}
