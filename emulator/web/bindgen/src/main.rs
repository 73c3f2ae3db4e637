//! Writes the JavaScript and the types through which the site calls a WebAssembly module.
//!
//! The generator must have exactly the version of the `wasm-bindgen` that the module was built with. As a library in
//! the same lock file it always has, and there is no tool to install.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: b6700-bindgen MODULE.wasm FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true).omit_default_module_path(false);
    Ok(bindgen.generate(folder)?)
}
