//! Keeping the machine's time in step with a person's.
//!
//! The machine cannot tell: it runs the same cycles however long the host rests between them. Only the date reaches it,
//! and that is an input like any other.

use std::time::{Duration, Instant, SystemTime};

use b6700_host::Input;
use b6700_inspect::mcp_symbols::Variable;
use clap::ValueEnum;

use crate::failure::Failure;
use crate::session::{Console, Session, State};

const CYCLES_PER_SECOND: u64 = 5_000_000;
/// How far a machine that is being paced runs between rests: 10 ms of its time.
const PACED_SLICE: u64 = CYCLES_PER_SECOND / 100;
/// A rest shorter than this is put off, and adds to the next.
const SHORTEST_REST: Duration = Duration::from_millis(1);
/// How much lost time is made up, so that rests which run over do not add up.
const SLACK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Speed {
    /// As fast as the host can
    Full,
    /// At the B6700's 5 MHz
    Authentic,
}

pub struct Pacer {
    speed: Speed,
    at_terminal: bool,
    /// When the host's clock will have caught up with the machine's, while it is being paced.
    due: Option<Instant>,
}

impl Pacer {
    pub fn new(session: &mut Session, speed: Speed, at_terminal: bool) -> Pacer {
        if at_terminal {
            // Without this stop, a task's whole wait could pass unseen within one slice.
            session.runner.watch_variable(Variable::FirstSleeper);
        }
        let pacer = Pacer { speed, at_terminal, due: None };
        pacer.give_date(session);
        pacer
    }

    /// How long to wait before running on.
    pub fn rest(&self) -> Duration {
        let rest = self.due.map(|due| due.saturating_duration_since(Instant::now()));
        rest.filter(|&rest| rest >= SHORTEST_REST).unwrap_or_default()
    }

    /// Runs one slice. At a terminal, while any task waits for a time, the machine runs at 5 MHz, so that the wait
    /// takes as long as it was meant to.
    pub fn run(&mut self, session: &mut Session, console: &mut dyn Console) -> Result<State, Failure> {
        let sleeper = session.runner.inspector().mcp_integer(Variable::FirstSleeper).filter(|_| self.at_terminal);
        if self.speed == Speed::Full && sleeper.is_none_or(|task| task == 0) {
            self.due = None;
            return session.run_until(session.end_of_slice(), console);
        }
        let (start, now) = (session.runner.now(), Instant::now());
        let state = session.run_until(start + PACED_SLICE, console);
        let from = self.due.map_or(now, |due| due.max(now.checked_sub(SLACK).unwrap_or(now)));
        self.due =
            Some(from + Duration::from_nanos((session.runner.now() - start) * 1_000_000_000 / CYCLES_PER_SECOND));
        state
    }

    /// Gives the machine something that a person has typed, after the date.
    pub fn give(&self, session: &mut Session, input: Input) {
        self.give_date(session);
        session.runner.supply([input]);
    }

    /// The machine's clock stands still while it waits for a person, so its date must be put right afterwards.
    pub fn give_date(&self, session: &mut Session) {
        if self.at_terminal {
            session.runner.supply([Input::Date(real_date().saturating_sub(session.runner.now() / CYCLES_PER_SECOND))]);
        }
    }
}

pub fn real_date() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}
