//! Breakpoints and watchpoints, and their binding to the host's traps.
//!
//! They name places in programs and variables in frames, never addresses: the MCP loads programs, and moves stacks and
//! rows, while the machine runs. So a [`Binding`] also watches every word that was read in finding those addresses, and
//! is made afresh when one is written.

use std::collections::{BTreeMap, HashMap, HashSet};

use b6700_host::{Breakpoints, CodeAddress, Hit};
use b6700_microcode::layout::FIRST_PROGRAM_SEGMENT;
use b6700_microcode::microword::{Register, Slot, Vector};
use b6700_microcode::word::{Field, Word};

use crate::expression::{Evaluator, Expression, Path};
use crate::goal::{Goal, Passage};
use crate::interrupt::{Cause, INTERRUPT_LABEL};
use crate::programs::{Place, ProgramId};
use crate::run::Run;
use crate::scene::{GUEST_FETCH_LABEL, Referent, Scene, Spot};
use crate::view::register_text;

/// What a breakpoint waits for.
#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    /// A line, procedure, label or instruction.
    At(Vec<Place>),
    /// Every use of an operator, or every thunk. Those of the MCP count only while it is being entered.
    Every(Vec<Place>),
    MicroLabel(String),
    MicroLine(String, u32),
    Interrupt(Option<Cause>),
    Fault,
    Switch,
    Watch(Path),
}

#[derive(Clone, Debug)]
pub(crate) struct Breakpoint {
    pub trigger: Trigger,
    /// What it waits for, in words.
    pub description: String,
    pub condition: Option<(String, Expression)>,
    /// How many more hits to let pass.
    pub ignore: u64,
    pub hits: u64,
    pub enabled: bool,
    /// Whether it is deleted when it stops the machine.
    pub temporary: bool,
    /// For a watchpoint in a frame, when it is that activation that stands there and not another.
    pub life: Life,
}

/// The cycles in which a frame is known to have been built, and built over. They are learnt by passing them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life {
    born: u64,
    seen: u64,
    replaced: u64,
}

impl Life {
    pub fn seen_at(cycle: u64) -> Life {
        Life { born: 0, seen: cycle, replaced: u64::MAX }
    }

    pub fn includes(self, cycle: u64) -> bool {
        (self.born..self.replaced).contains(&cycle)
    }

    /// The word of the frame's MSCW was written in this cycle.
    pub fn note_write(&mut self, cycle: u64) {
        match cycle <= self.seen {
            true => self.born = self.born.max(cycle),
            false => self.replaced = self.replaced.min(cycle),
        }
    }

    /// What comes after this cycle is being done over.
    pub fn forget_after(&mut self, cycle: u64) {
        if cycle < self.replaced {
            *self = Life {
                born: if self.born <= cycle { self.born } else { 0 },
                seen: self.seen.min(cycle),
                replaced: u64::MAX,
            };
        }
    }
}

impl Breakpoint {
    pub fn noun(&self) -> &'static str {
        if matches!(self.trigger, Trigger::Watch(_)) { "Watchpoint" } else { "Breakpoint" }
    }

    pub fn microaddresses(&self, scene: &Scene) -> Vec<u16> {
        match &self.trigger {
            Trigger::MicroLabel(label) => scene.labelled(label).collect(),
            Trigger::MicroLine(file, line) => scene.microwords_of_line(file, *line),
            _ => Vec::new(),
        }
    }
}

/// The breakpoints, by number.
#[derive(Clone, Debug, Default)]
pub(crate) struct BreakpointTable {
    pub all: BTreeMap<u32, Breakpoint>,
    last_number: u32,
}

impl BreakpointTable {
    pub fn add(&mut self, breakpoint: Breakpoint) -> u32 {
        self.last_number += 1;
        self.all.insert(self.last_number, breakpoint);
        self.last_number
    }

    fn enabled(&self) -> impl Iterator<Item = (u32, &Breakpoint)> {
        self.all.iter().filter(|(_, one)| one.enabled).map(|(&number, one)| (number, one))
    }

    /// The places to mark in a listing.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.enabled().flat_map(|(_, one)| if let Trigger::At(places) = &one.trigger { &places[..] } else { &[] })
    }

    pub fn microaddresses(&self, scene: &Scene) -> impl Iterator<Item = u16> {
        self.enabled().flat_map(|(_, one)| one.microaddresses(scene))
    }

    /// Counts a hit, and says whether it stops the machine.
    pub fn count_hit(&mut self, number: u32) -> bool {
        let Some(breakpoint) = self.all.get_mut(&number) else { return false };
        breakpoint.hits += 1;
        let stops = breakpoint.ignore == 0;
        breakpoint.ignore = breakpoint.ignore.saturating_sub(1);
        stops
    }
}

/// Something that has happened, and may be a reason to stop.
#[derive(Clone, Debug)]
pub(crate) enum Sign {
    Goal(Passage),
    /// A breakpoint whose condition holds, with what there is to say beside its number.
    Breakpoint(u32, String),
    /// A watched value has changed, in the microword that ended at this cycle.
    Changed(u32, u64, String),
    /// The MSCW of a watched variable's frame has been written, at this cycle.
    Rebuilt(u32, u64),
    /// A fault, with the number of the breakpoint that asked for it, if one did.
    Fault(Option<u32>, String),
}

/// Who wants to hear of a trap.
#[derive(Clone, Copy, Debug)]
enum Listener {
    Goal,
    Breakpoint(u32),
    /// The stop at a fault that needs no breakpoint.
    Faults,
}

/// The breakpoints and a goal, as addresses.
#[derive(Default)]
pub(crate) struct Binding {
    code: HashMap<CodeAddress, (Place, Vec<Listener>)>,
    microcode: Vec<(u16, Listener)>,
    /// Where the microcode fetches a guest's instruction, if any of `code` is one.
    guest_fetches: Vec<u16>,
    watches: Vec<(u32, Spot, Field)>,
    /// The address of the frame of each watched variable.
    marks: Vec<(u32, u32)>,
    signposts: HashSet<u32>,
    loaded: Vec<(ProgramId, u16)>,
    /// The bootstrap has yet to make the MCP's frame, so there is not even a signpost to watch.
    is_premature: bool,
    enters_mcp: bool,
}

impl Binding {
    /// Binds, and sets the run's traps to match.
    pub fn new(run: &mut Run, table: &BreakpointTable, goal: &Goal, enters_mcp: bool) -> Binding {
        let scene = run.scene();
        let mut binding = Binding { is_premature: scene.is_booting(), enters_mcp, ..Binding::default() };
        binding.listen(&scene, goal.places.iter().copied(), Listener::Goal);
        binding.microcode.extend(goal.microaddress.map(|address| (address, Listener::Goal)));
        if !table.all.values().any(|one| matches!(one.trigger, Trigger::Fault)) {
            binding.bind(&scene, &Trigger::Fault, Listener::Faults);
        }
        for (number, breakpoint) in table.enabled() {
            let listener = Listener::Breakpoint(number);
            binding.microcode.extend(breakpoint.microaddresses(&scene).into_iter().map(|at| (at, listener)));
            binding.bind(&scene, &breakpoint.trigger, listener);
        }
        if binding.code.values().any(|(place, _)| scene.programs.is_guest_code(place)) {
            binding.guest_fetches = scene.labelled(GUEST_FETCH_LABEL).collect();
        }
        binding.loaded = scene.loaded().to_vec();
        binding.signposts.extend(scene.take_signposts());

        let mut traps = Breakpoints {
            code: binding.code.keys().copied().collect(),
            microcode: binding.microcode.iter().map(|&(address, _)| address).collect(),
            words: binding.signposts.iter().chain(binding.marks.iter().map(|(_, mscw)| mscw)).copied().collect(),
            registers: Vec::new(),
        };
        traps.microcode.extend(&binding.guest_fetches);
        traps.microcode.extend(binding.is_premature.then_some(Vector::NextOperator as u16));
        for &(_, spot, field) in &binding.watches {
            match spot {
                Spot::Memory(address) => _ = traps.words.insert(address),
                Spot::Register(register) => traps.registers.push(Slot { register, field }),
                Spot::Overlay(_) => {}
            }
        }
        run.set_traps(traps);
        binding
    }

    fn bind(&mut self, scene: &Scene, trigger: &Trigger, listener: Listener) {
        let enters_mcp = self.enters_mcp;
        match trigger {
            Trigger::At(places) => self.listen(scene, places.iter().copied(), listener),
            Trigger::Every(places) => {
                self.listen(
                    scene,
                    places.iter().copied().filter(|place| enters_mcp || !place.program.is_mcp()),
                    listener,
                );
            }
            Trigger::Switch => self.listen(scene, scene.after_switches(), listener),
            Trigger::Interrupt(_) | Trigger::Fault => {
                self.microcode.extend(scene.labelled(INTERRUPT_LABEL).map(|address| (address, listener)));
                self.listen(scene, scene.failing_places().filter(|_| matches!(trigger, Trigger::Fault)), listener);
            }
            Trigger::Watch(path) => {
                let Listener::Breakpoint(number) = listener else { return };
                self.marks
                    .extend(path.frame_id().and_then(|frame| scene.frame_address(frame)).map(|mscw| (number, mscw)));
                if let Some(Referent::At(spot)) = path.locate(scene) {
                    self.watches.push((number, spot, path.field));
                }
            }
            Trigger::MicroLabel(_) | Trigger::MicroLine(..) => {}
        }
    }

    fn listen(&mut self, scene: &Scene, places: impl IntoIterator<Item = Place>, listener: Listener) {
        for place in places {
            for address in scene.code_addresses(place.program, place.location) {
                let (_, listeners) = self.code.entry(address).or_insert((place, Vec::new()));
                // A goal may name a place twice.
                if !matches!((listeners.last(), listener), (Some(Listener::Goal), Listener::Goal)) {
                    listeners.push(listener);
                }
            }
        }
    }

    /// Whether something may have moved.
    pub fn is_stale(&self, hits: &[Hit]) -> bool {
        let moves = |hit: &Hit| matches!(hit, Hit::Word { address, old, new } if old != new && self.signposts.contains(address));
        self.is_premature || hits.iter().any(moves)
    }

    /// What the host's hits mean. This depends on nothing but the machine's state, so it is the same on every replay.
    pub fn observe(&self, run: &Run, table: &BreakpointTable, goal: &Goal, hits: &[Hit]) -> Vec<Sign> {
        let mut signs = Vec::new();
        let mut tell = |listener, place: Option<Place>| {
            signs.extend(match listener {
                Listener::Goal => {
                    let guests = place.filter(|place| run.programs.is_guest_code(place));
                    let passage = guests.and_then(|place| Passage::of_guest(&self.scene(run), place));
                    let passage = passage.unwrap_or_else(|| Passage::new(run.machine(), &run.programs, place));
                    goal.may_accept(&passage).then_some(Sign::Goal(passage))
                }
                Listener::Faults => fault(&self.scene(run), place).map(|cause| Sign::Fault(None, cause)),
                Listener::Breakpoint(number) => self.arrival(run, number, &table.all[&number], place),
            });
        };
        for hit in hits {
            match hit {
                Hit::Code(_) if run.scene().is_restart() => {}
                Hit::Code(address) => {
                    let bound = self.code.get(address).into_iter();
                    bound.for_each(|(place, listeners)| listeners.iter().for_each(|&one| tell(one, Some(*place))));
                }
                Hit::Microcode(address) => {
                    let guest =
                        self.guest_fetches.contains(address).then(|| run.machine().register(Register::P).into());
                    let bound = guest.and_then(|p| self.code.get(&CodeAddress::of(p))).into_iter();
                    bound.for_each(|(place, listeners)| listeners.iter().for_each(|&one| tell(one, Some(*place))));
                    self.microcode.iter().filter(|(at, _)| at == address).for_each(|&(_, one)| tell(one, None));
                }
                Hit::Word { .. } | Hit::Register { .. } => {}
            }
        }
        let is_written = |mscw| hits.iter().any(|hit| matches!(*hit, Hit::Word { address, .. } if address == mscw));
        let rebuilt = self.marks.iter().filter(|&&(_, mscw)| is_written(mscw));
        signs.extend(rebuilt.map(|&(number, _)| Sign::Rebuilt(number, run.now())));
        for &(number, spot, field) in &self.watches {
            let values = |hit: &Hit| match *hit {
                Hit::Word { address, old, new } if spot == Spot::Memory(address) => {
                    Some((field.of(old.bits()), field.of(new.bits())))
                }
                Hit::Register { slot, old, new } if (spot, field) == (Spot::Register(slot.register), slot.field) => {
                    Some((old, new))
                }
                _ => None,
            };
            if let Some((old, new)) = hits.iter().find_map(values).filter(|(old, new)| old != new) {
                signs.extend(change(&self.scene(run), number, &table.all[&number], spot, [old, new]));
            }
        }
        signs
    }

    fn scene<'a>(&self, run: &'a Run) -> Scene<'a> {
        run.scene().knowing(self.loaded.clone())
    }

    fn arrival(&self, run: &Run, number: u32, breakpoint: &Breakpoint, place: Option<Place>) -> Option<Sign> {
        let scene = self.scene(run);
        let in_mcp = scene.code_address().segment < FIRST_PROGRAM_SEGMENT && !scene.is_booting();
        let detail = match &breakpoint.trigger {
            Trigger::MicroLabel(_) | Trigger::MicroLine(..) if in_mcp && !self.enters_mcp => return None,
            Trigger::Interrupt(wanted) => {
                let cause = Some(Cause::of(&scene)).filter(|&cause| wanted.is_none_or(|wanted| wanted == cause))?;
                format!("interrupt: {cause}")
            }
            Trigger::Switch => {
                let stack = Some(scene.running_stack().number).filter(|&number| number != crate::scene::TRUNK_STACK)?;
                format!("switch to stack {stack}, {}", scene.stack_title(stack))
            }
            Trigger::Fault => {
                let cause = fault(&scene, place)?;
                return holds(&scene, breakpoint).map(|trouble| Sign::Fault(Some(number), cause + &trouble));
            }
            _ => breakpoint.description.clone(),
        };
        holds(&scene, breakpoint).map(|trouble| Sign::Breakpoint(number, detail + &trouble))
    }
}

/// The cause of the fault that the microcode is raising or, at a place in the MCP, that the MCP is.
fn fault(scene: &Scene, place: Option<Place>) -> Option<String> {
    match place {
        Some(_) => scene.failure(),
        None => Some(Cause::of(scene)).filter(|cause| cause.is_fault).map(|cause| cause.name.to_owned()),
    }
}

/// `None` if the condition is false. One that cannot be evaluated stops the machine, and the text says why.
fn holds(scene: &Scene, breakpoint: &Breakpoint) -> Option<String> {
    let Some((_, condition)) = &breakpoint.condition else { return Some(String::new()) };
    let own = if let Trigger::Watch(path) = &breakpoint.trigger { path.frame(scene) } else { None };
    let running = Evaluator::new(scene, scene.current_frame()).truth(condition);
    let retry = |error| {
        own.or(scene.newest_program_frame())
            .map_or(Err(error), |frame| Evaluator::new(scene, Some(frame)).truth(condition))
    };
    match running.or_else(retry) {
        Ok(holds) => holds.then(String::new),
        Err(error) => Some(format!("\nIts condition could not be evaluated: {error}")),
    }
}

fn change(scene: &Scene, number: u32, breakpoint: &Breakpoint, spot: Spot, values: [u64; 2]) -> Option<Sign> {
    let Trigger::Watch(path) = &breakpoint.trigger else { return None };
    if !path.is_live(scene) {
        return None;
    }
    let [old, new] = values.map(|bits| match spot {
        Spot::Register(register) if path.field == Field::WHOLE && register <= Register::D31 => {
            scene.title_of(crate::scene::FrameId::of(bits.into()), scene.running_stack().number)
        }
        Spot::Register(register) if path.field == Field::WHOLE => register_text(register, bits),
        _ if path.field == Field::WHOLE => path.show(scene, Word::from_bits(bits)),
        _ => bits.to_string(),
    });
    let trouble = holds(scene, breakpoint)?;
    // The store is usually the last act of its statement, and then the stop is shown at the next one.
    let writer = scene.place(CodeAddress::of(scene.register(Register::Start)));
    let writer = writer.map_or(String::new(), |place| format!(", at {}", scene.programs.file_and_line(&place)));
    let text = format!("{} changes from {old} to {new}{writer}{trouble}", breakpoint.description);
    Some(Sign::Changed(number, scene.machine.cycles(), text))
}
