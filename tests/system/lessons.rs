//! The lessons are true. Every command on a page runs, every listing is its file's, and the answers on paper are right.
//! Every exercise's solution passes, and its starter, a constant answer and the likely short cuts all fail.

use std::path::{Path, PathBuf};

use crate::common::{Folder, repository, text_of};
use crate::docs::keep_current;
use crate::transcripts::{assert_has_lines, assert_page_is_true, blocks, words_of};

fn folder_of(number: u32) -> PathBuf {
    let mut folders = std::fs::read_dir(repository("docs/lessons")).unwrap().map(|entry| entry.unwrap().path());
    folders.find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(&format!("{number:02}-"))).unwrap()
}

fn students_copy(number: u32) -> Folder {
    let folder = Folder::new();
    folder.b6700(&["examples", &format!("lesson-{number}"), "."]).ok();
    folder
}

fn work_through(number: u32) {
    let (folder, lesson) = (students_copy(number), folder_of(number));
    let page = folder.path("README.md");
    assert!(!folder.path("solutions").exists() && !text_of(&page).contains("## Solutions"));
    assert_listings_are_their_files(&page, &folder);
    assert_page_is_true(&page, &folder);

    let specs: Vec<_> = folder.names().into_iter().filter(|name| name.ends_with(".toml")).collect();
    assert!(!specs.is_empty());
    for name in specs {
        assert!(text_of(&page).contains(&format!("$ b6700 check {name}")), "the page does not set {name}");
        let spec = text_of(lesson.join(&name));
        let is_tried_below = MCP_SHORT_CUTS.iter().any(|short_cut| short_cut.spec == name);
        assert!(spec.contains("constant.") || is_tried_below, "{name} is not tried with a constant answer");
        // `handout` refuses unless the solution passes, and the starter and each wrong answer fail.
        Folder::new().b6700(&["handout", lesson.join(&name).to_str().unwrap(), "handout"]).ok();
    }
}

/// A block whose language is followed by `from=NAME` has lines of that file, each after its number.
fn assert_listings_are_their_files(page: &Path, folder: &Folder) {
    for (kind, listing) in blocks(page) {
        let Some((_, name)) = kind.split_once(" from=") else { continue };
        let file = folder.read(name);
        let numbered: Vec<_> = file.lines().zip(1..).map(|(line, number)| format!("{number:2}  {line}")).collect();
        let numbered: String = numbered.iter().flat_map(|line| [line.trim_end(), "\n"]).collect();
        assert!(numbered.contains(&listing), "the listing of {name} should be from:\n{numbered}");
    }
}

macro_rules! lessons {
    ($($name:ident = $number:literal),*) => { $(#[test] fn $name() { work_through($number) })* };
}

lessons! {
    algol = 0, the_stack = 1, one_operator = 2, the_display = 3, the_two_chains = 4, call_by_name = 5, descriptors = 6,
    halt_load = 7, tasks = 8, your_own_operator = 9, nests = 10, objects = 11, exceptions = 12, towers = 13,
    compiler = 14, encapsulation = 15
}

/// A wrong answer to a lab on the MCP, as a change to the solution. A file of its own would be a copy of a long one.
struct ShortCut {
    lesson: u32,
    spec: &'static str,
    old: &'static str,
    new: &'static str,
}

const MCP_SHORT_CUTS: [ShortCut; 9] = [
    ShortCut { lesson: 7, spec: "clamp.toml", old: "if n < low then clamp := low", new: "if true then clamp := 5" },
    ShortCut { lesson: 7, spec: "clamp.toml", old: "if n > high", new: "if false" },
    ShortCut { lesson: 7, spec: "stackwords.toml", old: "topOfStack - stackBase", new: "3" },
    ShortCut { lesson: 7, spec: "stackwords.toml", old: "topOfStack - stackBase", new: "topOfStack" },
    ShortCut { lesson: 7, spec: "calldepth.toml", old: ":= count\n", new: ":= 1\n" },
    ShortCut { lesson: 7, spec: "calldepth.toml", old: ":= count\n", new: ":= (ownFrame - stackBase) div 3 - 1\n" },
    ShortCut { lesson: 8, spec: "scheduler.toml", old: "urgency(next[place]) > priority[t]", new: "false" },
    ShortCut { lesson: 8, spec: "scheduler.toml", old: "urgency(place) < priority", new: "urgency(place) <= priority" },
    ShortCut { lesson: 15, spec: "nesting.toml", old: "then nesting + 1", new: "then 1" },
];
const SYSTEM_CALLS: &str = "docs/lessons/07-halt-load/solutions/mcp/library/system.alg";
const SCHEDULER: &str = "docs/lessons/08-tasks/solutions/mcp/kernel/scheduler.alg";
const MONITOR: &str = "docs/lessons/15-encapsulation/solutions/mcp/library/monitor.alg";

#[test]
fn short_cuts_in_the_mcp_fail() {
    for ShortCut { lesson, spec, old, new } in MCP_SHORT_CUTS {
        let is_its_own = |path: &&str| repository(path).starts_with(folder_of(lesson));
        let (folder, solution) =
            (Folder::new(), [SYSTEM_CALLS, SCHEDULER, MONITOR].into_iter().find(is_its_own).unwrap());
        let name = solution.split_once("solutions/").unwrap().1;
        folder.write(name, text_of(repository(solution)));
        folder.edit(name, old, new);
        let outcome = folder.b6700(&["check", folder_of(lesson).join(spec).to_str().unwrap(), "mcp"]);
        assert!(outcome.status == 1 && outcome.stdout.contains("failed: "), "{new}: {outcome}");
        assert!(!outcome.stdout.contains("compile"), "{new}: {outcome}");
    }
}

#[test]
fn solutions_in_the_mcp_are_its_present_files_with_one_change() {
    let from = |text: &str, start: &str| text[text.find(start).unwrap()..].to_owned();
    keep_current(SYSTEM_CALLS, |solution| {
        text_of(repository("os/mcp/library/system.alg")) + &from(solution, "\ncomment n, or the nearer")
    });
    keep_current(SCHEDULER, |solution| {
        let change = from(solution, "  begin\n    integer place;\n    place := readyQueue;");
        let change = change.split_inclusive("\n  end;\n").next().unwrap();
        text_of(repository("os/mcp/kernel/scheduler.alg")).replacen("  makeReady(t);\n", change, 1)
    });
    keep_current(MONITOR, |solution| {
        let answer = "if cell(portCell) = 7 then nesting + 1 else readPort(cell(portCell))";
        text_of(repository("os/mcp/library/monitor.alg")).replacen("readPort(cell(portCell))", answer, 1)
            + &from(solution, "\ncomment How many machines lie outside")
    });
}

#[test]
fn the_changes_that_questions_ask_for_do_what_the_answers_say() {
    let deeper = "if depth < 3 then descend(depth + 1, mine)";
    let changes = [
        ("03-display/program.alg", "integer z;", "integer y, z;", "10 1"),
        ("04-chains/passed.alg", "if depth = 1 then descend(2, mine)", deeper, "2"),
        ("05-call-by-name/program.alg", "value low", "value term, low", "0"),
        ("05-call-by-name/program.alg", "value low", "value k, low", "0"),
        (
            "08-tasks/program.alg",
            "  cause(start);\n  for i := 1, 2, 3 do join(child[i]);\n",
            "",
            "critical block exit ...",
        ),
        (
            "10-nests/tickets.alg",
            "outinteger(1, one); outinteger(1, other)",
            "other := one; outinteger(1, one); outinteger(1, other)",
            "11 12 13",
        ),
        (
            "12-exceptions/program.sim",
            "Overdrawn e do\n      outint(e.amount, 0)",
            "MachineFault e do outtext(\"caught\")",
            "paid closed closed",
        ),
    ];
    for (path, old, new, wanted) in changes {
        let name = path.split_once('/').unwrap().1;
        let folder = Folder::with(&[(name, &text_of(repository("docs/lessons").join(path)))]);
        folder.edit(name, old, new);
        let outcome = folder.b6700(&["run", name]);
        assert_has_lines(&format!("{}\n{}", outcome.stdout, outcome.stderr), [wanted]);
    }
}

#[test]
fn everything_listed_can_be_copied_and_nothing_is_overwritten() {
    let folder = Folder::new();
    let listing = folder.b6700(&["examples"]).ok();
    assert!(listing.contains("  man-or-boy ") && listing.contains("  lesson-9 ") && listing.contains("  mcp "));

    folder.b6700(&["examples", "philosophers"]).ok();
    assert_eq!(folder.b6700(&["run", "philosophers.alg"]).ok(), Folder::new().b6700(&["run", "philosophers"]).ok());
    folder.b6700(&["examples", "operator"]).ok();
    assert_eq!(folder.b6700(&["run", "operator/try.alg", "--microcode", "operator/operator.mc"]).ok(), "8 8 ");

    folder.write("mine/program.alg", "my work");
    assert!(folder.b6700(&["examples", "lesson-1", "mine"]).failed(2).contains("program.alg"));
    assert_eq!((folder.read("mine/program.alg").as_str(), folder.path("mine/README.md").exists()), ("my work", false));
    assert!(folder.b6700(&["examples", "lesson1"]).failed(2).contains("did you mean `lesson-1`?"));
}

/// Lesson 15's blocks of `broken` show commands that fail, after its blocks of `algol` have been put in the MCP.
#[test]
fn the_mcp_breaks_as_lesson_15_says() {
    let (folder, page) = (students_copy(15), folder_of(15).join("README.md"));
    let shown =
        |kind: &str| blocks(&page).into_iter().filter(|block| block.0 == kind).map(|block| block.1).collect::<Vec<_>>();
    let [looping, forging] = &shown("algol")[..] else { panic!("the lesson makes two changes") };
    let (controller, place) = ("mcp/kernel/controller.alg", "timeSlice := packTimeSlice;");
    folder.copy("os/mcp", "mcp");
    folder.edit(controller, place, &format!("{looping}{place}"));
    for block in shown("broken") {
        let (command, lines) = block.strip_prefix("$ b6700 ").unwrap().split_once('\n').unwrap();
        assert_has_lines(&folder.interleaved(&words_of(command)), lines.lines());
    }
    folder.edit(controller, looping, forging);
    let printed = folder.interleaved(&["run", "program.alg", "outer.alg", "--inner-os", "mcp"]);
    assert_has_lines(&printed, ["the encapsulated MCP has faulted: invalid address ...", "tick 1", "tick 4"]);
}
