//! The commands that change the machine. Each change goes into the journal, so that it is replayed with the rest.

use std::borrow::Cow;
use std::sync::Arc;

use b6700_host::Input;
use b6700_inspect::Inspector;
use b6700_inspect::text::{counted, grouped};
use b6700_microcode::microword::Register;
use b6700_runner::Microprogram;
use b6700_source::display::printable;
use b6700_source::{Files, Source};

use super::location::is_named;
use super::{first_word, path};
use crate::debugger::{Debugger, Style};
use crate::edited_microcode::EditedMicrocode;
use crate::error::{Error, Result};
use crate::expression::{Assignment, Evaluator, Expression};
use crate::reply::{Reply, Request};
use crate::report::{bench_stack, position_text};
use crate::untouched_rows::make_row;

/// Takes `everywhere` off the end.
fn split_everywhere(text: &str) -> (&str, bool) {
    let rest = text.strip_suffix("everywhere").filter(|rest| rest.is_empty() || rest.ends_with(char::is_whitespace));
    (rest.map_or(text, str::trim_end), rest.is_some())
}

impl Debugger {
    /// Makes changes, and gives the line that says so if they have cost the future.
    fn change(&mut self, inputs: Vec<Input>) -> String {
        self.focus.previous.remember(&self.run.inspector());
        let (lost, now) = (self.run.change(inputs), self.run.now());
        if lost == 0 {
            return String::new();
        }
        if !self.run.is_bench() {
            self.bookmarks.retain(|_, cycle| *cycle <= now);
            self.breakpoints.all.values_mut().for_each(|breakpoint| breakpoint.lifetime.forget_after(now));
        }
        format!("\nA new future starts here. The old one, of {}, is forgotten.", counted(lost, "cycle"))
    }

    /// Assembles the microcode as `alter` leaves it, and puts it in the machine. On any error nothing is changed.
    fn install(&mut self, alter: impl FnOnce(&mut EditedMicrocode, &dyn Files) -> Result<()>) -> Result<Reply> {
        let mut microcode = self.microcode.clone();
        alter(&mut microcode, &*self.storage)?;
        let new = Microprogram::assemble(microcode.layers.clone(), &*self.storage)?;
        microcode.adopt(&new, &*self.storage);
        if new.layers == self.run.microprogram().layers {
            self.microcode = microcode;
            return Ok("The microstore holds that already.".into());
        }
        let before = self.run.now();
        self.leave_operator()?;
        self.microcode = microcode;

        let (booted, now) = (Arc::clone(&self.run.microprograms()[0].1), self.run.now());
        // Every machine has its own level 0.
        let in_machine = |one: &Inspector| -> Vec<Input> {
            let changes = new.changes(self.run.microprogram(), &booted.firmware, one.address_in(Register::D0));
            changes.into_iter().flat_map(|input| one.machine.translate(input)).collect()
        };
        let machines = self.run.real_inspector().machines();
        let inputs =
            machines.iter().filter(|one| one.id().depth() == 0 || !one.is_booting()).flat_map(in_machine).collect();
        let mut text = describe(&new, &booted);
        if now != before {
            text += &format!("\nIt takes effect between operators, so the machine is now at cycle {}.", grouped(now));
        }
        text += &self.change(inputs);
        self.run.note_microprogram(new);
        Ok(text.into())
    }

    /// Takes back the text that [`Request::Edit`] gave out, and loads it.
    pub fn apply_edit(&mut self, name: &str, text: &str) -> Result<Reply> {
        self.interrupt();
        let source = Source::decode(name, text.as_bytes())?;
        let is_changed = self.microcode.source(name) != Some(&source);
        let reply = self.install(|microcode, _| microcode.replace(source.clone())).map_err(|error| {
            let after_name = error.message.split_once(&format!(" at {name}:")).map(|(_, rest)| rest);
            let line = after_name.and_then(|rest| rest.split(|one: char| !one.is_ascii_digit()).next()?.parse().ok());
            Error { line, ..error }
        })?;
        self.edits.extend(is_changed.then(|| (name.to_owned(), source)));
        Ok(reply)
    }

    /// The changes that `left := right` makes. They begin by making any row on the way that has never been touched.
    fn assignment(&self, left: &Expression, right: &Expression) -> Result<Vec<Input>> {
        let selected = self.run.inspector();
        let (mut inputs, mut machine) = (Vec::new(), Cow::Borrowed(self.machine()));
        loop {
            let inspector = selected.in_copy(&machine);
            let making = match Evaluator::new(&inspector, self.selected_frame(&inspector)).assignment(left, right)? {
                Assignment::Ready(input) => return Ok([inputs, inspector.machine.translate(input)].concat()),
                Assignment::NeedsRow { mom, owner } => make_row(&inspector, mom, owner)?,
            };
            let making: Vec<_> = making.into_iter().flat_map(|input| inspector.machine.translate(input)).collect();
            making.iter().for_each(|input| machine.to_mut().apply(input));
            inputs.extend(making);
        }
    }

    /// The file and line that a file's name or a label stands for. With neither, the microword under way.
    fn microcode_source(&self, text: &str) -> Result<(Source, u32)> {
        let firmware = &self.run.microprogram().firmware;
        let address = match text {
            // The dispatch is the same for every operator, so what is wanted there is the one that comes next.
            "" if self.run.inspector().is_dispatching() => {
                self.run.inspector().operator().and_then(|one| firmware.address_of(&one.name))
            }
            "" => Some(self.run.inspector().machine.microaddress()),
            _ => firmware.address_of(text),
        };
        let labelled =
            address.and_then(|at| firmware.origin(at)).map(|at| (&firmware.sources()[usize::from(at.file)], at.line));
        let files = || self.microcode.layers.iter().flat_map(|layer| &layer.sources).chain(firmware.sources());
        let named = || files().rfind(|source| !text.is_empty() && is_named(source, text)).map(|source| (source, 1));
        let known = || firmware.labels().map(|(name, _)| name).chain(files().map(|source| source.name.as_str()));
        let (source, line) =
            labelled.or_else(named).ok_or_else(|| Error::unknown("microcode file or label", text, known()))?;
        Ok((self.microcode.source(&source.name).unwrap_or(source).clone(), line))
    }
}

/// What the microstore now holds, beside what it did at halt/load.
fn describe(new: &Microprogram, booted: &Microprogram) -> String {
    const NAMED: usize = 8;
    let names = |wanted: &dyn Fn(usize) -> bool| {
        let operators = new.firmware.operators().iter().enumerate().filter(|&(index, _)| wanted(index));
        match operators.map(|(_, operator)| operator.name.as_str()).collect::<Vec<_>>() {
            names if names.len() > NAMED => Some(counted(names.len() as u64, "operator")),
            names => (!names.is_empty()).then(|| names.join(", ")),
        }
    };
    let standard = b6700_microcode::Firmware::standard().words().len().min(new.words.len()) as u64;
    let is_patched = |index: usize, entry| index < booted.entries.len() && new.entries[index].get(entry) >= standard;
    let (program, system) = (b6700_microcode::layout::PROGRAM_ENTRY, b6700_microcode::layout::SYSTEM_ENTRY);
    let sentences = [
        names(&|at| is_patched(at, program) && !is_patched(at, system))
            .map(|names| format!("Programs, but not the MCP, now run new microcode for {names}.")),
        names(&|at| is_patched(at, system))
            .map(|names| format!("Programs and the MCP now run new microcode for {names}.")),
        names(&|at| at >= booted.entries.len())
            .map(|names| format!("Only the bench can run {names} until the debugger is started with `--microcode`.")),
    ];
    sentences
        .into_iter()
        .flatten()
        .reduce(|all, one| all + "\n" + &one)
        .unwrap_or_else(|| "No operator is patched.".to_owned())
}

pub fn set(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let text = text.strip_prefix("var ").filter(|rest| !rest.trim_start().starts_with([':', '='])).unwrap_or(text);
    let sides = text.split_once(":=").or_else(|| text.split_once(":-")).or_else(|| text.split_once('='));
    let (left, right) = sides.ok_or_else(|| Error::usage("`set` needs a variable and a value, as in `set k := 3`"))?;
    let right = Expression::parse(right)?;
    let inputs = debugger.evaluate(left, |_, left| debugger.assignment(left, &right))?;
    let remark = debugger.change(inputs);
    let shown = debugger.evaluate(left, |evaluator, left| evaluator.show(left));
    Ok((shown.map_or("It is set.".to_owned(), |value| format!("{} = {value}", printable(left.trim()))) + &remark)
        .into())
}

pub fn input(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    debugger.type_in(format!("{text}\n").as_bytes());
    Ok(Reply::default())
}

pub fn end_input(debugger: &mut Debugger, _: &str) -> Result<Reply> {
    debugger.booted_run().type_end();
    Ok(Reply::default())
}

pub fn load(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let (file, everywhere) = split_everywhere(text);
    debugger.install(|microcode, files| microcode.load(path(file)?, everywhere, files))
}

pub fn reload(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let ("", everywhere) = split_everywhere(text) else {
        return Err(Error::usage("`reload` names no file").note("`load FILE` does."));
    };
    debugger.install(|microcode, files| {
        microcode.reread(files)?;
        microcode.layers.iter_mut().skip(1).for_each(|layer| layer.everywhere |= everywhere);
        Ok(())
    })
}

pub fn unload(debugger: &mut Debugger, _: &str) -> Result<Reply> {
    let booted = debugger.booted_run().microprograms()[0].1.layers.clone();
    debugger
        .install(|microcode, _| {
            microcode.layers = booted;
            Ok(())
        })
        .inspect(|_| debugger.edits.clear())
}

pub fn edit(debugger: &Debugger, text: &str) -> Result<Reply> {
    let (Source { name, text }, line) = debugger.microcode_source(text)?;
    let hint =
        format!("Only the screen has an editor. Use `write {}`, edit that file, and `reload`.\n", printable(&name));
    Ok(Reply { text: hint, brief: String::new(), request: Some(Request::Edit { name, text, line }) })
}

pub fn write(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let (what, to) = first_word(text);
    let (source, _) = debugger.microcode_source(what)?;
    let written =
        debugger.microcode.write(&source, (!to.is_empty()).then(|| path(to)).transpose()?, &*debugger.storage)?;
    if debugger.edits.get(&source.name) == Some(&source) {
        debugger.edits.remove(&source.name);
    }
    Ok(format!("Wrote {}. After changing it, `reload`.", printable(&written.to_string_lossy())).into())
}

pub fn bench(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    if text.eq_ignore_ascii_case("off") {
        if !debugger.leave_bench() {
            return Err(Error::usage("nothing is on the bench"));
        }
        let is_behind = debugger.microcode.layers != debugger.run.microprogram().layers;
        let remark = if is_behind { " It does not have the latest microcode until `reload`." } else { "" };
        return Ok(format!("The machine is back, at cycle {}.{remark}", grouped(debugger.run.now())).into());
    }
    debugger.mount_bench(text)?;
    let (views, reply) = (
        debugger.views(),
        Reply::from("`ustep` runs the operator by cycles, `stepi` runs all of it, and `bench off` leaves."),
    );
    Ok(Reply { text: format!("{}\n{}{}", views.sentence(), bench_stack(&views), reply.text), ..reply })
}

pub fn save(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    if debugger.run.is_bench() {
        return Err(Error::usage("the bench cannot be saved").note("`bench off` goes back to the machine."));
    }
    debugger.save(path(text)?)?;
    Ok(format!("Saved cycle {} in {}.", grouped(debugger.run.now()), printable(text)).into())
}

pub fn restore(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    debugger.restore(path(text)?)?;
    let reply = Reply::from(format!("Restored {}.", printable(text)));
    Ok(Reply { text: reply.text + &position_text(&debugger.views(), Style::Source), ..reply })
}
