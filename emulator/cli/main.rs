//! The `b6700` command: arguments, files, signals and streams, around the crates that do the work.
//!
//! Each subcommand has a module, and every way of failing is a [`Failure`]. Start reading at `run.rs`, and then
//! `session.rs`. Nothing here may know a word format or drive the host by itself: that is left to `b6700-runner`.

mod boot;
mod build;
mod check;
mod compare;
mod debug;
mod disk;
mod drive;
mod examples;
mod failure;
mod files;
mod help;
mod interruption;
mod keyboard;
mod manuals;
mod options;
mod output_file;
mod pace;
mod pack;
mod printed;
mod progress;
mod run;
mod session;
mod stage;
mod storage;
mod study;
mod terminal_text;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::failure::Failure;

/// A Burroughs B6700-style stack machine, with editable microcode and an operating system in ALGOL.
#[derive(Parser)]
#[command(
    name = "b6700",
    bin_name = "b6700",
    version,
    after_help = "Start with:\n  b6700 run man-or-boy\n\n`help` also explains operators, system calls and terms:\n  b6700 help DUPL"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Boot, run each program as a task, and exit
    #[command(after_help = "Example:\n  b6700 run man-or-boy", mut_arg("programs", |programs| programs.required(true)))]
    Run(run::Arguments),
    /// Boot to the operator's console, with some programs on hand
    #[command(after_help = "Example:\n  b6700 boot")]
    Boot(boot::Arguments),
    /// Make a pack, and copy files to and from it
    #[command(after_help = disk::EXAMPLE)]
    Disk(disk::Arguments),
    /// Step through a program or the booting system, forwards and backwards
    #[command(after_help = "Examples:\n  b6700 debug man-or-boy\n  echo 'step 5' | b6700 debug man-or-boy --script -")]
    Debug(debug::Arguments),
    /// Compile a program, or assemble object code or microcode
    #[command(after_help = "Example:\n  b6700 build man-or-boy --listing")]
    Build(build::BuildArguments),
    /// Print an object file as assembly that builds back to the same code
    #[command(after_help = "Example:\n  b6700 build man-or-boy && b6700 dis man-or-boy.obj")]
    Dis(build::DisArguments),
    /// Write a table of every value that a program's variables take, or a trace of its events
    #[command(after_help = "Examples:\n  b6700 trace coroutines\n  b6700 trace man-or-boy --format page -o steps.html")]
    Trace(study::trace::Arguments),
    /// Count a run's cycles by procedure, line, operator and microroutine
    #[command(
        after_help = "Examples:\n  b6700 profile man-or-boy\n  b6700 profile man-or-boy --format flame -o flame.svg"
    )]
    Profile(study::profile::Arguments),
    /// Run a program with each way of compiling virtual calls and exceptions, and show what each costs
    #[command(after_help = "Example:\n  b6700 compare shapes", mut_arg("stats", |stats| stats.hide(true).conflicts_with("program")))]
    Compare(compare::Arguments),
    /// Specialise, compose and stage Scheme programs, on the machine
    #[command(after_help = stage::EXAMPLE)]
    Stage(stage::Arguments),
    /// Check your own work against an exercise's cases, or grade a whole class
    #[command(after_help = "Example:\n  b6700 examples lab && b6700 check lab/spec.toml lab/solution.mc")]
    Check(check::Arguments),
    /// Try a lab's solution and starter, and write the students' part of it
    #[command(after_help = "Example:\n  b6700 examples lab && b6700 handout lab/spec.toml for-students")]
    Handout(check::handout::Arguments),
    /// List the examples, lessons and sources that are shipped, or copy one out
    #[command(after_help = "Examples:\n  b6700 examples\n  b6700 examples lesson-1")]
    Examples(examples::Arguments),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  b6700 completions bash")]
    Completions(manuals::Arguments),
    /// Print the manual page, in roff
    #[command(after_help = "Example:\n  b6700 man")]
    Man,
}

fn main() -> ExitCode {
    interruption::catch();
    // This is no subcommand to clap, which would offer even a hidden one in completions.
    let outcome = if std::env::args_os().nth(1).is_some_and(|word| word == check::child::SUBCOMMAND) {
        check::child::serve()
    } else if help::is_asked_for(&Cli::command()) {
        help::help(&Parser::parse_from(std::env::args_os().skip(1)))
    } else {
        // No shell on Windows expands `class/*.alg`, so that is done here.
        let arguments = Cli::command().get_matches_from(wild::args_os());
        let cli = Cli::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
        files::refuse_clashes(&arguments).and_then(|()| carry_out(cli.command))
    };
    let status = outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    interruption::die_of_signal();
    status
}

fn carry_out(command: Command) -> Result<(), Failure> {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Boot(arguments) => boot::boot(&arguments),
        Command::Disk(arguments) => disk::disk(&arguments),
        Command::Debug(arguments) => debug::debug(&arguments),
        Command::Build(arguments) => build::build(&arguments),
        Command::Dis(arguments) => build::dis(&arguments),
        Command::Trace(arguments) => study::trace::trace(&arguments),
        Command::Profile(arguments) => study::profile::profile(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Stage(arguments) => stage::stage(arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Handout(arguments) => check::handout::handout(&arguments),
        Command::Examples(arguments) => examples::examples(&arguments),
        Command::Completions(arguments) => manuals::completions(&arguments, Cli::command()),
        Command::Man => manuals::man(Cli::command()),
    }
}
