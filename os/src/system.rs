//! A firmware and an MCP that belong together, and the translation of programs to run under them.

use std::io;
use std::path::Path;
use std::sync::Arc;

use b6700_algol::{Compiled, Dialect, Options, Stage};
use b6700_microcode::word::Word;
use b6700_microcode::{Firmware, Patch};
use b6700_object::{BindError, Environment, Object};
use b6700_scheme::Context;
use b6700_source::{Files, Source, has_suffix, nearest};

use crate::error::LoadError;
use crate::retranslation::retranslate;
use crate::shipped::{Example, PROGRAMS, WithShipped, scheme_library};
use crate::system_pack;

/// The least memory in which the MCP is sure to have room for a program.
pub const MIN_MEMORY_WORDS: usize = 1 << 15;
const MCP_MAIN_FILE: &str = "mcp.alg";

/// Levels 0 and 1: all that is in the machine before any program is.
#[derive(Clone, Debug)]
pub struct System {
    firmware: Firmware,
    mcp: Arc<Object>,
    environment: Environment,
    pack: Vec<Word>,
    dialect: Option<Dialect>,
    lowering: Options,
    /// Is given the warnings of each translation whose caller takes only the code.
    warn: fn(&str),
}

impl System {
    /// The firmware and the MCP as shipped.
    pub fn standard() -> System {
        System::load(&[], None).expect("the shipped MCP was compiled for the shipped firmware")
    }

    /// The shipped firmware with these files of microcode after it, under the MCP whose source is in the folder `os`,
    /// or else under the shipped one. Each comes with the files from which it and all that it includes are read.
    pub fn load(microcode: &[(&Path, &dyn Files)], os: Option<(&Path, &dyn Files)>) -> Result<System, LoadError> {
        let mut firmware = Firmware::standard().clone();
        for &(path, files) in microcode {
            firmware = patch(&firmware, path, files)?;
        }
        let mcp = match os {
            Some((folder, files)) => compile_mcp(&firmware, folder, files)?,
            None => shipped_mcp(),
        };
        System::new(firmware, mcp)
    }

    /// Puts an MCP on a system pack, under a firmware.
    pub fn new(firmware: Firmware, mut mcp: Object) -> Result<System, LoadError> {
        let name = mcp.sources()[0].name.clone();
        mcp.bind(&Environment::for_system(firmware.operators()))
            .map_err(|error| LoadError::Unbound(name.clone(), error.into()))?;
        let pack = system_pack::lay_out(&firmware, &mcp).map_err(|why| LoadError::TooLarge(name, why))?;
        let environment = Environment::for_programs(firmware.operators(), &mcp);
        Ok(System {
            firmware,
            mcp: Arc::new(mcp),
            environment,
            pack,
            dialect: None,
            lowering: Options::default(),
            warn: |_| {},
        })
    }

    /// The same firmware and the same ways of compiling, under another MCP or else the shipped one.
    pub fn with_mcp(&self, mcp: Option<&Object>) -> Result<System, LoadError> {
        let System { dialect, lowering, warn, .. } = *self;
        let other = System::new(self.firmware.clone(), mcp.map_or_else(shipped_mcp, Object::clone))?;
        Ok(System { dialect, lowering, warn, ..other })
    }

    /// The same, under the MCP whose source is in a folder.
    pub fn with_mcp_from(&self, folder: &Path, files: &dyn Files) -> Result<System, LoadError> {
        self.with_mcp(Some(&compile_mcp(&self.firmware, folder, files)?))
    }

    /// Reads ALGOL programs in `dialect`. With `None` the dialect of each is guessed. Warnings go to `warn`.
    #[must_use]
    pub fn reading(self, dialect: Option<Dialect>, warn: fn(&str)) -> System {
        System { dialect, warn, ..self }
    }

    /// Lowers programs with these choices.
    #[must_use]
    pub fn lowering(self, lowering: Options) -> System {
        System { lowering, ..self }
    }

    /// The same system, which drops the compiler's warnings.
    #[must_use]
    pub fn without_warnings(self) -> System {
        System { warn: |_| {}, ..self }
    }

    /// What the microstore holds at halt/load.
    pub fn firmware(&self) -> &Firmware {
        &self.firmware
    }

    /// The MCP's code and debug tables. Its segments stand first in the segment table.
    pub fn mcp(&self) -> &Arc<Object> {
        &self.mcp
    }

    /// The declarations that programs can name.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The words of the system pack.
    pub fn pack(&self) -> &[Word] {
        &self.pack
    }

    /// The address of the cell that holds one of the MCP's outer declarations, once it has booted.
    pub fn address_of(&self, name: &str) -> Option<usize> {
        let offset = self.environment.export(name)?.couple.offset();
        Some(system_pack::mcp_frame(&self.firmware) + usize::from(offset))
    }

    /// The code of [`System::compiled`], after its warnings have been reported.
    pub fn program(&self, path: &Path, files: &dyn Files) -> Result<Object, LoadError> {
        self.compiled(path, files).map(|compiled| self.reported(compiled))
    }

    /// The program in the file at `path`, or failing that the example of that name, with the compiler's warnings.
    pub fn compiled(&self, path: &Path, files: &dyn Files) -> Result<Compiled, LoadError> {
        let name = path.to_string_lossy();
        let error = match files.read(path) {
            Ok(bytes) => return self.compile(&name, &bytes, files),
            Err(error) => error,
        };
        match (error.kind(), Example::named(&name)) {
            (io::ErrorKind::NotFound | io::ErrorKind::IsADirectory, Some(example)) => self.compile_example(example),
            (io::ErrorKind::NotFound, None) => {
                Err(LoadError::Unknown(name.to_string(), nearest(&name, Example::all().map(Example::name))))
            }
            _ => Err(LoadError::Unreadable(name.into_owned(), error)),
        }
    }

    /// What the compiler has made of the program at `path`, or of the example of that name, after one of its stages.
    pub fn stage(&self, stage: Stage, path: &Path, files: &dyn Files) -> Result<String, LoadError> {
        let (path, files): (_, &dyn Files) = match Example::named(&path.to_string_lossy()) {
            Some(example) if files.read(path).is_err() => (example.path(), &PROGRAMS),
            _ => (path, files),
        };
        let source = Source::decode(&path.to_string_lossy(), &read(path, files)?)?;
        if has_suffix(path, "scm") {
            let (library, environment, options) = (&scheme_library(), &self.environment, self.lowering);
            return Ok(match stage {
                Stage::Tokens | Stage::Syntax => b6700_scheme::show_data(source)?,
                Stage::Tree => b6700_scheme::show_tree(source, Context { library, files, environment, options })?,
            });
        }
        Ok(b6700_algol::show(stage, self.dialect, &source, &WithShipped(files), &self.environment)?)
    }

    pub(crate) fn example(&self, example: Example) -> Result<Object, LoadError> {
        self.compile_example(example).map(|compiled| self.reported(compiled))
    }

    fn compile_example(&self, example: Example) -> Result<Compiled, LoadError> {
        self.compile(&example.path().to_string_lossy(), example.text().as_bytes(), &PROGRAMS)
    }

    /// Makes a program of a file's contents: object code, assembly if its name ends in `.asm`, Simula if in `.sim`,
    /// Scheme if in `.scm`, and otherwise ALGOL.
    pub fn translate(&self, name: &str, bytes: &[u8], files: &dyn Files) -> Result<Object, LoadError> {
        self.compile(name, bytes, files).map(|compiled| self.reported(compiled))
    }

    fn compile(&self, name: &str, bytes: &[u8], files: &dyn Files) -> Result<Compiled, LoadError> {
        let path = Path::new(name);
        if has_suffix(path, "obj") || Object::FORMAT.recognises(bytes) {
            let mut object = Object::from_bytes(bytes).map_err(|error| LoadError::Damaged(name.to_owned(), error))?;
            return match object.bind(&self.environment) {
                Ok(()) => Ok(object),
                Err(error @ BindError::WrongLevel { .. }) => Err(error),
                Err(error) => retranslate(&object, &self.environment).ok_or(error),
            }
            .map(unwarned)
            .map_err(|error| LoadError::Unbound(name.to_owned(), error.into()));
        }
        let (source, files) = (Source::decode(name, bytes)?, &WithShipped(files));
        if has_suffix(path, "asm") {
            return Ok(unwarned(b6700_asm::assemble(source, files, &self.environment)?));
        }
        if has_suffix(path, "scm") {
            let (library, environment, options) = (&scheme_library(), &self.environment, self.lowering);
            return Ok(unwarned(b6700_scheme::compile(source, Context { library, files, environment, options })?));
        }
        Ok(b6700_algol::compile_as(self.dialect, self.lowering, &source, files, &self.environment)?)
    }

    fn reported(&self, Compiled { object, warnings }: Compiled) -> Object {
        if let Some(warnings) = warnings {
            (self.warn)(&warnings.to_string());
        }
        object
    }
}

fn unwarned(object: Object) -> Compiled {
    Compiled { object, warnings: None }
}

/// The value of each `define` of an MCP's outer block that stands for a whole number. Defines leave no trace in object
/// code, so they are read from the sources that the object carries.
pub fn mcp_constants(mcp: &Object) -> Vec<(String, i64)> {
    let environment = Environment::for_system(Firmware::standard().operators());
    b6700_algol::numeric_defines(mcp.sources(), &environment)
}

fn compile_mcp(firmware: &Firmware, folder: &Path, files: &dyn Files) -> Result<Object, LoadError> {
    // The files that it includes are named with `/`, and a report should not mix that with Windows's own separator.
    let main = folder.join(MCP_MAIN_FILE);
    let name = main.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let source = Source::decode(&name, &read(&main, files)?)?;
    Ok(b6700_algol::compile(source, files, &Environment::for_system(firmware.operators()))?)
}

/// It has just been compiled, so there is no call to check its instructions again.
fn shipped_mcp() -> Object {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/mcp.obj"));
    Object::FORMAT.open(bytes).expect("the build wrote a sound object file")
}

fn patch(firmware: &Firmware, path: &Path, files: &dyn Files) -> Result<Firmware, LoadError> {
    let (name, bytes) = (path.to_string_lossy(), read(path, files)?);
    if has_suffix(path, "mco") || Patch::FORMAT.recognises(&bytes) {
        let patch = Patch::from_bytes(&bytes).map_err(|error| LoadError::Damaged(name.into_owned(), error))?;
        Ok(patch.apply(firmware)?)
    } else {
        Ok(firmware.patched(Source::decode(&name, &bytes)?, files)?)
    }
}

fn read(path: &Path, files: &dyn Files) -> Result<Vec<u8>, LoadError> {
    files.read(path).map_err(|error| LoadError::Unreadable(path.display().to_string(), error))
}
