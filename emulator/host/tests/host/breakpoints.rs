//! Stopping where a debugger asks.

use b6700_host::{Breakpoints, CodeAddress, Configuration, Hit, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::code::Position;
use b6700_microcode::microword::{Register::*, Slot, Vector};
use b6700_microcode::word::Word;

use crate::bench::*;
use crate::devices::transfer;

/// Counts in the word at address 900.
pub const COUNTER: &str = "VALC 900 ONE ADD NAMC 900 STOD BRUN 0";
const ADD: CodeAddress = CodeAddress { segment: 0, position: Position(3) };

/// Every hit before cycle 1,000, running at most `stride` cycles at a time.
fn hits(mut machine: Machine, breakpoints: &Breakpoints, stride: u64) -> Vec<(u64, Hit)> {
    machine.set_breakpoints(breakpoints.clone());
    let mut all = Vec::new();
    while machine.cycles() < 1000 {
        match machine.run_until(1000.min(machine.cycles() + stride)) {
            Stop::Break(hits) => all.extend(hits.into_iter().map(|hit| (machine.cycles(), hit))),
            Stop::Reached => {}
            _ => break,
        }
    }
    all
}

#[test]
fn each_kind_is_hit_once_a_round_wherever_runs_stop() {
    let (add, arof) = (Firmware::standard().address_of("ADD").unwrap(), Slot::AROF);
    let breakpoints = Breakpoints {
        program_code: false,
        code: [ADD].into(),
        microcode: [add].into(),
        words: [900].into(),
        registers: vec![arof],
    };
    let all = hits(with_code(COUNTER), &breakpoints, 1000);
    assert_eq!(all, hits(with_code(COUNTER), &breakpoints, 1));

    let others = all.iter().map(|&(_, hit)| hit).filter(|hit| !matches!(hit, Hit::Register { .. }));
    let count = |n| Hit::Word { address: 900, old: Word::operand(n), new: Word::operand(n + 1) };
    let rounds = (0..5).flat_map(|n| [Hit::Code(ADD), Hit::Microcode(add), count(n)]);
    assert_eq!(others.take(15).collect::<Vec<_>>(), rounds.collect::<Vec<_>>());
    assert_eq!(all[0].1, Hit::Register { slot: arof, old: 0, new: 1 });
}

#[test]
fn an_operator_that_is_about_to_be_interrupted_is_not_hit() {
    let mut machine = with_code(COUNTER);
    let vector = Vector::Interrupt as u16;
    machine.set_breakpoints(Breakpoints { code: [ADD].into(), microcode: [vector].into(), ..Default::default() });
    while machine.operators() < 2 {
        machine.step_microword();
    }
    machine.apply(&Input::Attention);
    assert_eq!(machine.run_until(1000), Stop::Break(vec![Hit::Microcode(vector)]));
}

#[test]
fn a_device_hits_a_watch_and_the_debugger_does_not() {
    let packs = Configuration { job_pack: &[Word::operand(7)], ..Default::default() };
    let mut machine = configured(&transfer("job_pack", "read", 10, 1, 0), packs);
    machine.set_breakpoints(Breakpoints { words: [10].into(), ..Default::default() });
    put(&mut machine, 10, [Word::operand(1)]);
    let hit = Hit::Word { address: 10, old: Word::operand(1), new: Word::operand(7) };
    assert_eq!(machine.run_until(1000), Stop::Break(vec![hit]));
    assert_eq!(machine.register(U), 0);
}
