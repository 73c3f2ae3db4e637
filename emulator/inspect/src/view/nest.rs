//! The tower of interpreters that a task is running.

use std::fmt;

use b6700_microcode::nest::IpCell;
use serde::Serialize;

use super::Views;
use crate::inspector::{Frame, FrameId, Inspector, IpRecord};
use crate::programs::SourcePosition;
use crate::text::{excerpt, flag, table};

const FILE_WIDTH: usize = 48;

/// The nest on the selected frame's stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct NestView {
    /// From the topmost program down to the host.
    pub tower: Vec<TowerLevel>,
    /// The whole state in Manthey's notation, as `(ep, (ep, ip))`.
    pub state: String,
    /// Whether each interpreter's ep lies within that of its program. `None` if no guest is running.
    pub well_nested: Option<bool>,
    /// Every ip record on the stack, oldest first.
    pub records: Vec<IpRecordView>,
}

/// One program of the tower.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TowerLevel {
    /// What `level` calls it. The host has no number, and the boss machine's code has 0.
    pub level: Option<usize>,
    /// Its frame. The host has none.
    pub frame: Option<FrameId>,
    /// What it is called.
    pub program: String,
    /// Its program counter.
    pub counter: String,
    /// The instruction that is under way, or about to begin. Where one of several jumps has set the counter, it is the
    /// one that is next, as in `after jump: take [3,2] n`.
    pub instruction: String,
    /// Its line, if that is known.
    pub position: Option<SourcePosition>,
    /// Whether its frame is the selected one.
    pub selected: bool,
}

/// An ip record: the two eps, beside the two ip links.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct IpRecordView {
    /// The interpreter's frame, which holds it.
    pub frame: FrameId,
    /// The static chain of the program, from its own frame outward.
    pub program_ep: Vec<String>,
    /// That of the interpreter.
    pub interpreter_ep: Vec<String>,
    /// The record of the machine beneath, as an index into [`NestView::records`].
    pub static_link: Option<usize>,
    /// The same within a nest. At its foot, that of the caller's nest.
    pub dynamic_link: Option<usize>,
    /// The names of the instructions, in order.
    pub optable: Vec<String>,
}

/// The most ip records that the text form lists. They are the newest.
const SHOWN_RECORDS: usize = 16;

impl fmt::Display for NestView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["  level", "program", "pc", "instruction", "at"].map(str::to_owned);
        let row = |one: &TowerLevel| {
            let level = one.level.map_or("host".to_owned(), |level| level.to_string());
            let level = format!("{} {level}", flag(one.selected, '>'));
            [
                level,
                one.program.clone(),
                one.counter.clone(),
                one.instruction.clone(),
                one.position.iter().map(SourcePosition::to_string).collect(),
            ]
        };
        writeln!(f, "{}{}", table([heading].into_iter().chain(self.tower.iter().map(row))), self.state)?;
        match self.well_nested {
            None => return writeln!(f, "No guest machine is running."),
            Some(true) => writeln!(f, "The eps are successive subsets of each other.")?,
            Some(false) => writeln!(f, "The eps are not successive subsets of each other.")?,
        }
        let heading = ["ip", "program's ep", "interpreter's ep", "static", "dynamic", "OPTABLE"].map(str::to_owned);
        let link = |to: Option<usize>| to.map_or("-".to_owned(), |index| format!("ip{}", index + 1));
        let row = |(index, one): (usize, &IpRecordView)| {
            let [program, interpreter] = [&one.program_ep, &one.interpreter_ep].map(|chain| chain.join(" < "));
            let size = one.optable.len().to_string();
            [link(Some(index)), program, interpreter, link(one.static_link), link(one.dynamic_link), size]
        };
        let newest = self.records.iter().enumerate().skip(self.records.len().saturating_sub(SHOWN_RECORDS));
        f.write_str(&table([heading].into_iter().chain(newest.map(row))))
    }
}

impl Views<'_> {
    /// The nest that the selected frame's task is running.
    pub fn nest(&self) -> NestView {
        self.inspector.nest(self.selected_stack(), self.selected_frame())
    }
}

impl Inspector<'_> {
    /// The frame at each level of a stack's tower from 0 up, with the record that runs it.
    pub fn tower_frames(&self, stack: u16) -> Vec<(Frame, Option<IpRecord>)> {
        let guest = |record| Some((self.frame(self.ip_link(record, IpCell::Program)?)?, Some(record)));
        let boss = self.frames(stack).first().map(|&frame| (frame, None));
        boss.into_iter().chain(self.tower(stack).into_iter().map_while(guest)).collect()
    }

    fn is_well_nested(&self, record: IpRecord) -> bool {
        let [interpreter, program] =
            [IpCell::Interpreter, IpCell::Program].map(|cell| self.frame(self.ip_link(record, cell)?));
        interpreter.zip(program).is_some_and(|(interpreter, program)| {
            self.static_chain(program).any(|frame| Some(frame.id) == interpreter.parent)
        })
    }

    pub(crate) fn nest(&self, stack: u16, selected: Option<Frame>) -> NestView {
        let frames = self.tower_frames(stack);
        let instruction = |frame: &Frame, record: Option<IpRecord>| {
            let jump = record.and_then(|record| self.untraced_jump(record));
            let after = jump.map_or(String::new(), |jump| format!("after {jump}: "));
            Some(after + &self.instruction_text(&frame.place?, record)?)
        };
        let level = |(level, &(frame, record)): (usize, &(Frame, Option<IpRecord>))| TowerLevel {
            level: Some(level),
            frame: Some(frame.id),
            program: self.title(&frame),
            counter: frame.place.map(|place| place.location.to_string()).unwrap_or_default(),
            instruction: instruction(&frame, record).unwrap_or_default(),
            position: frame.place.map(|place| self.programs.file_and_line(&place)),
            selected: selected.is_some_and(|one| one.id == frame.id),
        };
        let mut tower: Vec<_> = frames.iter().enumerate().rev().map(level).collect();

        // Microcoded instructions run on the host, with no boss machine between.
        let records: Vec<_> = frames.iter().filter_map(|&(_, record)| record).collect();
        let on_host = |record| {
            self.is_microcoded(record) && frames.first().and_then(|(top, _)| self.ip_record(top)) == Some(record)
        };
        let boss = (!records.first().copied().is_some_and(on_host)).then_some("boss");
        let eps: Vec<_> = tower.iter().map(|one| one.program.as_str()).chain(boss).collect();
        let state = eps.iter().rev().fold("ip host".to_owned(), |inner, ep| format!("(ep {ep}, {inner})"));
        tower.push(self.host_level(stack));

        let well_nested = (!records.is_empty()).then(|| records.iter().all(|&record| self.is_well_nested(record)));
        NestView { tower, state, well_nested, records: self.ip_records(stack) }
    }

    fn host_level(&self, stack: u16) -> TowerLevel {
        let address = self.machine.microaddress();
        let origin = self.firmware.origin(address).map(|at| (&self.firmware.sources()[usize::from(at.file)], at.line));
        let is_running = stack == self.running_stack().number;
        let if_running = |text: String| if is_running { text } else { String::new() };
        TowerLevel {
            level: None,
            frame: None,
            program: "microcode".to_owned(),
            counter: if_running(address.to_string()),
            instruction: if_running(self.firmware.routine_at(address).unwrap_or("loaded by a block").to_owned()),
            position: origin
                .filter(|_| is_running)
                .map(|(file, line)| SourcePosition { file: excerpt(&file.name, FILE_WIDTH), line }),
            selected: false,
        }
    }

    fn ip_records(&self, stack: u16) -> Vec<IpRecordView> {
        let all: Vec<_> =
            self.frames(stack).iter().rev().filter_map(|one| Some((one.id, self.ip_record(one)?))).collect();
        let describe = |&(frame, record): &(FrameId, IpRecord)| {
            let chain = |cell| {
                let first = self.ip_link(record, cell).and_then(|id| self.frame(id));
                let chain = first.into_iter().flat_map(|first| self.static_chain(first)).filter(|one| one.level > 1);
                chain.map(|one| self.title(&one)).collect()
            };
            let link = |cell| all.binary_search_by_key(&self.ip_link(record, cell)?, |&(id, _)| id).ok();
            IpRecordView {
                frame,
                program_ep: chain(IpCell::Program),
                interpreter_ep: chain(IpCell::Interpreter),
                static_link: link(IpCell::Static),
                dynamic_link: link(IpCell::Dynamic),
                optable: self.optable(record).map(|entry| self.actual(entry)).collect(),
            }
        };
        all.iter().map(describe).collect()
    }
}
