//! The objects and retained frames on the heap.

use std::fmt;

use b6700_microcode::layout::RecordKind;
use serde::Serialize;

use super::Views;
use crate::heap::{Reachable, Record};
use crate::inspector::{Frame, FrameId, Inspector, NamedValue};
use crate::text::{counted, grouped, table};

/// The objects and retained frames, except those of the basic library, such as `sysout`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HeapView {
    /// How many there are, garbage included.
    pub count: usize,
    /// How many of them are objects.
    pub objects: usize,
    /// How many of them nothing can reach.
    pub garbage: usize,
    /// The words that they take.
    pub words: u64,
    /// Why the list is not all that it usually is, as a sentence.
    pub notice: Option<&'static str>,
    /// The first of them in order of address, with the garbage last.
    pub records: Vec<RetainedView>,
}

/// A frame on the heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RetainedView {
    /// The frame.
    pub frame: Frame,
    /// Its class or procedure, and its address.
    pub title: String,
    /// Its static parent.
    pub parent: String,
    /// Whether nothing can reach it.
    pub is_garbage: bool,
    /// Whether it is a coroutine that waits to be called or resumed.
    pub is_detached: bool,
    /// Its parameters and variables, as names and values.
    pub cells: Vec<(String, String)>,
    /// For each of those, the prefix that declares it, if one does.
    pub prefixes: Vec<Option<String>>,
}

impl RetainedView {
    /// What there is to say beside its title, with a comma before each part.
    pub fn remarks(&self) -> String {
        let remarks = [(self.is_detached, ", detached"), (self.is_garbage, ", garbage")];
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect()
    }
}

impl HeapView {
    /// How many there are of each sort, in words.
    pub fn summary(&self) -> String {
        let sorts = [(self.objects, "object"), (self.count - self.objects, "retained frame")];
        let sorts: Vec<_> = sorts.iter().filter(|one| one.0 > 0).map(|one| counted(one.0 as u64, one.1)).collect();
        let garbage =
            if self.garbage > 0 { format!(", {} garbage", grouped(self.garbage as u64)) } else { String::new() };
        format!("{} in {}{garbage}", sorts.join(" and "), counted(self.words, "word"))
    }
}

impl fmt::Display for HeapView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notice.iter().try_for_each(|notice| writeln!(f, "{notice}"))?;
        if self.count == 0 {
            return if self.notice.is_some() { Ok(()) } else { writeln!(f, "No objects or retained frames.") };
        }
        writeln!(f, "{}:", self.summary())?;
        for record in &self.records {
            writeln!(f, "{}, inside {}{}", record.title, record.parent, record.remarks())?;
            f.write_str(&table(record.cells.iter().zip(&record.prefixes).map(|((name, value), prefix)| {
                [format!("  {name}"), value.clone(), prefix.iter().map(|name| format!("from {name}")).collect()]
            })))?;
        }
        match self.count - self.records.len() {
            0 => Ok(()),
            more => writeln!(f, "... {} more ...", grouped(more as u64)),
        }
    }
}

impl Inspector<'_> {
    /// The frames on the heap that a program's author would know, or `None` if this MCP's heap cannot be read.
    pub(crate) fn visible_frames(&self, reachable: &Reachable) -> Option<Vec<Frame>> {
        let is_frame = |record: &Record| record.kind == RecordKind::Frame;
        let records = self.records(reachable)?.into_iter().filter(is_frame);
        let frames = records.filter_map(|record| self.retained_frame(FrameId::on_heap(record.address)));
        Some(frames.filter(|frame| frame.scope.is_some_and(|scope| !self.programs.is_hidden(scope))).collect())
    }

    fn retained_view(&self, frame: Frame, is_garbage: bool) -> RetainedView {
        let values = self.named_values(&frame);
        let prefix = |one: &NamedValue| (Some(one.layer) != frame.scope).then(|| self.programs.title(one.layer));
        RetainedView {
            frame,
            title: self.title(&frame),
            parent: frame.parent.map(|parent| self.title_of(parent, parent.stack)).unwrap_or_default(),
            is_garbage,
            is_detached: self.is_detached(&frame),
            prefixes: values.iter().map(prefix).collect(),
            cells: values.iter().map(|one| (one.name.clone(), one.short_value())).collect(),
        }
    }
}

impl Views<'_> {
    /// The heap, with the contents of its first `most` frames.
    pub fn heap(&self, most: usize) -> HeapView {
        self.heap_in(None, most)
    }

    /// The same, of the objects that are in a class if one is named.
    pub fn heap_in(&self, class: Option<&str>, most: usize) -> HeapView {
        let (inspector, programs) = (&self.inspector, self.inspector.programs);
        let reachable = inspector.reachable();
        let Some(mut frames) = inspector.visible_frames(&reachable) else {
            let notice = Some("This MCP keeps its heap in another way, so it cannot be shown.");
            return HeapView { notice, ..HeapView::default() };
        };
        frames.retain(|frame| class.zip(frame.scope).is_none_or(|(class, scope)| programs.is_in(scope, class)));
        let (live, garbage): (Vec<&Frame>, Vec<_>) = frames.iter().partition(|frame| reachable.contains(frame.address));
        let view = |&&frame: &&Frame| inspector.retained_view(frame, !reachable.contains(frame.address));
        HeapView {
            count: frames.len(),
            objects: frames.iter().filter(|frame| frame.scope.is_some_and(|scope| programs.is_class(scope))).count(),
            garbage: garbage.len(),
            words: frames.iter().map(|frame| u64::from(frame.top - frame.address) + 2).sum(),
            notice: inspector.is_collecting().then_some("The collector is at work. Only what it will keep is shown."),
            records: live.iter().chain(&garbage).take(most).map(view).collect(),
        }
    }
}
