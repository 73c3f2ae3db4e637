//! `boot`: the operator's console. From a pipe it is driven as `run` is, and here is what a terminal adds.
//!
//! The machine runs on while the operator thinks. Keys are looked at between stretches, and when the machine has
//! nothing to do the host sleeps until the next one.

mod keys;
mod teletype;
mod visit;

use std::time::Duration;

use b6700_host::Input;
use b6700_microcode::port::Unit;
use b6700_os::Mode;
use clap::Args;

use self::keys::{Entry, Urgent};
use self::teletype::Teletype;
use self::visit::Visits;
use crate::driver::{Driver, Pause};
use crate::failure::{Failure, Status};
use crate::pace::{Pacer, Speed};
use crate::{debug, run};

#[derive(Args)]
#[group(id = "boot")]
pub struct Arguments {
    /// From a pipe, print the prompts and each line of input too, as a terminal would show them
    #[arg(long)]
    echo: bool,
    #[command(flatten)]
    machine: run::Arguments,
}

pub fn boot(arguments: &Arguments) -> Result<(), Failure> {
    let (Arguments { echo, machine }, at_terminal) = (arguments, run::at_terminal());
    let mode = if at_terminal || *echo { Mode::Console } else { Mode::UnpromptedConsole };
    machine.operate(mode, |driver| match at_terminal {
        true => {
            let mut visits = Visits::new(driver);
            let outcome = sit(driver, &mut visits, machine.speed);
            Failure::both(outcome, debug::keep_edits(visits.unwritten_edits(), &machine.options))
        }
        false => run::from_stdin(driver, machine.speed, *echo),
    })
}

fn sit(driver: &mut Driver, visits: &mut Visits, speed: Speed) -> Result<(), Failure> {
    let mut pacer = Pacer::new(driver, speed, true);
    let mut teletype = Teletype::open()?;
    let mut is_idle = false;
    loop {
        let is_wanted = driver.machine.awaits_input(Unit::Keyboard);
        if is_wanted && let Some(entry) = teletype.entry(driver.machine.cycles())? {
            let input = match entry {
                Entry::Line(line) => Input::Characters(Unit::Keyboard, (line + "\n").into_bytes()),
                Entry::End => Input::EndOfInput(Unit::Keyboard),
            };
            pacer.give(driver, input);
        } else {
            match teletype.listen(if is_idle { Duration::MAX } else { pacer.rest() })? {
                Some(Urgent::Break) => pacer.give(driver, Input::Attention),
                Some(Urgent::Debug) if !b6700_tui::has_escapes() => {
                    teletype.remark("The debugger needs a terminal that can move its cursor, and TERM is `dumb`.")?;
                }
                Some(Urgent::Debug) => match visits.visit(driver, &mut teletype)? {
                    Pause::Done => return Ok(()),
                    _ => pacer.give_date(driver),
                },
                Some(Urgent::SwitchOff) => return Err(Failure::new(Status::Done, "Switched off.")),
                None if is_idle || pacer.rest() > Duration::ZERO => continue,
                None => {}
            }
        }

        is_idle = false;
        match pacer.run(driver, &mut teletype)? {
            Pause::Going => {}
            Pause::Wants(Unit::Compiler) => driver.compile(),
            Pause::Wants(unit) => driver.apply(Input::NotYet(unit)),
            Pause::Idle => is_idle = true,
            Pause::Done => return Ok(()),
        }
    }
}
