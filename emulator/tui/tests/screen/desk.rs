//! A debugger and its screen, with a clock that only the test moves.

use std::time::{Duration, Instant};

use b6700_debugger::Disk;
use b6700_debugger::{Debugger, Programs, Setup};
use b6700_fast::{Fast, Tuning};
use b6700_host::{Configuration, Machine};
use b6700_os::{DEFAULT_TIME_SLICE, Example, JobPack, Mode, System};
use b6700_tui::Screen;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub struct Desk {
    pub debugger: Debugger,
    pub screen: Screen,
    pub buffer: Buffer,
    now: Instant,
}

impl Desk {
    /// At cycle 0, with these programs on the job pack.
    pub fn at_halt_load(programs: &[(&str, &str)]) -> Desk {
        let system = System::standard();
        let objects = programs.iter().map(|(name, text)| system.translate(name, text.as_bytes(), &Disk).unwrap());
        let jobs = JobPack::new(Mode::Run, DEFAULT_TIME_SLICE, objects.collect()).unwrap();
        let mut machine = Machine::new(Configuration {
            microwords: system.firmware().words(),
            memory_words: 1 << 17,
            system_pack: system.pack(),
            job_pack: jobs.words(),
            ..Configuration::default()
        });
        if std::env::var("B6700_ENGINE").is_ok_and(|engine| engine == "eager") {
            machine.set_engine(Box::new(Fast::new(Tuning::EAGER)));
        }
        let files = jobs.files().iter().map(|(position, object)| (*position, (**object).clone()));
        let (firmware, programs) = (system.firmware().clone(), Programs::new(system.mcp().clone(), files));
        let debugger = Debugger::new(Setup { machine, firmware, programs, cycle_limit: None });
        let mut desk = Desk { debugger, screen: Screen::new(), buffer: Buffer::default(), now: Instant::now() };
        desk.resize(80, 24);
        desk
    }

    /// At the first statement of a program.
    pub fn on(text: &str) -> Desk {
        let mut desk = Desk::at_halt_load(&[("test.alg", text)]);
        desk.command("start");
        desk
    }

    /// In the second activation of B, about to subtract.
    pub fn on_man_or_boy() -> Desk {
        let mut desk = Desk::at_halt_load(&[("man-or-boy.alg", Example::named("man-or-boy").unwrap().text())]);
        desk.command("start").command("break 9").keys("cccii");
        desk
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Desk {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.screen.draw(&self.debugger, &mut self.buffer);
        self
    }

    /// Lets time pass, and the machine do all that is due by then, and draws.
    pub fn wait(&mut self, time: Duration) -> &mut Desk {
        self.now += time;
        while self.screen.rest(&self.debugger, self.now) == Some(Duration::ZERO) {
            self.screen.work(&mut self.debugger, self.now);
        }
        self.resize(self.buffer.area.width, self.buffer.area.height)
    }

    pub fn event(&mut self, event: Event) -> &mut Desk {
        self.screen.handle(&mut self.debugger, event);
        self.wait(Duration::ZERO)
    }

    pub fn key(&mut self, code: KeyCode) -> &mut Desk {
        self.event(Event::Key(code.into()))
    }

    pub fn control(&mut self, letter: char) -> &mut Desk {
        self.chord(KeyModifiers::CONTROL, letter)
    }

    pub fn chord(&mut self, modifiers: KeyModifiers, character: char) -> &mut Desk {
        self.event(Event::Key(KeyEvent::new(KeyCode::Char(character), modifiers)))
    }

    pub fn keys(&mut self, keys: &str) -> &mut Desk {
        for key in keys.chars() {
            let named =
                [('\n', KeyCode::Enter), ('\t', KeyCode::Tab), ('\u{8}', KeyCode::Backspace), ('\u{1B}', KeyCode::Esc)];
            self.key(named.iter().find(|named| named.0 == key).map_or(KeyCode::Char(key), |named| named.1));
        }
        self
    }

    pub fn command(&mut self, line: &str) -> &mut Desk {
        self.screen.obey(&mut self.debugger, line);
        self.wait(Duration::ZERO)
    }

    pub fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Desk {
        self.event(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Desk {
        self.mouse(MouseEventKind::Down(MouseButton::Left), self.find(text))
    }

    pub fn text(&self) -> String {
        let rows = self.buffer.content.chunks(self.buffer.area.width.max(1).into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n").collect()
    }

    /// The column and row at which some text first stands.
    #[track_caller]
    pub fn find(&self, wanted: &str) -> (u16, u16) {
        let text = self.text();
        let found = text
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((line[..line.find(wanted)?].chars().count() as u16, row)));
        found.unwrap_or_else(|| panic!("`{wanted}` is not on the screen:\n{text}"))
    }

    #[track_caller]
    pub fn shows(&mut self, wanted: &str) -> &mut Desk {
        self.find(wanted);
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, unwanted: &str) -> &mut Desk {
        assert!(!self.text().contains(unwanted), "`{unwanted}` is on the screen:\n{}", self.text());
        self
    }

    pub fn cycle(&self) -> u64 {
        self.debugger.machine().cycles()
    }
}
