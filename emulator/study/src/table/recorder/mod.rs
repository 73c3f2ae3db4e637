//! Filling a trace table from the machine's own writes.
//!
//! An activation's parameters are read when it begins. After that, a value is noted whenever the memory bus writes a
//! cell or an element, whichever operator, thunk or system call does it. Pushes are not assignments, so a local that
//! still has the zero that it was made with shows nothing. A frame on the heap is traced in the same way, from when it
//! is made until nothing can reach it.

mod arrays;
mod garbage;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use b6700_host::Machine;
use b6700_inspect::text::{excerpt, operand};
use b6700_inspect::{FrameId, Inspector, Programs, Scope, WordKind, WordLocation, value_type};
use b6700_microcode::code::Couple;
use b6700_microcode::layout::{CONTROL, FIRST_TASK_STACK};
use b6700_microcode::microword::{Bus, Operand, Register, Slot};
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{Cell, CellKind, Passing, RoutineId, RoutineKind, Specification};
use b6700_source::Source;

use self::arrays::{ArrayKey, ElementRun};
use super::titles::Titles;
use super::{Group, Row, TraceTable};
use crate::tracer::{Activation, Dispatch, Observer};

const NAME_WIDTH: usize = 40;
/// These operators clear or copy whole records, and assign nothing.
const MOVERS: [&str; 4] = ["MAKE", "ALOC", "DTCH", "ATCH"];
/// What the compiler calls the parameter of a deck's list.
const LIST_PARAMETER: &str = "edit";

/// What a table is to cover. An empty list selects everything.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Procedures, each with its inner blocks.
    pub procedures: Vec<String>,
    /// Variables, parameters and arrays.
    pub variables: Vec<String>,
    /// The lines whose assignments and calls count.
    pub lines: Option<RangeInclusive<u32>>,
    /// The most values in the table.
    pub limit: usize,
}

/// An activation or a frame on the heap that is in the table.
struct Traced {
    scope: Scope,
    title: String,
    links: Vec<Row>,
    /// Its group, once it has a row.
    group: Option<usize>,
}

/// The observer that makes a [`TraceTable`].
#[derive(Default)]
pub struct TableRecorder {
    selection: Selection,
    table: TraceTable,
    values: usize,
    live: BTreeMap<FrameId, (u64, Traced)>,
    titles: Titles,
    /// Each array's group, and the row of each of its elements.
    arrays: HashMap<ArrayKey, (usize, BTreeMap<Vec<i64>, usize>)>,
    /// By address. Rows are made and moved only in control state, so this is dropped whenever the machine is in it,
    /// and when an array on the heap may have been made.
    element_runs: Option<BTreeMap<u32, ElementRun>>,
    /// What the last operator wrote, whether it was a return, and whether it was one of the [`MOVERS`].
    written: Vec<u32>,
    returned: bool,
    moved: bool,
    /// The activations that detached objects have taken off the stack, by serial number.
    suspended: HashMap<u64, Traced>,
    /// The words that have been read in looking for garbage, and the operators that have paid for it.
    searched: u64,
    operators: u64,
    /// Whether each routine that has been entered has its frame on the heap.
    is_retained: HashMap<Scope, bool>,
    /// Whether a new frame on the heap is being given what its cells start with, which is no assignment.
    is_filling: bool,
    /// The line of the last statement to begin, the library's apart.
    own_line: u32,
    /// The line that each stack's program last ran.
    lines: HashMap<u16, u32>,
}

impl TableRecorder {
    /// An empty table.
    pub fn new(selection: Selection) -> TableRecorder {
        TableRecorder { selection, ..TableRecorder::default() }
    }

    /// The table, with what the program printed.
    pub fn finish(mut self, output: &[u8]) -> TraceTable {
        for (group, elements) in self.arrays.values() {
            let rows = &mut self.table.heap[*group].rows;
            *rows = elements.values().map(|&row| rows[row].clone()).collect();
        }
        let by_line = self.selection.lines.is_some();
        for groups in [&mut self.table.stack, &mut self.table.heap] {
            groups.iter_mut().for_each(|group| group.rows.retain(|row| !(by_line && row.values.is_empty())));
            groups.retain(|group| !group.rows.is_empty() || !(by_line || group.links.is_empty()));
        }
        TraceTable { output: String::from_utf8_lossy(output).into_owned(), ..self.table }
    }

    fn wants(&self, name: &str) -> bool {
        self.selection.variables.is_empty() || self.selection.variables.iter().any(|one| one.eq_ignore_ascii_case(name))
    }

    /// Counts a value against the limit, and says whether it belongs in the table.
    fn admits(&mut self, stack: u16) -> bool {
        let line = self.lines.get(&stack).copied().unwrap_or(0);
        if self.selection.lines.as_ref().is_some_and(|lines| !lines.contains(&line)) {
            return false;
        }
        self.values += 1;
        if self.values > self.selection.limit {
            self.table.cut_at = Some(self.selection.limit);
        }
        self.table.cut_at.is_none()
    }

    /// Starts the group of an activation or of a frame on the heap.
    fn open(&mut self, dispatch: &Dispatch, serial: u64, frame: FrameId, scope: Scope) {
        let (inspector, programs, on_heap) =
            (dispatch.inspector, dispatch.inspector.programs, frame.stack < FIRST_TASK_STACK);
        let (routine, body) = (programs.routine(scope), programs.body(scope));
        self.titles.begin(dispatch, frame, scope);
        let is_named =
            |name: &String| name.eq_ignore_ascii_case(&programs.routine(body).name) || programs.is_in(body, name);
        let is_chosen = match &self.selection.procedures[..] {
            [] if routine.kind.is_class() => !programs.is_hidden(scope),
            [] => !programs.is_library(scope),
            names => names.iter().any(is_named),
        };
        let Some(base) = inspector.frame_address(frame).filter(|_| is_chosen) else { return };
        if matches!(routine.kind, RoutineKind::Thunk | RoutineKind::Adapter | RoutineKind::Switch) || is_list(dispatch)
        {
            return;
        }
        let title = self.titles.title(inspector, frame);
        let has_links = self.selection.variables.is_empty();
        let links = if has_links { self.titles.links(dispatch, frame, routine.level) } else { Vec::new() };

        let mut rows = Vec::new();
        // The first word of an object says what class it is of, and that of a method's frame leads to its object.
        let first = match inspector.retained_frame(FrameId::of(inspector.word(base).unwrap_or_default())) {
            _ if programs.is_class(scope) => Some(("class", programs.title(scope))),
            Some(object) if routine.kind == RoutineKind::Procedure => {
                object.scope.filter(|&class| programs.is_class(class)).map(|_| ("this", format!("^{}", object.address)))
            }
            _ => None,
        };
        if let Some((name, value)) = first.filter(|(name, _)| self.wants(name) && self.admits(dispatch.stack)) {
            let couple = Couple::new(routine.level, 0).map(|couple| couple.to_string());
            rows.push(Row { address: Some(base), couple, name: name.to_owned(), values: vec![value] });
        }
        for cell in routine.cells.iter().filter(|cell| has_row(programs, cell)) {
            let address = base + u32::from(cell.couple.offset());
            // The parameters of a frame on the heap have yet to be stored in it, except those that stay on the stack.
            let has_value =
                matches!(cell.kind, CellKind::Parameter(passing, _) if !on_heap || passing == Passing::Name);
            let place = dispatch.calls.last().and_then(|newest| inspector.frame_address(newest.frame)).unwrap_or(base);
            let address = if has_value { place + u32::from(cell.couple.offset()) } else { address };
            if self.wants(&cell.name) {
                let value = (has_value && self.admits(dispatch.stack)).then(|| self.show(inspector, cell, address));
                rows.push(Row { values: value.into_iter().collect(), ..row_of(cell, address) });
            }
        }
        // An activation with nothing to show still costs memory, so it counts against the limit too.
        let keeps = rows.iter().any(|row| !row.values.is_empty())
            || (self.selection.lines.is_none() && (has_links || !rows.is_empty()) && self.admits(dispatch.stack));
        let groups = if on_heap { &mut self.table.heap } else { &mut self.table.stack };
        let group = keeps.then_some(groups.len());
        groups.extend(keeps.then(|| Group {
            title: if on_heap && !routine.kind.is_class() { format!("record of {title}") } else { title.clone() },
            links: links.clone(),
            rows,
        }));
        // There may be any number of objects, so those are not remembered that can add nothing to the table.
        if !on_heap || keeps || routine.cells.iter().any(|cell| self.wants(&cell.name)) {
            self.live.insert(frame, (serial, Traced { scope, title, links, group }));
        }
    }

    /// A cell's value. A reference is shown by what it points at, in the table's own names for activations.
    fn show(&self, inspector: &Inspector, cell: &Cell, address: u32) -> String {
        let word = inspector.word(address).unwrap_or_default();
        if let Some(value) = plain_value(inspector, word, value_type(cell.kind)) {
            return value;
        }
        let Some(meaning) = inspector.meaning(WordLocation::Memory(address)) else { return String::new() };
        let target = self.live.get(&FrameId::of(word)).filter(|_| meaning.kind == WordKind::Sirw);
        match (target, meaning.leads_to) {
            (Some((_, traced)), Some(WordLocation::Memory(at))) => {
                format!("^{at} ({} in {})", inspector.actual(word), traced.title)
            }
            (_, Some(WordLocation::Memory(at))) if is_array(cell) => {
                format!("^{at} ({})", self.array_at(inspector, at))
            }
            _ => meaning.value,
        }
    }

    fn note_write(&mut self, dispatch: &Dispatch, address: u32) -> Option<()> {
        let inspector = dispatch.inspector;
        let running = inspector.running_stack();
        let holder = if (running.base..running.base + running.length).contains(&address) {
            let here = FrameId { stack: running.number, displacement: address - running.base };
            self.live.range(..=here).next_back().map(|(&frame, _)| frame).filter(|frame| frame.stack == here.stack)
        } else if self.note_element(dispatch, address).is_some() {
            return None;
        } else {
            let record = self.live.range(..=FrameId::on_heap(address)).next_back().filter(|&(&frame, (_, traced))| {
                inspector.retained_frame(frame).is_some_and(|found| found.scope == Some(traced.scope))
            });
            let record = record.map(|(&frame, _)| frame);
            // A task reaches into other stacks through its display and its parameters.
            let others =
                self.live.range(FrameId { stack: FIRST_TASK_STACK, displacement: 0 }..).map(|(&frame, _)| frame);
            let starts = others.chain(record).filter_map(|frame| Some((inspector.frame_address(frame)?, frame)));
            starts.filter(|&(start, _)| start <= address).max().map(|(_, frame)| frame)
        }?;
        let (scope, offset) = (self.live[&holder].1.scope, address - inspector.frame_address(holder)?);
        let cell = inspector
            .programs
            .routine(scope)
            .cell(offset.try_into().ok()?)
            .filter(|cell| has_row(inspector.programs, cell))?;
        // On the heap, the cell of a parameter that is called by name is only a place to evaluate it in.
        if holder.stack < FIRST_TASK_STACK && matches!(cell.kind, CellKind::Parameter(Passing::Name, _)) {
            return None;
        }
        if self.is_filling && !matches!(cell.kind, CellKind::Parameter(..)) {
            return None;
        }
        let value = self.show(inspector, cell, address);
        self.note(dispatch.stack, holder, row_of(cell, address), &cell.name, value)
    }

    /// Adds a value to a row of an activation's group, making either if need be.
    fn note(&mut self, stack: u16, frame: FrameId, row: Row, name: &str, value: String) -> Option<()> {
        (self.wants(name) && self.admits(stack)).then_some(())?;
        let (_, traced) = self.live.get_mut(&frame)?;
        let groups = if frame.stack < FIRST_TASK_STACK { &mut self.table.heap } else { &mut self.table.stack };
        let index = *traced.group.get_or_insert_with(|| {
            groups.push(Group { title: traced.title.clone(), links: traced.links.clone(), rows: Vec::new() });
            groups.len() - 1
        });
        let rows = &mut groups[index].rows;
        match rows.iter_mut().find(|known| known.couple == row.couple) {
            Some(known) => known.values.push(value),
            None => rows.push(Row { values: vec![value], ..row }),
        }
        Some(())
    }

    /// A result that is assigned last of all is never stored, but just left in B.
    fn note_result(&mut self, dispatch: &Dispatch, frame: FrameId) -> Option<()> {
        let (inspector, traced) = (dispatch.inspector, &self.live.get(&frame)?.1);
        let routine = inspector.programs.routine(traced.scope);
        (routine.kind != RoutineKind::Block && inspector.machine.slot(Slot::BROF) != 0).then_some(())?;
        let cell = routine.cells.iter().find(|cell| matches!(cell.kind, CellKind::Result(_)));
        let row = match cell {
            Some(cell) => row_of(cell, inspector.frame_address(frame)? + u32::from(cell.couple.offset())),
            None => Row { address: None, couple: None, name: result_name(&routine.name), values: Vec::new() },
        };
        let value =
            plain_value(inspector, inspector.register(Register::B), cell.and_then(|cell| value_type(cell.kind)));
        let value = value.or_else(|| Some(inspector.meaning(WordLocation::Register(Register::B))?.value))?;
        let rows = traced.group.map_or(&[][..], |group| &self.table.stack[group].rows);
        let was_stored = rows.iter().any(|known| known.couple == row.couple && known.values.last() == Some(&value));
        if was_stored { None } else { self.note(dispatch.stack, frame, row, &routine.name, value) }
    }

    /// Opens the newest activation or, if it only runs the statements of a frame on the heap, that frame.
    fn note_entry(&mut self, dispatch: &Dispatch, newest: &Activation, scope: Scope) -> Option<()> {
        let (inspector, programs) = (dispatch.inspector, dispatch.inspector.programs);
        if programs.routine(scope).is_activation() {
            let record = FrameId::of(inspector.word(inspector.frame_address(newest.frame)?)?);
            let top = FrameId::on_heap(inspector.retained_frame(record)?.top);
            let overwritten: Vec<_> = self.live.range(record..=top).map(|(&frame, _)| frame).collect();
            overwritten.into_iter().for_each(|frame| _ = self.note_garbage(dispatch, frame, None));
            self.is_filling = true;
            self.open(dispatch, newest.serial, record, programs.owner_of_cells(scope));
        } else if !*self.is_retained.entry(scope).or_insert_with(|| programs.activation_of(scope).is_some()) {
            self.open(dispatch, newest.serial, newest.frame, scope);
        }
        Some(())
    }
}

impl Observer for TableRecorder {
    fn operator(&mut self, dispatch: &Dispatch) {
        for address in std::mem::take(&mut self.written) {
            self.note_write(dispatch, address);
        }
        for activation in dispatch.left {
            if self.returned && dispatch.left.len() == 1 {
                self.note_result(dispatch, activation.frame);
            }
            let traced = self.live.remove(&activation.frame);
            if dispatch.detached.is_some() {
                self.suspended.extend(traced);
                self.titles.detach(activation);
            }
            if activation.scope.is_some_and(|scope| scope.program.is_mcp()) {
                self.element_runs = None;
            }
        }
        let resumed = dispatch.calls.iter().rev().skip(dispatch.entered.into()).take(dispatch.resumed);
        resumed.clone().for_each(|one| self.titles.resume(one));
        self.live.extend(resumed.filter_map(|one| Some((one.frame, self.suspended.remove_entry(&one.serial)?))));

        let (programs, operator) = (dispatch.inspector.programs, dispatch.operator_name());
        if let Some(place) = dispatch.in_program() {
            self.is_filling &= !dispatch.entered
                && dispatch.left.iter().all(|one| one.scope.is_none_or(|scope| scope.program.is_mcp()));
            if let Some(newest) = dispatch.calls.last().filter(|_| dispatch.entered) {
                self.note_entry(dispatch, newest, place.scope());
            }
            self.is_filling &= !place.starts_statement();
            // What the library assigns is assigned by the line that called it.
            if !programs.source(&place).is_some_and(Source::is_library) {
                self.lines.insert(dispatch.stack, place.row.source.line);
                if dispatch.starts_statement() {
                    self.own_line = place.row.source.line;
                    self.find_garbage(dispatch, None);
                }
            }
            if operator == "EXIT" && place.row.routine == RoutineId::OUTER {
                self.find_garbage(dispatch, Some("at the end"));
            }
        }
        (self.returned, self.moved) = (operator == "RETN", MOVERS.contains(&operator));
        self.operators += 1;
    }

    fn microword(&mut self, machine: &Machine) {
        let word = machine.microword(machine.microaddress());
        if CONTROL.of(machine.register(Register::P)) != 0 {
            self.element_runs = None;
        } else if word.bus == Bus::Write && !self.moved {
            let selected = Register::display(value_of(machine, word.select, Register::D0) as u8);
            let address = value_of(machine, word.base, selected).wrapping_add(value_of(machine, word.offset, selected));
            let top = machine.register(Register::S);
            if address != top.wrapping_add(1)
                && value_of(machine, word.data, selected) >> Word::TAG.shift() != Tag::Control as u64
            {
                self.written.extend(u32::try_from(address));
            }
        }
    }

    fn needs_control_state(&self) -> bool {
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.table.cut_at.is_some()
    }
}

/// Whether the newest activation is a deck's input or output list. The compiler makes that a procedure, which the MCP
/// calls with one of its own that edits an item.
fn is_list(dispatch: &Dispatch) -> bool {
    let [.., Activation { scope: Some(caller), .. }, Activation { scope: Some(scope), .. }] = *dispatch.calls else {
        return false;
    };
    let is_editor = |cell: &Cell| {
        cell.name == LIST_PARAMETER && matches!(cell.kind, CellKind::Parameter(_, Specification::Procedure(None)))
    };
    caller.program.is_mcp() && dispatch.inspector.programs.routine(scope).cells.first().is_some_and(is_editor)
}

fn value_of(machine: &Machine, operand: Operand, selected: Register) -> u64 {
    match operand.slot() {
        Some(Slot { register: Register::Selected, field }) => field.of(machine.register(selected)),
        Some(slot) => machine.slot(slot),
        None => operand.value().unwrap_or(0),
    }
}

fn is_array(cell: &Cell) -> bool {
    matches!(cell.kind, CellKind::Parameter(_, Specification::Array(_)))
}

fn has_row(programs: &Programs, cell: &Cell) -> bool {
    match cell.kind {
        CellKind::Parameter(..) | CellKind::Variable(_) => programs.is_variable(cell),
        kind => matches!(kind, CellKind::Result(_)),
    }
}

/// An operand, or a reference as `^` and its object's address.
fn plain_value(inspector: &Inspector, word: Word, declared: Option<ValueType>) -> Option<String> {
    match word.tag() {
        Tag::Operand => Some(operand(word, declared)),
        _ => inspector.object(word).map(|object| format!("^{}", object.address)),
    }
}

fn row_of(cell: &Cell, address: u32) -> Row {
    let name = match cell.kind {
        CellKind::Result(_) => result_name(&cell.name),
        CellKind::Parameter(Passing::Name, _) => excerpt(&cell.name, NAME_WIDTH) + "^",
        _ => excerpt(&cell.name, NAME_WIDTH),
    };
    Row { address: Some(address), couple: Some(cell.couple.to_string()), name, values: Vec::new() }
}

fn result_name(function: &str) -> String {
    format!("result of {}", excerpt(function, NAME_WIDTH))
}
