//! Giving the machine its input: the keyboard, the compiler's answers, and the journal that all of it passes through.
//!
//! The state "at cycle n" is the same however it is reached. It includes what the user changed at that cycle. It does
//! not include the answer to a read there, since the machine asks only as it leaves the cycle.

use std::sync::Arc;

use b6700_host::Input;
use b6700_inspect::{ProgramId, Speaker};
use b6700_microcode::port::Unit;
use b6700_os::link::Message;
use b6700_os::{JobPack, System};

use super::Runner;
use crate::record::{is_edit, is_part_of};

impl Runner {
    /// Types at the keyboard. The characters wait until the machine asks for them.
    pub fn type_in(&mut self, bytes: &[u8]) {
        self.record.typed.extend(bytes.iter().copied().map(Some));
    }

    /// Types an end of input.
    pub fn type_end(&mut self) {
        self.record.typed.push_back(None);
    }

    /// Answers a read in the usual way. The compiler's unit gets the compiler's reply. The keyboard gets one line of
    /// what has been typed, or if nothing has, is left to wait while the machine runs on.
    pub fn answer(&mut self, unit: Unit) {
        let inputs = if unit == Unit::Compiler { self.compile() } else { self.next_typed_line() };
        self.supply(inputs);
    }

    /// Takes what the MCP has written on the compiler's line, for a caller that answers it in the compiler's place.
    pub fn take_requests(&mut self) -> Vec<Vec<u8>> {
        self.record.requests.drain(..).map(|(_, bytes)| bytes).collect()
    }

    /// Gives inputs to a machine that is at its furthest cycle. In the past, use [`Runner::change`].
    pub fn supply(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let now = self.now();
        self.record.journal.extend(inputs.into_iter().map(|input| (now, input)));
        self.apply_all_due();
        if self.origin.is_none() {
            self.record.journal.clear();
            (self.applied, self.most_applied) = (0, 0);
        }
    }

    fn next_typed_line(&mut self) -> Vec<Input> {
        let typed = &mut self.record.typed;
        if typed.is_empty() {
            return vec![Input::NotYet(Unit::Keyboard)];
        }
        let length = typed.iter().position(|one| matches!(one, None | Some(b'\n'))).map_or(typed.len(), |at| at + 1);
        let end = typed[length - 1].is_none().then_some(Input::EndOfInput(Unit::Keyboard));
        let line: Vec<u8> = typed.drain(..length).flatten().collect();
        (!line.is_empty()).then_some(Input::Characters(Unit::Keyboard, line)).into_iter().chain(end).collect()
    }

    /// The job pack is read from the machine itself, so programs from a future that was abandoned are forgotten.
    fn compile(&mut self) -> Vec<Input> {
        if self.system.is_none() {
            let (firmware, mcp) =
                (&self.microprograms[0].1.firmware, self.programs_of(&self.home).object(ProgramId::MCP));
            self.system = System::new(firmware.clone(), mcp.clone()).ok();
        }
        let Some(system) = &self.system else { return vec![Input::EndOfInput(Unit::Compiler)] };
        let (now, requests) = (self.machine.cycles(), &mut self.record.requests);
        if self.origin.is_none() {
            requests.drain(..requests.iter().rposition(|(_, bytes)| Message::opens_request(bytes)).unwrap_or(0));
        }
        let words = (0..).map_while(|position| self.machine.disk_word(Unit::JobPack, position)).collect();
        let mut jobs = JobPack::resume(words, self.programs.code_files().iter().cloned());
        let old_length = jobs.words().len();
        let sent = requests.iter().take_while(|&&(cycle, _)| cycle <= now).map(|(_, bytes)| bytes.as_slice());
        let answer = Input::Characters(Unit::Compiler, jobs.answer(system, sent));
        if jobs.words().len() == old_length {
            return vec![answer];
        }
        self.programs = Arc::new(self.programs.with_code_files(jobs.files()));
        self.watch_user_microcode();
        vec![Input::Lengthen(Unit::JobPack, jobs.words()[old_length..].to_vec()), answer]
    }

    /// Applies the entries that belong to the state at this cycle, and says whether any was a change by the user.
    pub(super) fn apply_due_edits(&mut self) -> bool {
        let (first, now) = (self.applied, self.now());
        self.apply_while(|entry| is_part_of(entry, now));
        self.record.journal[first..self.applied].iter().any(|(_, input)| is_edit(input))
    }

    /// Applies those, and also the answers that the machine needs in order to leave this cycle.
    pub(super) fn apply_all_due(&mut self) {
        let now = self.now();
        self.apply_while(|&(cycle, _)| cycle <= now);
    }

    fn apply_while(&mut self, is_due: impl Fn(&(u64, Input)) -> bool) {
        while let Some((cycle, input)) = self.record.journal.get(self.applied).filter(|entry| is_due(entry)) {
            self.machine.apply(input);
            self.fault_watch.iter_mut().for_each(|watch| watch.note_input(*cycle, input));
            self.applied += 1;
            if self.applied > self.most_applied {
                self.most_applied = self.applied;
                if let Input::Characters(Unit::Keyboard, line) = input {
                    self.print(cycle + 1, Speaker::Keyboard, line.clone());
                }
            }
        }
    }
}
