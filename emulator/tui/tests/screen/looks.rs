//! What is drawn. Cycle counts and addresses are masked, so that a change to the MCP changes no snapshot.

use b6700_tui::Layout;
use ratatui::style::{Color, Modifier};
use strum::VariantArray;

use crate::harness::Harness;

/// The screen, with `#` for each digit of a large number, an address or a couple of the MCP's.
fn masked(tui: &Harness) -> String {
    let characters: Vec<char> = tui.text().chars().collect();
    let in_figure = |character: &char| matches!(character, '0'..='9' | 'A'..='F' | ',');
    let mut text = String::new();
    for run in characters.chunk_by(|one, other| in_figure(one) == in_figure(other)) {
        let (figure, digits) = (String::from_iter(run), run.iter().filter(|one| one.is_ascii_digit()).count());
        let is_bits = figure.chars().all(|one| "01".contains(one));
        let varies = match text.ends_with('[') && figure.contains(',') {
            true => figure.starts_with("1,") && digits > 2,
            false => !is_bits && (digits > 4 || (digits == 4 && figure.trim_end_matches(',').contains(','))),
        };
        text += &if varies { figure.replace(|one| one != ',', "#") } else { figure };
    }
    text
}

fn snapshots(tui: &mut Harness, name: &str) {
    for (width, height) in [(80, 24), (120, 40)] {
        tui.resize(width, height).command("recentre");
        insta::assert_snapshot!(format!("{name}-{width}x{height}"), masked(tui));
    }
}

#[test]
fn each_layout() {
    let mut tui = Harness::on_man_or_boy();
    tui.keys("uuuu");
    for layout in Layout::VARIANTS.iter().filter(|layout| ![Layout::Tasks, Layout::Memory].contains(layout)) {
        snapshots(tui.command(&format!("layout {layout}")), &layout.to_string());
    }
}

/// These panes draw the MCP's own timing and memory to scale, which no mask could keep still.
#[test]
fn the_layouts_of_tasks_and_of_memory() {
    let mut tui = Harness::on_man_or_boy();
    for (width, height) in [(80, 24), (120, 40)] {
        tui.resize(width, height).command("layout tasks");
        for text in ["Tasks: 3", "▶19  man-or-boy", "active", "burial queue ← 17", "cycles a column", "█", "now ┘"]
        {
            tui.shows(text);
        }
        tui.command("layout memory");
        for text in ["words a letter", "0 MMMMMMMM", "words  MCP", "words  stack 19", "save of stack 16", "free"] {
            tui.shows(text);
        }
    }
}

#[test]
fn objects_beside_their_source() {
    let program = "begin class A(n); integer n;; A class B; begin text t; t :- \"hi\"; detach end;
  ref(A) p; p :- new A(1); p :- new B(2);
  outimage
end";
    let mut tui = Harness::at_halt_load(&[("test.sim", program)]);
    tui.command("start").command("until 3").keys("0").resize(120, 40);
    for text in ["2 objects in", ", detached", "n = 2  from A", "t = \"hi\"", ", garbage"] {
        tui.shows(text);
    }
}

#[test]
fn a_nest_and_a_heap() {
    let mut tui = Harness::on(
        "begin include \"machines/x.alg\";
  retained closure procedure keep(n); value n; integer n;
  begin integer procedure get; get := n; keep := get end;
  closure f;
  integer procedure square(n); value n; integer n; on x;
  begin take(n);
    times(n);
    put(square)
  end;
  f := keep(5); x := xiny; y := yinz;
  outinteger(1, square(6))
end",
    );
    snapshots(tui.command("break 7").keys("c9"), "tower");
    tui.click("    3 square").shows("▶    3 square").click("    2 ").shows("▶    2 ").click("n = 5").shows("MSCW");
}

#[test]
fn halt_load_and_the_bench() {
    let mut tui = Harness::at_halt_load(&[("empty.alg", "begin end")]);
    snapshots(&mut tui, "halt-load");
    snapshots(tui.command("bench INDX (10 20 30) 1").keys("uuuu"), "bench");
}

#[test]
fn a_word_the_help_and_the_editor() {
    for (width, height) in [(80, 24), (120, 40)] {
        let mut tui = Harness::on_man_or_boy();
        tui.resize(width, height).command("examine [3,7]");
        insta::assert_snapshot!(format!("word-{width}x{height}"), masked(&tui));
        insta::assert_snapshot!(format!("help-{width}x{height}"), masked(tui.keys(".?")));
        insta::assert_snapshot!(format!("editor-{width}x{height}"), masked(tui.keys("\u{1B}eoops ").control('s')));
    }
}

#[test]
fn the_smallest_usual_terminal_names_its_panes_and_control_words() {
    let mut tui = Harness::on_man_or_boy();
    for text in ["Display", "Stack", "Microcode", "MSCW", "RCW", "B (2nd)", "A (2nd)", "SUBT takes the top two"] {
        tui.shows(text);
    }
}

#[test]
fn each_display_register_is_wired_to_its_frame_in_its_colour() {
    let mut tui = Harness::on_man_or_boy();
    for height in [24, 40, 70] {
        tui.resize(80, height).command("recentre");
        for (level, title) in ["boss", "MCP", "man-or-boy", "A (2nd)", "B (2nd)"].into_iter().enumerate() {
            let start = tui.find(&format!("D{level}"));
            let (mut x, mut y, mut rise) = (start.0 + 2, start.1, 0);
            while tui.buffer[(x, y)].symbol() != "▶" {
                rise = match (tui.buffer[(x, y)].symbol(), rise) {
                    ("─", 0) | ("╭", -1) | ("╰", 1) => 0,
                    ("╯", 0) | ("│", -1) => -1,
                    ("╮", 0) | ("│", 1) => 1,
                    _ => panic!("the wire of D{level} breaks at {x}, {y}:\n{}", tui.text()),
                };
                (x, y) = (x + u16::from(rise == 0), y.saturating_add_signed(rise));
            }
            assert_eq!(tui.find(&format!("[{level},0]  {title}")).1, y);
            assert_eq!(tui.buffer[start].fg, tui.buffer[(x + 1, y)].fg);
        }
    }
}

#[test]
fn a_step_marks_what_changed_and_moves_nothing_else() {
    let mut tui = Harness::on("begin integer first, second;\nfirst := 41;\nsecond := 7;\noutinteger(1, first)\nend");
    let place = tui.find("[2,2]");
    tui.keys("s").shows("+[2,2]  first   0 opnd 41").shows(" [2,3]  second");
    tui.keys("s").shows(" [2,2]  first").shows("+[2,3]  second  0 opnd 7");
    assert_eq!(tui.find("[2,2]"), place);
}

#[test]
fn popped_words_stay_dimmed() {
    let mut tui = Harness::on("begin procedure p;\nbegin integer i, j; i := 1;\nj := 4242 end;\np;\np end");
    tui.command("break 3").keys("cf");
    let (column, row) = tui.find("opnd 4242");
    assert!(tui.buffer[(column + 5, row)].modifier.contains(Modifier::DIM));
    assert!(tui.text().lines().nth(row.into()).unwrap().contains(" - "));
}

#[test]
fn colours_are_the_terminals_own_and_say_nothing_that_the_text_does_not() {
    let (mut coloured, mut plain) = (Harness::on_man_or_boy(), Harness::on_man_or_boy());
    plain.screen.disable_colour();
    for layout in Layout::VARIANTS {
        let command = format!("layout {layout}");
        assert_eq!(coloured.command(&command).text(), plain.command(&command).text());
        assert!(plain.buffer.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
        assert!(coloured.buffer.content.iter().any(|cell| cell.fg != Color::Reset));
        for cell in &coloured.buffer.content {
            assert!(cell.bg == Color::Reset && !matches!(cell.fg, Color::Rgb(..) | Color::Indexed(_)));
        }
    }
}
