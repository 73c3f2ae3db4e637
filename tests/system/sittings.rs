//! Whole sittings at the operator's console, from a pipe.

use std::io::{Read, Write};
use std::process::Stdio;

use insta::assert_snapshot;

use crate::common::{Folder, repository, run_algol, text_of};
use crate::docs::blocks;
use crate::transcripts::assert_page_is_true;

pub const PRODUCT: &str = "begin outinteger(1, 6 * 7) end";
pub const SPIN: &str = "begin\n  procedure spin; while true do ;\n  spin\nend";
const ASK: &str =
    "begin integer a, b; outstring(1, \"two? \"); ininteger(0, a); ininteger(0, b); outinteger(1, a * b) end";

/// What a terminal would have shown, with stdout and stderr in the order that they were written.
pub fn sit(folder: &Folder, options: &[&str], typed: impl AsRef<[u8]>) -> String {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = folder.command(&[&["boot", "--echo"], options].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let (mut stdin, typed, mut shown) = (child.stdin.take().unwrap(), typed.as_ref(), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(typed));
        reader.read_to_end(&mut shown).unwrap();
    });
    let shown: String = String::from_utf8_lossy(&shown).lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    assert!(child.wait().unwrap().success(), "{shown}");
    shown
}

/// Without the greeting, or the columns of the mix that change whenever the MCP is tuned.
fn steady(transcript: &str) -> String {
    let mask = |line: &str| match line.len() > 27 && line.as_bytes()[16] == b'.' && line.starts_with("   ") {
        true => format!("{}     s.sss    nnn{}\n", &line[..10], &line[27..]),
        false => format!("{line}\n"),
    };
    transcript.lines().skip_while(|line| !line.starts_with('>')).map(mask).collect()
}

pub fn pack_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.b6700(&["disk", "new", "p"]).ok();
    if !files.is_empty() {
        let names = files.iter().map(|(name, _)| *name);
        folder.b6700(&["disk", "put", "p"].into_iter().chain(names).collect::<Vec<_>>()).ok();
    }
    folder
}

const DISK: &[&str] = &["--disk", "p"];

#[test]
fn a_program_is_made_mended_saved_and_run_after_another_boot() {
    let folder = pack_with(&[]);
    let first = "make hello\n100 begin\n200   outstring(1, \"hello\\n\")\n300   outinteger(1, 1 div n)\n400 end\ncompile\n\
                 fix 200 /)/);/\nrun\n150   integer n;\nrun\nfix /div n/div 1/\nRUN\nbye\nsave\nbye\n";
    let second = "files\nrun hello\nget hello\nlist\nbye\n";
    assert_snapshot!(sit(&folder, DISK, first) + "\n" + &sit(&folder, DISK, second));
}

#[test]
fn help_and_mistakes() {
    let typed = "help\nH FIX\nhelp fxi\nlsit\nreseqq\nxyzzy\nrun manorboy\nrun a b\nds\nds 7\nlist\n100 begin\nmake\n\
                 make a/b\nremove nothing\nwait 99999999999999\nwd\nwm\n\n?\x01\nmix\n";
    assert_snapshot!(sit(&Folder::new(), &[], typed));
}

#[test]
fn lines_are_edited() {
    let typed = "make a\nseq\none\n\n  three\n.\n250 two and a half\n200\nl\nseq 50 +25\nx\ny\nl 75-250\ndel 50-75\n\
                 fix 250-end ,t,T,\nfix /zzz/y/\nfix 7 /a/b/\nreseq 10 +5\nlist\nreseq 999999\n1000000 x\nwhat\n\
                 make b\nsave as c\nmake b\n1 x\nsave as c\nsave as c\nlist c\n2 y\nget c\nget c\nremove c\nremove\nremove\n\
                 get man-or-boy\nl 100\nmake d\n5 lost\n";
    assert_snapshot!(steady(&sit(&Folder::new(), &[], typed)));
}

#[test]
fn the_mix_is_looked_after() {
    let family = "begin event never; procedure child; wait(never);\n  process child; delay(1000)\nend";
    let folder = pack_with(&[("ask.alg", ASK), ("spin.alg", SPIN), ("family.alg", family)]);
    let typed = "run ask\n3 4 and more\nrun ask &\nwait\nstart family\nwait 1\nstart spin\nst 5\nmix\nax 2 6\nwait 1\nax 2 7\nwait 1\nok 5\n\
                 pr 5 100\n5 pr 9\nwait 1\ny 5\nst 5\nds 4\n5 ds\nstart ask\nwait 1\nbye\n";
    assert_snapshot!(steady(&sit(&folder, DISK, typed)));
}

#[test]
fn the_end_of_input_lets_jobs_finish_unless_they_need_the_operator() {
    let slow = "begin delay(2); outstring(1, \"done\\n\") end";
    let stuck = "begin event never; wait(never) end";
    let folder = Folder::with(&[("ask.alg", ASK), ("spin.alg", SPIN), ("slow.alg", slow), ("stuck.alg", stuck)]);
    let typed = "start spin\nwait 1\nst 1\nstart ask\nwait\nrun stuck\nstart SLOW\n";
    assert_snapshot!(sit(&folder, &["ask.alg", "spin.alg", "slow.alg", "stuck.alg"], typed));
}

#[test]
fn programs_on_a_pack_include_its_files_and_may_be_object_code() {
    let main = "begin\r\n  include \"twice.inc\";\r\n  outinteger(1, twice(21))\r\nend\r\n";
    let twice = "\u{feff}integer procedure twice(n); value n; integer n; twice := 2 * n;";
    let folder = pack_with(&[("main.alg", main), ("twice.inc", twice)]);
    folder.b6700(&["build", "main.alg", "-o", "my code.obj"]).ok();
    folder.b6700(&["disk", "put", "p", "my code.obj"]).ok();
    let typed = "run main\nrun \"my code\"\nget twice.inc\nfix /2 */1 div 0 */\nreseq 7000\nsave\nrun main\n\
                 remove twice.inc\nrun main\nget main\nget main\nlist\nget \"my code\"\n";
    assert_snapshot!(steady(&sit(&folder, DISK, typed)));
}

#[test]
fn a_pipe_is_unprompted_and_repeatable() {
    let folder = pack_with(&[("product.alg", PRODUCT)]);
    let run = |typed: &str| {
        let printed = folder.b6700_given(&["boot", "--disk", "p", "--stats", "stats.json"], typed).ok();
        (printed, folder.stats()["digest"].clone())
    };
    let (printed, digest) = run("run product\ntime\ncu\nbye\n");
    assert!(
        printed.contains("BYE to shut down.\n#1 BOJ product\n42 \n#1 EOJ product\n#The time is 09:00:0"),
        "{printed}"
    );
    assert!(printed.contains("  1048576  words of memory\n"), "{printed}");
    assert_eq!((printed, digest), run("\u{feff}run product\r\ntime\r\ncu\r\nbye\r\n"));
}

#[test]
fn the_console_outlives_greedy_jobs_in_the_least_memory() {
    let hog = "begin real array a[1:1000, 1:1000]; integer i; procedure deep; deep;
               for i := 1 step 1 until 40 do a[i, 1] := i; outinteger(1, createfile(\"x\")); deep end";
    let folder = pack_with(&[("hog.alg", hog), ("product.alg", PRODUCT)]);
    let typed =
        "get man-or-boy\n".to_owned() + &"start hog\n".repeat(12) + "mix\nsave\nhelp\nwait\nrun product\nfiles\n";
    let shown = sit(&folder, &["--disk", "p", "--memory", "32768"], typed);
    assert!(shown.contains("lines, saved.") && shown.contains("\n42\n") && shown.contains("\n3 files"), "{shown}");
}

#[test]
fn a_starved_job_cannot_keep_the_printer_from_the_console() {
    // The parent takes the processor while its child sleeps with the printer, and never gives it back.
    let starver = "begin Boolean writing;
        procedure chatter; begin integer i;
          for i := 1 step 1 until 300 do outstring(1, \"chatter\"); writing := true; outstring(1, \"\\n\")
        end;
        setpriority(10); process chatter; while not writing do ; setpriority(50); while true do
      end";
    let folder = Folder::with(&[("starver.alg", starver)]);
    let shown = sit(&folder, &["starver.alg", "--max-cycles", "30000000"], "start starver\nwait 2\nmix\nbye\n");
    assert!(shown.contains("    2   10 ") && shown.ends_with("#The MCP has shut down.\n"), "{shown}");
}

#[test]
fn a_deck_in_the_background_asks_for_its_cards() {
    let deck = "BEGIN FILE IN CARDS(1,10); INTEGER N;\nREAD(CARDS, /, N); OUTINTEGER(1, 2 | N)\nEND.\n";
    let shown = sit(&Folder::with(&[("deck.alg", deck)]), &["deck.alg"], "start deck\nwait 1\nax 1 21\nwait 1\nbye\n");
    assert!(shown.contains("#1 ACCEPT deck\n> ax 1 21\n> wait 1\n42\n"), "{shown}");
}

#[test]
fn nothing_that_is_typed_can_stop_the_console() {
    let commands = "run start compile y st ok pr ax ds make get list seq reseq fix delete save what remove help ? . 1 100 \
                    999999";
    let pieces = "0 1 2 100 100-300 300-100 -  +0 +7 999999 1000000 99999999999999999999 end as a a.alg b / /a/b/ // /// & \" \
                  \"\" \t \0 \x1b é product begin";
    let [commands, pieces] = [commands, pieces].map(|words| words.split(' ').collect::<Vec<_>>());
    let (mut random, mut typed) = (fastrand::Rng::with_seed(6700), b"make a\n".to_vec());
    for _ in 0..400 {
        typed.extend(random.choice(&commands).unwrap().bytes());
        for _ in 0..random.usize(..4) {
            typed.extend([" ", *random.choice(&pieces).unwrap()].concat().bytes());
        }
        match random.u8(..60) {
            0 => typed.extend((0..40).map(|_| random.u8(..))),
            1 => typed.extend(vec![b'x'; random.usize(1980..2020)]),
            2..20 => typed.extend(b"\n."),
            _ => {}
        }
        typed.push(b'\n');
    }
    let shown = sit(&pack_with(&[("product.alg", PRODUCT)]), DISK, typed);
    assert!(shown.ends_with("#The MCP has shut down.\n") && shown.matches("\n> ").count() > 300, "{shown}");
}

#[test]
fn the_debugger_has_the_compiler_and_never_writes_the_pack() {
    let folder = pack_with(&[("product.alg", PRODUCT)]);
    let before = std::fs::read(folder.path("p")).unwrap();
    folder.write("keys", "run product\nget product\nsave as copy\nremove product\nrun copy\nbye\n");
    let script = "continue\ngoto 0\ncontinue\nbreak product.alg:1\ngoto 0\ncontinue\nbacktrace\n";
    let shown = folder.b6700_given(&["debug", "--disk", "p", "--input", "keys", "--script", "-"], script).ok();
    assert!(shown.contains("#2 EOJ copy") && shown.contains("product.alg:1"), "{shown}");
    assert_eq!(std::fs::read(folder.path("p")).unwrap(), before);
}

#[test]
fn the_guide_is_true() {
    let (page, folder) = (repository("docs/operator.md"), Folder::new());
    assert_page_is_true(&page, &folder);
    let sitting = &blocks(&page, "sitting")[0];
    let typed = sitting.lines().filter_map(|line| line.strip_prefix("> ").or((line == "6 7").then_some(line)));
    let shown = sit(&folder, &["--disk", "my.pack"], typed.map(|line| format!("{line}\n")).collect::<String>());
    assert!(shown.trim_end().ends_with(sitting.trim_end()), "{shown}");
    assert_eq!(run_algol(&blocks(&page, "algol")[0], &["--discard-files"], "").ok(), "385.5 48 ");

    let (help, guide) = (sit(&folder, &[], "help\n"), text_of(&page));
    for spelling in help.lines().filter(|line| line.starts_with("  ")).flat_map(|line| line[..16].split_whitespace()) {
        assert!(guide.contains(&format!("`{spelling}")), "the guide lacks {spelling}");
    }
}
