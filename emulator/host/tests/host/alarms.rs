//! Faults that the host finds by itself.

use b6700_host::{Input, LOOP_CYCLES, Machine, Stop};
use b6700_microcode::layout::PIR;
use b6700_microcode::microword::{Alarm, RETURN_DEPTH, Register::*, Vector};

use crate::bench::*;

fn alarm_of(machine: &mut Machine) -> Alarm {
    while machine.microaddress() != Vector::Alarm as u16 {
        assert_eq!(machine.step_microword(), Stop::Reached);
    }
    let alarm = machine.alarm().unwrap();
    assert_eq!(machine.register(C), 1 << alarm as u8);
    alarm
}

#[test]
fn an_address_outside_memory_changes_nothing() {
    for clause in ["U := M[4096]", "U := M[-1]", "M[4096] := U", "microstore[0] := M[4090]", "microstore[-1] := M[0]"] {
        let mut machine = machine(&format!("{clause}; T := 1; S := S + 1; AROF := 1"));
        assert_eq!(alarm_of(&mut machine), Alarm::InvalidAddress, "{clause}");
        assert_eq!([T, S, Full].map(|register| machine.register(register)), [0; 3]);
    }
}

#[test]
fn running_off_a_segment_faults_at_the_operator_that_is_missing() {
    let mut machine = with_code("NOOP NOOP NOOP");
    assert_eq!(alarm_of(&mut machine), Alarm::InvalidAddress);
    assert_eq!((machine.operators(), PIR.of(machine.register(Start))), (3, 1));
}

#[test]
fn the_sequencer_cannot_get_lost() {
    assert_eq!(alarm_of(&mut machine("return")), Alarm::UnknownOperator);

    let mut deep = machine("K := K + 1; call test");
    assert_eq!(alarm_of(&mut deep), Alarm::UnknownOperator);
    assert_eq!(deep.register(K), RETURN_DEPTH as u64 + 1);

    let mut astray = machine("T := 0");
    astray.apply(&Input::Jump(5000));
    assert_eq!(alarm_of(&mut astray), Alarm::UnknownOperator);
}

#[test]
fn a_loop_is_broken_after_its_allowance() {
    let mut machine = machine("K := K + 1; goto test");
    machine.run_until(LOOP_CYCLES);
    assert_eq!(machine.alarm(), None);
    machine.run_until(LOOP_CYCLES + 1);
    assert_eq!((machine.alarm(), machine.register(K)), (Some(Alarm::Loop), LOOP_CYCLES));
}

#[test]
fn sleep_is_not_a_loop() {
    assert!(after("port[timer_port] := 0x400000\nsleep\nT := 1").cycles() > 4 * LOOP_CYCLES);
}

#[test]
fn a_second_alarm_before_a_dispatch_stops_the_machine() {
    let mut machine = machine("S := -9; return");
    let stop = Stop::DoubleAlarm { first: Alarm::UnknownOperator, second: Alarm::InvalidAddress };
    assert_eq!(machine.run_until(1000), stop);
    let digest = machine.digest();
    assert_eq!((machine.run_until(2000), machine.digest()), (stop, digest));
}
