//! Keeping the machine's time in step with a person's.
//!
//! The machine cannot tell: it runs the same cycles however long the host rests between them. Only the date reaches it,
//! and that is an input like any other.

use std::time::{Duration, Instant, SystemTime};

use b6700_host::Input;
use clap::ValueEnum;

use crate::driver::{Driver, Paper, Pause};
use crate::failure::Failure;

const CYCLES_PER_SECOND: u64 = 5_000_000;
/// How far a machine that is being paced runs between rests: 10 ms of its time.
const PACED_STRETCH: u64 = CYCLES_PER_SECOND / 100;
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
    /// The MCP's cell that says whether any task waits for a time, if such waits are to take real time.
    first_sleeper: Option<u64>,
    at_terminal: bool,
    /// When the host's clock will have caught up with the machine's, while it is being paced.
    due: Option<Instant>,
}

impl Pacer {
    pub fn new(driver: &mut Driver, speed: Speed, at_terminal: bool) -> Pacer {
        let first_sleeper = driver.system.address_of("firstSleeper").filter(|_| at_terminal);
        // Without this stop, a whole wait could pass unseen within one stretch.
        let mut breakpoints = driver.machine.breakpoints().clone();
        breakpoints.words.extend(first_sleeper.map(|address| address as u32));
        driver.machine.set_breakpoints(breakpoints);
        let pacer = Pacer { speed, first_sleeper: first_sleeper.map(|address| address as u64), at_terminal, due: None };
        pacer.give_date(driver);
        pacer
    }

    /// How long to wait before running on.
    pub fn rest(&self) -> Duration {
        let rest = self.due.map(|due| due.saturating_duration_since(Instant::now()));
        rest.filter(|&rest| rest >= SHORTEST_REST).unwrap_or_default()
    }

    /// Runs one stretch. While any task waits for a time, all run at 5 MHz, since the cycles are the only clock there
    /// is.
    pub fn run(&mut self, driver: &mut Driver, paper: &mut dyn Paper) -> Result<Pause, Failure> {
        let sleeper = self.first_sleeper.and_then(|address| driver.machine.word(address));
        if self.speed == Speed::Full && sleeper.is_none_or(|task| task.bits() == 0) {
            self.due = None;
            return driver.run(driver.stretch(), paper);
        }
        let (start, now) = (driver.machine.cycles(), Instant::now());
        let pause = driver.run(PACED_STRETCH, paper);
        let from = self.due.map_or(now, |due| due.max(now.checked_sub(SLACK).unwrap_or(now)));
        self.due =
            Some(from + Duration::from_nanos((driver.machine.cycles() - start) * 1_000_000_000 / CYCLES_PER_SECOND));
        pause
    }

    /// Gives the machine something that a person may have typed. Its clock stood still while it waited, so the date is
    /// put right first.
    pub fn give(&self, driver: &mut Driver, input: Input) {
        self.give_date(driver);
        driver.apply(input);
    }

    pub fn give_date(&self, driver: &mut Driver) {
        if self.at_terminal {
            driver.apply(Input::Date(real_date().saturating_sub(driver.machine.cycles() / CYCLES_PER_SECOND)));
        }
    }
}

pub fn real_date() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}
