//! A debugger on some ALGOL, and ways of saying what it should reply.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::LazyLock;

use b6700_debugger::{Debugger, Storage};
use b6700_os::System;
use b6700_runner::{Encapsulation, EngineKind, Runner, Settings};
use b6700_source::Files;
use b6700_source::stored::Format;

pub static SYSTEM: LazyLock<System> = LazyLock::new(System::standard);

pub const FIB: &str = "begin
  integer i, total;
  integer procedure fib(n); value n; integer n;
  begin
    integer sum;
    sum := n;
    if n > 1 then
      sum := fib(n - 1) + fib(n - 2);
    fib := sum
  end;
  for i := 1 step 1 until 4 do
    total := total + fib(i);
  outinteger(1, total)
end";

pub const JENSEN: &str = "begin
  integer i; real array a[1:4]; integer array m[0:1, -1:1]; Boolean ok;
  real procedure sum(k, high, term, title); value high; integer k, high; real term; string title;
  begin
    real s;
    for k := 1 step 1 until high do
      s := s + term;
    sum := s
  end;
  for i := 1 step 1 until 4 do a[i] := i / 2;
  m[1, 0] := 7; ok := true;
  outreal(1, sum(i, 4, a[i] * i, \"moments\"))
end";

pub const BROKEN_ADD: &str = "operator ADD (x, y -> sum)\n    \"Subtracts, by mistake.\"\n    goto SUBT\n";

/// The real file system, in which the tests keep to their temporary folders.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

impl Storage for Disk {
    fn read_stored(&self, path: &Path, _: Format) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        std::fs::write(path, bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }
}

pub struct Session(Debugger);

impl Deref for Session {
    type Target = Debugger;

    fn deref(&self) -> &Debugger {
        &self.0
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Debugger {
        &mut self.0
    }
}

/// Whether a line fits a pattern in which `...` stands for anything. Runs of blanks count as one.
fn fits(line: &str, pattern: &str) -> bool {
    let [line, pattern] = [line, pattern].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut rest = line.as_str();
    pattern.split("...").all(|part| rest.split_once(part.trim()).map(|(_, after)| rest = after).is_some())
}

#[track_caller]
pub fn assert_says(text: &str, patterns: &str) {
    let mut lines = text.lines();
    for pattern in patterns.lines().map(str::trim) {
        assert!(lines.any(|line| fits(line, pattern)), "`{pattern}` is missing from:\n{text}");
    }
}

impl Session {
    /// At cycle 0, with these programs as `p0.alg`, `p1.alg` and so on, in a small memory and with a short time slice.
    pub fn booting(sources: &[&str]) -> Session {
        Session::encapsulated(sources, 0)
    }

    /// The same, under so many other MCPs.
    pub fn encapsulated(sources: &[&str], depth: usize) -> Session {
        Session::booting_in("alg", sources, depth)
    }

    /// At the first statement of a Simula program.
    pub fn on_simula(source: &str) -> Session {
        let mut session = Session::booting_in("sim", &[source], 0);
        session.run("start");
        session
    }

    fn booting_in(suffix: &str, sources: &[&str], depth: usize) -> Session {
        let translate =
            |(source, index): (&&str, u32)| SYSTEM.translate(&format!("p{index}.{suffix}"), source.as_bytes(), &[]);
        let objects = sources.iter().zip(0..).map(|one| translate(one).unwrap_or_else(|error| panic!("{error}")));
        let is_eager = std::env::var("B6700_ENGINE").is_ok_and(|engine| engine == "eager");
        let engine = if is_eager { EngineKind::Eager } else { EngineKind::Step };
        let settings = Settings {
            time_slice: 5000,
            memory_words: (depth + 1) << 16,
            encapsulation: Encapsulation { depth, ..Encapsulation::default() },
            engine,
            cycle_limit: Some(1 << 28),
            ..Settings::default()
        };
        Session(Debugger::new(Runner::boot(SYSTEM.clone(), objects.collect(), &settings).unwrap(), Disk))
    }

    /// At the first statement of a program.
    pub fn on(source: &str) -> Session {
        let mut session = Session::booting(&[source]);
        session.run("start");
        session
    }

    /// Carries out commands, separated by `;`, and gives the reply to the last.
    #[track_caller]
    pub fn run(&mut self, commands: &str) -> String {
        let replies =
            commands.split(';').map(|line| self.perform(line).unwrap_or_else(|error| panic!("`{line}`: {error}")));
        replies.collect::<Vec<_>>().pop().unwrap().text
    }

    /// The reply has lines that hold these patterns, in this order.
    #[track_caller]
    pub fn says(&mut self, commands: &str, patterns: &str) -> &mut Session {
        assert_says(&self.run(commands), patterns);
        self
    }

    /// The command is refused with such a message, and changes nothing.
    #[track_caller]
    pub fn refuses(&mut self, command: &str, patterns: &str) -> &mut Session {
        let before = self.digest();
        assert_says(&self.perform(command).expect_err(command).message, patterns);
        assert_eq!(self.digest(), before, "{command}");
        self
    }

    #[track_caller]
    pub fn value(&mut self, expression: &str) -> String {
        let reply = self.run(&format!("print {expression}"));
        reply
            .split_once(&format!("{expression}{} = ", if reply.starts_with('(') { ")" } else { "" }))
            .unwrap()
            .1
            .trim_end()
            .to_owned()
    }

    /// The line at which each of so many repetitions of a command stops.
    pub fn lines(&mut self, command: &str, count: usize) -> Vec<u32> {
        let line = |_| {
            self.run(command);
            self.value("$line").parse().unwrap()
        };
        (0..count).map(line).collect()
    }

    pub fn cycle(&self) -> u64 {
        self.machine().cycles()
    }

    pub fn digest(&self) -> u64 {
        self.machine().digest()
    }
}
