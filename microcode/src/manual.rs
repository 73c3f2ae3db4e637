//! Text made from assembled microcode: the listing, and the operator reference.

use std::collections::HashMap;
use std::fmt::Write;

use crate::firmware::Firmware;
use crate::operator::{Operator, StackOperand, ValueType};

impl Operator {
    /// The name, inline operands and stack picture, as the declaration gives them.
    pub fn heading(&self) -> String {
        let picture = |operands: &[StackOperand]| {
            let typed = operands.iter().map(|StackOperand { name, kind }| match kind {
                ValueType::Real => name.clone(),
                _ => format!("{kind} {name}"),
            });
            typed.collect::<Vec<_>>().join(", ")
        };
        let inline: Vec<_> = self.inline.iter().map(|operand| format!(" {} {}", operand.kind, operand.name)).collect();
        let stack = format!("{} -> {}", picture(&self.takes), picture(&self.leaves));
        format!("{}{} ({})", self.name, inline.join(","), stack.trim())
    }
}

impl Firmware {
    /// The sources from number `first_file` on, with each microword's address, cycles and fields beside its line.
    pub fn listing(&self, first_file: usize) -> String {
        let addresses: HashMap<_, _> =
            self.origins.iter().enumerate().map(|(at, origin)| ((origin.file.into(), origin.line), at)).collect();
        let mut out = String::new();
        for (file, source) in self.sources.iter().enumerate().skip(first_file) {
            let _ = writeln!(out, "address cycles  {}", source.name);
            for (text, line) in source.text.lines().zip(1..) {
                let _ = match addresses.get(&(file, line)) {
                    Some(&at) => {
                        let word = self.words[at];
                        writeln!(out, "{at:7} {:6}  {text}\n{:22}{word}", word.cycles(), "")
                    }
                    None => writeln!(out, "{}", format!("{:16}{text}", "").trim_end()),
                };
            }
        }
        out
    }

    /// A Markdown table of operators for each file that declares any, under the file's opening comment line.
    pub fn reference(&self) -> String {
        let mut out = String::new();
        let mut last_file = None;
        for (operator, entry) in self.operators.iter().zip(&self.entries) {
            if last_file.replace(entry.heading.file) != Some(entry.heading.file) {
                let source = &self.sources[usize::from(entry.heading.file)];
                let about = source.text.lines().next().unwrap_or("").trim_start_matches(['%', ' ']);
                let _ = writeln!(out, "\n## {}\n\n{about}\n", source.name);
                out.push_str("| couple | operator | private | what it does |\n| --- | --- | --- | --- |\n");
            }
            let private = if operator.private { "yes" } else { "" };
            let Operator { couple, description, .. } = operator;
            let _ = writeln!(out, "| {couple} | `{}` | {private} | {description} |", operator.heading());
        }
        out
    }
}
