//! What the editor shows as the user types: the errors and warnings in a file, and what its names mean.

use std::cell::Cell;
use std::path::Path;

use b6700_object::Object;
use b6700_os::{LoadError, System};
use b6700_source::{Diagnostic, Source};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::project::{MCP_FOLDER, Project};
use crate::{Result, names};

thread_local! {
    /// The compiler's latest warnings. A system hands them to a plain function, which has nowhere else to put them.
    static WARNINGS: Cell<String> = const { Cell::new(String::new()) };
}

/// The result of translating a project for the sake of one of its files. Offsets count UTF-16 units, as JavaScript's do.
#[wasm_bindgen]
pub struct Analysis {
    file: Source,
    system: Option<System>,
    program: Option<Object>,
    error: Option<LoadError>,
    warnings: String,
}

#[wasm_bindgen]
impl Analysis {
    /// Translates as much as it takes to reach the file `name`. Microcode is assembled even if it is not to be loaded.
    #[wasm_bindgen(constructor)]
    pub fn new(project: &str, name: &str) -> Result<Analysis> {
        let mut project = Project::parse(project)?;
        let file = project.files.iter().find(|file| file.name == name).ok_or("there is no such file")?.clone();
        let is_included = project.files.iter().any(|other| other.text.contains(&format!("\"{name}\"")));
        let is_microcode = name.to_lowercase().ends_with(".mc") && !is_included;
        if is_microcode && !project.microcode.contains(&file.name) {
            project.microcode.push(file.name.clone());
        }
        let mut analysis = Analysis { file, system: None, program: None, error: None, warnings: String::new() };
        match project.system() {
            Ok(system) if is_microcode || Path::new(name).starts_with(MCP_FOLDER) => analysis.system = Some(system),
            Ok(system) => {
                let system = system.reading(None, |warnings| WARNINGS.set(warnings.to_owned()));
                match project.program(&system) {
                    Ok(program) => analysis.program = Some(program),
                    Err(error) => analysis.error = Some(error),
                }
                analysis.warnings = WARNINGS.take();
                analysis.system = Some(system);
            }
            Err(error) => analysis.error = Some(error),
        }
        Ok(analysis)
    }

    /// The errors that lie in the file.
    pub fn problems(&self) -> String {
        let Some(LoadError::Rejected(rejection)) = &self.error else { return "[]".to_owned() };
        let own = rejection.1.iter().filter(|(name, _)| *name == self.file.name);
        own.map(|(_, diagnostic)| self.problem(diagnostic)).collect::<Value>().to_string()
    }

    /// The compiler's warnings about the program, as the command line prints them.
    pub fn warnings(&self) -> String {
        self.warnings.clone()
    }

    /// What the name that starts at an offset of the file means there.
    pub fn describe(&self, name: &str, offset: usize) -> Option<String> {
        let system = self.system.as_ref()?;
        let mut units = 0;
        let byte = self.file.text.find(|character: char| {
            units += character.len_utf16();
            units > offset
        })?;
        let object = self.program.as_ref().unwrap_or(system.mcp());
        let own = names::declared(object, &self.file, byte, name);
        own.or_else(|| names::enclosing(system.environment(), name)).map(|meaning| json!(meaning).to_string())
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Value {
        let units = |byte: u32| -> usize {
            let before = self.file.text.char_indices().take_while(|&(at, _)| at < byte as usize);
            before.map(|(_, character)| character.len_utf16()).sum()
        };
        json!({
            "from": units(diagnostic.span.start),
            "to": units(diagnostic.span.end),
            "cause": diagnostic.cause,
            "notes": diagnostic.notes,
        })
    }
}
