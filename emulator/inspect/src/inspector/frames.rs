//! Stacks and their frames. Both chains are read from the MSCWs, and each frame's routine from the RCW above it.

use std::collections::HashMap;
use std::rc::Rc;

use b6700_host::CodeAddress;
use b6700_microcode::cells::{INTERRUPT_PROCEDURE, STACK_VECTOR};
use b6700_microcode::code::{Couple, Position};
use b6700_microcode::layout::{
    ADDRESS, DF, DISPLACEMENT, ENTERED, FIRST_TASK_STACK, LENGTH, LL, PRESENT, STACK, WANTS_VALUE,
};
use b6700_microcode::microword::Register;
use b6700_microcode::word::{Tag, Word};
use b6700_object::{Cell, RoutineId, RoutineKind};
use serde::Serialize;

use super::{Inspector, TRUNK_STACK, WordLocation};
use crate::programs::{Place, ProgramId, Scope};
use crate::text::ordinal;

/// The title of the empty frame on which the MCP starts a task.
pub const TASK_BASE: &str = "the task's base";
/// The syllables of the longest instruction that moves control.
const LONGEST_INSTRUCTION: u16 = 4;

/// An environment pointer. It names a frame wherever its stack may be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FrameId {
    /// The stack's number.
    pub stack: u16,
    /// The distance of the MSCW from that stack's base.
    pub displacement: u32,
}

impl FrameId {
    /// The environment pointer in an MSCW, an SIRW or a display register.
    pub fn of(word: Word) -> FrameId {
        FrameId { stack: word.get(STACK) as u16, displacement: word.get(DISPLACEMENT) as u32 }
    }
}

/// Where a stack lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stack {
    /// Its number.
    pub number: u16,
    /// The address of its first word.
    pub base: u32,
    /// The address of its last word in use.
    pub top: u32,
    /// How many words it may hold before it must be stretched.
    pub length: u32,
    /// Whether the processor is on it.
    pub running: bool,
    /// The address of its newest MSCW.
    mark: u32,
}

/// An activation of a routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    /// Its stack and displacement.
    pub id: FrameId,
    /// The address of its MSCW.
    pub address: u32,
    /// The address of its last word in memory.
    pub top: u32,
    /// Its lexical level.
    pub level: u8,
    /// Its static link. Only the frame of level 0 has none.
    pub parent: Option<FrameId>,
    /// The instruction that it is running, or the call in which it waits.
    pub place: Option<Place>,
    /// Its routine.
    pub scope: Option<Scope>,
    /// Where its code will go on.
    pub resumes: Option<CodeAddress>,
    /// It is the nth of m activations of its routine on this stack, counting from the oldest.
    pub activation: (usize, usize),
}

impl Frame {
    /// The address of one of its own cells.
    pub(crate) fn address_of(&self, cell: Couple) -> u32 {
        self.address + u32::from(cell.offset())
    }
}

fn is_entered(word: Word) -> bool {
    word.tag() == Tag::Control && word.has(ENTERED)
}

impl Inspector<'_> {
    /// The stack that the processor is on.
    pub fn running_stack(&self) -> Stack {
        let [base, top, limit, mark] =
            [Register::Bosr, Register::S, Register::Losr, Register::F].map(|one| self.address_in(one));
        let number = (self.machine.register(Register::Snr) & STACK.mask()) as u16;
        let top = top.clamp(base, base + DISPLACEMENT.mask() as u32);
        Stack { number, base, top, length: limit.saturating_sub(base), running: true, mark }
    }

    /// The stack with this number, if there is one.
    pub fn stack(&self, number: u16) -> Option<Stack> {
        let running = self.running_stack();
        // The descriptor is read even for the running stack, so that it is among the pointers that a debugger watches.
        let descriptor = self.stack_descriptor(number);
        if number == running.number {
            return Some(running);
        }
        let (base, length) = descriptor.map(|word| (word.get(ADDRESS) as u32, word.get(LENGTH) as u32))?;
        let toscw = self.word(base).filter(|word| word.tag() == Tag::Control)?;
        let top = base + toscw.get(DISPLACEMENT) as u32;
        Some(Stack { number, base, top, length, running: false, mark: top.checked_sub(toscw.get(DF) as u32)? })
    }

    /// Every stack, in order of number.
    pub fn stacks(&self) -> impl Iterator<Item = Stack> {
        let find = || (0..=STACK.mask() as u16).filter_map(|number| self.stack(number)).collect();
        self.all_stacks.get_or_init(find).iter().copied()
    }

    fn stack_descriptor(&self, number: u16) -> Option<Word> {
        let vector = self.read_pointer(WordLocation::Memory(self.mcp_address(STACK_VECTOR)?))?;
        let is_row = |word: &Word| word.tag() == Tag::Descriptor && word.has(PRESENT);
        let vector = Some(vector).filter(|vector| is_row(vector) && u64::from(number) < vector.get(LENGTH))?;
        self.read_pointer(WordLocation::Memory(vector.get(ADDRESS) as u32 + u32::from(number))).filter(is_row)
    }

    /// The address of a frame's MSCW.
    pub fn frame_address(&self, frame: FrameId) -> Option<u32> {
        let (running, descriptor) = (self.running_stack(), self.stack_descriptor(frame.stack));
        let base = match frame.stack {
            number if number == running.number => running.base,
            number if number < FIRST_TASK_STACK => u32::from(number) << DISPLACEMENT.width(),
            _ => descriptor?.get(ADDRESS) as u32,
        };
        Some(base + frame.displacement)
    }

    /// The dynamic chain of a stack, newest first.
    pub fn frames(&self, stack: u16) -> Rc<[Frame]> {
        if let Some(frames) = self.stacks.borrow().get(&stack) {
            return Rc::clone(frames);
        }
        let mut frames: Vec<_> = self.stack(stack).into_iter().flat_map(|stack| self.walk(stack)).collect();
        let mut seen = HashMap::new();
        for frame in frames.iter_mut().rev().filter(|frame| frame.scope.is_some()) {
            frame.activation.0 = *seen.entry(frame.scope).and_modify(|count| *count += 1).or_insert(1);
        }
        for frame in &mut frames {
            frame.activation.1 = seen.get(&frame.scope).copied().unwrap_or(1);
        }
        Rc::clone(self.stacks.borrow_mut().entry(stack).or_insert(frames.into()))
    }

    /// The live frame that an environment pointer names.
    pub fn frame(&self, id: FrameId) -> Option<Frame> {
        let frames = self.frames(id.stack);
        frames
            .binary_search_by(|frame| id.cmp(&frame.id))
            .ok()
            .map(|index| frames[index])
            .or_else(|| self.frame_on_heap(id))
    }

    /// The frame that called this one, if both are on a stack.
    pub(super) fn caller(&self, callee: &Frame) -> Option<Frame> {
        let frames = self.frames(callee.id.stack);
        let at = frames.binary_search_by(|frame| callee.id.cmp(&frame.id)).ok()?;
        frames.get(at + 1).copied()
    }

    /// The frame that is running.
    pub fn running_frame(&self) -> Option<Frame> {
        self.frames(self.running_stack().number).first().copied()
    }

    /// A frame and then its static ancestors, which is what the display shows while it runs.
    pub fn static_chain(&self, frame: Frame) -> impl Iterator<Item = Frame> {
        let parent = |child: &Frame| self.frame(child.parent?).filter(|parent| parent.level < child.level);
        std::iter::successors(Some(frame), parent)
    }

    /// The frame that holds the word at an address.
    pub fn frame_holding(&self, address: u32) -> Option<Frame> {
        let holds = |stack: &Stack| (stack.base..=stack.top).contains(&address);
        let stack = Some(self.running_stack()).filter(holds).or_else(|| self.stacks().find(holds));
        let Some(stack) = stack else { return self.retained_frame_holding(address) };
        let frames = self.frames(stack.number);
        frames.get(frames.partition_point(|frame| frame.address > address)).copied()
    }

    /// The address of the cell that a couple means to the code of a frame.
    pub(crate) fn cell_address(&self, from: Frame, couple: Couple) -> Option<u32> {
        Some(self.static_chain(from).find(|frame| frame.level == couple.level())?.address_of(couple))
    }

    /// What a frame is called. Activations of one routine are told apart, as `A (2nd)`.
    pub fn title(&self, frame: &Frame) -> String {
        let name = match frame.scope {
            Some(scope) => self.programs.title(scope),
            None if frame.level == 0 => "boss".to_owned(),
            None if frame.id.displacement == 1 => TASK_BASE.to_owned(),
            None => format!("level {}", frame.level),
        };
        if self.retained_frame(frame.id).is_some() {
            return match frame.scope.is_some_and(|scope| self.programs.routine(scope).kind.is_class()) {
                true => format!("{name} at {}", frame.address),
                false => format!("{name} (retained at {})", frame.address),
            };
        }
        if frame.activation.1 > 1 { format!("{name} ({})", ordinal(frame.activation.0)) } else { name }
    }

    /// The same for an environment pointer, with its stack if that is neither `seen_from` nor the trunk.
    pub fn title_of(&self, id: FrameId, seen_from: u16) -> String {
        match self.frame(id) {
            Some(frame) if id.stack == seen_from || id.stack < FIRST_TASK_STACK => self.title(&frame),
            Some(frame) => format!("{} on stack {}", self.title(&frame), id.stack),
            None => format!("no live frame (stack {} + {})", id.stack, id.displacement),
        }
    }

    /// The named cell at this distance from a frame's MSCW.
    pub fn cell(&self, frame: &Frame, offset: u32) -> Option<&Cell> {
        self.programs.routine(frame.scope?).cell(offset.try_into().ok()?)
    }

    /// The frames of a stack, newest first, at a cost in proportion to how many are taken. Activations are not counted.
    pub fn walk(&self, stack: Stack) -> impl Iterator<Item = Frame> {
        let (mark, code) = self.newest(stack);
        let first = self.read_frame(stack, mark, stack.top, code, code);
        std::iter::successors(first, move |callee| {
            let (mscw, rcw) = (self.word(callee.address)?, self.word(callee.address + 1)?);
            let mark = callee.address.checked_sub(mscw.get(DF) as u32).filter(|&mark| mark < callee.address)?;
            let resumes = CodeAddress::of(rcw);
            let before = CodeAddress { position: Position(resumes.position.0.saturating_sub(1)), ..resumes };
            let at = if self.restarts_caller(callee, mscw) { resumes } else { before };
            // Under an interpreter lies its guest, whose place is in the ip record.
            let at = self.ip_record(callee).map_or(at, |record| self.guest_address(record));
            let caller = self.read_frame(stack, mark, callee.address - 1, Some(at), Some(resumes))?;
            // No code has run in the frame that the MCP puts beneath a task, so it is no activation of anything.
            let is_base = stack.number != TRUNK_STACK && !self.word(caller.address)?.has(DF);
            Some(if is_base { Frame { place: None, scope: None, ..caller } } else { caller })
        })
    }

    /// Whether a frame returns to the operator that entered it, and not to the one after.
    fn restarts_caller(&self, frame: &Frame, mscw: Word) -> bool {
        let is_thunk = |scope| self.programs.routine(scope).kind == RoutineKind::Thunk;
        self.is_interrupt(frame.scope) || (frame.scope.is_some_and(is_thunk) && !mscw.has(WANTS_VALUE))
    }

    /// Whether a routine is the interrupt procedure.
    pub fn is_interrupt(&self, scope: Option<Scope>) -> bool {
        let outer = self.programs.object(ProgramId::MCP).routine(RoutineId::OUTER);
        let handler = outer.cell(INTERRUPT_PROCEDURE.offset()).and_then(|cell| cell.kind.routine());
        handler.is_some_and(|routine| scope == Some(Scope { program: ProgramId::MCP, routine }))
    }

    /// The first entered frame at or below `mark`.
    fn read_frame(
        &self,
        stack: Stack,
        mut mark: u32,
        top: u32,
        at: Option<CodeAddress>,
        resumes: Option<CodeAddress>,
    ) -> Option<Frame> {
        let mscw = loop {
            let word = self.word(mark).filter(|word| mark > stack.base && word.tag() == Tag::Control)?;
            if word.has(ENTERED) || !word.has(DF) {
                break word;
            }
            mark = mark.checked_sub(word.get(DF) as u32)?;
        };
        let level = mscw.get(LL) as u8;
        let place =
            at.and_then(|at| self.place(at)).filter(|place| self.programs.routine(place.scope()).level == level);
        let outer = (level == 1).then_some(Scope { program: ProgramId::MCP, routine: RoutineId::OUTER });
        Some(Frame {
            id: FrameId { stack: stack.number, displacement: mark - stack.base },
            address: mark,
            top: top.max(mark),
            level,
            parent: (level > 0).then(|| FrameId::of(mscw)),
            place,
            scope: place.map(|place| place.scope()).or(outer),
            resumes,
            activation: (1, 1),
        })
    }

    /// Where to start looking for a stack's newest frame, and the code that it is running.
    ///
    /// Between operators F and P say so. Within one, F may point at a mark that has not been written yet and P into a
    /// procedure that has no frame yet, so the frame that began the operator counts until the move is complete.
    fn newest(&self, stack: Stack) -> (u32, Option<CodeAddress>) {
        if !stack.running {
            return (stack.mark, self.switch_address());
        }
        let (p, start) = (self.register(Register::P), self.register(Register::Start));
        let (to, from) = (CodeAddress::of(p), CodeAddress::of(start));
        let frame_of = |word: Word| self.address_in(Register::display(word.get(LL) as u8));
        if self.is_dispatching() {
            return (stack.mark, Some(to));
        }
        let ahead = to.position.0.wrapping_sub(from.position.0);
        let runs_on = to.segment == from.segment && p.get(LL) == start.get(LL) && ahead <= LONGEST_INSTRUCTION;
        let is_entry = |place: Place| self.programs.routine(place.scope()).entry() == place.location;
        let entering = self.place(to).is_some_and(is_entry) && frame_of(p) != stack.mark;
        let began_in = frame_of(start);
        let is_live = (stack.base..=stack.top).contains(&began_in) && self.word(began_in).is_some_and(is_entered);
        let is_lent_to_guest = frame_of(p) == began_in && self.is_reading_guest();
        if is_live && (runs_on || entering || is_lent_to_guest) {
            (began_in, Some(from))
        } else {
            (stack.mark, Some(to))
        }
    }
}
