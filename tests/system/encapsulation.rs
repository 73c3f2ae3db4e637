//! Encapsulated machines: `--encapsulate`, the system call, the console's commands, and inner MCPs that go wrong.

use crate::common::{Folder, Outcome, repository, run_algol, text_of};
use crate::docs::blocks;
use crate::sittings::sit;
use crate::transcripts::assert_has_lines;

const DEPTHS: [&str; 4] = ["0", "1", "2", "3"];
/// The statement of the MCP before which the tests put their own.
const FIRST_JOB: &str = "  timeSlice := packTimeSlice;";

/// A folder with a copy of the MCP, whose controller begins by carrying out these statements.
fn with_broken_mcp(statements: &str) -> Folder {
    let folder = Folder::new();
    folder.copy("os/mcp", "broken");
    folder.edit("broken/kernel/controller.alg", FIRST_JOB, &format!("  {statements};\n{FIRST_JOB}"));
    folder
}

fn sitting(folder: &Folder, options: &[&str], lines: &str) -> Outcome {
    folder.b6700_given(&[&["boot"], options].concat(), lines)
}

#[test]
fn a_program_prints_reads_and_faults_as_it_does_on_the_real_machine() {
    let program = "begin integer array a[1:3]; integer i;\n  ininteger(0, i); outinteger(1, i * i); outstring(2, \"so\\n\");\n  a[i] := 1\nend";
    let real = run_algol(program, &[], "7\n");
    assert!(real.stdout == "49 " && real.stderr.starts_with("so\ninvalid index at test.alg:3"), "{real}");
    for depth in ["1", "3"] {
        assert_eq!(run_algol(program, &["--encapsulate", depth], "7\n"), real);
    }
}

/// The clock and the interleaving show every cycle, so this holds only if the monitor's devices keep the host's time.
#[test]
fn a_machine_cannot_tell_by_its_clock_that_it_is_encapsulated() {
    let program = "begin task t; integer i, n; array big[1:300, 1:400];
      procedure count; while n >= 0 do n := n + 1;
      ininteger(0, i); outreal(1, clock); process count [t];
      for i := 1 step 1 until 300 do big[i, 1] := i;
      delay(0.1); terminate(t); outinteger(1, n); delay(100); outreal(1, clock); outinteger(1, freememory) end";
    let run = |depth, memory| {
        run_algol(program, &["--encapsulate", depth, "--memory", memory, "--time-slice", "3000"], "1\n").ok()
    };
    let memory = |depth: usize| {
        std::iter::successors(Some(180_000), |&words| b6700_os::dedicated_memory(words)).nth(depth).unwrap().to_string()
    };
    let (real, one, two) = (memory(2), memory(1), memory(0));
    assert_eq!([run("1", &one), run("2", &two)], [run("0", &real), run("0", &real)]);
}

#[test]
fn computing_costs_hardly_more_at_any_depth_and_runs_natively() {
    let program =
        |rounds| format!("begin integer i, sum; for i := 1 step 1 until {rounds} do sum := (sum + i) mod 1000 end");
    let folder = Folder::with(&[("long.alg", &program(2_000_000)), ("short.alg", &program(1))]);
    let stats = |name, depth| {
        folder.b6700(&["run", name, "--encapsulate", depth, "--engine", "fast", "--stats", "stats.json"]).ok();
        folder.stats()
    };
    let cycles = DEPTHS.map(|depth| {
        let [long, short] = ["long.alg", "short.alg"].map(|name| stats(name, depth));
        assert!(long["native_share"].as_f64().unwrap() > 0.8, "{long}");
        long["cycles"].as_f64().unwrap() - short["cycles"].as_f64().unwrap()
    });
    assert!(cycles[1] < 1.01 * cycles[0] && cycles[3] < 1.03 * cycles[0], "{cycles:?}");
}

#[test]
fn an_idle_machine_runs_no_operators() {
    let operators = |seconds: &str| {
        let folder = Folder::with(&[("rest.alg", &format!("begin delay({seconds}) end"))]);
        folder.b6700(&["run", "rest.alg", "--encapsulate", "2", "--stats", "stats.json"]).ok();
        ["cycles", "operators"].map(|key| folder.stats()[key].as_u64().unwrap())
    };
    let ([_, brief], [cycles, long]) = (operators("1"), operators("100"));
    assert!(cycles > 500_000_000 && long < brief + 1000, "{brief} {long}");
}

#[test]
fn a_depth_that_does_not_fit_is_refused() {
    let run = |options: &[&str]| Folder::new().b6700(&[&["run", "man-or-boy"], options].concat());
    assert!(run(&["--encapsulate", "4000000000"]).failed(2).contains("allow a depth of at most 20"));
    assert!(run(&["--encapsulate", "1", "--memory", "65536"]).failed(2).contains("at most 0"));
    assert_eq!(run_algol("begin outinteger(1, 7) end", &["--encapsulate", "1", "--memory", "75000"], "").ok(), "7 ");
}

#[test]
fn the_innermost_mcp_is_the_users_and_compiles_its_programs() {
    let folder = with_broken_mcp("say(\"mine\\n\")");
    folder.edit("broken/mcp.alg", "  % Tasks\n", "  integer procedure answer; answer := 42;\n");
    folder.write("p.alg", "begin outinteger(1, answer) end");
    let outcome = folder.b6700(&["run", "p.alg", "--os", "broken", "--encapsulate", "2"]);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("42 ", "mine\n"));

    let typed = "make p\n1 begin outinteger(1, answer) end\nrun\nbye\nbye\n";
    for (options, start) in [
        (["--os", "broken", "--encapsulate", "2"], ""),
        (["--inner-os", "broken", "--encapsulate", "0"], "en broken\n"),
    ] {
        let outcome = sitting(&folder, &options, &format!("{start}{typed}"));
        assert_has_lines(&outcome.stdout, ["42", "#The MCP has shut down."]);
    }
}

#[test]
fn files_reach_the_pack_from_any_depth() {
    let folder = Folder::with(&[("note.alg", "begin outstring(createfile(\"note\"), \"kept\") end")]);
    assert!(folder.b6700(&["run", "note.alg", "--encapsulate", "2"]).stderr.contains("b6700-1.pack"));
    assert_eq!(folder.b6700(&["disk", "get", "b6700-1.pack", "note", "-o", "-"]).ok(), "kept");
}

/// What the census prints when it has had a machine beside it, and all has gone well.
fn census_after_a_sound_machine() -> String {
    let census = text_of(repository("tests/mcp/census.alg"));
    let folder = Folder::with(&[("census.alg", &census), ("outer.alg", "begin encapsulate(40000, \"\", \"\") end")]);
    folder.b6700(&["run", "census.alg", "outer.alg"]).ok().split_inclusive('\n').next_back().unwrap().to_owned()
}

/// Each goes wrong in its own way, with what its report says.
const MISDEEDS: [(&str, &str); 7] = [
    ("DEXI; while true do", "loops with interrupts off"),
    ("DEXI; HALT", "has halted"),
    ("DEXI; SINT(0); while true do begin IDLE; SCNI(interruptPort) end", "idles, and nothing will ever wake it"),
    ("DEXI; heading := rowAt(memorySize, 1000); heading[0] := 1", "has faulted: invalid address"),
    ("state[1000] := 1", "has faulted: invalid index"),
    ("DEXI; WMIC(0, 0)", "tried to load microcode"),
    ("DEXI; SPRR(52, memorySize + 10); k := k + (k + (k + (k + 1)))", "is so damaged that it cannot take an interrupt"),
];

#[test]
fn an_inner_mcp_that_fails_ends_only_its_own_job_with_its_line() {
    let census = text_of(repository("tests/mcp/census.alg"));
    let alone = census_after_a_sound_machine();
    for (statements, deed) in MISDEEDS {
        let folder = with_broken_mcp(statements);
        folder.write("census.alg", &census);
        folder.write("outer.alg", "begin\nencapsulate(40000, \"broken\", \"\")\nend");
        let outcome = folder.b6700(&["run", "census.alg", "outer.alg", "--inner-os", "broken"]);
        assert_eq!(outcome.stdout, alone, "{outcome}");
        let heading = format!("the encapsulated MCP {deed} at broken/kernel/controller.alg:...");
        let lines = [
            &heading,
            &format!("... | {statements};"),
            "in procedure controller, ...",
            "an encapsulated machine has failed at outer.alg:2",
        ];
        assert_has_lines(&outcome.failed(1), lines);
    }
}

#[test]
fn the_same_report_ends_a_run_whose_innermost_mcp_fails() {
    let message = with_broken_mcp("state[1000] := 1")
        .b6700(&["run", "man-or-boy", "--os", "broken", "--encapsulate", "2"])
        .failed(1);
    assert!(
        message.starts_with("the encapsulated MCP has faulted: invalid index at broken/kernel/controller.alg:"),
        "{message}"
    );
    assert_eq!(message.matches("encapsulated MCP").count(), 1, "{message}");
}

#[test]
fn an_inner_mcp_that_uses_its_ports_at_random_harms_nothing_outside() {
    let folder = Folder::new();
    folder.copy("tests/mcp/wild", "wild");
    let census = text_of(repository("tests/mcp/census.alg"));
    folder.write("census.alg", &census);
    folder.write("outer.alg", "begin encapsulate(32768, \"wild\", \"\") end");
    let outcome = folder.b6700(&["run", "census.alg", "outer.alg", "--inner-os", "wild", "--discard-files"]);
    assert!(outcome.stdout.contains("free ") && !outcome.stderr.contains("harmed"), "{outcome}");
    assert_has_lines(
        &outcome.failed(1),
        ["...the encapsulated MCP has halted at wild/mcp.alg:...", "in procedure finish, ..."],
    );
}

#[test]
fn a_machine_sees_nothing_of_the_outer_memory_or_job_pack() {
    // It prints how many words are not zero, beyond its own MCP in memory and beyond the label on its job pack.
    let folder = with_broken_mcp(
        "begin integer found;
           for k := 30000 step 1 until memorySize - 100 do if not SAME(memory[k], 0) then found := found + 1;
           DEXI; for k := 3 step 1 until 3000 do if not SAME(packWord(k), 0) then found := found + 1;
           putInteger(printer, found); put(printer, lineFeed); shutDown
         end",
    );
    let litter = "begin integer array a[1:60, 1:1000]; integer i, j;
                  for i := 1 step 1 until 60 do for j := 1 step 1 until 1000 do a[i, j] := 7 end";
    folder.write("outer.alg", format!("begin {litter}; encapsulate(80000, \"broken\", \"\") end"));
    assert_eq!(folder.b6700(&["run", "outer.alg", "--inner-os", "broken", "--memory", "131072"]).ok(), "0\n");
}

#[test]
fn microcode_is_loaded_only_if_the_microstore_is_lent_and_never_over_the_firmware() {
    let run = |options: &[&str]| Folder::new().b6700(&[&["run", "p1"], options].concat());
    let message = run(&["--encapsulate", "2"]).failed(1);
    assert!(
        message.starts_with("the encapsulated MCP tried to load microcode") && message.contains("--lend-microstore"),
        "{message}"
    );
    assert_eq!(run(&["--encapsulate", "2", "--lend-microstore"]).ok(), run(&[]).ok());

    let folder = with_broken_mcp("DEXI; WMIC(0, 0)");
    let outcome = folder.b6700(&["run", "man-or-boy", "--os", "broken", "--encapsulate", "1", "--lend-microstore"]);
    assert!(outcome.failed(1).contains("outside the microstore that it was lent"));
}

#[test]
fn the_operator_starts_talks_to_lists_and_ends_machines() {
    let lines = "machines\nen &\nen 40000 on second &\nwait\nax 1 run man-or-boy\nwait\nax 2 memory\nwait\nmachines\n\
                 run man-or-boy\nds 1\nax 2 bye\nwait\nmachines\n";
    let outcome = sitting(&Folder::new(), &[], lines);
    let shown = [
        "#No machine is encapsulated...",
        "#1 BOJ mcp",
        "[1] 1 0 -2 0 1 0 1 -1 -10 -30 -67",
        "[2] 40000 words of memory",
        "1 131072 idle mcp on machine-1.pack",
        "2 40000 idle mcp on second",
        "1 0 -2 0 1 0 1 -1 -10 -30 -67",
        "#1 DS-ED mcp",
        "[2] #The MCP has shut down.",
        "#2 EOJ mcp",
        "#No machine is encapsulated...",
    ];
    assert_has_lines(&outcome.stdout, shown);
}

#[test]
fn a_machine_starts_machines_and_its_pack_is_a_file_that_outlasts_it() {
    let folder = Folder::new();
    folder.b6700(&["disk", "new", "my.pack"]).ok();
    let lines = "en 200000 on outer &\nax 1 en on inner\nax 1 make p\nax 1 1 begin outinteger(1, 6 * 7) end\nax 1 save\nwait\nds 1\n";
    assert_has_lines(
        &sitting(&folder, &["--disk", "my.pack"], lines).stdout,
        ["[1] #Work file p.alg: 1 line, saved.", "#1 DS-ED mcp"],
    );
    let again =
        sitting(&folder, &["--disk", "my.pack"], "en 200000 on outer\nen on inner\nrun p\nbye\nbye\nfiles\n").ok();
    assert_has_lines(&again, ["42", "#1 EOJ mcp", "#1 EOJ mcp", "... outer"]);
}

#[test]
fn bad_requests_for_a_machine_are_refused() {
    let lines = "en 100\nen 999999999\nen nonsuch\nen 40000 on\nen on one &\nwait\nen on ONE\nen on a/b\nmachines\n";
    let outcome = sitting(&Folder::new(), &[], lines);
    let shown = [
        "#A machine has at least...",
        "#There is no room...",
        "#There is no system nonsuch...",
        "#Type it as...",
        "#3 DS-ED mcp",
    ];
    assert_has_lines(&outcome.stdout, shown);
    assert_has_lines(&outcome.stderr, ["file in use", "invalid file name"]);

    for (call, cause) in [
        ("5, \"\", \"\"", "invalid operand"),
        ("2000000, \"\", \"\"", "out of memory"),
        ("40000, \"x\", \"\"", "no such system"),
    ] {
        let message = run_algol(&format!("begin encapsulate({call}) end"), &[], "").failed(1);
        assert!(message.starts_with(&format!("{cause} at test.alg:1")), "{message}");
    }
}

#[test]
fn traces_and_profiles_follow_the_innermost_machine() {
    let folder = Folder::with(&[(
        "p.alg",
        "begin integer i, sum;\nfor i := 1, 2, 3 do\nbegin sum := sum + i; outinteger(1, sum) end\nend",
    )]);
    let study = |command, options: [&str; 2]| folder.b6700(&[&[command, "p.alg"], &options[..]].concat()).stdout;
    let memory = b6700_os::dedicated_memory(1 << 20).and_then(b6700_os::dedicated_memory).unwrap().to_string();
    let real = study("trace", ["--memory", &memory]);
    assert!(real.contains("sum"));
    assert_eq!(study("trace", ["--encapsulate", "2"]), real);
    let profile = study("profile", ["--encapsulate", "2"]);
    let operators = |profile: &str| {
        profile.lines().find(|line| line.starts_with("operators"))?.split_whitespace().nth(1).map(str::to_owned)
    };
    assert_eq!(operators(&profile), operators(&study("profile", ["--memory", &memory])));
    assert_has_lines(&profile, ["startTransfer (mcp/kernel/units.alg:..."]);
}

#[test]
fn the_manuals_sitting_is_true() {
    let shown = &blocks(&repository("docs/encapsulation.md"), "sitting")[0];
    let typed: String = shown.split_inclusive('\n').filter_map(|line| line.strip_prefix("> ")).collect();
    assert_has_lines(&sit(&Folder::new(), &[], typed), shown.lines());
}

#[test]
fn a_jobs_machine_overlays_its_arrays_and_compiles_what_its_programs_include() {
    let lines = "en 40000\nmake fill\n1 for i := 1 step 1 until 100 do a[i, 400] := i;\nsave\nmake p\n\
                 1 begin integer array a[1:100, 1:400]; integer i, sum; include \"fill.alg\";\n\
                 2 for i := 1 step 1 until 100 do sum := sum + a[i, 400]; outinteger(1, total) end\nrun\n\
                 fix /total/sum/\nrun\n";
    let outcome = sitting(&Folder::new(), &["--discard-files"], lines);
    assert_has_lines(&outcome.ok(), ["undeclared identifier at p.alg:2:...", "5050"]);
}
