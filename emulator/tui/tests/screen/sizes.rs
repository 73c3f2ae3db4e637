//! No size of terminal, and no sequence of events, makes the screen panic.

use b6700_debugger::COMMANDS;
use b6700_tui::{Layout, Pane};
use crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use strum::VariantArray;

use crate::harness::Harness;

/// Every size up to 8 by 8, and beyond that every width and every height, each with several of the other.
fn at_every_size(tui: &mut Harness) {
    let small = (0..=8).flat_map(|width| (0..=8).map(move |height| (width, height)));
    let widths = (9..=160).map(|width| (width, width * 7 % 13));
    let heights = (9..=48).map(|height| (height * 37 % 130, height));
    for (width, height) in small.chain(widths).chain(heights) {
        tui.resize(width, height);
    }
    tui.resize(80, 24);
}

#[test]
fn every_layout() {
    let mut tui = Harness::on_man_or_boy();
    for layout in Layout::VARIANTS {
        at_every_size(tui.command(&format!("layout {layout}")));
        tui.shows(&format!("─ {layout} ─"));
    }
}

#[test]
fn every_pane() {
    let mut tui = Harness::on_man_or_boy();
    tui.command("examine [3,0]");
    for pane in Pane::VARIANTS {
        at_every_size(tui.command(&format!("zoom {pane}")));
        assert!(tui.text().lines().next().unwrap().to_lowercase().contains(&pane.to_string().replace('-', " ")));
    }
}

#[test]
fn whatever_lies_over_the_panes() {
    let mut tui = Harness::at_halt_load(&[("empty.alg", "begin end")]);
    for (keys, sign) in
        [("?", "Keys and commands"), (":re\t", "reload"), ("tsome input", "input> some"), ("e", "Editor")]
    {
        at_every_size(tui.keys(keys));
        tui.shows(sign).keys("\u{1B}");
    }
    at_every_size(tui.keys("e(").control('s'));
    tui.shows("Not applied");
}

#[test]
fn wide_and_zero_width_characters_wherever_they_can_be_typed() {
    const ODD: &str = "日本e\u{301}\u{200B}ｶﾞ👩\u{200D}🔬\u{FE0F}語";
    let mut tui = Harness::on(&format!("begin comment {ODD}; outstring(1, \"{ODD}\") end"));
    for opening in [":", "t", "e"] {
        at_every_size(tui.keys(opening).keys(ODD).keys("\u{9B}"));
        assert!(!tui.shows("語").text().contains('\u{9B}'));
        tui.keys("\u{1B}");
    }
}

#[test]
fn a_terminal_of_thousands_of_columns() {
    Harness::on_man_or_boy().resize(10_000, 12).shows("Display");
}

#[test]
fn a_monkey_at_the_keys_and_the_mouse() {
    // Keys that run to the end, or could spell a command that writes a file, are left out.
    let keys: Vec<_> =
        COMMANDS.iter().filter_map(|command| command.key).filter(|key| !"cCfFg:".contains(*key)).collect();
    let (mut tui, mut random) = (Harness::on_man_or_boy(), fastrand::Rng::with_seed(6700));
    let mut cycles = std::collections::BTreeSet::new();
    for _ in 0..1500 {
        let at = (random.u16(..130), random.u16(..45));
        match random.u8(..20) {
            0 => tui.resize(at.0, at.1),
            1 => tui.keys(&random.digit(10).to_string()),
            2..5 => tui.key(KeyCode::Esc),
            5..7 => tui.mouse(MouseEventKind::Down(MouseButton::Left), at),
            7 => tui.mouse(if random.bool() { MouseEventKind::ScrollUp } else { MouseEventKind::ScrollDown }, at),
            8 => tui.event(Event::Paste("日本\u{1B}[2J\r\n\t語".to_owned())).key(KeyCode::Esc),
            _ => tui.keys(&random.choice(&keys).unwrap().to_string()),
        };
        assert!(!tui.text().contains(|character: char| character.is_control() && character != '\n'));
        cycles.insert(tui.cycle());
    }
    assert!(cycles.len() > 20, "the monkey hardly moved the machine");
}
