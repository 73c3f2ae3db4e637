//! The commands for encapsulated machines.

use b6700_inspect::MachineId;
use b6700_inspect::text::excerpt;

use crate::debugger::{Debugger, Style};
use crate::error::{Error, Result};
use crate::reply::Reply;
use crate::report::position_text;

pub fn machine(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    if text.is_empty() {
        return Ok(debugger.views().machines().to_string().into());
    }
    let exists = |id: &MachineId| debugger.run.real_inspector().nearest(id).id() == id;
    let id = text.parse().ok().filter(exists).ok_or_else(|| {
        Error::usage(format!("there is no machine {} at this cycle", excerpt(text, 60))).note("`machine` lists them.")
    })?;
    debugger.select_machine(&id);
    debugger.focus.frame = debugger.waiting_program_frame();
    Ok(position_text(&debugger.views(), Style::Source).into())
}
