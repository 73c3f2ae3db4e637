//! The `b6700` command. Each subcommand has a module, and every way of failing is a [`Failure`].

mod boot;
mod build;
mod debug;
mod disk;
mod driver;
mod failure;
mod files;
mod options;
mod pace;
mod pack;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Failure;

/// A Burroughs B6700-style stack machine, with editable microcode and an operating system in ALGOL.
#[derive(Parser)]
#[command(name = "b6700", version, after_help = "Start with:\n  b6700 run man-or-boy")]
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
    /// Compile ALGOL, or assemble object code or microcode
    #[command(after_help = "Example:\n  b6700 build man-or-boy --listing")]
    Build(build::BuildArguments),
    /// Print an object file as assembly that builds back to the same code
    #[command(after_help = "Example:\n  b6700 build man-or-boy && b6700 dis man-or-boy.obj")]
    Dis(build::DisArguments),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Boot(arguments) => boot::boot(&arguments),
        Command::Disk(arguments) => disk::disk(&arguments),
        Command::Debug(arguments) => debug::debug(&arguments),
        Command::Build(arguments) => build::build(&arguments),
        Command::Dis(arguments) => build::dis(&arguments),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
