//! What a name in a source means, read from the tables of its object code, and so the same for every language.

use b6700_inspect::text::excerpt;
use b6700_object::{CellKind, Environment, ExportKind, Object, Passing, RoutineId, RoutineKind, Row};
use b6700_source::Source;
use serde::Serialize;

const HEADING_WIDTH: usize = 80;

#[derive(Serialize)]
pub struct NameMeaning {
    /// Such as `integer variable`.
    kind: String,
    couple: String,
    /// Where it is declared, or what its declaration says of it.
    detail: String,
}

/// A name that the object itself declares, as seen from a byte of one of its files.
pub fn declared(object: &Object, file: &Source, byte: usize, name: &str) -> Option<NameMeaning> {
    let cell = object.cell_named(routine_at(object, file, byte)?, name)?;
    let kind = match cell.kind {
        CellKind::Parameter(Passing::Value, specification) => format!("{specification} parameter, called by value"),
        CellKind::Parameter(Passing::Name, specification) => format!("{specification} parameter, called by name"),
        CellKind::Variable(value) => format!("{value} variable"),
        CellKind::Array { element, .. } => format!("{element} array"),
        // The tables do not keep the type of every result, so the heading is quoted.
        CellKind::Procedure(routine) => {
            let declared = object.routine(routine).declared;
            let mut lines = object.sources().get(usize::from(declared.file))?.text.lines();
            let heading = lines.nth(declared.line.saturating_sub(1) as usize)?.split(';').next()?;
            excerpt(heading.trim(), HEADING_WIDTH)
        }
        CellKind::Label => "label".to_owned(),
        CellKind::Switch(_) => "switch".to_owned(),
        CellKind::String => "string".to_owned(),
        _ => "cell".to_owned(),
    };
    let owner = object.routine(cell.scope);
    let owner = match owner.kind {
        RoutineKind::Block => format!("the block at line {}", owner.declared.line),
        _ => owner.name.clone(),
    };
    let (level, offset) = (cell.couple.level(), cell.couple.offset());
    let detail = format!("Declared in {owner}. It is word {offset} of the frame that D{level} points at.");
    Some(NameMeaning { kind, couple: cell.couple.to_string(), detail })
}

/// A name that the MCP or the firmware declares.
pub fn enclosing(environment: &Environment, name: &str) -> Option<NameMeaning> {
    if let Some(operator) = environment.operator(name) {
        let (couple, detail) = (operator.couple.to_string(), operator.description.clone());
        return Some(NameMeaning { kind: "operator".to_owned(), couple, detail });
    }
    let export = environment.export(name).filter(|export| !export.private)?;
    let kind = match &export.kind {
        ExportKind::Variable(value) => format!("{value} variable"),
        ExportKind::Array(element) => format!("{element} array"),
        ExportKind::Procedure(signature) => {
            let formals: Vec<_> =
                signature.formals.iter().map(|one| format!("{} {}", one.specification, one.name)).collect();
            let result = signature.result.map(|result| format!("{result} ")).unwrap_or_default();
            format!("{result}procedure ({})", formals.join(", "))
        }
    };
    let detail = export.description.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(NameMeaning { kind: kind + " of the MCP", couple: export.couple.to_string(), detail })
}

/// The routine whose text holds a byte: that of a statement before it on its line, or else the innermost one whose
/// lines include it. The tables record no more than where statements start, so a declaration is placed by its line.
fn routine_at(object: &Object, file: &Source, byte: usize) -> Option<RoutineId> {
    let index = object.sources().iter().position(|source| source.name == file.name)? as u16;
    let line = file.line_at(byte) as u32;
    let rows = (0..object.segments().len() as u16).flat_map(|segment| object.rows(segment));
    let rows: Vec<&Row> = rows.filter(|row| row.source.file == index).collect();
    let before =
        rows.iter().filter(|row| row.starts_statement && row.source.line == line && row.offset as usize <= byte);
    if let Some(row) = before.max_by_key(|row| (row.offset, object.routine(row.routine).level)) {
        return Some(row.routine);
    }
    let has_begun = |id: &RoutineId| {
        let declared = object.routine(*id).declared;
        declared.file == index && declared.line <= line
    };
    let unfinished = rows.iter().filter(|row| row.source.line >= line).flat_map(|row| object.outward(row.routine));
    Some(unfinished.filter(has_begun).max_by_key(|&id| object.routine(id).level).unwrap_or(RoutineId::OUTER))
}
