//! A stack, the display that points into it, and the two chains that run through it.

use std::fmt;
use std::ops::RangeInclusive;

use b6700_microcode::layout::{ADDRESS, ENTERED};
use b6700_microcode::microword::{Register, Slot};
use b6700_microcode::word::Word;
use b6700_object::CellKind;
use serde::Serialize;

use super::focus::POPPED_WORDS;
use super::{Views, WordView};
use crate::inspector::{Frame, FrameId, Inspector, Stack, WordKind, WordLocation};
use crate::text::{counted, excerpt, flag, table};

/// The most parameters of a frame that a backtrace shows, and the most of each.
const SHOWN_PARAMETERS: usize = 8;
const PARAMETER_WIDTH: usize = 40;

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

/// The display registers in use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisplayView {
    /// From D\[LL\] down to D\[0\].
    pub registers: Vec<DisplayRegister>,
}

/// One display register.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisplayRegister {
    /// Its number.
    pub level: u8,
    /// The environment pointer that it holds.
    pub frame: FrameId,
    /// The address that it holds.
    pub address: u32,
    /// Whether that frame is on the heap.
    pub on_heap: bool,
    /// The title of that frame.
    pub title: String,
    /// Whether it has changed since the last stop.
    pub changed: bool,
    /// Whether it disagrees with the static chain, as it does until an entry or exit has rebuilt it.
    pub stale: bool,
}

impl fmt::Display for DisplayView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |one: &DisplayRegister| {
            let at = match one.on_heap {
                true => format!("on the heap at {}", one.address),
                false => format!("stack {} + {}", one.frame.stack, one.frame.displacement),
            };
            let stale = if one.stale { "stale" } else { "" };
            [format!("{} D[{}]", flag(one.changed, '+'), one.level), one.title.clone(), at, stale.to_owned()]
        };
        f.write_str(&table(self.registers.iter().map(row)))
    }
}

/// Both chains.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BacktraceView {
    /// Who called whom, newest first: each frame's number, and the frame as a call with its place.
    pub dynamic: Vec<(usize, String)>,
    /// The number of the selected frame.
    pub selected: Option<usize>,
    /// The selected frame and the frames that enclose it: each one's level and title.
    pub enclosing: Vec<(u8, String)>,
}

impl fmt::Display for BacktraceView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Dynamic chain:")?;
        let mut expected = 0;
        for (number, call) in &self.dynamic {
            if *number > expected {
                writeln!(f, "       ... {} ...", counted((number - expected) as u64, "more frame"))?;
            }
            writeln!(f, "{} #{number:<3} {call}", flag(self.selected == Some(*number), '>'))?;
            expected = number + 1;
        }
        writeln!(f, "Static chain:")?;
        self.enclosing.iter().try_for_each(|(level, title)| writeln!(f, "  level {level:<2} {title}"))
    }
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
            let mut meaning = self.inspector.meaning_in(word, Some(location), holder);
            if popped {
                // The frame that gave a popped word its meaning may be gone.
                (meaning.couple, meaning.name) = (None, String::new());
                if meaning.kind == WordKind::Mscw {
                    (meaning.value, meaning.links) = (String::new(), None);
                    meaning.kind = if word.has(ENTERED) || word.get(Word::VALUE) <= ADDRESS.mask() {
                        WordKind::Mscw
                    } else {
                        WordKind::Rcw
                    };
                }
            }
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

    /// The display, as the registers hold it at this cycle.
    pub fn display(&self) -> DisplayView {
        let inspector = &self.inspector;
        let chain: Vec<_> =
            inspector.running_frame().into_iter().flat_map(|frame| inspector.static_chain(frame)).collect();
        let register = |level| {
            let (register, word) = (Register::display(level), inspector.register(Register::display(level)));
            let frame = FrameId::of(word);
            DisplayRegister {
                level,
                frame,
                address: word.get(ADDRESS) as u32,
                on_heap: inspector.retained_frame(frame).is_some(),
                title: if word == Word::ZERO {
                    "not set".to_owned()
                } else {
                    inspector.title_of(frame, inspector.running_stack().number)
                },
                changed: self.focus.previous.register_changed(register, inspector.machine.register(register)),
                stale: !chain.iter().any(|one| one.level == level && one.id == frame),
            }
        };
        DisplayView { registers: (0..=inspector.level()).rev().map(register).collect() }
    }

    /// Both chains of the selected frame's stack. Of a long dynamic chain, the `most` frames at its two ends.
    pub fn backtrace(&self, most: usize) -> BacktraceView {
        let inspector = &self.inspector;
        let selected = self.selected_frame();
        let stack = self.selected_stack();
        let frames = inspector.frames(stack);
        let oldest = most / 4;
        let is_wanted =
            |frame: &Frame| self.focus.tower_level.is_none_or(|level| level == inspector.tower_level(frame));
        let wanted: Vec<_> = frames.iter().enumerate().filter(|(_, frame)| is_wanted(frame)).collect();
        let shown = wanted.iter().enumerate().filter(|&(at, _)| at < most - oldest || at + oldest >= wanted.len());
        let shown = shown.map(|(_, &one)| one);
        let chain = selected.into_iter().flat_map(|frame| inspector.static_chain(frame));
        BacktraceView {
            dynamic: shown.map(|(number, frame)| (number, inspector.call_text(frame))).collect(),
            selected: frames.iter().position(|frame| Some(frame.id) == selected.map(|frame| frame.id)),
            enclosing: chain.map(|frame| (frame.level, inspector.title_of(frame.id, stack))).collect(),
        }
    }
}

impl Inspector<'_> {
    /// A frame as a call, such as `fib (2nd) with n = 4, at fib.alg:3`.
    pub fn call_text(&self, frame: &Frame) -> String {
        let cells = frame.scope.into_iter().flat_map(|scope| &self.programs.routine(scope).cells);
        let cells =
            cells.filter(|cell| matches!(cell.kind, CellKind::Parameter(..)) && self.programs.is_variable(cell));
        let mut parameters = cells.filter_map(|cell| {
            let location = WordLocation::Memory(frame.address + u32::from(cell.couple.offset()));
            let meaning = self.meaning_in(self.read(location)?, Some(location), Some(*frame));
            let value = if meaning.kind == WordKind::Sirw { self.actual(meaning.word) } else { meaning.value };
            Some(format!("{} = {}", meaning.name, excerpt(value.trim_start_matches("thunk "), PARAMETER_WIDTH)))
        });
        let receiver = self.receiver(frame).map(|object| format!("this = {}", self.title(&object)));
        let mut shown: Vec<_> = receiver.into_iter().chain(parameters.by_ref().take(SHOWN_PARAMETERS)).collect();
        shown.extend(parameters.next().map(|_| "...".to_owned()));
        let with = if shown.is_empty() { String::new() } else { format!(" with {},", shown.join(", ")) };
        match frame.place {
            Some(place) => format!("{}{with} at {}", self.title(frame), self.programs.file_and_line(&place)),
            None => self.title(frame),
        }
    }
}
