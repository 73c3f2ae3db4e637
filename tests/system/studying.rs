//! `trace`, `profile` and the pictures.

use serde_json::Value;

use crate::common::{Folder, Outcome};

/// The examples of sections 2 and 3 of Wolber's paper.
const BY_VALUE: &str = "begin
  integer procedure fop(x, y); value x, y; integer x, y;
  begin integer z; x := x + 1; z := x; y := 5 + z; fop := y end;
  integer x;
  x := 9; x := fop(x, 9)
end";
const BY_REFERENCE: &str = "begin
  integer procedure fuma(x, y); value x; integer x, y;
  begin integer z; x := x + 1; z := x + y; y := x + z; fuma := z end;
  integer a, b;
  a := 9; b := fuma(7, a)
end";
const ARRAYS: &str = "begin
  integer array a[1:2, -1:1]; array long[0:99999]; Boolean flag; integer i;
  procedure set(v, row); integer v; array row;
  begin v := 4.6; row[70000] := 0.5 end;
  for i := 1, 2 do a[i, i - 1] := 10 * i;
  set(a[1, 0], long);
  flag := true; ininteger(0, a[2, -1])
end";
/// Text that would be markup, or a formula, if it were not escaped.
const HOSTILE: &str = "begin
  procedure p(x, s); Boolean x; string s; begin outstring(1, s); if x then end;
  p(1<2 and 3>2, \"<script>&\\\"]]>|*\")
end";

fn on(source: &str, command: &str, options: &[&str]) -> Outcome {
    Folder::with(&[("test.alg", source)]).b6700_given(&[&[command, "test.alg"], options].concat(), "7")
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Each row as `name: values`, with every address that a value points at replaced by the name of the row there.
fn rows(source: &str, options: &[&str]) -> Vec<String> {
    let table = json(&on(source, "trace", &[&["--format", "json"], options].concat()).ok());
    let groups = ["stack", "heap"].into_iter().flat_map(|region| table[region].as_array().unwrap());
    let rows: Vec<_> = groups.flat_map(|group| group["rows"].as_array().unwrap()).collect();
    let value = |value: &Value| {
        let text = value.as_str().unwrap();
        let target = rows.iter().find(|row| text.starts_with(&format!("^{} ", row["address"])));
        target.map_or(text.to_owned(), |row| format!("^{}", row["name"].as_str().unwrap()))
    };
    let values = |row: &Value| row["values"].as_array().unwrap().iter().map(value).collect::<Vec<_>>().join(" ");
    rows.iter().map(|row| format!("{}: {}", row["name"].as_str().unwrap(), values(row))).collect()
}

#[test]
fn the_papers_examples_give_its_tables() {
    // The paper leaves out the 9 that y is given by the call.
    assert_eq!(rows(BY_VALUE, &[]), ["x: 9 15", "x: 9 10", "y: 9 15", "result of fop: 15", "z: 10"]);
    assert_eq!(rows(BY_REFERENCE, &[]), ["a: 9 25", "b: 17", "x: 7 8", "y^: ^a", "result of fuma: 17", "z: 17"]);
}

#[test]
fn elements_are_on_the_heap_however_they_are_assigned() {
    let wanted = ["flag: true", "a[1, 0]: 10 5", "a[2, -1]: 7", "a[2, 1]: 20", "long[70000]: 0.5"];
    assert_eq!(rows(ARRAYS, &["--variable", "a,long,flag"]), wanted);
    assert_eq!(rows(ARRAYS, &["--lines", "5"]), ["i: 1 2", "a[1, 0]: 10", "a[2, 1]: 20"]);
    assert_eq!(rows(BY_REFERENCE, &["--procedure", "fuma", "--variable", "z"]), ["z: 17"]);
}

#[test]
fn a_name_that_matches_nothing_is_refused_before_any_file_is_written() {
    let folder = Folder::with(&[("test.alg", ARRAYS), ("table", "yesterday's")]);
    let message = folder.b6700(&["trace", "test.alg", "--variable", "flog", "-o", "table"]).failed(2);
    assert!(message.contains("did you mean `flag`?"));
    assert_eq!(folder.read("table"), "yesterday's");
}

#[test]
fn a_decks_lists_are_not_activations_but_a_procedure_that_looks_like_one_is() {
    let deck = "BEGIN FILE OUT PR 1 (2, 15);
      INTEGER I, J; FORMAT F(2I5); LIST L(I, J);
      I := 3; WRITE(PR, F, L); WRITE(PR, F, FOR J := 1, 2 DO J + I)
    END.";
    assert_eq!(rows(deck, &[]), ["I: 3", "J: 1 2"]);
    let lookalike = "begin procedure list(edit); procedure edit; edit; procedure p; ; list(p) end";
    assert!(rows(lookalike, &[])[0].starts_with("edit^: "));
}

#[test]
fn a_childs_assignments_appear_in_its_parents_row() {
    let program = "begin integer n; task t; procedure add; n := n + 1; n := 5; process add [t]; join(t) end";
    assert_eq!(rows(program, &["--variable", "n"]), ["n: 5 6"]);
}

#[test]
fn a_worksheet_has_a_blank_for_each_value_of_its_key() {
    let folder = Folder::with(&[("test.alg", BY_VALUE)]);
    let sheet = folder.b6700(&["trace", "test.alg", "--worksheet", "--key", "key.txt"]).ok();
    assert_eq!(folder.read("key.txt"), folder.b6700(&["trace", "test.alg"]).ok());
    assert_eq!(sheet.matches("____").count(), 8 + 2 * 2, "the values, and two links for each activation");
    assert!(
        sheet.lines().filter_map(|line| line.split_once('|')).all(|(_, values)| !values.contains(char::is_numeric))
    );
}

#[test]
fn an_endless_run_is_cut_at_a_limit_that_the_output_names() {
    let endless = "begin integer i; while true do i := i + 1 end";
    for format in ["text", "markdown", "csv", "html", "page", "vcd"] {
        assert!(on(endless, "trace", &["--format", format, "--limit", "25"]).ok().contains("limit of 25"), "{format}");
    }
    assert!(on(endless, "trace", &[]).ok().contains("limit of 10000 values"));
    let events = on(endless, "trace", &["--events", "operators", "--limit", "25"]).ok();
    assert_eq!((events.lines().count(), json(events.lines().last().unwrap())["cut_at"].as_u64()), (26, Some(25)));
}

#[test]
fn a_page_has_300_statements_each_with_a_link_to_the_next() {
    // The program's `end` is a step too.
    let page_of = |statements: usize| {
        let program = format!("begin integer i;\n{}end", "i := 1;\n".repeat(statements - 1));
        on(&program, "trace", &["--format", "page"]).ok()
    };
    let page = page_of(300);
    assert!(page.contains("step 301 of 301</nav><p>The run is over."));
    assert!((2..=301).all(|step| page.contains(&format!("<a href=\"#step{step}\">next</a>"))));
    assert!(page_of(301).contains("step 301 of 301</nav><p>The run was cut off at the limit of 300 statements."));
}

#[test]
fn a_flame_graph_of_no_cycles_does_not_hide_why_the_run_ended() {
    let outcome = on(BY_VALUE, "profile", &["--format", "flame", "--max-cycles", "0"]);
    assert!(outcome.stdout.contains("</svg>"), "{outcome}");
    assert!(outcome.failed(4).starts_with("cycle limit"));
}

#[test]
fn a_run_that_faults_still_has_its_table() {
    let outcome = on("begin integer i; i := 3; i := i div 0 end", "trace", &[]);
    assert!(outcome.stdout.contains("| 3\n"), "{outcome}");
    assert!(outcome.failed(1).starts_with("divide by zero"));
}

#[test]
fn names_and_strings_stay_text() {
    let folder =
        Folder::with(&[("=cmd.alg", HOSTILE), ("draw", "until p\npicture stack a.svg\npicture contours b.svg")]);
    let trace =
        |format| folder.b6700(&["trace", "=cmd.alg", "--format", format, "-o", "out"]).ok() + &folder.read("out");
    for format in ["html", "page"] {
        trace(format);
        assert!(!folder.read("out").contains("<script") && folder.read("out").contains("&lt;script&gt;&amp;"));
    }
    assert!(trace("markdown").contains("1\\<2 and 3\\>2"));
    trace("json");
    assert_eq!(json(&folder.read("out"))["output"], "<script>&\"]]>|*");
    folder.write("=cmd.alg", BY_VALUE);
    assert!(trace("csv").contains("stack,'=cmd,"));

    folder.write("=cmd.alg", HOSTILE);
    folder.b6700(&["debug", "=cmd.alg", "--script", "draw"]).ok();
    folder.b6700(&["profile", "=cmd.alg", "--format", "flame", "-o", "c.svg"]).ok();
    for name in ["a.svg", "b.svg", "c.svg"] {
        let (text, options) = (folder.read(name), roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() });
        let document = roxmltree::Document::parse_with_options(&text, options).unwrap();
        assert!(
            document.descendants().any(|node| node.text().is_some_and(|text| text.contains("1<2 and 3>2"))),
            "{name}"
        );
    }
}

#[test]
fn a_page_keeps_the_blank_line_that_a_program_begins_with() {
    for format in ["html", "page"] {
        let page = on("begin outstring(1, \"\\nsecond\") end", "trace", &["--format", format]).ok();
        assert!(page.contains("<pre>\n\nsecond</pre>"), "{format}");
    }
}

#[test]
fn a_files_name_is_not_taken_for_the_syntax_of_a_flame_graph() {
    let cases = [("lab 1", "lab_1"), ("# a;b", "#_a,b"), ("odd\u{FFFF}", "odd\u{FFFD}")];
    let names = cases.map(|(name, _)| format!("{name}.alg"));
    let folder = Folder::with(&names.each_ref().map(|name| (name.as_str(), BY_VALUE)));
    let svg = folder.b6700(&["profile", &names[0], &names[1], &names[2], "--format", "flame"]).ok();
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&svg, options).unwrap();
    for (_, frame) in cases {
        let is_its_box = |text: &str| text.starts_with(&format!("{frame} ("));
        assert!(document.descendants().any(|node| node.text().is_some_and(is_its_box)), "{frame}");
    }
}

#[test]
fn events_follow_the_run() {
    let events = |kind| on(BY_VALUE, "trace", &["--events", kind]).ok().lines().map(json).collect::<Vec<_>>();
    let lines: Vec<_> = events("lines").iter().map(|event| event["line"].as_u64().unwrap()).collect();
    assert_eq!(lines[..6], [5, 5, 3, 3, 3, 3]);
    let (operators, microwords) = (events("operators"), events("microwords"));
    assert_eq!(operators.iter().filter(|event| event["operator"] == "ADD").count(), 2);
    let dispatches = microwords.iter().filter(|event| event["microaddress"] == 0);
    assert!(dispatches.map(|event| &event["cycle"]).eq(operators.iter().map(|event| &event["cycle"])));
}

#[test]
fn a_waveform_has_each_microword_for_its_whole_time_and_is_unknown_in_the_mcp() {
    use vcd::Command::{Begin, ChangeVector, Timestamp};
    use vcd::SimulationCommand::{Dumpoff, Dumpon, Dumpvars};

    let commands_of = |options: &[&str]| {
        let dump = on(BY_VALUE, "trace", &[&["--format", "vcd"], options].concat()).ok();
        let mut parser = vcd::Parser::new(dump.as_bytes());
        let b = parser.parse_header().unwrap().find_var(&["b6700", "B"]).unwrap().code;
        (b, parser.map(Result::unwrap).collect::<Vec<_>>())
    };
    let (b, commands) = commands_of(&[]);
    let (mut times, mut section, mut value) = (Vec::new(), None, String::new());
    for moment in commands.chunk_by(|_, next| !matches!(next, Timestamp(_))) {
        let Timestamp(time) = moment[0] else { panic!("a value before any time") };
        for command in moment {
            match (command, section) {
                (&Begin(next @ Dumpvars), None)
                | (&Begin(next @ Dumpoff), Some(Dumpvars | Dumpon))
                | (&Begin(next @ Dumpon), Some(Dumpoff)) => section = Some(next),
                (Begin(_), _) => panic!("{command:?} after {section:?}"),
                (ChangeVector(code, bits), _) if *code == b => value = bits.to_string(),
                _ => {}
            }
        }
        assert_eq!(value == "x", section.unwrap() == Dumpoff);
        times.extend((value != "x").then_some(time));
    }
    let microwords = on(BY_VALUE, "trace", &["--events", "microwords"]).ok();
    let starts: Vec<_> = microwords.lines().map(|line| json(line)["cycle"].as_u64().unwrap() * 200).collect();
    assert_eq!(times, starts);
    assert!(
        commands.iter().any(|one| matches!(one, ChangeVector(code, bits) if *code == b && bits.to_string() == "1111"))
    );
    assert!(commands_of(&["--limit", "1"]).1.contains(&Timestamp(starts[1])));
}

#[test]
fn task_switches_cover_the_run_without_a_gap() {
    let folder = Folder::new();
    folder.b6700(&["trace", "figure-3", "--format", "chrome", "-o", "turns.json", "--stats", "stats.json"]).ok();
    let trace = json(&folder.read("turns.json"));
    let turns = trace["traceEvents"].as_array().unwrap();
    let end = |turn: &Value| turn["args"]["cycle"].as_u64().unwrap() + turn["args"]["cycles"].as_u64().unwrap();
    assert!(turns.windows(2).all(|pair| pair[1]["args"]["cycle"] == end(&pair[0])));
    assert_eq!(folder.stats()["cycles"], end(turns.last().unwrap()));
    assert!(turns.iter().filter(|turn| turn["name"] == "subtask").count() >= 6);
}

#[test]
fn the_parts_of_a_profile_sum_to_the_run_and_watching_changes_nothing() {
    for (program, limit) in [("figure-3", "1000000000"), ("man-or-boy", "700001")] {
        let folder = Folder::new();
        let with = |command: &[&str]| {
            folder.b6700(&[command, &[program, "--stats", "stats.json", "--max-cycles", limit]].concat());
            ["cycles", "operators", "digest", "status"].map(|key| folder.stats()[key].clone())
        };
        let stats = with(&["run"]);
        assert_eq!(with(&["profile", "--format", "json", "-o", "profile"]), stats);
        let (profile, cycles) = (json(&folder.read("profile")), stats[0].as_u64().unwrap());
        let number = |value: &Value| value.as_u64().unwrap();
        for by in ["procedures", "lines", "operators", "microroutines", "nest_levels"] {
            let sum = |whose| profile[by].as_object().unwrap().values().map(|cost| number(&cost[whose])).sum::<u64>();
            assert_eq!(
                (sum("program"), sum("program") + sum("mcp")),
                (number(&profile["program"]["cycles"]), cycles),
                "{by}"
            );
        }
        with(&["profile", "--format", "folded", "-o", "folded"]);
        let folded = folder.read("folded");
        assert_eq!(
            folded.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum::<u64>(),
            cycles
        );
    }
}

#[test]
fn a_profile_counts_calls_statements_and_display_updates() {
    let profile = json(&on(BY_VALUE, "profile", &["--format", "json"]).ok());
    assert_eq!(profile["procedures"]["fop (test.alg:2)"]["count"], 1);
    assert_eq!(profile["lines"]["test.alg:3"]["count"], 4);
    // Entering fop, the presence interrupt for its code, returning from it, and leaving the program.
    assert_eq!(profile["program"]["display_updates"], 4);
    assert_eq!(profile["inclusive"]["test (test.alg:1)"].as_u64().map(|cycles| cycles > 100), Some(true));
}

#[test]
fn a_profile_tells_the_levels_of_a_nest_apart() {
    let folder = Folder::new();
    folder.b6700(&["profile", "p0", "--format", "json", "-o", "profile"]).ok();
    let levels = &json(&folder.read("profile"))["nest_levels"];
    // The same procedure runs twice on one interpreter, and once on two.
    assert!(levels["2"]["program"].as_u64() > levels["1"]["program"].as_u64() && levels["3"].is_null(), "{levels}");
}

/// Each row of a table ends with the figures that a run prints, in order.
#[test]
fn the_costs_of_environments_are_as_the_manual_gives_them() {
    let figures = |arguments: &[&str]| -> Vec<Vec<f64>> {
        let numbers = |line: &str| line.split_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<_>>();
        let folder = Folder::new();
        folder.copy("docs/lessons/03-display", ".");
        folder.b6700(arguments).ok().lines().map(numbers).filter(|numbers| !numbers.is_empty()).collect()
    };
    let (display, chain) =
        (figures(&["run", "costs.alg"]), figures(&["run", "costs.alg", "--microcode", "static-chain.mc"]));
    let algol = display.iter().zip(&chain).map(|(display, chain)| vec![display[0], chain[0]]);
    let [linked, flat] = ["linked", "flat"].map(|how| figures(&["run", "environments", "--closures", how]));
    // A row with one figure compares the compiler's closures, and one with two an interpreter's environments.
    let scheme = linked
        .into_iter()
        .zip(flat)
        .map(|(linked, flat)| if linked.len() == 1 { vec![linked[0], flat[0]] } else { linked });
    let measured: Vec<_> = algol.chain(scheme).collect();

    let page = crate::common::text_of(crate::common::repository("docs/environments.md"));
    let row = |line: &str| line.split('|').filter_map(|cell| cell.trim().replace(',', "").parse().ok()).collect();
    let shown: Vec<Vec<f64>> = page.lines().map(row).filter(|row: &Vec<_>| !row.is_empty()).collect();
    assert_eq!(shown.len(), measured.len());
    let pairs = shown.iter().flatten().zip(measured.iter().flatten());
    assert!(pairs.into_iter().all(|(shown, measured)| (shown - measured).abs() <= 0.1 * measured), "{measured:?}");
}

#[test]
fn a_short_programs_procedures_are_listed_although_booting_takes_longer() {
    let report = on(BY_VALUE, "profile", &["--top", "4"]).ok();
    assert!(report.contains("fop (test.alg:2)") && report.contains(" others)"), "{report}");
}

#[test]
fn a_double_that_the_host_cannot_hold_is_traced_and_printed() {
    let folder = Folder::with(&[("p.alg", "begin double array a[1:1];\n a[1] := 1.5@@400;\n outstring(1, \"\") end")]);
    let table = folder.b6700(&["trace", "p.alg"]).ok();
    let printed = folder.b6700_given(&["debug", "p.alg", "--script", "-"], "until 3\nprint a[1]").ok();
    assert!(table.contains("| 1.5e400") && printed.contains("a[1] = 1.5e400"), "{table}{printed}");
}
