//! Filling a trace table from the machine's own writes.
//!
//! An activation's parameters are read when it begins. After that, a value is noted whenever the memory bus writes a
//! cell or an element, whichever operator, thunk or system call does it. Pushes are not assignments, so a local that
//! still has the zero that it was made with shows nothing.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use b6700_host::Machine;
use b6700_inspect::text::{excerpt, operand, ordinal};
use b6700_inspect::{FrameId, Inspector, Scope, WordLocation, value_type};
use b6700_microcode::layout::{ADDRESS, CONTROL, FIRST_TASK_STACK, LENGTH, PAGE_WORDS, PAGED, PRESENT};
use b6700_microcode::microword::{Bus, Operand, Register, Slot};
use b6700_microcode::number::to_integer;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{ArrayPart, Cell, CellKind, Passing, RoutineKind, Specification};

use crate::table::{Group, Row, TraceTable};
use crate::tracer::{Activation, Dispatch, Observer};

const NAME_WIDTH: usize = 40;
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

/// An activation or a retained record that is in the table.
struct Traced {
    scope: Scope,
    title: String,
    /// Its group, once it has a row.
    group: Option<usize>,
}

/// Consecutive elements of an array, as they lie in memory now.
struct ElementRun {
    length: u32,
    array: ArrayKey,
    element: ValueType,
    /// The subscripts of the first.
    subscripts: Vec<i64>,
}

/// The activation that declares an array, and the offset of its heading.
type ArrayKey = (u64, u16);

/// The observer that makes a [`TraceTable`].
#[derive(Default)]
pub struct TableRecorder {
    selection: Selection,
    table: TraceTable,
    values: usize,
    live: BTreeMap<FrameId, (u64, Traced)>,
    entries: HashMap<Scope, usize>,
    /// Each array's group, and the row of each of its elements.
    arrays: HashMap<ArrayKey, (usize, BTreeMap<Vec<i64>, usize>)>,
    /// By address. Rows are made and moved only in control state, so this is dropped whenever the machine is in it.
    element_runs: Option<BTreeMap<u32, ElementRun>>,
    /// What the last operator wrote, and whether it was a return.
    written: Vec<u32>,
    returned: bool,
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
            groups.retain(|group| !group.rows.is_empty());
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

    /// Starts the group of an activation or a retained record.
    fn open(&mut self, dispatch: &Dispatch, serial: u64, frame: FrameId, scope: Scope) {
        let (inspector, on_heap) = (dispatch.inspector, frame.stack < FIRST_TASK_STACK);
        let (routine, body) =
            (inspector.programs.routine(scope), inspector.programs.routine(inspector.programs.body(scope)));
        let procedures = &self.selection.procedures;
        let is_chosen = procedures.is_empty() || procedures.iter().any(|one| one.eq_ignore_ascii_case(&body.name));
        let Some(base) = inspector.frame_address(frame).filter(|_| is_chosen) else { return };
        if matches!(routine.kind, RoutineKind::Thunk | RoutineKind::Adapter | RoutineKind::Switch) || is_list(dispatch)
        {
            return;
        }
        let count = self.entries.entry(scope).or_default();
        // A record has the number of the activation that it is a copy of.
        *count += usize::from(!on_heap);
        let count = *count;
        let mut title = inspector.programs.title(scope);
        if count > 1 {
            title += &format!(" ({})", ordinal(count));
        }

        let mut rows = Vec::new();
        for cell in routine.cells.iter().filter(|cell| has_row(cell)) {
            let address = base + u32::from(cell.couple.offset());
            let has_value = on_heap || matches!(cell.kind, CellKind::Parameter(..));
            if self.wants(&cell.name) {
                let value = (has_value && self.admits(dispatch.stack)).then(|| self.show(inspector, cell, address));
                rows.push(Row { values: value.into_iter().collect(), ..row_of(cell, address) });
            }
        }
        // An activation with nothing to show still costs memory, so it counts against the limit too.
        let keeps =
            !rows.is_empty() && (rows.iter().any(|row| !row.values.is_empty()) || self.selection.lines.is_none());
        self.values += usize::from(keeps && rows.iter().all(|row| row.values.is_empty()));
        let groups = if on_heap { &mut self.table.heap } else { &mut self.table.stack };
        let group = keeps.then_some(groups.len());
        groups.extend(
            keeps.then(|| Group { title: if on_heap { format!("record of {title}") } else { title.clone() }, rows }),
        );
        self.live.insert(frame, (serial, Traced { scope, title, group }));
    }

    /// A cell's value. A reference is shown by what it points at, in the table's own names for activations.
    fn show(&self, inspector: &Inspector, cell: &Cell, address: u32) -> String {
        let word = inspector.word(address).unwrap_or_default();
        if word.tag() == Tag::Operand {
            return operand(word, value_type(cell.kind));
        }
        let Some(meaning) = inspector.meaning(WordLocation::Memory(address)) else { return String::new() };
        let target = self.live.get(&FrameId::of(word)).filter(|_| word.tag() == Tag::Reference);
        match (meaning.value.rsplit_once(" in "), target, meaning.leads_to) {
            (Some((name, _)), Some((_, traced)), Some(WordLocation::Memory(at))) => {
                format!("^{at} ({name} in {})", traced.title)
            }
            (.., Some(WordLocation::Memory(at))) if is_array(cell) => {
                format!("^{at} ({})", self.array_at(inspector, at))
            }
            _ => meaning.value,
        }
    }

    /// The name of the array whose heading is at an address.
    fn array_at(&self, inspector: &Inspector, address: u32) -> String {
        let found = self.headings(inspector).find(|(.., heading)| heading.get(ADDRESS) == u64::from(address));
        found.map_or("an array".to_owned(), |(_, traced, cell, _)| format!("{} in {}", cell.name, traced.title))
    }

    /// The heading of each array of each live activation, oldest first.
    fn headings<'s>(&'s self, inspector: &'s Inspector) -> impl Iterator<Item = (u64, &'s Traced, &'s Cell, Word)> {
        self.live.iter().flat_map(move |(&frame, (serial, traced))| {
            let cells = inspector.programs.routine(traced.scope).cells.iter();
            cells.filter(|cell| matches!(cell.kind, CellKind::Array { part: ArrayPart::Heading, .. })).filter_map(
                move |cell| {
                    let heading = inspector.word(inspector.frame_address(frame)? + u32::from(cell.couple.offset()))?;
                    (heading.tag() == Tag::Descriptor).then_some((*serial, traced, cell, heading))
                },
            )
        })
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
            let record = self.live.range(..=FrameId::on_heap(address)).next_back().map(|(&frame, _)| frame);
            // A task reaches into other stacks through its display and its parameters.
            let others =
                self.live.range(FrameId { stack: FIRST_TASK_STACK, displacement: 0 }..).map(|(&frame, _)| frame);
            let starts = others.chain(record).filter_map(|frame| Some((inspector.frame_address(frame)?, frame)));
            starts.filter(|&(start, _)| start <= address).max().map(|(_, frame)| frame)
        }?;
        let (scope, offset) = (self.live[&holder].1.scope, address - inspector.frame_address(holder)?);
        let cell = inspector.programs.routine(scope).cell(offset.try_into().ok()?).filter(|cell| has_row(cell))?;
        let value = self.show(inspector, cell, address);
        self.note(dispatch.stack, holder, row_of(cell, address), &cell.name, value)
    }

    /// Adds a value to a row of an activation's group, making either if need be.
    fn note(&mut self, stack: u16, frame: FrameId, row: Row, name: &str, value: String) -> Option<()> {
        (self.wants(name) && self.admits(stack)).then_some(())?;
        let (_, traced) = self.live.get_mut(&frame)?;
        let groups = if frame.stack < FIRST_TASK_STACK { &mut self.table.heap } else { &mut self.table.stack };
        let index = *traced.group.get_or_insert_with(|| {
            groups.push(Group { title: traced.title.clone(), rows: Vec::new() });
            groups.len() - 1
        });
        let rows = &mut groups[index].rows;
        match rows.iter_mut().find(|known| known.couple == row.couple) {
            Some(known) => known.values.push(value),
            None => rows.push(Row { values: vec![value], ..row }),
        }
        Some(())
    }

    fn note_element(&mut self, dispatch: &Dispatch, address: u32) -> Option<()> {
        let inspector = dispatch.inspector;
        let element_runs = self.element_runs.take().unwrap_or_else(|| self.find_rows(inspector));
        let (&start, run) = self.element_runs.insert(element_runs).range(..=address).next_back()?;
        let (offset, width) = (address - start, if run.element == ValueType::Double { 2 } else { 1 });
        (offset < run.length).then_some(())?;
        let (key, element, mut subscripts) = (run.array, run.element, run.subscripts.clone());
        *subscripts.last_mut()? += i64::from(offset / width);
        if offset % width != 0 || !self.admits(dispatch.stack) {
            return Some(());
        }

        let (_, traced) = self.live.values().find(|(serial, _)| *serial == key.0)?;
        let name = excerpt(&inspector.programs.routine(traced.scope).cell(key.1)?.name, NAME_WIDTH);
        let heap = &mut self.table.heap;
        let (group, elements) = self.arrays.entry(key).or_insert_with(|| {
            heap.push(Group { title: format!("array {name} of {}", traced.title), rows: Vec::new() });
            (heap.len() - 1, BTreeMap::new())
        });
        let rows = &mut heap[*group].rows;
        let name = format!("{name}[{}]", subscripts.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
        let row = *elements.entry(subscripts).or_insert_with(|| {
            rows.push(Row { address: Some(address), couple: None, name, values: Vec::new() });
            rows.len() - 1
        });
        let double = inspector.double(WordLocation::Memory(address)).map(|value| format!("{value:?}"));
        rows[row].values.push(double.unwrap_or(operand(inspector.word(address)?, Some(element))));
        Some(())
    }

    fn find_rows(&self, inspector: &Inspector) -> BTreeMap<u32, ElementRun> {
        let (mut element_runs, mut seen) = (BTreeMap::new(), std::collections::HashSet::new());
        for (serial, _, cell, heading) in self.headings(inspector) {
            let (CellKind::Array { element, .. }, at) = (cell.kind, heading.get(ADDRESS) as u32) else { continue };
            // A formal array has the heading of its actual, which is older.
            if !seen.insert(at) || !self.wants(&cell.name) {
                continue;
            }
            let bounds: Vec<_> =
                (1..heading.get(LENGTH) as u32).filter_map(|k| to_integer(inspector.word(at + k)?)).collect();
            let mut waiting = vec![(at, Vec::new())];
            while let Some((mom, leading)) = waiting.pop() {
                let (Some(row), Some(&low)) = (present(inspector, mom), bounds.get(leading.len())) else { continue };
                let (start, length) = (row.get(ADDRESS) as u32, row.get(LENGTH) as u32);
                let from = |index: u32| [&leading[..], &[low + i64::from(index)]].concat();
                let run = |length, subscripts| ElementRun {
                    length,
                    array: (serial, cell.couple.offset()),
                    element,
                    subscripts,
                };
                if leading.len() + 1 < bounds.len() {
                    waiting.extend((0..length).map(|index| (start + index, from(index))));
                } else if row.has(PAGED) {
                    let (size, width) = (PAGE_WORDS as u32, if element == ValueType::Double { 2 } else { 1 });
                    let pages =
                        (0..length.div_ceil(size)).filter_map(|page| Some((page, present(inspector, start + page)?)));
                    element_runs.extend(
                        pages.map(|(page, row)| (row.get(ADDRESS) as u32, run(size, from(page * size / width)))),
                    );
                } else {
                    element_runs.insert(start, run(length, from(0)));
                }
            }
        }
        element_runs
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
        let value = match inspector.register(Register::B) {
            word if word.tag() == Tag::Operand => operand(word, cell.and_then(|cell| value_type(cell.kind))),
            _ => inspector.meaning(WordLocation::Register(Register::B))?.value,
        };
        let rows = traced.group.map_or(&[][..], |group| &self.table.stack[group].rows);
        let was_stored = rows.iter().any(|known| known.couple == row.couple && known.values.last() == Some(&value));
        if was_stored { None } else { self.note(dispatch.stack, frame, row, &routine.name, value) }
    }

    /// A retaining procedure copies its frame to the heap, and then enters its body as a block inside the copy.
    fn note_record(&mut self, dispatch: &Dispatch) -> Option<()> {
        let (inspector, [.., maker, body]) = (dispatch.inspector, dispatch.calls) else { return None };
        let record = FrameId::of(inspector.word(inspector.frame_address(body.frame)?)?);
        let is_new =
            record.stack < FIRST_TASK_STACK && inspector.programs.routine(body.scope?).kind == RoutineKind::Block;
        let scope =
            inspector.frame(Some(record).filter(|_| is_new)?)?.scope.filter(|&scope| Some(scope) == maker.scope)?;
        self.open(dispatch, maker.serial, record, scope);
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
            self.live.remove(&activation.frame);
        }
        if let Some(place) = dispatch.in_program() {
            if let Some(newest) = dispatch.calls.last().filter(|_| dispatch.entered) {
                self.note_record(dispatch);
                self.open(dispatch, newest.serial, newest.frame, place.scope());
            }
            self.lines.insert(dispatch.stack, place.row.source.line);
        }
        self.returned = dispatch.operator_name() == "RETN";
    }

    fn microword(&mut self, machine: &Machine) {
        let word = machine.microword(machine.microaddress());
        if CONTROL.of(machine.register(Register::P)) != 0 {
            self.element_runs = None;
        } else if word.bus == Bus::Write {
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

fn present(inspector: &Inspector, mom: u32) -> Option<Word> {
    inspector.word(mom).filter(|word| word.tag() == Tag::Descriptor && word.has(PRESENT))
}

fn is_array(cell: &Cell) -> bool {
    matches!(cell.kind, CellKind::Parameter(_, Specification::Array(_)))
}

fn has_row(cell: &Cell) -> bool {
    matches!(cell.kind, CellKind::Parameter(..) | CellKind::Variable(_) | CellKind::Result(_))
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
