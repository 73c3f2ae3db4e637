//! `boot`: the operator's console. From a pipe it is driven as `run` is, and here is what a terminal adds.
//!
//! The machine runs on while the operator thinks. Keys are looked at between slices of running, and when the machine has
//! nothing to do the host sleeps until the next one.

mod debugging;
mod keys;
mod teletype;

use std::time::Duration;

use b6700_host::Input;
use b6700_microcode::port::Unit;
use b6700_os::Mode;
use clap::Args;

use self::debugging::ConsoleDebugger;
use self::keys::{Entry, Urgent};
use self::teletype::Teletype;
use crate::failure::{Failure, Status};
use crate::pace::{Pacer, Speed};
use crate::session::{Session, State};
use crate::{debug, keyboard, run};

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
    let (Arguments { echo, machine }, at_terminal) = (arguments, keyboard::at_terminal());
    let mode = if at_terminal || *echo { Mode::Console } else { Mode::UnpromptedConsole };
    machine.operate(mode, |session| match at_terminal {
        true => {
            let mut debugger = ConsoleDebugger::new(session);
            let outcome = serve_terminal(session, &mut debugger, machine.speed);
            Failure::both(outcome, debug::keep_edits(debugger.unwritten_edits(), &machine.options))
        }
        false => run::from_stdin(session, machine.speed, *echo),
    })
}

fn serve_terminal(session: &mut Session, debugger: &mut ConsoleDebugger, speed: Speed) -> Result<(), Failure> {
    let mut pacer = Pacer::new(session, speed, true);
    let mut teletype = Teletype::open()?;
    let mut is_idle = false;
    loop {
        let is_wanted = session.runner.machine().awaits_input(Unit::Keyboard);
        if is_wanted && let Some(entry) = teletype.entry()? {
            let input = match entry {
                Entry::Line(line) => Input::Characters(Unit::Keyboard, (line + "\n").into_bytes()),
                Entry::End => Input::EndOfInput(Unit::Keyboard),
            };
            pacer.give(session, input);
        } else {
            match teletype.listen(if is_idle { Duration::MAX } else { pacer.rest() })? {
                Some(Urgent::Break) => pacer.give(session, Input::Attention),
                Some(Urgent::Debug) if !b6700_tui::has_escapes() => {
                    teletype.remark("The debugger needs a terminal that can move its cursor, and TERM is `dumb`.")?;
                }
                Some(Urgent::Debug) => match debugger.open(session, &mut teletype)? {
                    State::Finished => return Ok(()),
                    _ => pacer.give_date(session),
                },
                Some(Urgent::SwitchOff) => return Err(Failure::new(Status::Done, "Switched off.")),
                None if is_idle || pacer.rest() > Duration::ZERO => continue,
                None => {}
            }
        }

        is_idle = false;
        match pacer.run(session, &mut teletype)? {
            State::Running => {}
            State::NeedsInput(unit) => session.runner.answer(unit),
            State::Idle => is_idle = true,
            State::Finished => return Ok(()),
        }
    }
}
