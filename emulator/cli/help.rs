//! `help NAME`, where the name is no command of the binary's: what the debugger's `help` would say.

use clap::Parser;

use crate::failure::{Failure, Status};
use crate::files;
use crate::options::SystemOptions;

#[derive(Parser)]
#[command(name = "b6700 help", bin_name = "b6700 help")]
pub struct Arguments {
    /// An operator, a system call, a term of the glossary or a command of the debugger
    #[arg(required = true)]
    name: Vec<String>,
    #[command(flatten)]
    system: SystemOptions,
}

/// Whether the command line asks for help on something that clap, which explains the subcommands, does not know.
pub fn is_asked_for(command: &clap::Command) -> bool {
    let mut words = std::env::args_os().skip(1);
    words.next().is_some_and(|word| word == "help")
        && words.next().is_some_and(|name| name != "help" && command.find_subcommand(name).is_none())
}

pub fn help(arguments: &Arguments) -> Result<(), Failure> {
    let system = arguments.system.load()?;
    let text =
        b6700_debugger::explain(&arguments.name.join(" "), system.firmware().operators(), system.mcp().exports())
            .map_err(|error| Failure::new(Status::Usage, error.message))?;
    files::print(&format!("{}\n", text.trim_end()))
}
