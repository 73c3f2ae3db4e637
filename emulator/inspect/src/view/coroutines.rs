//! The objects that are coroutines, and the calls in which each stands.

use std::fmt;

use serde::Serialize;

use super::Views;
use crate::inspector::{Frame, Inspector};
use crate::text::grouped;

/// The most calls of one coroutine that are listed, and the most variables of each.
const SHOWN_CALLS: usize = 8;
const SHOWN_VARIABLES: usize = 6;

/// The objects whose statements have begun and have not ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CoroutinesView {
    /// Those whose statements are on the selected stack, newest first.
    pub operating: Vec<CoroutineView>,
    /// How many are detached, garbage apart.
    pub detached_count: usize,
    /// The first of those, in order of address.
    pub detached: Vec<CoroutineView>,
}

/// One of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CoroutineView {
    /// The object.
    pub object: Frame,
    /// Its class and its address.
    pub title: String,
    /// The calls in which it stands, newest first, each with its variables and its line.
    pub calls: Vec<String>,
}

impl fmt::Display for CoroutinesView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.operating.is_empty() && self.detached_count == 0 {
            return writeln!(f, "No object is operating or detached.");
        }
        for (coroutines, state) in [(&self.operating, "operating"), (&self.detached, "detached")] {
            for coroutine in coroutines {
                writeln!(f, "{}, {state}", coroutine.title)?;
                coroutine.calls.iter().try_for_each(|call| writeln!(f, "  in {call}"))?;
            }
        }
        match self.detached_count - self.detached.len() {
            0 => Ok(()),
            more => writeln!(f, "... {} more detached ...", grouped(more as u64)),
        }
    }
}

impl Views<'_> {
    /// At most so many operating objects, and so many detached ones.
    pub fn coroutines(&self, most: usize) -> CoroutinesView {
        let (inspector, reachable) = (&self.inspector, self.inspector.reachable());
        let mut detached = inspector.visible_frames(&reachable).unwrap_or_default();
        detached.retain(|frame| reachable.contains(frame.address) && inspector.is_detached(frame));

        // An object's calls are the frames from its activation up to the next object's.
        let object_of = |frame: &Frame| {
            let scope = frame.scope.filter(|&scope| inspector.programs.routine(scope).is_activation())?;
            let class = inspector.programs.owner_of_cells(scope);
            inspector
                .receiver(frame)
                .filter(|_| inspector.programs.is_class(class) && !inspector.programs.is_hidden(class))
        };
        let frames = inspector.frames(self.selected_stack());
        let stretches = frames.split_inclusive(|frame| object_of(frame).is_some());
        let operating = stretches.filter_map(|calls| Some((object_of(calls.last()?)?, calls)));
        let operating = operating.take(most);
        CoroutinesView {
            operating: operating.map(|(object, calls)| inspector.coroutine(object, calls)).collect(),
            detached_count: detached.len(),
            detached: detached
                .iter()
                .take(most)
                .map(|one| inspector.coroutine(*one, &inspector.saved_frames(one)))
                .collect(),
        }
    }
}

impl Inspector<'_> {
    fn coroutine(&self, object: Frame, frames: &[Frame]) -> CoroutineView {
        let call = |frame: &Frame| {
            let place = frame.place.filter(|place| self.programs.is_users(place.scope()))?;
            let values = self.named_values(frame).into_iter().take(SHOWN_VARIABLES);
            let values: Vec<_> = values.map(|one| format!("{} = {}", one.name, one.short_value())).collect();
            let with = if values.is_empty() { String::new() } else { format!(" with {},", values.join(", ")) };
            Some(format!("{}{with} at {}", self.programs.title(place.scope()), self.programs.file_and_line(&place)))
        };
        let mut calls: Vec<_> = frames.iter().filter_map(call).take(SHOWN_CALLS + 1).collect();
        calls.iter_mut().skip(SHOWN_CALLS).for_each(|call| *call = "...".to_owned());
        CoroutineView { object, title: self.title(&object), calls }
    }
}
