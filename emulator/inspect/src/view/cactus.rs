//! The cactus: every stack, and the frame of another stack that each grows from.

use std::fmt;

use serde::Serialize;

use super::Views;
use crate::inspector::{FrameId, Stack};
use crate::text::{counted, flag};

/// Of a deep stack, so many frames at each end are named.
const FRAMES_AT_EACH_END: usize = 3;

/// Every stack, and the static links between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CactusView {
    /// The trunk, and then each stack after the one that it grows from.
    pub branches: Vec<Branch>,
}

/// One stack of the cactus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Branch {
    /// Its number.
    pub stack: u16,
    /// Whose it is.
    pub title: String,
    /// How many stacks lie between it and the ground: 0 for the trunk.
    pub depth: usize,
    /// The frame that its first static link leads to, and the title of that frame. The trunk has none.
    pub grows_from: Option<(FrameId, String)>,
    /// The titles of its frames, oldest first, with `...` for the middle of a long chain.
    pub frames: Vec<String>,
    /// The frame that each of those titles belongs to.
    pub frame_ids: Vec<FrameId>,
    /// The words in use.
    pub words: u32,
    /// Whether the processor is on it.
    pub running: bool,
}

impl fmt::Display for CactusView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Branch { stack, title, depth, grows_from, frames, words, running, .. } in &self.branches {
            let (indent, size) = ("    ".repeat(*depth), counted((*words).into(), "word"));
            let from = grows_from.as_ref().map_or(String::new(), |(_, frame)| format!(", from {frame}"));
            writeln!(f, "{} {indent}stack {stack}: {title}{from}, {size}", flag(*running, '>'))?;
            writeln!(f, "  {indent}  {}", frames.join(" > "))?;
        }
        Ok(())
    }
}

impl Views<'_> {
    /// All stacks, each under the one that its static chain runs into.
    pub fn cactus(&self) -> CactusView {
        let mut left: Vec<_> = self.inspector.stacks().map(|stack| self.branch(stack)).collect();
        let (mut branches, mut pending) = (Vec::new(), Vec::new());
        // A stack whose link leads nowhere is left over, and is shown as a root.
        while let Some(next) = pending.pop().or_else(|| (!left.is_empty()).then(|| left.remove(0))) {
            let children =
                left.extract_if(.., |one| one.grows_from.as_ref().is_some_and(|(frame, _)| frame.stack == next.stack));
            let children: Vec<_> = children.map(|child| Branch { depth: next.depth + 1, ..child }).collect();
            pending.extend(children.into_iter().rev());
            branches.push(next);
        }
        CactusView { branches }
    }

    /// One stack, as if it were a root.
    fn branch(&self, stack: Stack) -> Branch {
        let inspector = &self.inspector;
        let (link, frames) = (inspector.branch_point(stack.number), inspector.frames(stack.number));
        // A task's oldest frame is the empty one that the MCP starts it on.
        let own: Vec<_> = frames.iter().rev().skip(usize::from(link.is_some())).collect();
        let is_named = |at: usize| at < FRAMES_AT_EACH_END || at + FRAMES_AT_EACH_END >= own.len();
        // The first frame that is left out stands for all of them.
        let listed = (0..own.len()).filter(|&at| is_named(at) || at == FRAMES_AT_EACH_END);
        let title = |at: usize| if is_named(at) { inspector.title(own[at]) } else { "...".to_owned() };
        Branch {
            stack: stack.number,
            title: inspector.stack_title(stack.number),
            depth: 0,
            grows_from: link.map(|frame| (frame, inspector.title_of(frame, frame.stack))),
            frames: listed.clone().map(title).collect(),
            frame_ids: listed.map(|at| own[at].id).collect(),
            words: stack.top - stack.base + 1,
            running: stack.running,
        }
    }
}
