//! Finding which element of which array an address is. A write gives only the address, and the MCP moves rows about.

use std::collections::{BTreeMap, HashSet};

use b6700_inspect::text::excerpt;
use b6700_inspect::{Inspector, WordLocation};
use b6700_microcode::layout::{ADDRESS, LENGTH, PAGE_WORDS, PAGED, PRESENT};
use b6700_microcode::number::to_integer;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{ArrayPart, Cell, CellKind};

use super::{NAME_WIDTH, TableRecorder, Traced, plain_value};
use crate::table::{Group, Row};
use crate::tracer::Dispatch;

/// Consecutive elements of an array, as they lie in memory now.
pub struct ElementRun {
    length: u32,
    array: ArrayKey,
    element: ValueType,
    /// The subscripts of the first.
    subscripts: Vec<i64>,
}

/// The activation that declares an array, and the offset of its heading.
pub type ArrayKey = (u64, u16);

impl TableRecorder {
    /// The name of the array whose heading is at an address.
    pub(super) fn array_at(&self, inspector: &Inspector, address: u32) -> String {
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

    /// Adds what has been written to its element's row. Gives `None` if the address is in no array of the table.
    pub(super) fn note_element(&mut self, dispatch: &Dispatch, address: u32) -> Option<()> {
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
            heap.push(Group {
                title: format!("array {name} of {}", traced.title),
                links: Vec::new(),
                rows: Vec::new(),
            });
            (heap.len() - 1, BTreeMap::new())
        });
        let rows = &mut heap[*group].rows;
        let name = format!("{name}[{}]", subscripts.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
        let row = *elements.entry(subscripts).or_insert_with(|| {
            rows.push(Row { address: Some(address), couple: None, name, values: Vec::new() });
            rows.len() - 1
        });
        let double = inspector.double_text(WordLocation::Memory(address));
        let value = double.or(plain_value(inspector, inspector.word(address)?, Some(element)));
        rows[row].values.extend(value.or_else(|| Some(inspector.meaning(WordLocation::Memory(address))?.value)));
        Some(())
    }

    /// Where the elements of every array in the table lie now, by address.
    fn find_rows(&self, inspector: &Inspector) -> BTreeMap<u32, ElementRun> {
        let (mut element_runs, mut seen) = (BTreeMap::new(), HashSet::new());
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
}

fn present(inspector: &Inspector, mom: u32) -> Option<Word> {
    inspector.word(mom).filter(|word| word.tag() == Tag::Descriptor && word.has(PRESENT))
}
