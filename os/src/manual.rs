//! The reference of system calls, from the MCP's own declarations.

use std::fmt::Write;

use b6700_object::RoutineId;

use crate::System;

impl System {
    /// Every procedure that a program can call, as a Markdown table for each file of the MCP.
    pub fn reference(&self) -> String {
        let mcp = self.mcp();
        let (mut page, mut current) = (String::new(), None);
        for export in mcp.exports().iter().filter(|export| !export.private) {
            let routine =
                mcp.routine(RoutineId::OUTER).cell(export.couple.offset()).and_then(|cell| cell.kind.routine());
            let (Some(routine), Some(heading)) = (routine, export.heading()) else { continue };
            let file = mcp.routine(routine).declared.file;
            if current.replace(file) != Some(file) {
                let name = mcp.sources()[usize::from(file)].name.replace('\\', "/");
                let _ = write!(page, "\n## {name}\n\n| call | does |\n| --- | --- |\n");
            }
            let description = export.description.split_whitespace().collect::<Vec<_>>().join(" ");
            let _ = writeln!(page, "| `{heading}` | {}. |", description.replace('|', "\\|"));
        }
        page
    }
}
