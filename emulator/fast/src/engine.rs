//! When to step, when to record, when to compile and when to run native code.
//!
//! The engine learns only while it has [`Credit`] and the compiler is free. At other times it runs what native code it
//! has, and steps the rest.

use std::ops::ControlFlow;
use std::time::Instant;

use b6700_host::engine::{Core, Decoded, Engine, Statistics};
use b6700_host::{Breakpoints, LOOP_CYCLES, Stop};
use b6700_microcode::layout::LL;
use b6700_microcode::microword::{Alarm, Register};
use strum::VariantArray;

use crate::cache::{Cache, Outcome};
use crate::credit::Credit;
use crate::fragment::Cause;
use crate::machines::Machines;
use crate::native::LOGGED_CYCLES;
use crate::profile::{Cursor, SiteId};
use crate::recorder::Recorded;
use crate::site::{self, Site};

/// This close to an event, it is not worth looking for native code.
const NEAR_EVENT_CYCLES: u64 = 16;
/// After a stop or a failed guard, the engine steps until it meets native code again. So many sites on the way do not
/// count as hot, since they are stepped only by accident.
const GRACE_SITES: u32 = 128;
/// A fragment that has been compiled this often is taken to fail for good, and what follows it is compiled instead.
const MAX_RETRIES: u32 = 4;
/// The longest stretch that is stepped, for want of credit, without looking for native code.
const MAX_STRIDE: u64 = 4096;
/// So many searches for native code may fail before the engine begins to step without searching.
const EAGER_SEARCHES: u64 = 64;
/// About how many cycles are stepped between one site and the next.
const CYCLES_PER_SITE: u64 = 4;
/// A fragment is compiled again once it has been left [`Tuning::heat`] times for every so many of its microwords.
const MICROWORDS_PER_HEAT: u64 = 200;
/// For that purpose a small fragment counts as this large, since any fragment has a fixed cost to compile.
const LEAST_MICROWORDS: u64 = 300;
/// Of the exits for a marked word, one in so many counts against its fragment.
const MARKED_EXITS_PER_MISS: u64 = 16;
const MOST_BYTES: usize = crate::compiler::ARENA_BYTES;

/// How eager the engine is. Nothing here changes what the machine does, except `invalidates`.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Whether the engine records and compiles only as far as the run can pay for it.
    pub is_thrifty: bool,
    /// Whether the machine always waits for a fragment to be compiled, so that every run uses the same native code.
    pub waits: bool,
    /// How often a site is stepped through, or a fragment left, before it is compiled.
    pub heat: u32,
    /// The most bytes of native code, tables and profile. Beyond it the engine starts afresh.
    pub most_bytes: usize,
    /// Whether to discard code when what it was made from changes. Tests clear it, to show that they would notice.
    pub invalidates: bool,
}

impl Tuning {
    /// Compiles almost at once, so that a short test spends its time in native code.
    pub const EAGER: Tuning =
        Tuning { is_thrifty: false, waits: true, heat: 8, most_bytes: MOST_BYTES, invalidates: true };
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { is_thrifty: true, waits: false, heat: 60, most_bytes: MOST_BYTES, invalidates: true }
    }
}

/// The engine that compiles. Where there can be no native code, it steps.
pub struct Fast {
    tuning: Tuning,
    /// That of the machine which is running.
    cache: Cache,
    machines: Machines,
    credit: Credit,
    /// How many times running native code has been looked for in vain, while there was no credit.
    failed_searches: u64,
    /// How many more sites to pass without counting them as hot.
    grace_sites: u32,
    /// The last operator that was recorded, and the frame that it ran in.
    previous: Option<(SiteId, u64)>,
    /// The breakpoints that the fragments allow for.
    breakpoints: Breakpoints,
    unavailable: bool,
    exits: [u64; Cause::VARIANTS.len()],
    statistics: Statistics,
}

/// What comes next.
#[derive(Clone, Copy)]
enum Next {
    /// The machine is at a site.
    Arrive,
    /// Native code has stopped at this site.
    Linked(SiteId),
    /// Step to the next site, recording from here if anywhere.
    Step(Option<Cursor>),
}

/// How the machine has come to a site.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Stepped,
    /// Native code has stopped there, and would have gone on if the site had any.
    Linked,
}

impl Default for Fast {
    fn default() -> Fast {
        Fast::new(Tuning::default())
    }
}

impl Engine for Fast {
    fn run_until(&mut self, core: &mut Core, limit: u64) -> Stop {
        // Native code keeps no register up to date, so it cannot watch one.
        if !core.breakpoints().registers.is_empty() {
            return core.run_until(limit);
        }
        self.update_breakpoints(core);
        self.previous = None;
        let dispatches = core.current_microword().dispatches();
        let mut next = if dispatches { Next::Arrive } else { Next::Step(None) };
        while !self.unavailable {
            let result = match next {
                Next::Arrive => self.arrive(core, limit),
                Next::Linked(id) => self.visit(core, id, limit, Arrival::Linked),
                Next::Step(cursor) => self.step(core, cursor, limit),
            };
            match result {
                Ok(after) => next = after,
                Err(stop) => return stop,
            }
        }
        core.run_until(limit)
    }

    fn fresh(&self) -> Box<dyn Engine> {
        Box::new(Fast::new(self.tuning))
    }

    fn statistics(&self) -> Statistics {
        let exits = Cause::VARIANTS.iter().map(|&cause| (cause.into(), self.exits[cause as usize])).collect();
        let code_bytes = self.machines.waiting().chain([&self.cache]).map(Cache::code_bytes).sum();
        Statistics { exits, code_bytes, ..self.statistics.clone() }
    }
}

impl Fast {
    /// An engine that has compiled nothing yet.
    pub fn new(tuning: Tuning) -> Fast {
        Fast {
            tuning,
            cache: Cache::default(),
            machines: Machines::default(),
            credit: if tuning.is_thrifty { Credit::default() } else { Credit::UNLIMITED },
            failed_searches: 0,
            grace_sites: 0,
            previous: None,
            breakpoints: Breakpoints::default(),
            unavailable: false,
            exits: Default::default(),
            statistics: Statistics::default(),
        }
    }

    /// Discards the fragments that would run past a new breakpoint. One that stops at an old one is merely slow, and is
    /// compiled again if that happens often.
    fn update_breakpoints(&mut self, core: &Core) {
        let (new, old) = (core.breakpoints(), &self.breakpoints);
        if new != old {
            for (_, cache) in self.machines.all(&mut self.cache) {
                cache.discard_where(|dependencies| {
                    dependencies.code.iter().any(|&code| new.stop_at(code) && !old.stop_at(code))
                        || new
                            .microcode
                            .difference(&old.microcode)
                            .any(|address| dependencies.microaddresses.contains(address))
                });
            }
            self.breakpoints = new.clone();
        }
    }

    /// Takes note of what stepping, a device or the driver has written, and of which machine is running.
    fn synchronise(&mut self, core: &mut Core) {
        if self.machines.switch(core.memory.window(), &mut self.cache) {
            self.previous = None;
        }
        if core.memory.has_changed() || !core.rewritten.is_empty() {
            let (words, microaddresses) =
                (core.memory.take_changed(), Vec::from_iter(std::mem::take(&mut core.rewritten)));
            if self.tuning.invalidates {
                self.machines.invalidate(&mut self.cache, &words, &microaddresses);
            }
        }
        self.receive(false);
        let room = self.tuning.most_bytes.saturating_sub(self.machines.waiting().map(Cache::bytes).sum());
        if self.cache.must_be_cleared(room) || self.cache.logs_wrongly(core) {
            self.machines.clear();
            self.cache.clear(core);
            self.previous = None;
        }
    }

    fn receive(&mut self, waits: bool) {
        self.statistics.compiling += self.cache.receive(waits).unwrap_or_default();
    }

    fn may_learn(&self) -> bool {
        self.credit.allows_spending() && !self.cache.is_compiling()
    }

    /// Finds the site at which the machine stands, and visits it.
    fn arrive(&mut self, core: &mut Core, limit: u64) -> Result<Next, Stop> {
        let deadline = core.deadline(limit);
        if deadline.saturating_sub(core.processor.clock) < NEAR_EVENT_CYCLES || core.processor.alarm.is_some() {
            self.previous = None;
            return Ok(Next::Step(None));
        }
        self.synchronise(core);
        let site = Site::of(core);
        match if self.may_learn() { Some(self.cache.profile.intern(site)) } else { self.cache.profile.find(&site) } {
            Some(id) => self.visit(core, id, limit, Arrival::Stepped),
            None => self.earn_credit(core, limit),
        }
    }

    /// Runs a site's native code, or records it, or compiles it.
    fn visit(&mut self, core: &mut Core, id: SiteId, limit: u64, arrival: Arrival) -> Result<Next, Stop> {
        if let Some(longest) = self.cache.fragment(id).map(|fragment| fragment.longest) {
            return self.run(core, id, longest, limit);
        }
        if !self.may_learn() {
            return self.earn_credit(core, limit);
        }
        if self.add_heat(core, id, arrival) {
            self.compile(core, id);
        }
        // Step once even after compiling, so that the machine advances if the fragment could not be made.
        Ok(Next::Step(Some(self.cache.profile[id].root)))
    }

    /// Notes that a site is about to be recorded, and says whether it is hot enough to compile.
    #[inline]
    fn add_heat(&mut self, core: &Core, id: SiteId, arrival: Arrival) -> bool {
        self.note_operator(core, id);
        let record = &mut self.cache.profile[id];
        let visited = std::mem::replace(&mut record.visited, true);
        if let Some(fewer) = self.grace_sites.checked_sub(1) {
            self.grace_sites = fewer;
            return false;
        }
        // A loop is best compiled from its head, and an exit costs more than a step.
        record.heat = record.heat.saturating_add(match arrival {
            Arrival::Linked => 3,
            Arrival::Stepped if record.heads_loop => 2,
            Arrival::Stepped => 1,
        });
        // Fragments that begin just anywhere would overlap. So a site must be hotter if it is in another fragment
        // already, and hotter still if it is in the middle of a statement.
        let is_good_start = record.heads_loop || record.is_head || (record.site.clean && record.site.top().is_none());
        let factor: u32 = match arrival {
            Arrival::Stepped if !is_good_start => 4,
            Arrival::Stepped if record.copies > 0 => 2,
            Arrival::Stepped | Arrival::Linked => 1,
        };
        visited && record.heat > self.tuning.heat.saturating_mul(factor << record.generation.min(16))
    }

    /// If a site begins an operator, tells the profile which operator came before it.
    #[inline]
    fn note_operator(&mut self, core: &Core, id: SiteId) {
        if core.current_microword().dispatches() {
            let frame = core.processor.get(LL.of(core.processor.register(Register::P)) as u8);
            if let Some((previous, its_frame)) =
                self.previous.replace((id, frame)).filter(|&(previous, _)| previous != id)
            {
                self.cache.profile.note_edge(previous, id, frame == its_frame);
            }
        }
    }

    fn compile(&mut self, core: &mut Core, head: SiteId) {
        let began = Instant::now();
        match self.cache.compile(core, head) {
            Some(microwords) => self.credit.compiled(microwords),
            None => self.unavailable = true,
        }
        self.statistics.compiling += began.elapsed();
        // Stepping on meanwhile pays only if the run may end before the code comes. Later it would only keep a core busy.
        self.receive(self.tuning.waits || (self.tuning.is_thrifty && !self.credit.is_young()));
    }

    /// Runs a site's native code, whose longest path takes `longest` cycles, or steps if that might not finish in time.
    fn run(&mut self, core: &mut Core, id: SiteId, longest: u64, limit: u64) -> Result<Next, Stop> {
        let (start, event) = (core.processor.clock, core.deadline(limit));
        // Native code has no loop alarm. It is left before the operator now under way, or any later, could raise one.
        let dispatches = core.current_microword().dispatches();
        let deadline =
            event.min(if dispatches { start.saturating_add(LOOP_CYCLES) } else { core.processor.loop_deadline() });
        let deadline = if core.log.is_some() { deadline.min(start.saturating_add(LOGGED_CYCLES)) } else { deadline };
        self.previous = None;
        if deadline.saturating_sub(start) < longest {
            self.grace_sites = if deadline == limit { GRACE_SITES } else { 0 };
            return step_unrecorded(core, deadline);
        }

        let outcome = self.cache.run(core, id, deadline);
        self.statistics.native_cycles += core.processor.clock - start;
        self.credit.ran_natively(core.processor.clock - start);
        (self.failed_searches, self.grace_sites) = (0, 0);
        let (cause, next) = match outcome {
            Outcome::Site(id) if self.cache.fragment(id).is_some() => (Cause::Deadline, Next::Linked(id)),
            Outcome::Site(id) => (Cause::Uncompiled, Next::Linked(id)),
            Outcome::Exit { head, cause, cursor } => (cause, Next::Step(self.miss(core, head, cause, cursor))),
        };
        self.exits[cause as usize] += 1;
        Ok(next)
    }

    /// Counts an exit against its fragment, and says where to record the way that caused it.
    fn miss(&mut self, core: &mut Core, head: SiteId, cause: Cause, cursor: Option<Cursor>) -> Option<Cursor> {
        if !self.may_learn() || cause == Cause::Device {
            return None;
        }
        let generation = self.cache.profile[head].generation;
        self.grace_sites = if generation < MAX_RETRIES { GRACE_SITES } else { 0 };
        if let Some(fragment) = self.cache.fragment(head) {
            // The first write to a word usually clears its mark, so compiling again would gain nothing. A few such exits
            // still count, because a guard that was widened may keep failing on a word that is never written.
            let counts = cause != Cause::MarkedWord || self.exits[cause as usize].is_multiple_of(MARKED_EXITS_PER_MISS);
            fragment.misses += u64::from(counts);
            let cost = fragment.size.microwords.max(LEAST_MICROWORDS);
            if fragment.misses > (u64::from(self.tuning.heat) * cost / MICROWORDS_PER_HEAT) << generation.min(20) {
                self.compile(core, head);
            }
        }
        cursor.or_else(|| {
            let id = self.cache.profile.intern(Site::of(core));
            self.note_operator(core, id);
            self.cache.profile[id].visited = true;
            Some(self.cache.profile[id].root)
        })
    }

    /// Steps at full speed for a while, and for longer each time that no native code has turned up.
    fn earn_credit(&mut self, core: &mut Core, limit: u64) -> Result<Next, Stop> {
        let (start, stride) =
            (core.processor.clock, self.failed_searches.saturating_sub(EAGER_SEARCHES).min(MAX_STRIDE));
        self.failed_searches += 1 + self.failed_searches / EAGER_SEARCHES;
        self.failed_searches = self.failed_searches.min(2 * MAX_STRIDE);
        self.previous = None;
        let next = if stride == 0 {
            Ok(Next::Step(None))
        } else {
            step_unrecorded(core, limit.min(start.saturating_add(stride)))
        };
        self.credit.stepped((core.processor.clock - start).min(MAX_STRIDE) + CYCLES_PER_SITE);
        next
    }

    /// Steps to the next site, or on through those that need only to be recorded.
    fn step(&mut self, core: &mut Core, cursor: Option<Cursor>, limit: u64) -> Result<Next, Stop> {
        let mut arrived = false;
        if cursor.is_some() {
            let start = core.processor.clock;
            self.cache.recorder.begin(cursor);
            let result = core.run_plain_microwords(limit, |core, word| self.record(core, word));
            self.cache.recorder.break_off(&mut self.cache.profile);
            self.credit.recorded(core.processor.clock - start);
            arrived = result?;
        }
        while !arrived {
            // A device's microword is often the only one to be stepped, and is not worth entering the inner loop for.
            if core.current_microword().is_plain()
                && core.run_plain_microwords(limit, |core, word| break_at_site(core, word, |core| word.run(core)))?
            {
                break;
            }
            let (address, depth) = (core.processor.microaddress, depth(core));
            core.step(limit)?;
            arrived = is_at_site(core, core.microstore.decoded(address), core.processor.microaddress, depth);
        }
        Ok(Next::Arrive)
    }

    /// Carries out a microword, recording it. Breaks off at a site where there is more to do than that.
    #[inline(always)]
    fn record(&mut self, core: &mut Core, word: &Decoded) -> Result<ControlFlow<u16, u16>, Alarm> {
        let recorder = &mut self.cache.recorder;
        Ok(match break_at_site(core, word, |core| site::advance(&mut Recorded(core, recorder), word))? {
            ControlFlow::Break(next) if self.goes_through(core, next) => ControlFlow::Continue(next),
            flow => flow,
        })
    }

    /// Ends the route that is being recorded at a site, and says whether recording simply goes on from there.
    #[inline(never)]
    fn goes_through(&mut self, core: &mut Core, microaddress: u16) -> bool {
        core.processor.microaddress = microaddress;
        let sites = self.cache.profile.sites();
        let id = self.cache.recorder.arrive(&mut self.cache.profile, Site::of(core));
        // A new site makes the cache larger, so go back to `arrive`, which checks its size.
        let is_new = self.cache.profile.sites() > sites;
        let through = !is_new
            && !self.cache.is_compiling()
            && self.cache.fragment(id).is_none()
            && !self.add_heat(core, id, Arrival::Stepped);
        self.cache.recorder.begin(through.then_some(self.cache.profile[id].root));
        through
    }
}

/// How many micro-calls are under way.
fn depth(core: &Core) -> usize {
    core.processor.returns.addresses().len()
}

#[inline(always)]
fn is_at_site(core: &Core, word: &Decoded, next: u16, former_depth: usize) -> bool {
    site::is_reached(word, core.microstore.decoded(next), depth(core) == former_depth)
}

/// Has a microword carried out, and breaks off if it comes to a site.
#[inline(always)]
fn break_at_site(
    core: &mut Core,
    word: &Decoded,
    execute: impl FnOnce(&mut Core) -> Result<u16, Alarm>,
) -> Result<ControlFlow<u16, u16>, Alarm> {
    let (depth, next) = (depth(core), execute(core)?);
    Ok(if is_at_site(core, word, next, depth) { ControlFlow::Break(next) } else { ControlFlow::Continue(next) })
}

/// Steps to a cycle without recording. These steps begin and end at arbitrary places, which would distort the profile.
fn step_unrecorded(core: &mut Core, cycle: u64) -> Result<Next, Stop> {
    match core.run_until(cycle) {
        Stop::Reached => Ok(Next::Step(None)),
        stop => Err(stop),
    }
}
