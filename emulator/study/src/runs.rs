//! Reading the machine's log in the terms of the source.
//!
//! Each stretch of the log is worked out once, as a few *runs*. Most of a long run of a program is a few thousand
//! stretches over and over, so an observer needs only to count how often it meets each run.

use std::rc::Rc;

use b6700_host::log::{Event, Log, Stretch};
use b6700_inspect::{Inspector, Place, Programs, Scope};
use b6700_microcode::Firmware;
use b6700_microcode::cells::FIRST_OPERATOR;
use b6700_microcode::code::Couple;
use b6700_microcode::operator::Operator;
use b6700_source::Source;

/// An operator as it begins.
#[derive(Clone, Copy, Default)]
pub struct Begun {
    pub place: Option<Place>,
    /// `None` if an interrupt is taken instead.
    pub syllable: Option<u16>,
}

impl Begun {
    pub fn scope(&self) -> Option<Scope> {
        self.place.map(|place| place.scope())
    }

    pub fn is_in_program(&self) -> bool {
        self.place.is_some_and(|place| !place.program.is_mcp())
    }

    /// Whether it is in the basic library, which is stepped over and which a profile does not name.
    pub fn is_basic(&self, programs: &Programs) -> bool {
        self.is_in_program()
            && self.place.and_then(|place| programs.source(&place)).is_some_and(Source::is_stepped_over)
    }
}

/// The microcoded operator that a syllable runs.
pub fn operator_of(firmware: &Firmware, syllable: Option<u16>) -> Option<&Operator> {
    let couple = syllable.map(Couple::from_syllable).filter(|couple| couple.level() == 0)?;
    firmware.operators().get(usize::from(couple.offset().checked_sub(FIRST_OPERATOR.offset())?))
}

/// Consecutive microwords: either the rest of an operator that has begun already, or operators of one routine that are
/// all in the basic library or all outside it.
#[derive(Default)]
pub struct Run {
    /// No two runs have the same.
    pub(crate) number: u32,
    pub(crate) cycles: u64,
    pub(crate) events: Vec<Event>,
    /// One for each dispatch among the events.
    pub(crate) operators: Vec<Begun>,
    pub(crate) is_basic: bool,
}

/// The runs of each stretch that has been met.
#[derive(Default)]
pub struct Runs {
    by_stretch: Vec<Vec<Rc<Run>>>,
    count: u32,
}

impl Runs {
    /// Forgets them, since other programs now have the same addresses.
    pub fn clear(&mut self) {
        self.by_stretch.clear();
    }

    #[inline]
    pub fn of(&mut self, stretch: Stretch, log: &Log, inspector: &Inspector) -> &[Rc<Run>] {
        let index = stretch.0 as usize;
        if self.by_stretch.get(index).is_none_or(Vec::is_empty) {
            self.by_stretch.resize(self.by_stretch.len().max(index + 1), Vec::new());
            self.by_stretch[index] = self.split(log.events(stretch), inspector);
        }
        &self.by_stretch[index]
    }

    fn split(&mut self, events: Vec<Event>, inspector: &Inspector) -> Vec<Rc<Run>> {
        let mut runs: Vec<Run> = Vec::new();
        for event in events {
            let begun = event.dispatch.map(|(code, syllable)| Begun { place: inspector.place(code), syllable });
            let is_basic = begun.is_some_and(|begun| begun.is_basic(inspector.programs));
            let continues = |run: &Run| {
                begun.is_none_or(|begun| {
                    run.is_basic == is_basic && run.operators.last().is_some_and(|last| last.scope() == begun.scope())
                })
            };
            let mut run = runs.pop_if(|run| continues(run)).unwrap_or_else(|| {
                self.count += 1;
                Run { number: self.count, is_basic, ..Run::default() }
            });
            run.cycles += u64::from(event.cycles);
            run.events.push(event);
            run.operators.extend(begun);
            runs.push(run);
        }
        runs.into_iter().map(Rc::new).collect()
    }
}
