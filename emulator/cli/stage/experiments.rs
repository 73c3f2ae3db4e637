//! The commands that run what the transformers have made. The machine has no compiler of its own, so each program that
//! comes back is compiled here and run on a new machine.

use std::path::Path;

use b6700_inspect::text::grouped;

use super::job::{Inputs, Job};
use crate::failure::{Failure, Status};
use crate::files;
use crate::options::MachineOptions;

/// What a command prints between the things that it gives.
const SEPARATOR: &str = "\n;;;;\n";

/// What a program needs in order to call the specialiser's library and `print-program`.
const SURROUNDINGS: &str = "(include \"library.scm\" \"common.scm\" \"print.scm\")";

/// Runs a command that gives a list, and has the first `data` items written and the rest printed as programs.
fn parts_from(
    command: &str,
    data: usize,
    inputs: &Inputs,
    texts: &[&str],
    options: &mut MachineOptions,
) -> Result<Vec<String>, Failure> {
    let expression = format!("(print-parts (apply {command} arguments) {data} {SEPARATOR:?})");
    let printed = Job::command(&expression, inputs, texts).answer(inputs, options)?;
    Ok(printed.split_terminator(SEPARATOR).map(str::to_owned).collect())
}

/// The cycles that `call` takes among some definitions, and its value as `print` prints it.
fn timed(definitions: &str, call: &str, print: &str, options: &mut MachineOptions) -> Result<(u64, String), Failure> {
    let text = format!("{definitions}\n(include \"timing.scm\")\n(print-timed (lambda () {call}) {print})\n");
    let printed = Job::new(text).run(options)?;
    let (cycles, value) = printed.split_once('\n').unwrap_or_default();
    Ok((cycles.parse().unwrap_or_default(), value.to_owned()))
}

fn keep_in(folder: Option<&Path>, name: &str, text: &str) -> Result<(), Failure> {
    let Some(folder) = folder else { return Ok(()) };
    std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, error))?;
    files::write(&folder.join(name), text.as_bytes())
}

fn entry_of(program: &str) -> &str {
    program.trim_start_matches("(define (").split([' ', ')', '\n']).next().unwrap_or_default()
}

/// The printing is a run of its own, because the generator may define any name.
pub fn apply(inputs: &Inputs, options: &mut MachineOptions) -> Result<String, Failure> {
    let (generator, call) = (&inputs.0[0], &inputs.0[1].text);
    let text = format!("{}\n(write {call}\n)\n", generator.text);
    let program = Job { name: generator.name.clone(), text }.run(options)?;
    if !program.starts_with("((define ") {
        return Err(Failure::new(Status::Faulted, format!("{call} does not give a list of definitions")));
    }
    Job::new(format!("{SURROUNDINGS}\n(print-program '{program})\n")).run(options)
}

pub fn tower(inputs: &Inputs, options: &mut MachineOptions, keep: Option<&Path>) -> Result<String, Failure> {
    let parts = parts_from("stage-tower", 1, inputs, &["library", "interpreter"], options)?;
    let arguments = parts[0].strip_prefix('(').unwrap_or(")");
    let mut table = format!("{:<16}{:>15}  {}\n", "", "cycles", "result");
    for (height, made) in parts.iter().enumerate() {
        let (title, file) = match height {
            0 => ("direct".to_owned(), "direct.scm".to_owned()),
            _ if height + 1 == parts.len() => ("collapsed".to_owned(), "collapsed.scm".to_owned()),
            _ => (format!("{height} interpreter{}", if height > 1 { "s" } else { "" }), format!("height-{height}.scm")),
        };
        // The direct run is of the user's own text, so that nothing of ours is in the figure that the rest are judged by.
        let (program, call) = match height {
            0 => (&inputs.0[0].text, format!("{}\n", inputs.0[1].text)),
            _ => (made, format!("({} {arguments}", entry_of(made))),
        };
        keep_in(keep, &file, program)?;
        table += &match timed(program, &call, "write", options) {
            Ok((cycles, value)) => format!("{title:<16}{:>15}  {value}\n", grouped(cycles)),
            // A tall tower is expected to be slow, and that is no reason to withhold the other rows.
            Err(failure) if failure.status == Status::CycleLimit && height > 0 => {
                format!("{title:<16}{:>15}\n", "over the limit")
            }
            Err(failure) => return Err(failure),
        };
    }
    Ok(table)
}

pub fn projections(inputs: &Inputs, options: &mut MachineOptions, keep: Option<&Path>) -> Result<String, Failure> {
    let parts = parts_from("stage-projections", 3, inputs, &["library", "specialiser"], options)?;
    let (program, early, specialiser) = (&parts[0], &parts[1], &parts[2]);
    let constants = format!("(define program '{program}) (define early '{early}) (define specialiser '{specialiser})");

    let mut table = format!("{:<56}{:>13}\n", "", "cycles");
    let mut row = |title: &str, definitions: &str, call: &str| {
        let (cycles, text) =
            timed(&format!("{SURROUNDINGS}\n{definitions}\n{constants}"), call, "print-program", options)?;
        table += &format!("{title:<56}{:>13}\n", grouped(cycles));
        Ok::<_, Failure>(text)
    };
    let by_hand = "(include \"specialiser.scm\")";
    let target = row("1  target   = specialise(program, early inputs)", by_hand, "(specialise program early)")?;
    let compiler =
        row("2  compiler = specialise(specialiser, program)", by_hand, "(specialise specialiser (list program))")?;
    let cogen = row(
        "3  cogen    = specialise(specialiser, specialiser)",
        by_hand,
        "(specialise specialiser (list specialiser))",
    )?;
    let checks = [
        ("compiler(early inputs) gives target", &compiler, "(generator early)", &target),
        ("cogen(program) gives compiler", &cogen, "(generator (list program))", &compiler),
        ("cogen(specialiser) gives cogen", &cogen, "(generator (list specialiser))", &cogen),
    ];
    for (claim, definitions, call, expected) in checks {
        if row(&format!("   {claim}"), definitions, call)? != *expected {
            return Err(Failure::new(Status::Faulted, format!("it is not true that {claim}")));
        }
    }
    for (name, text) in [("target.scm", &target), ("compiler.scm", &compiler), ("cogen.scm", &cogen)] {
        keep_in(keep, name, text)?;
    }
    Ok(table)
}
