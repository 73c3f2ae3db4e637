//! Opening an object file whose code no longer fits the firmware or the MCP, by translating its sources again.

use b6700_algol::{Dialect, Options};
use b6700_microcode::{Firmware, Module};
use b6700_object::{Environment, Object};
use b6700_scheme::Context;
use b6700_source::has_suffix;

use crate::shipped::{WithShipped, scheme_library};

/// In an object file of version 1, a call of this procedure is what marks a Burroughs deck. The MCP does not declare it.
const OLD_DECK_PROLOGUE: &str = "deckbegins";

/// The same program for `environment`, if its sources make one there.
pub fn retranslate(old: &Object, environment: &Environment) -> Option<Object> {
    let mut carried = old.sources().to_vec();
    for (_, _, image) in old.microcode_images() {
        let module = Module::from_image(&image)?;
        carried.extend_from_slice(&module.assembled().sources()[Firmware::standard().sources().len()..]);
    }
    let (main, carried) = (old.sources().first()?, carried.as_slice());
    if has_suffix(&main.name, "asm") {
        return b6700_asm::assemble(main.clone(), &carried, environment).ok();
    }
    if has_suffix(&main.name, "scm") {
        let context = Context { library: &scheme_library(), files: &carried, environment, options: Options::default() };
        return b6700_scheme::compile(main.clone(), context).ok();
    }
    // The file does not record how its text was read, but what the code uses shows it.
    let uses = |name| old.imports().iter().any(|import| import.name == name);
    let percent = if uses("IDIV") { Dialect::Marst } else { Dialect::Plain };
    // Of ALGOL's dialects, only the B6700's has a library.
    let large = old
        .sources()
        .iter()
        .any(|source| source.is_library() && source.name.ends_with(".alg"))
        .then_some(Dialect::B6700);
    let readings = [large.or(uses(OLD_DECK_PROLOGUE).then_some(Dialect::Burroughs)), Some(percent)];
    let compile =
        |dialect| b6700_algol::compile_as(dialect, Options::default(), main, &WithShipped(&carried), environment).ok();
    readings.into_iter().find_map(compile).map(|compiled| compiled.object)
}
