//! A frame on the heap has an environment pointer with a stack's number in it, but no view says that it is on a stack.

use b6700_debugger::Debugger;
use b6700_inspect::{Filling, Picture};
use b6700_os::{Closures, Lowering};
use b6700_runner::{Runner, Settings};

use crate::common::{Disk, SYSTEM, Session, assert_says};

#[test]
fn the_picture_of_a_stack_shows_an_object_on_the_heap() {
    let mut session = Session::on_simula("begin class P; begin procedure m;\n outimage; end;\n new P.m end");
    session.run("break 2; continue");
    let svg = session.views().picture(Picture::Stack, Filling::Filled);
    assert_says(&svg, ">P at ..., on the heap< ... >MCP, on stack 0<");
}

#[test]
fn the_display_shows_a_flat_closure_on_the_heap() {
    let system = SYSTEM.clone().lowering(Lowering { closures: Closures::Flat, ..Lowering::default() });
    let program = system.translate("p.scm", b"(define (f x) (lambda (y)\n (display (+ x y))\n y))\n((f 1) 2)", &[]);
    let runner = Runner::boot(system, vec![program.unwrap()], &Settings::default()).unwrap();
    let mut debugger = Debugger::new(runner, Disk);
    for command in ["start", "break 2", "continue"] {
        debugger.perform(command).unwrap();
    }
    assert_says(&debugger.views().display().to_string(), "D[3] closure of lambda on the heap at\nD[2] p stack");
}
