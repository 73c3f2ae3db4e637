//! Making a fragment: following paths from a site, joining those that meet, and choosing where each one ends.

use b6700_host::CodeAddress;
use b6700_host::engine::{Core, Processor};
use b6700_host::log::Stretch;
use b6700_microcode::layout::MANTISSA;
use b6700_microcode::microword::Register;
use rustc_hash::FxHashMap;

use crate::facts::{Facts, Known};
use crate::fragment::{BlockId, Cause, Ending, Fragment, Resumption, slot};
use crate::path::{FragmentBuilder, Path, RARE, Symbols};
use crate::profile::{Profile, SiteId};
use crate::site::{self, Site};
use crate::term::Value;

/// A fragment takes in no more statements once it has this many microwords.
const ENOUGH_MICROWORDS: u64 = 400;
/// The same, for one that begins a loop.
const LOOP_MICROWORDS: u64 = 1600;
/// At this many it gives up even in mid-operator.
const MAX_MICROWORDS: u64 = 6000;
/// Code that is reached in several ways is copied into this many fragments, and then gets one of its own.
const MAX_COPIES: u32 = 4;
/// How often one path may pass a site: a procedure called again, or a short loop in microcode.
const MAX_PASSES: usize = 3;

/// The fragment that begins at a site.
pub fn specialise(core: &mut Core, profile: &mut Profile, changes: &FxHashMap<u32, u32>, head: SiteId) -> Fragment {
    let mut log = core.log.take();
    let (pending, cautious) = (profile[head].site.pending, profile[head].cautious);
    let (fragment, forks) = (Fragment::default(), Vec::new());
    let shared = FragmentBuilder {
        core,
        profile,
        log: log.as_deref_mut(),
        changes,
        fragment,
        pending,
        cautious,
        forks,
        defined: 0,
    };
    let mut specialiser = Specialiser { shared, head, waiting: Vec::new() };

    let first = specialiser.entry();
    specialiser.shared.profile[head].is_head = true;
    specialiser.pass_site(head, first);
    while let Some((id, paths)) = specialiser.next() {
        if specialiser.includes(id, &paths) {
            let path = specialiser.join(paths);
            specialiser.pass_site(id, path);
        } else {
            paths.into_iter().for_each(|path| specialiser.link(id, path));
        }
    }
    let mut fragment = specialiser.shared.fragment;
    core.log = log;
    if !cautious {
        fragment.hoist(head, core.memory.size());
    }
    fragment
}

struct Specialiser<'a> {
    shared: FragmentBuilder<'a>,
    head: SiteId,
    /// Paths that have come to a site.
    waiting: Vec<(SiteId, Path)>,
}

impl Specialiser<'_> {
    /// The path as it is on entry to the fragment.
    fn entry(&mut self) -> Path {
        let (site, shared) = (self.shared.profile[self.head].site, &mut self.shared);
        let (block, counter) = (shared.fragment.block(None, false), shared.define());
        shared.fragment.blocks[block.0].parameters.push(counter);

        let mut registers = std::array::from_fn(|slot| shared.slot(slot));
        site.constants().for_each(|(register, number)| registers[register as usize] = Value::Number(number));
        registers[usize::from(Processor::ONES)] = Value::Number(u64::MAX);
        registers[slot::COUNTER] = Value::Term(counter);
        let at = Resumption {
            microaddress: site.microaddress,
            returns: site.returns,
            cursor: None,
            unlogged: Stretch::default(),
        };
        Path {
            registers,
            at,
            block,
            facts: Facts::default(),
            known_words: Vec::new(),
            guards: Vec::new(),
            snapshot: shared.snapshot(registers, at),
            snapshot_used: false,
            cycles: 0,
            weight: 1.0,
            sites_passed: Vec::new(),
            answered: Vec::new(),
        }
    }

    /// The next site to go on from, with the paths that meet there. The one that is furthest behind is taken first,
    /// so that its path may still join the others.
    fn next(&mut self) -> Option<(SiteId, Vec<Path>)> {
        let code = |id: SiteId| CodeAddress::of(self.shared.profile[id].site.place().into());
        let order = |&&(id, _): &&(SiteId, Path)| {
            (self.shared.dispatches(id), code(id).segment == code(self.head).segment, code(id))
        };
        // A truth value that is a constant on each path is about to be branched on, so those paths stay apart.
        let kind = |(id, path): &(SiteId, Path)| {
            let top = self.shared.profile[*id].site.top().filter(|_| self.shared.dispatches(*id));
            let truth = top.and_then(|top| path.registers[top as usize].number()).filter(|&number| number <= 1);
            // So do a small number and a large one, since each is likely to go its own way through the next operator.
            let is_small = |top: Register| {
                let known = path.facts.of(&self.shared.fragment.terms, path.registers[top as usize]);
                known.least >= 0 && known.most <= MANTISSA.mask() as i64
            };
            (*id, path.registers[Register::S as usize], truth, top.is_some_and(is_small))
        };
        let chosen = kind(self.waiting.iter().min_by_key(order)?);
        Some((chosen.0, self.waiting.extract_if(.., |waiting| kind(waiting) == chosen).map(|(_, path)| path).collect()))
    }

    /// Whether the fragment goes on through a site, or leaves it to another.
    fn includes(&self, id: SiteId, paths: &[Path]) -> bool {
        let (record, size) = (&self.shared.profile[id], self.shared.fragment.microwords);
        let passes = paths.iter().map(|path| path.sites_passed.iter().filter(|&&passed| passed == id).count()).max();
        let weight: f32 = paths.iter().map(|path| path.weight).sum();
        if id == self.head || !record.visited || passes >= Some(MAX_PASSES) || size > MAX_MICROWORDS / 2 {
            return false;
        }
        if !self.shared.dispatches(id) {
            return true;
        }
        // Fragments that end where others begin are not compiled twice over, so a path ends between statements if it
        // can.
        let room = if self.shared.profile[self.head].heads_loop { LOOP_MICROWORDS } else { ENOUGH_MICROWORDS };
        let is_shared = (record.joins && record.copies >= MAX_COPIES) || (record.is_head && size > room / 4);
        let is_enough = record.site.top().is_none() && (weight < RARE || size > room);
        !(record.heads_loop || is_shared || is_enough)
    }

    /// One path in place of several that have met. A register in which they differ becomes a parameter of its block.
    fn join(&mut self, mut paths: Vec<Path>) -> Path {
        if paths.len() == 1 {
            return paths.remove(0);
        }
        let shared = &mut self.shared;
        paths.iter_mut().for_each(|path| shared.write_entry(path));
        let fragment = &shared.fragment;
        let common =
            |&block: &BlockId| paths.iter().all(|path| fragment.dominators(path.block).any(|one| one == block));
        let dominator = fragment.dominators(paths[0].block).find(common);

        let mut joined = paths[0].clone();
        paths[1..].iter().for_each(|path| joined.join(path));
        joined.block = shared.fragment.block(dominator, false);
        let differs = |&slot: &usize| paths.iter().any(|path| path.registers[slot] != paths[0].registers[slot]);
        let differing: Vec<_> = (0..slot::TRACKED).filter(differs).collect();
        for &slot in &differing {
            let parameter = shared.define();
            let known =
                paths.iter().map(|path| path.facts.of(&shared.fragment.terms, path.registers[slot])).reduce(Known::or);
            joined.facts.note(parameter, known.unwrap_or(Known::ANY));
            joined.registers[slot] = Value::Term(parameter);
            shared.fragment.blocks[joined.block.0].parameters.push(parameter);
        }
        for path in &paths {
            let values = differing.iter().map(|&slot| path.registers[slot]).collect();
            shared.fragment.end(path.block, Ending::Jump(joined.block, values));
        }
        if paths.iter().any(|path| path.snapshot != joined.snapshot) {
            self.take_snapshot(&mut joined);
        }
        joined
    }

    fn take_snapshot(&mut self, path: &mut Path) {
        (path.snapshot, path.snapshot_used) = (self.shared.snapshot(path.registers, path.at), false);
    }

    /// Follows every likely way from a site to the next.
    fn pass_site(&mut self, id: SiteId, mut path: Path) {
        // A snapshot between operators is the cheapest, since the fewest registers are live there.
        if !path.snapshot_used && self.shared.dispatches(id) {
            self.take_snapshot(&mut path);
        }
        path.sites_passed.push(id);
        path.at.cursor = Some(self.shared.profile[id].root);
        self.shared.fragment.dependencies.sites.push(id);
        self.shared.forks.push(path);
        while let Some(mut path) = self.shared.forks.pop() {
            match self.follow(&mut path) {
                Ok(next) => self.waiting.push((next, path)),
                Err(cause) => {
                    self.note_length(&path);
                    let snapshot = self.shared.snapshot(path.registers, path.at);
                    self.shared.fragment.end(path.block, Ending::Exit(snapshot, cause));
                }
            }
        }
    }

    /// Runs microwords as far as the next site, or up to one that must be left to stepping.
    fn follow(&mut self, path: &mut Path) -> Result<SiteId, Cause> {
        let core = self.shared.core;
        loop {
            let (word, depth) = (core.microstore.decoded(path.at.microaddress), path.at.returns.addresses().len());
            self.shared.fragment.dependencies.microaddresses.insert(path.at.microaddress);
            self.shared.fragment.microwords += 1;
            if !word.is_plain() {
                return Err(Cause::Device);
            }
            if self.shared.fragment.microwords > MAX_MICROWORDS {
                return Err(Cause::Guard);
            }

            let mut symbols = Symbols::new(&mut self.shared, path, word.cycles());
            let next = match site::advance(&mut symbols, word) {
                _ if symbols.lost => return Err(Cause::Guard),
                Ok(next) => next,
                Err(_) => return Err(Cause::Device),
            };
            let code = symbols.place().filter(|_| core.microstore.decoded(next).dispatches());
            let code = code.map(|place| CodeAddress::of(place.into()));
            let breakpoints = core.breakpoints();
            if breakpoints.microcode.contains(&next) || code.is_some_and(|code| breakpoints.stop_at(code)) {
                return Err(Cause::Breakpoint);
            }
            let (syllable, stored) = (symbols.syllable, symbols.commit(next));
            self.shared.log_microword(path, word, syllable);
            path.cycles += word.cycles();
            self.shared.fragment.dependencies.microaddresses.insert(next);
            self.shared.fragment.dependencies.code.extend(code);

            let arrived =
                site::is_reached(word, core.microstore.decoded(next), path.at.returns.addresses().len() == depth);
            path.at.cursor.take_if(|_| arrived);
            if stored {
                self.take_snapshot(path);
            }
            if arrived {
                let number = |register: Register| path.registers[register as usize].number();
                return Ok(self.shared.profile.intern(Site::new(next, path.at.returns, self.shared.pending, number)));
            }
        }
    }

    /// Notes the cycles of a path that has ended. They include one microword more, so that stepping can always get
    /// through a dispatch there before it has to stop.
    fn note_length(&mut self, path: &Path) {
        let cycles = path.cycles + self.shared.core.microstore.decoded(path.at.microaddress).cycles();
        self.shared.fragment.longest = self.shared.fragment.longest.max(cycles);
    }

    /// Ends a path by going on to a site's own native code. It first writes the registers that it has changed, apart
    /// from those that the site fixes or is about to set.
    fn link(&mut self, id: SiteId, mut path: Path) {
        self.note_length(&path);
        self.shared.write_entry(&mut path);
        self.shared.profile[id].is_head |= path.weight >= RARE;
        let mut unwanted: Vec<_> =
            self.shared.profile[id].site.constants().map(|(register, _)| register as usize).collect();
        if self.shared.dispatches(id) {
            unwanted.extend([Register::Start as usize, slot::BEGAN]);
        }
        let wanted = (0..=slot::BEGAN).chain([slot::LOG_END]).filter(|slot| !unwanted.contains(slot));
        let wanted = wanted.map(|slot| (slot, path.registers[slot]));
        let writes = wanted.filter(|&(slot, value)| value != self.shared.slot(slot)).collect();
        self.shared.fragment.end(path.block, Ending::Link(id, writes, path.registers[slot::COUNTER]));
    }
}
