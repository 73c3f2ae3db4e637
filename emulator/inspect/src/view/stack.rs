//! One stack: its frames and its words.

use std::ops::RangeInclusive;

use b6700_microcode::layout::{ADDRESS, ENTERED};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::word::Word;
use serde::Serialize;

use super::focus::POPPED_WORDS;
use super::{Views, WordView};
use crate::inspector::{Frame, FrameId, Meaning, Stack, WordKind, WordLocation};
use crate::text::{counted, table};

/// The outline of one stack. Its words come from [`Views::stack_words`], since there may be 65,536 of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StackView {
    /// Its number, and where it lies.
    pub stack: Stack,
    /// Whose it is.
    pub title: String,
    /// The displacement of its top word in memory. A word keeps its displacement, so anchor the picture by that.
    pub top: u32,
    /// How many popped words lie above the top.
    pub popped: u32,
    /// A and B, top first, if they hold items of this stack.
    pub registers: Vec<WordView>,
    /// Its frames, newest first.
    pub frames: Vec<FrameView>,
}

/// One frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FrameView {
    /// Its identity, level, static link and place. Its words are at `id.displacement..=top`.
    pub frame: Frame,
    /// The displacement of its last word.
    pub top: u32,
    /// Its routine, and which activation of it, as `A (2nd)`.
    pub title: String,
    /// Whether display register number `frame.level` points at it.
    pub in_display: bool,
    /// Whether `print` looks names up here.
    pub selected: bool,
}

impl Views<'_> {
    /// The stack of the selected frame, which is the running stack unless `task` has chosen another.
    pub fn stack(&self) -> StackView {
        let selected = self.selected_frame().and_then(|frame| self.inspector.stack(frame.id.stack));
        self.outline(selected.unwrap_or_else(|| self.inspector.running_stack()))
    }

    fn outline(&self, stack: Stack) -> StackView {
        let (inspector, previous) = (&self.inspector, &self.focus.previous);
        let (frames, selected) = (inspector.frames(stack.number), self.selected_frame().map(|frame| frame.id));
        let view = |&frame: &Frame| FrameView {
            frame,
            top: frame.top - stack.base,
            title: inspector.title(&frame),
            in_display: frame.level <= inspector.level()
                && FrameId::of(inspector.register(Register::display(frame.level))) == frame.id,
            selected: selected == Some(frame.id),
        };
        let register = |(register, full): (Register, Slot)| {
            let (location, word) = (WordLocation::Register(register), inspector.register(register));
            let was_full =
                previous.before.registers.get(Register::Full as usize).is_none_or(|&old| full.field.of(old) != 0);
            let changed = !was_full || previous.register_changed(register, inspector.machine.register(register));
            let holder = frames.first().copied();
            let meaning = inspector.meaning_in(word, Some(location), holder);
            WordView { location, meaning, frame: holder.map(|frame| frame.id), changed, popped: false }
        };
        let top = stack.top - stack.base;
        let reached = previous.words_of(stack.number).map_or(0, |_| previous.high_water);
        StackView {
            stack,
            title: inspector.stack_title(stack.number),
            top,
            popped: reached.saturating_sub(top as usize + 1).min(POPPED_WORDS) as u32,
            registers: inspector.held_registers().filter(|_| stack.running).map(register).collect(),
            frames: frames.iter().map(view).collect(),
        }
    }

    /// The words of a stack at these displacements, highest first. Those above `view.top` are popped.
    pub fn stack_words(&self, view: &StackView, displacements: RangeInclusive<u32>) -> Vec<WordView> {
        let before = self.focus.previous.words_of(view.stack.number);
        let word = |displacement: u32| {
            let (location, popped) = (WordLocation::Memory(view.stack.base + displacement), displacement > view.top);
            let index = view.frames.partition_point(|one| one.frame.id.displacement > displacement);
            let holder = view.frames.get(index).map(|one| one.frame);
            let word = self.inspector.read(location)?;
            let meaning = self.inspector.meaning_in(word, Some(location), holder);
            let meaning = if popped { as_popped(meaning) } else { meaning };
            let changed = !popped && before.is_some_and(|old| old.get(displacement as usize) != Some(&word));
            Some(WordView {
                location,
                meaning,
                frame: holder.filter(|_| !popped).map(|frame| frame.id),
                changed,
                popped,
            })
        };
        let (first, last) = displacements.into_inner();
        (first..=last.min(view.top + view.popped)).rev().filter_map(word).collect()
    }

    /// The popped words, then A and B if they are in use, and then the top `count` words in memory.
    pub fn top_words(&self, view: &StackView, count: u32) -> Vec<WordView> {
        let words = self.stack_words(view, (view.top + 1).saturating_sub(count)..=view.top + view.popped);
        let (popped, live) = words.split_at(words.partition_point(|word| word.popped));
        [popped, &view.registers, live].concat()
    }

    /// The top `count` words of a stack as text, with a line above each frame.
    pub fn stack_text(&self, view: &StackView, count: u32) -> String {
        let (first, words) = ((view.top + 1).saturating_sub(count), self.top_words(view, count));
        let rows = table(words.iter().map(|word| word.columns()));
        let (mut out, mut frames) =
            (format!("Stack {}: {}\n", view.stack.number, view.title), view.frames.iter().peekable());
        for (word, row) in words.iter().zip(rows.lines()) {
            if let Some(FrameView { frame, title, in_display, .. }) =
                frames.next_if(|one| Some(one.frame.id) == word.frame)
            {
                let display = if *in_display { format!("D[{}]", frame.level) } else { "not in the display".to_owned() };
                out += &format!("-- {title}, {display}\n");
            }
            out += &format!("{row}\n");
        }
        if first > 0 { out + &format!("... and {} below\n", counted(first.into(), "word")) } else { out }
    }
}

/// The frame that gave a popped word its name and its links may be gone, so they are left out.
fn as_popped(meaning: Meaning) -> Meaning {
    let meaning = Meaning { couple: None, name: String::new(), ..meaning };
    if meaning.kind != WordKind::Mscw {
        return meaning;
    }
    // With no frame to go by, only its bits can tell an MSCW from an RCW.
    let is_mscw = meaning.word.has(ENTERED) || meaning.word.get(Word::VALUE) <= ADDRESS.mask();
    Meaning { kind: if is_mscw { WordKind::Mscw } else { WordKind::Rcw }, value: String::new(), links: None, ..meaning }
}
