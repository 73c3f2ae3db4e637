//! Finding instructions that take more operands than the stack has.
//!
//! Nothing on the machine separates a frame's variables from the operands above them, so such an instruction would use
//! a variable and go on. This pass follows every path through a routine, and keeps the most items that any could leave.
//! So it complains only of an instruction that is short of operands however it is reached.

use std::collections::HashMap;

use b6700_microcode::operator::{Inline, Operator};
use b6700_object::ExportKind;
use b6700_source::Diagnostic;

use crate::Errors;
use crate::emit::{Emitter, Shape};
use crate::scope::{Meaning, Symbol};
use crate::syntax::{Form, Instruction, Item};

/// After these nothing is known of the stack.
const CHANGES_THE_STACK: &[&str] =
    &["IMKS", "MVST", "SPRR", "NEST", "FTCH", "PERF", "STBR", "DBTR", "DBFL", "ENTM", "ENTD", "SEND", "DMRK", "DTCH"];
/// These are not followed by the next instruction.
const LEAVES: &[&str] = &["BRUN", "DBUN", "EXIT", "RETN", "UNWD", "CUTS", "MAKE"];
/// The marked calls are copied for each instruction, so the count is given up inside more of them than this.
const MAX_OPEN_CALLS: usize = 32;

/// The most that can lie on the stack above a frame's variables.
#[derive(Clone, PartialEq)]
struct Depth {
    items: usize,
    /// The innermost is last.
    calls: Vec<OpenCall>,
}

/// A call that has been marked and not yet entered.
#[derive(Clone, PartialEq)]
struct OpenCall {
    items_under_mark: usize,
    most_results: usize,
}

/// What is known at one place in a routine.
#[derive(Clone, PartialEq)]
enum Known {
    NotReached,
    AtMost(Depth),
    Nothing,
}

impl Known {
    /// Takes in another path, and says whether that has changed anything.
    fn join(&mut self, other: &Known) -> bool {
        let joined = match (&*self, other) {
            (_, Known::NotReached) => return false,
            (Known::NotReached, _) => other.clone(),
            (Known::AtMost(own), Known::AtMost(new)) if own.calls == new.calls && own.items >= new.items => {
                return false;
            }
            // A loop could add items for ever, so a place that is reached again with more is given up.
            _ => Known::Nothing,
        };
        std::mem::replace(self, joined) != *self
    }
}

impl<'a, 'e: 'a> Emitter<'a, 'e> {
    /// Checks the block that is being emitted.
    pub fn check_depths(&self, errors: &mut Errors) {
        let items = &self.scopes.blocks[self.block].items;
        for (item, known) in items.iter().zip(self.depths()) {
            let (Item::Instruction(instruction), Known::AtMost(depth)) = (item, known) else { continue };
            let Some((takes, _)) = self.effect(instruction) else { continue };
            // Returning or copying the last variable loses nothing.
            let only_reads =
                self.firmware_operator(instruction).is_some_and(|op| op.name == "RETN" || op.name == "DUPL");
            if takes > depth.items && !only_reads {
                let name = self.scopes.text(instruction.operator);
                let there = match depth.items {
                    0 => "none has".to_owned(),
                    1 => "only 1 has".to_owned(),
                    items => format!("only {items} have"),
                };
                let note = format!("`{name}` takes {takes} from the stack, and {there} been pushed.");
                errors.report(Diagnostic::new("too few operands on the stack", instruction.operator).note(note));
            }
        }
    }

    /// What is known before each of the block's items.
    fn depths(&self) -> Vec<Known> {
        let (block, scope) = (&self.scopes.blocks[self.block], &self.scopes[self.block]);
        let items = &block.items;
        let labels: HashMap<_, _> = (items.iter().enumerate())
            .filter_map(
                |(at, item)| if let Item::Label(name) = item { Some((self.scopes.text(*name), at)) } else { None },
            )
            .collect();
        // With no variables above them, the parameters are there to be used up.
        let parameters =
            if scope.pushed.is_empty() { block.heading.parameters.len() + block.heading.inline.len() } else { 0 };
        let mut pending = vec![(0, Known::AtMost(Depth { items: parameters, calls: Vec::new() }))];
        let mut before = vec![Known::NotReached; items.len()];
        while let Some((at, known)) = pending.pop() {
            if at >= items.len() || !before[at].join(&known) {
                continue;
            }
            let Item::Instruction(instruction) = &items[at] else {
                pending.push((at + 1, before[at].clone()));
                continue;
            };
            let operator = self.firmware_operator(instruction);
            let after = match &before[at] {
                Known::AtMost(depth) => self.after(instruction, depth.clone()).map_or(Known::Nothing, Known::AtMost),
                other => other.clone(),
            };
            // A label that is named in any other way than as a branch's target may be reached from anywhere.
            for (index, operand) in instruction.operands.iter().enumerate() {
                let path = if let Form::Entry(entry) = &operand.form { entry.path } else { operand.span };
                let is_target =
                    operator.and_then(|op| op.inline.get(index)).is_some_and(|own| own.kind == Inline::Target);
                let known = if is_target { after.clone() } else { Known::Nothing };
                pending.extend(labels.get(self.scopes.text(path)).map(|&label| (label, known)));
            }
            match operator.map(|operator| operator.name.as_str()) {
                Some("CASE") => {
                    let branches = self.length_of_table(&items[at + 1..]);
                    pending.extend((1..=branches).map(|branch| (at + branch, after.clone())));
                }
                Some(name) if LEAVES.contains(&name) => {}
                _ => pending.push((at + 1, after)),
            }
        }
        before
    }

    /// How many of the items after a CASE it may skip to. Its own operand may be a name, so this goes by their form.
    fn length_of_table(&self, items: &[Item]) -> usize {
        let mut length = 0;
        for item in items {
            let Item::Instruction(entry) = item else { break };
            if entry.operands.len() != 1 {
                break;
            }
            length += 1;
            // What follows another CASE is that one's table.
            if self.firmware_operator(entry).is_some_and(|operator| operator.name == "CASE") {
                break;
            }
        }
        length
    }

    /// The depth after an instruction, if that can be known.
    fn after(&self, instruction: &Instruction, mut depth: Depth) -> Option<Depth> {
        let (takes, leaves) = self.effect(instruction)?;
        match self.firmware_operator(instruction).map(|operator| operator.name.as_str()) {
            Some("MKST" | "MKSD") if depth.calls.len() == MAX_OPEN_CALLS => return None,
            Some("MKST" | "MKSD") => depth.calls.push(OpenCall { items_under_mark: depth.items, most_results: 1 }),
            Some("NAMC") => {
                // The name just above a mark is that of the procedure.
                if let Some(call) = depth.calls.last_mut().filter(|call| call.items_under_mark + 1 == depth.items) {
                    call.most_results = self.results_of(self.scopes.text(instruction.operands.first()?.span));
                }
            }
            Some("ENTR") => {
                let call = depth.calls.pop()?;
                return Some(Depth { items: call.items_under_mark + call.most_results, ..depth });
            }
            Some(name) if CHANGES_THE_STACK.contains(&name) => return None,
            _ => {}
        }
        // An instruction that is short has been complained about, and those after it should not be.
        Some(Depth { items: depth.items.saturating_sub(takes) + leaves, ..depth })
    }

    /// How many items an instruction takes, and the most that it leaves.
    fn effect(&self, instruction: &Instruction) -> Option<(usize, usize)> {
        match self.operator(instruction).ok()?.1 {
            // Nothing holds a block's own microcode to what its heading says.
            Shape::Firmware(operator) => {
                self.firmware_operator(instruction).map(|_| (operator.takes.len(), operator.leaves.len()))
            }
            Shape::Procedure(block) => {
                Some((self.scopes.blocks[block].heading.parameters.len(), self.results_of_block(block)))
            }
            Shape::Unknown => None,
        }
    }

    fn firmware_operator(&self, instruction: &Instruction) -> Option<&'e Operator> {
        self.environment.operator_at(self.operator(instruction).ok()?.0)
    }

    /// The most that a call of this name leaves.
    fn results_of(&self, name: &str) -> usize {
        match (self.scopes.find(self.block, name), self.environment.export(name).map(|export| &export.kind)) {
            (Some(Symbol { meaning: Meaning::Routine(block), .. }), _) => self.results_of_block(block),
            (None, Some(ExportKind::Procedure(signature))) => signature.result.is_some().into(),
            _ => 1,
        }
    }

    fn results_of_block(&self, block: usize) -> usize {
        self.scopes[block].may_give_result.into()
    }
}
