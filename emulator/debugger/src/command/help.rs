//! The help, the reference in the manual, and completion: three readings of the table of commands.

use b6700_inspect::ProgramId;
use b6700_inspect::text::table;
use b6700_microcode::interrupt::Cause;
use b6700_source::display::printable;
use strum::VariantArray;

use super::topics::TOPICS;
use super::{COMMANDS, Command, Group, explaining, first_word, key_name};
use crate::debugger::Debugger;
use crate::error::Result;
use crate::expression::Evaluator;
use crate::pace::StepSize;
use crate::reply::{Reply, Request};

/// The most completions that are offered.
const MAX_COMPLETIONS: usize = 100;

impl Command {
    /// The name with its arguments.
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    /// `docs/commands.md`.
    pub fn reference() -> String {
        let cell = |text: &str| if text.is_empty() { String::new() } else { format!("`{}`", text.replace('|', "\\|")) };
        let mut out = "# Debugger commands\n\n\
            A command is the same in a script and after `:` on the screen. Any start of its name that no other command has \
            will do.\nA word that begins with `#` or `%` starts a comment, except within quotes or in a \
            command's `TEXT`.\n\
            [debugger.md](debugger.md) is the tutorial.\n\n\
            This page is generated from `emulator/debugger/src/command/table.rs` by\n\
            `UPDATE_DOCS=1 cargo test -p b6700-debugger reference`.\n"
            .to_owned();
        for commands in COMMANDS.chunk_by(|one, other| one.group == other.group) {
            out += &format!(
                "\n## {}\n\n| command | also | key | what it does |\n| --- | --- | --- | --- |\n",
                commands[0].group
            );
            for command in commands {
                let also: Vec<_> = command.abbreviations.iter().map(|name| cell(name)).collect();
                let key = command.key.map_or(String::new(), |key| cell(&key_name(key)));
                out += &format!(
                    "| {} | {} | {key} | {} |\n",
                    cell(&command.usage()),
                    also.join(" "),
                    command.help.replace('|', "\\|")
                );
            }
        }
        for (topic, forms) in TOPICS {
            out +=
                &format!("\n## {}{}\n\n| written | means |\n| --- | --- |\n", topic[..1].to_uppercase(), &topic[1..]);
            out.extend(forms.iter().map(|(form, meaning)| format!("| {} | {meaning} |\n", cell(form))));
        }
        out
    }
}

pub fn help(debugger: &Debugger, subject: &str) -> Result<Reply> {
    if !subject.is_empty() {
        let inspector = debugger.run.inspector();
        let exports = inspector.programs.object(ProgramId::MCP).exports();
        return Ok(explaining::explain(subject, inspector.firmware.operators(), exports)?.into());
    }
    let names = |&group: &Group| {
        let names: Vec<_> = COMMANDS.iter().filter(|one| one.group == group).map(|one| one.name).collect();
        let lines =
            names.chunks(if group == Group::Reversing { 3 } else { 7 }).map(|line| line.join(" ")).collect::<Vec<_>>();
        lines
            .into_iter()
            .zip(std::iter::once(group.to_string()).chain(std::iter::repeat(String::new())))
            .map(|(line, title)| [title, line])
    };
    let hint = "`help COMMAND` explains one. There is also help on `places`, `expressions` and `operands`,\n\
                and on any operator, system call or term: try `help DUPL`, `help outreal` or `help MSCW`.";
    Ok((table(Group::VARIANTS.iter().flat_map(names)) + hint).into())
}

pub fn quit(_: &Debugger, _: &str) -> Result<Reply> {
    Ok(Reply { request: Some(Request::Quit), ..Reply::default() })
}

impl Debugger {
    /// The lines that this one could become if its last word were finished, in alphabetical order.
    pub fn complete(&self, line: &str) -> Vec<String> {
        let is_first = !line.trim_start().contains(char::is_whitespace);
        let in_word =
            |character: char| character.is_alphanumeric() || "_.".contains(character) || (is_first && character == '-');
        let (before, stem) = line.split_at(line.trim_end_matches(in_word).len());
        let mut words =
            if is_first { COMMANDS.iter().map(|one| one.name.to_owned()).collect() } else { self.vocabulary(before) };
        words.retain(|word| word.starts_with(stem) && !word.is_empty());
        words.sort_unstable();
        words.dedup();
        words.iter().take(MAX_COMPLETIONS).map(|word| format!("{before}{}", printable(word))).collect()
    }

    /// The words that could come next after a command and some of its arguments.
    fn vocabulary(&self, before: &str) -> Vec<String> {
        fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
            words.into_iter().map(str::to_owned).collect()
        }
        let (inspector, (word, arguments)) = (self.run.inspector(), first_word(before));
        let Ok(command) = Command::named(word) else { return Vec::new() };
        let variables = || owned(Evaluator::new(&inspector, self.selected_frame(&inspector)).names());
        let operators = || owned(inspector.firmware.operators().iter().map(|operator| operator.name.as_str()));
        let labels = || owned(inspector.firmware.labels().map(|(name, _)| name));
        let routines = inspector.programs.all().flat_map(|(_, object)| object.routines());
        let procedures = routines.filter(|(_, routine)| routine.kind == b6700_object::RoutineKind::Procedure);
        let procedures = owned(procedures.map(|(_, routine)| routine.name.as_str()));
        match (command.name, arguments) {
            ("help", _) => owned(explaining::names(
                inspector.firmware.operators(),
                inspector.programs.object(ProgramId::MCP).exports(),
            )),
            ("info", _) => owned(COMMANDS.iter().map(|one| one.name).chain(TOPICS.map(|(topic, _)| topic))),
            ("break" | "tbreak", "") => [procedures, operators(), owned(super::breaking::KINDS)].concat(),
            ("break" | "tbreak", "operator") | ("bench", "") => operators(),
            ("break" | "tbreak", "throw" | "catch") | ("heap", "") => owned(inspector.programs.class_names()),
            ("break" | "tbreak", "micro") => labels(),
            ("break" | "tbreak", "interrupt") => owned(Cause::ALL.iter().copied().map(|cause| cause.name)),
            ("edit" | "write", "") => {
                [labels(), owned(inspector.firmware.sources().iter().map(|one| one.name.as_str()))].concat()
            }
            ("list" | "toggle" | "until" | "reverse-until", _) => procedures,
            ("goto", _) => owned(self.bookmarks.keys().map(String::as_str).chain(["end"])),
            ("mcp", _) => owned(["on", "off"]),
            ("pace" | "run", _) => {
                owned(<StepSize as strum::VariantNames>::VARIANTS.iter().copied().chain(["faster", "slower", "full"]))
            }
            _ if ["EXPRESSION", "VARIABLE", "CONDITION"].iter().any(|kind| command.arguments.contains(kind)) => {
                variables()
            }
            _ => Vec::new(),
        }
    }
}
