//! `compare`: one program under each of the compiler's choices for objects and exceptions.

use std::io;
use std::path::PathBuf;

use b6700_host::Input;
use b6700_inspect::mcp_symbols::Variable;
use b6700_os::{Dispatch, Lowering, Mode, Unwind};
use clap::Args;
use strum::VariantArray;

use crate::failure::{Failure, say};
use crate::files;
use crate::keyboard::Keyboard;
use crate::options::MachineOptions;
use crate::pack::Access;
use crate::printed::printed_by;
use crate::session::Session;
use crate::terminal_text::TerminalText;

#[derive(Args)]
pub struct Arguments {
    /// A file of Simula (.sim), or the name of an example
    #[arg(value_name = "PROGRAM")]
    program: PathBuf,
    #[command(flatten)]
    options: MachineOptions,
}

/// What was typed for the first run, which each later one is given again.
struct Typed {
    keyboard: Keyboard,
    lines: Vec<Input>,
}

pub fn compare(Arguments { program, options }: &Arguments) -> Result<(), Failure> {
    let system = options.system.load()?;
    let (mut typed, mut first_output) = (Typed { keyboard: Keyboard::new(io::stdin()), lines: Vec::new() }, None);
    let mut table = row(["options", "cycles", "code words", "table words", "cache misses"].map(String::from));
    for (index, lowering) in choices(options.system.lowering.into()).enumerate() {
        let system = if index == 0 { system.clone() } else { system.clone().without_warnings() }.lowering(lowering);
        let object = system.program(program, options.system.files_for(program))?;
        let code_words: usize = object.segments().iter().map(|segment| segment.words().len()).sum();
        let mut session = options.boot(system, vec![object], Mode::Run, Access::Copy)?;
        let output = run(&mut session, &mut typed)?;
        if *first_output.get_or_insert_with(|| output.clone()) != output {
            say(&format!("With {} the program prints something else.", name(lowering)));
        }
        let count = |variable| session.runner.inspector().mcp_integer(variable).unwrap_or(0).to_string();
        let (cycles, counts) =
            (session.runner.machine().cycles(), [Variable::DispatchWords, Variable::CacheMisses].map(count));
        let [table_words, misses] = counts;
        table += &row([name(lowering), cycles.to_string(), code_words.to_string(), table_words, misses]);
    }
    files::print(&table)
}

/// The given choices come first. Then each way of dispatching is tried with and without devirtualising, and last the
/// other ways of unwinding, on which dispatch has no bearing.
fn choices(given: Lowering) -> impl Iterator<Item = Lowering> {
    let dispatching = move |devirtualise| {
        Dispatch::VARIANTS.iter().map(move |&dispatch| Lowering { dispatch, devirtualise, ..given })
    };
    let unwinding = Unwind::VARIANTS.iter().map(move |&unwind| Lowering { unwind, ..given });
    let others = dispatching(true).chain(dispatching(false)).chain(unwinding);
    [given].into_iter().chain(others.filter(move |&other| other != given))
}

/// The options that make these choices.
fn name(Lowering { dispatch, unwind, devirtualise, .. }: Lowering) -> String {
    let options = [
        (dispatch != Dispatch::default()).then(|| format!("--dispatch {dispatch}")),
        (unwind != Unwind::default()).then(|| format!("--unwind {unwind}")),
        (!devirtualise).then(|| "--no-devirtualise".to_owned()),
    ];
    options.into_iter().flatten().reduce(|all, next| all + " " + &next).unwrap_or_else(|| "(the defaults)".to_owned())
}

fn row([options, cycles, code, table, misses]: [String; 5]) -> String {
    format!("{options:<42}{cycles:>12}{code:>12}{table:>13}{misses:>14}\n")
}

fn run(session: &mut Session, typed: &mut Typed) -> Result<Vec<u8>, Failure> {
    let mut lines_read = 0;
    printed_by(session, &mut TerminalText::new(io::stderr()), |session| {
        if lines_read == typed.lines.len() {
            typed.lines.push(session.read_line(&mut typed.keyboard)?);
        }
        lines_read += 1;
        Ok(typed.lines[lines_read - 1].clone())
    })
}
