//! Marking in the table when a frame on the heap becomes garbage, which may be long before it is collected.

use b6700_inspect::FrameId;
use b6700_microcode::layout::FIRST_TASK_STACK;

use super::TableRecorder;
use crate::table::Row;
use crate::tracer::Dispatch;

/// Garbage is looked for before each statement, as long as that has read no more words than this and so many more for
/// each operator. So the search cannot make a run with a large heap much slower.
const FREE_SEARCH: u64 = 20_000_000;
const SEARCH_PER_OPERATOR: u64 = 8;
/// What a search costs before it has read anything.
const LEAST_SEARCH: u64 = 2_000;

impl TableRecorder {
    /// Marks the frames on the heap that nothing can reach any more.
    pub(super) fn find_garbage(&mut self, dispatch: &Dispatch, when: Option<&str>) {
        let on_heap = ..FrameId { stack: FIRST_TASK_STACK, displacement: 0 };
        let is_affordable = when.is_some() || self.searched <= FREE_SEARCH + SEARCH_PER_OPERATOR * self.operators;
        if !is_affordable || self.live.range(on_heap).next().is_none() {
            return;
        }
        let (inspector, reachable) = (dispatch.inspector, dispatch.inspector.reachable());
        let frames: Vec<_> = self.live.range(on_heap).map(|(&frame, _)| frame).collect();
        self.searched += LEAST_SEARCH + reachable.words_read + frames.len() as u64;
        for frame in frames {
            if !inspector.retained_frame(frame).is_some_and(|frame| reachable.contains(frame.address)) {
                self.note_garbage(dispatch, frame, when);
            }
        }
    }

    pub(super) fn note_garbage(&mut self, dispatch: &Dispatch, frame: FrameId, when: Option<&str>) -> Option<()> {
        let (_, traced) = self.live.remove(&frame)?;
        let line = || format!("by line {}", self.own_line);
        let (address, values) = (dispatch.inspector.frame_address(frame), vec![when.map_or_else(line, str::to_owned)]);
        let rows = &mut self.table.heap[traced.group?].rows;
        rows.push(Row { address, couple: None, name: "(garbage)".to_owned(), values });
        Some(())
    }
}
