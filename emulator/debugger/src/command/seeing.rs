//! The commands that show things. None of them changes the machine.

use b6700_inspect::text::{flag, table};
use b6700_inspect::view::WordDetail;
use b6700_inspect::{Frame, WordLocation};
use b6700_microcode::microword::Register;
use b6700_microcode::operator::ValueType;
use b6700_object::{Cell, CellKind};
use b6700_source::display::printable;

use super::location::Line;
use super::{COMMANDS, Command, Group, Handler, first_word, number, number_or};
use crate::debugger::{Debugger, Style};
use crate::error::{Error, ErrorKind, Result};
use crate::expression::{Evaluator, Expression};
use crate::reply::{Reply, Request};
use crate::report::{bench_stack, position_text};

/// How many words, frames or lines are shown unless a number is given, and the most that can be asked for.
const USUAL_COUNT: u32 = 24;
const MAX_COUNT: u32 = 1 << 16;

fn count(text: &str) -> Result<u32> {
    Ok(number_or(text, u64::from(USUAL_COUNT))?.min(MAX_COUNT.into()) as u32)
}

impl Debugger {
    /// Gives `work` the expression in `text`, and an evaluator for the selected frame.
    pub(super) fn evaluate<T>(&self, text: &str, work: impl FnOnce(&Evaluator, &Expression) -> Result<T>) -> Result<T> {
        let inspector = self.run.inspector();
        work(&Evaluator::new(&inspector, self.selected_frame(&inspector)), &Expression::parse(text)?)
    }

    pub(super) fn select(&mut self, frame: Frame) -> Reply {
        (self.focus.frame, self.focus.line) = (Some(frame.id), None);
        let views = self.views();
        let number = views.inspector.frames(frame.id.stack).iter().take_while(|newer| newer.id > frame.id).count();
        let reply = Reply::from(format!("#{number} {}", views.inspector.call_text(&frame)));
        let source = views.source().filter(|_| frame.place.is_some());
        Reply {
            text: reply.text + &source.map_or(String::new(), |source| source.excerpt(source.focus..=source.focus)),
            ..reply
        }
    }

    /// Selects the frame whose number `choose` makes of the selected one's.
    fn select_by(&mut self, choose: impl FnOnce(usize) -> Option<usize>) -> Result<Reply> {
        let inspector = self.run.inspector();
        let selected = self.selected_frame(&inspector).ok_or_else(|| Error::usage("there are no frames yet"))?;
        let frames = inspector.frames(selected.id.stack);
        let chosen =
            choose(frames.iter().take_while(|newer| newer.id > selected.id).count()).and_then(|at| frames.get(at));
        let chosen = *chosen
            .ok_or_else(|| Error::usage(format!("the frames of this stack are 0 to {}", frames.len().max(1) - 1)))?;
        Ok(self.select(chosen))
    }

    fn show_word(&mut self, location: WordLocation) -> Result<Reply> {
        let detail = self.views().word(location).ok_or_else(|| Error::usage(format!("there is no word {location}")))?;
        self.focus.word = Some(location);
        Ok(Reply { text: detail.to_string(), brief: String::new(), request: Some(Request::Examine(location)) })
    }
}

pub fn print(debugger: &Debugger, text: &str) -> Result<Reply> {
    let value = debugger.evaluate(text, |evaluator, expression| evaluator.show(expression))?;
    let shown = if text.contains(['=', '<', '>']) { format!("({})", printable(text)) } else { printable(text) };
    Ok(format!("{shown} = {value}").into())
}

pub fn assert(debugger: &Debugger, text: &str) -> Result<Reply> {
    debugger.evaluate(text, |evaluator, expression| {
        if evaluator.truth(expression)? {
            return Ok(Reply::default());
        }
        let error = Error::new(ErrorKind::Assertion, format!("assertion `{}` failed", printable(text)));
        let Expression::Binary(left, _, right) = expression else { return Err(error) };
        let sides = [("left", left), ("right", right)].into_iter();
        Err(sides.fold(error, |error, (side, operand)| match evaluator.show(operand) {
            Ok(value) if !matches!(**operand, Expression::Number(_) | Expression::Truth(_)) => {
                error.note(format!("The {side} side is {value}."))
            }
            _ => error,
        }))
    })
}

pub fn locals(debugger: &Debugger, _: &str) -> Result<Reply> {
    let inspector = debugger.run.inspector();
    let (mut lines, mut has_receiver, selected) = (String::new(), false, debugger.selected_frame(&inspector));
    for frame in selected.into_iter().flat_map(|frame| inspector.static_chain(frame)) {
        let Some(scope) = frame.scope else { break };
        // A frame on the heap is on no stack, so its names are looked up from the activation that runs its statements.
        let reader = selected.and_then(|one| inspector.activation(one.id.stack, frame.id)).unwrap_or(frame);
        let (evaluator, object) = (Evaluator::new(&inspector, Some(reader)), inspector.programs.object(scope.program));
        if let Some(receiver) = inspector.receiver(&frame).filter(|_| !has_receiver) {
            lines += &format!("this = {}\n", inspector.title(&receiver));
            has_receiver = true;
        }
        let mut seen = std::collections::HashSet::new();
        // Catch clauses may give one name to several references.
        let is_reference = |cell: &Cell| cell.kind == CellKind::Variable(ValueType::Object);
        for cell in
            object.cells_declared_by(scope.routine).filter(|cell| !is_reference(cell) || seen.insert(&cell.name))
        {
            let (name, expression) = match cell.kind {
                CellKind::Result(_) => ("(result)".to_owned(), Expression::Couple(cell.couple)),
                CellKind::Parameter(..) | CellKind::Variable(_) if !inspector.programs.is_variable(cell) => continue,
                kind if !kind.is_declared() || kind.routine().is_some() || kind == CellKind::Label => continue,
                _ => (printable(&cell.name), Expression::Name(cell.name.clone())),
            };
            lines +=
                &format!("{name} = {}\n", evaluator.show(&expression).unwrap_or_else(|error| format!("({error})")));
        }
        if !inspector.programs.is_block(scope) {
            break;
        }
    }
    Ok(if lines.is_empty() { "There are no variables here.".into() } else { lines.into() })
}

pub fn backtrace(debugger: &Debugger, text: &str) -> Result<Reply> {
    Ok(debugger.views().backtrace(count(text)? as usize).to_string().into())
}

pub fn frame(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let wanted = if text.is_empty() { None } else { Some(number(text)?) };
    debugger.select_by(|selected| wanted.or(Some(selected)))
}

pub fn up(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let count = number_or(text, 1)?;
    debugger.select_by(|selected| selected.checked_add(count))
}

pub fn down(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let count = number_or(text, 1)?;
    debugger.select_by(|selected| selected.checked_sub(count))
}

pub fn task(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let (inspector, stack) = (debugger.run.inspector(), number(text)?);
    let frame = inspector.program_frame(stack).or_else(|| inspector.frames(stack).first().copied());
    let frame = frame.ok_or_else(|| Error::usage(format!("there is no stack {stack}")).note("`tasks` lists them."))?;
    Ok(debugger.select(frame))
}

pub fn list(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    debugger.focus.line = match Line::parse(text) {
        _ if text.is_empty() => None,
        Some(line) if !text.starts_with('*') => {
            let (program, line) = debugger.source_line(&line)?;
            let length = debugger.views().source_at(program, line, None).map_or(1, |source| source.line_count());
            Some((program, b6700_object::SourceLine { line: line.line.min(length).max(1), ..line }))
        }
        _ => debugger.places(text)?.first().map(|place| (place.program, place.row.source)),
    };
    let source = debugger.views().source().ok_or_else(|| Error::usage("the bench has no source"))?;
    Ok(Reply { text: source.to_string(), ..Reply::default() })
}

pub fn code(debugger: &Debugger, _: &str) -> Result<Reply> {
    let view = debugger.views().code();
    Ok(if view.lines.is_empty() {
        "No code is running.".into()
    } else {
        view.to_string().trim_start_matches('\n').into()
    })
}

pub fn microcode(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().microcode().to_string().into())
}

pub fn data_path(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().data_path().to_string().into())
}

pub fn registers(debugger: &Debugger, _: &str) -> Result<Reply> {
    let registers = debugger.views().data_path().registers.into_iter().filter(|one| one.register > Register::D31);
    Ok(table(registers.map(|one| [format!("{} {}", flag(one.changed, '+'), one.register.name()), one.value])).into())
}

pub fn display(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().display().to_string().into())
}

pub fn stack(debugger: &Debugger, text: &str) -> Result<Reply> {
    let views = debugger.views();
    Ok(if debugger.run.is_bench() && text.is_empty() {
        bench_stack(&views)
    } else {
        views.stack_text(&views.stack(), count(text)?)
    }
    .into())
}

pub fn examine(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    match debugger.evaluate(text, |evaluator, expression| evaluator.location(expression)) {
        Ok(location) => debugger.show_word(location),
        Err(_) => {
            let word = debugger.evaluate(text, |evaluator, expression| evaluator.word(expression))?;
            Ok(WordDetail::new(None, debugger.run.inspector().meaning_in(word, None, None)).to_string().into())
        }
    }
}

pub fn follow(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let from = match debugger.focus.word {
        Some(location) if text.is_empty() => location,
        _ => debugger.evaluate(text, |evaluator, expression| evaluator.location(expression))?,
    };
    let to = debugger.run.inspector().meaning(from).and_then(|meaning| meaning.leads_to);
    debugger.show_word(to.ok_or_else(|| Error::usage(format!("{from} leads nowhere")))?)
}

pub fn dump(debugger: &Debugger, text: &str) -> Result<Reply> {
    let integer = |text| debugger.evaluate(text, |evaluator, expression| evaluator.integer(expression));
    let (address, words) = match (integer(text), text.rsplit_once(char::is_whitespace)) {
        (Err(_), Some((address, words))) => (integer(address)?, count(words)?),
        (address, _) => (address?, USUAL_COUNT),
    };
    let first = u32::try_from(address)
        .ok()
        .filter(|&address| (address as usize) < debugger.run.inspector().machine.memory_words());
    let first = first.ok_or_else(|| Error::usage(format!("there is no address {address}")))?;
    Ok(table(debugger.views().memory(WordLocation::Memory(first), words).iter().map(|word| word.columns())).into())
}

pub fn console(debugger: &Debugger, text: &str) -> Result<Reply> {
    Ok(debugger.views().console(count(text)? as usize).to_string().into())
}

pub fn status(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().status().to_string().into())
}

/// Only the commands that show something are looked among, so that `info b` and `info r` mean what they do in gdb.
pub fn info(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    let (word, arguments) = first_word(text);
    let shows =
        |one: &&Command| matches!(one.handler, Handler::Show(_)) && one.group != Group::Changing && one.name != "quit";
    let is_named =
        |one: &&Command| std::iter::once(&one.name).chain(one.abbreviations).any(|name| name.starts_with(word));
    match COMMANDS.iter().filter(shows).find(is_named) {
        _ if word.is_empty() => {
            Err(Error::usage("`info` needs a subject, such as `breakpoints`, `locals` or `registers`"))
        }
        Some(command) => debugger.execute(&format!("{} {arguments}", command.name)),
        None if ["watchpoints", "bookmarks"].iter().any(|name| name.starts_with(word)) => {
            debugger.execute("breakpoints")
        }
        None if ["frame", "line", "source"].contains(&word) => {
            Ok(position_text(&debugger.views(), Style::Source).into())
        }
        None => Err(Error::unknown("subject", word, COMMANDS.iter().filter(shows).map(|one| one.name))),
    }
}

pub fn tasks(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().tasks().to_string().into())
}

pub fn cactus(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().cactus().to_string().into())
}

pub fn memory(debugger: &Debugger, _: &str) -> Result<Reply> {
    let map = debugger.views().memory_map();
    Ok(if map.areas.is_empty() { "The MCP has not divided memory yet.".into() } else { map.to_string().into() })
}

pub fn timeline(debugger: &Debugger, text: &str) -> Result<Reply> {
    Ok(debugger.views().timeline(count(text)? as usize).to_string().into())
}

pub fn digest(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(format!("{:016x}", debugger.machine().digest()).into())
}

pub fn echo(_: &Debugger, text: &str) -> Result<Reply> {
    Ok(Reply { text: printable(text) + "\n", ..Reply::from(printable(text)) })
}
