//! The debugger's commands, on a program that has most kinds of variable.

use std::sync::{LazyLock, Mutex};

use b6700_debugger::{Debugger, NoStorage};
use b6700_runner::Runner;

use crate::machine::{SYSTEM, debugger};

const PROGRAM: &str = "begin integer i; real array a[1:4, 0:1]; Boolean ok; double d; own integer n; switch s := done;
  real procedure sum(k, high, term, title, out); value high; integer k, high; real term; string title; label out;
  begin real s; for k := 1 step 1 until high do s := s + term; sum := s end;
  for i := 1 step 1 until 4 do a[i, 1] := i / 2;
  outreal(1, sum(i, 4, a[i, 1] * i, \"moments\", done));
  done: ininteger(0, i); a[i, 2] := 0
end";
const MOST_LINES: usize = 12;

/// Gives each command a while to finish, and then interrupts it.
pub fn obey(debugger: &mut Debugger, lines: &str) {
    for line in lines.lines().take(MOST_LINES) {
        let reply = debugger.execute(line).map_or_else(|error| error.message, |reply| reply.text);
        assert!(!reply.chars().any(|letter| letter.is_control() && !"\n\t".contains(letter)), "{reply:?}");
        for _ in 0..8 {
            debugger.advance(50_000);
        }
        debugger.interrupt();
    }
}

pub fn script(bytes: &[u8]) {
    // Booting afresh each time would leave little of the time for commands.
    static START: LazyLock<Mutex<Runner>> = LazyLock::new(|| {
        let mut debugger = debugger(SYSTEM.translate("p.alg", PROGRAM.as_bytes(), &[]).unwrap(), 1_000_000).unwrap();
        debugger.perform("until sum").unwrap();
        Mutex::new(debugger.runner().clone())
    });
    let runner = START.lock().unwrap().clone();
    obey(&mut Debugger::new(runner, NoStorage), &String::from_utf8_lossy(bytes));
}
