//! `stage`: the program transformers.
//!
//! They are Scheme programs, in `os/stage/`, and they run on the machine. This side only hands them their arguments as
//! constants (`job.rs`) and prints what they print. Three commands run what has been made (`experiments.rs`).

mod experiments;
mod job;

use std::path::PathBuf;

use clap::{Arg, Args, Subcommand, ValueEnum, value_parser};

use self::job::{Inputs, Job};
use crate::failure::Failure;
use crate::files;
use crate::options::MachineOptions;

pub const EXAMPLE: &str =
    "Example:\n  b6700 examples stage && b6700 stage specialise stage/examples/powers.scm \"(power 5 x)\"";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Do the part of a program's work that needs only the inputs given
    #[command(mut_arg("engine", stepping))]
    Specialise {
        #[command(flatten)]
        common: Common,
        /// A call in which variables stand for the inputs that come later, such as '(power 5 x)'
        configuration: String,
        /// Print what is found to be static and dynamic, instead of the result
        #[arg(long)]
        binding_times: bool,
    },
    /// Remove the data that one function builds only for another to take apart
    #[command(mut_arg("engine", stepping))]
    Compose {
        #[command(flatten)]
        common: Common,
        /// A nest of calls, such as '(sum (squares (upto 1 n)))'
        configuration: String,
    },
    /// Make a generating extension: a program that takes the early inputs, and writes one that takes the late ones
    #[command(mut_arg("engine", stepping))]
    Generate {
        #[command(flatten)]
        common: Common,
        /// A call, such as '(power n x)'
        configuration: String,
        /// The generator's name with the early inputs, and then the late ones, such as '((gen n) x)'
        staging: String,
        /// Print what is found to be static and dynamic, instead of the result
        #[arg(long)]
        binding_times: bool,
    },
    /// Change which inputs a generating extension takes early
    #[command(mut_arg("engine", stepping))]
    Regenerate {
        #[command(flatten)]
        common: Common,
        /// How it takes them now, such as '((gen a b) c d)'
        old: String,
        /// How the result is to take them, such as '((regen a c) b d)'
        new: String,
        /// How to do it
        #[arg(long, value_enum, default_value_t = Method::Degenerate)]
        method: Method,
    },
    /// Run a generating extension on its early inputs, and print the program that it gives
    #[command(mut_arg("engine", stepping))]
    Apply {
        #[command(flatten)]
        common: Common,
        /// A call of the generator, such as '(gen 5)'
        call: String,
    },
    /// Carry out the three Futamura projections, and check that they agree
    Projections {
        #[command(flatten)]
        common: Common,
        /// A call whose arguments are constants and variables, such as '(power 5 x)'
        configuration: String,
        /// Save the programs that are made in this folder
        #[arg(long, value_name = "DIR")]
        keep: Option<PathBuf>,
    },
    /// Time a call under a tower of interpreters, and again with the tower specialised away
    Tower {
        #[command(flatten)]
        common: Common,
        /// A call whose arguments are constants, such as '(fib 3)'
        call: String,
        /// The number of interpreters
        #[arg(long, default_value_t = 3, value_parser = value_parser!(u8).range(1..=4))]
        height: u8,
        /// Save the programs that are made in this folder
        #[arg(long, value_name = "DIR")]
        keep: Option<PathBuf>,
    },
}

/// A transformer runs much code a few times each, so compiling it to native code takes longer than it saves.
fn stepping(engine: Arg) -> Arg {
    engine.default_value("step")
}

#[derive(Args)]
struct Common {
    /// A file of Scheme definitions, first-order and without assignment
    #[arg(value_name = "PROGRAM.scm")]
    source: PathBuf,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: MachineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Turn the code that the generator builds into code that runs; where that cannot be done, wrap
    Degenerate,
    /// Keep the old generator inside the new one, with an interpreter if it has to run late
    Wrap,
    /// Specialise the composer, as in figure 1 of Glück and Klimov's paper; for generators of one formula
    Compose,
}

pub fn stage(arguments: Arguments) -> Result<(), Failure> {
    // Each text is a file of the transformers that the command needs as data.
    const GENERATOR: &[&str] = &["library", "specialiser"];
    match arguments.command {
        Command::Specialise { common, configuration, binding_times } => {
            let command = if binding_times { "stage-specialise-times" } else { "stage-specialise" };
            common.transform(command, &[&configuration], &[])
        }
        Command::Compose { common, configuration } => common.transform("stage-compose", &[&configuration], &[]),
        Command::Generate { common, configuration, staging, binding_times } => {
            let command = if binding_times { "stage-generate-times" } else { "stage-generate" };
            common.transform(command, &[&configuration, &staging], GENERATOR)
        }
        Command::Regenerate { common, old, new, method } => {
            let (method, texts): (_, &[_]) = match method {
                Method::Degenerate => ("degenerate", &["library", "specialiser", "interpreter", "expand"]),
                Method::Wrap => ("wrap", &["library", "interpreter", "expand"]),
                Method::Compose => ("compose", &["library", "composer", "calculator"]),
            };
            common.transform("regenerate", &[&old, &new, method], texts)
        }
        Command::Apply { common, call } => common.deliver(&[&call], experiments::apply),
        Command::Projections { common, configuration, keep } => common
            .deliver(&[&configuration], |inputs, options| experiments::projections(inputs, options, keep.as_deref())),
        Command::Tower { common, call, height, keep } => common
            .deliver(&[&call, &height.to_string()], |inputs, options| {
                experiments::tower(inputs, options, keep.as_deref())
            }),
    }
}

impl Common {
    fn transform(self, command: &str, arguments: &[&str], texts: &[&str]) -> Result<(), Failure> {
        self.deliver(arguments, |inputs, options| {
            let job = Job::command(&format!("(print-program (apply {command} arguments))"), inputs, texts);
            Ok(job::with_includes(&job.answer(inputs, options)?))
        })
    }

    /// Reads the inputs, and writes the text that `make` makes of them.
    fn deliver(
        mut self,
        arguments: &[&str],
        make: impl FnOnce(&Inputs, &mut MachineOptions) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        self.options.max_cycles.get_or_insert(job::USUAL_CYCLE_LIMIT);
        let inputs = Inputs::read(&self.source, arguments).map_err(|failure| self.options.never_began(failure))?;
        let text = make(&inputs, &mut self.options)?;
        match &self.output {
            Some(path) => files::write(path, text.as_bytes()),
            None => files::print(&text),
        }
    }
}
