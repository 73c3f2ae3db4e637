//! A debugger and its screen, with a clock that only the test moves.

use std::time::{Duration, Instant};

use b6700_debugger::{Debugger, NoStorage};
use b6700_os::{Example, System};
use b6700_runner::{EngineKind, Runner, Settings};
use b6700_tui::Screen;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub struct Harness {
    pub debugger: Debugger,
    pub screen: Screen,
    pub buffer: Buffer,
    now: Instant,
}

impl Harness {
    /// At cycle 0, with these programs on the job pack.
    pub fn at_halt_load(programs: &[(&str, &str)]) -> Harness {
        let system = System::standard();
        let objects = programs.iter().map(|(name, text)| system.translate(name, text.as_bytes(), &[]).unwrap());
        let objects = objects.collect();
        let is_eager = std::env::var("B6700_ENGINE").is_ok_and(|engine| engine == "eager");
        let engine = if is_eager { EngineKind::Eager } else { EngineKind::Step };
        let settings = Settings { memory_words: 1 << 17, engine, ..Settings::default() };
        let debugger = Debugger::new(Runner::boot(system, objects, &settings).unwrap(), NoStorage);
        let mut tui = Harness { debugger, screen: Screen::new(), buffer: Buffer::default(), now: Instant::now() };
        tui.resize(80, 24);
        tui
    }

    /// At the first statement of a program.
    pub fn on(text: &str) -> Harness {
        let mut tui = Harness::at_halt_load(&[("test.alg", text)]);
        tui.command("start");
        tui
    }

    /// In the second activation of B, about to subtract.
    pub fn on_man_or_boy() -> Harness {
        let mut tui = Harness::at_halt_load(&[("man-or-boy.alg", Example::named("man-or-boy").unwrap().text())]);
        tui.command("start").command("break 9").keys("cccii");
        tui
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Harness {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.screen.draw(&self.debugger, &mut self.buffer);
        self
    }

    /// Lets time pass, and the machine do all that is due by then, and draws.
    pub fn wait(&mut self, time: Duration) -> &mut Harness {
        self.now += time;
        while self.screen.rest(&self.debugger, self.now) == Some(Duration::ZERO) {
            self.screen.work(&mut self.debugger, self.now);
        }
        self.resize(self.buffer.area.width, self.buffer.area.height)
    }

    pub fn event(&mut self, event: Event) -> &mut Harness {
        self.screen.handle(&mut self.debugger, event);
        self.wait(Duration::ZERO)
    }

    pub fn key(&mut self, code: KeyCode) -> &mut Harness {
        self.event(Event::Key(code.into()))
    }

    pub fn control(&mut self, letter: char) -> &mut Harness {
        self.chord(KeyModifiers::CONTROL, letter)
    }

    pub fn chord(&mut self, modifiers: KeyModifiers, character: char) -> &mut Harness {
        self.event(Event::Key(KeyEvent::new(KeyCode::Char(character), modifiers)))
    }

    pub fn keys(&mut self, keys: &str) -> &mut Harness {
        for key in keys.chars() {
            let named =
                [('\n', KeyCode::Enter), ('\t', KeyCode::Tab), ('\u{8}', KeyCode::Backspace), ('\u{1B}', KeyCode::Esc)];
            self.key(named.iter().find(|named| named.0 == key).map_or(KeyCode::Char(key), |named| named.1));
        }
        self
    }

    pub fn command(&mut self, line: &str) -> &mut Harness {
        self.screen.execute(&mut self.debugger, line);
        self.wait(Duration::ZERO)
    }

    pub fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Harness {
        self.event(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Harness {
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
    pub fn shows(&mut self, wanted: &str) -> &mut Harness {
        self.find(wanted);
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, unwanted: &str) -> &mut Harness {
        assert!(!self.text().contains(unwanted), "`{unwanted}` is on the screen:\n{}", self.text());
        self
    }

    pub fn cycle(&self) -> u64 {
        self.debugger.machine().cycles()
    }
}
