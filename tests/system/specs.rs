//! What a spec can ask for beyond an output, and `handout`.

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

/// A program that reads `n` and then does this.
fn program(statements: &str) -> String {
    format!("begin integer n; ininteger(0, n);\n{statements} end")
}

fn account(folder: &Folder, submission: &str) -> String {
    folder.b6700(&["check", "spec.toml", submission]).stdout
}

#[test]
fn a_hidden_case_gives_away_neither_input_nor_answer_by_any_route() {
    let spec = "hint = 'Think.'\n[[case]]\nname = 'a'\nhidden = true\ninput = '7321'\noutput = '8642'\npoints = 0.25\n\
        script = 'next\tassert n = 5555'\n[[case]]\nname = 'b'\nhidden = true\ninput = '7321'\nfault = 'fault 8642'";
    let folder = Folder::with(&[("spec.toml", &spec.replace('\t', "\\n").replace('\'', "\""))]);
    let tries = [
        ("echoes.alg", "outinteger(1, n)"),
        ("faults.alg", "fault(\"saw\", n)"),
        ("loops.alg", "begin procedure p(m); value m; integer m; while true do; p(n) end"),
        ("script.alg", "outinteger(1, 8642)"),
    ];
    tries.iter().for_each(|(name, statements)| folder.write(name, program(statements)));
    folder.write("typo.alg", program("outinteger(1, m)"));
    let mut arguments = vec!["check", "spec.toml", "--json=m.json", "--reports=r", "--csv=m.csv", "typo.alg"];
    arguments.extend(tries.map(|(name, _)| name));
    let stdout = folder.b6700(&arguments).stdout;
    for text in [&stdout, &folder.read("m.json"), &folder.read("r/faults-alg.txt")] {
        let told = text.lines().filter(|line| !line.contains("\"cycles\""));
        assert!(!told.into_iter().any(|line| ["7321", "8642", "5555"].iter().any(|it| line.contains(it))), "{text}");
    }
    let wrong = "It gives the wrong result. This case is hidden.";
    assert_has_lines(
        &stdout,
        ["undeclared identifier at typo.alg:...", "echoes.alg: 0 of 1.25", wrong, "Hint: Think."],
    );

    let revealed = folder.b6700(&["check", "spec.toml", "echoes.alg", "--reveal", "--reports=r"]).stdout;
    assert!(revealed.contains("`7321` where `8642`") && !folder.read("r/echoes-alg.txt").contains("8642"));
}

#[test]
fn the_solution_answers_generated_cases_with_its_output_or_its_fault() {
    let spec = "solution = 's.alg'\n[[case]]\nname = 'r'\ngenerate = 5\ninput = '{-2..2}'\npoints = 0.1";
    let folder = Folder::with(&[("spec.toml", spec), ("s.alg", &program("outinteger(1, 12 div n)"))]);
    folder.write("same.alg", program("\n\noutinteger(1, 24 div (2 * n))"));
    folder.write("careful.alg", program("outinteger(1, if n = 0 then 0 else 12 div n)"));
    folder.write("constant.alg", program("outinteger(1, 12)"));
    assert_eq!(account(&folder, "same.alg"), "same.alg: 0.5 of 0.5\n");
    assert_has_lines(&account(&folder, "careful.alg"), ["careful.alg: 0.4 of 0.5", "...fault `divide by zero`.", "0"]);
    assert_has_lines(&account(&folder, "constant.alg"), ["constant.alg: 0.1 of 0.5"]);

    folder.write("s.alg", "begin oops end");
    assert!(folder.b6700(&["check", "spec.toml", "same.alg"]).failed(2).contains("The solution fails here."));
}

#[test]
fn operators_are_counted_in_the_programs_own_code_and_once_each() {
    let verdict = |limits: &str, code: &str| {
        let spec = format!("[[case]]\nname = 'a'\noutput = '4'\n{limits}");
        let code = format!("program p\nMKST; NAMC outinteger; ONE; {code}; ENTR\nend");
        account(&Folder::with(&[("spec.toml", &spec), ("a.asm", &code)]), "a.asm")
    };
    let (once, twice) = ("LT8 5; ONE; SUBT", "LT8 6; ONE; SUBT; ONE; SUBT");
    // The first ENTR finds the MCP's code absent, and is begun again.
    assert_eq!(verdict("operators.at_most = { SUBT = 1, ENTR = 1 }", once), "a.asm: 1 of 1\n");
    assert!(
        verdict("operators.at_most = { subt = 1 }", twice).contains("ran `subt` twice, and may do so at most once")
    );
    assert!(verdict("operators.at_least = { DUPL = 1 }", once).contains("ran `DUPL` 0 times, and must"));
    let only = "operators.only = ['MKST', 'NAMC', 'ONE', 'LT8', 'ENTR', 'EXIT']";
    assert_eq!(verdict(only, "LT8 4"), "a.asm: 1 of 1\n");
    assert!(verdict(only, once).contains("It ran `SUBT`, which this exercise does not allow."));
    let encapsulated = "options = ['--encapsulate', '1']\noperators.at_most = { SUBT = 1 }";
    assert!(verdict(encapsulated, twice).contains("ran `SUBT` twice"));

    let folder =
        Folder::with(&[("spec.toml", "[[case]]\nname = 'a'\noperators.at_most = { SUBTT = 1 }"), ("a.alg", "")]);
    assert!(folder.b6700(&["check", "spec.toml", "a.alg"]).failed(2).contains("Did you mean `SUBT`?"));
}

#[test]
fn a_procedures_budget_has_its_callees_and_nothing_around_it() {
    let sum = |body: &str, around: &str| {
        program(&format!(
            "begin integer i;
             integer procedure slow(m); value m; integer m; slow := if m = 0 then 0 else m + slow(m - 1);
             integer procedure sum(m); value m; integer m; sum := {body};
             {around}; outinteger(1, sum(n)) end"
        ))
    };
    let quick = "m * (m + 1) div 2";
    let spec = "solution = 's.alg'\n[[case]]\nname = 'a'\ninput = '50'\noutput = '1275'\n\
        budget = { procedure = 'sum', times_solution = 1 }\n\
        [[case]]\nname = 'b'\ninput = '3'\ncalls.at_most = { slow = 3 }\ncalls.at_least = { outinteger = 1 }";
    let folder = Folder::with(&[("spec.toml", spec), ("s.alg", &sum(quick, ""))]);
    folder.write("busy.alg", sum(quick, "for i := 1 step 1 until 5000 do"));
    folder.write("slow.alg", sum("slow(m)", ""));
    folder.write("renamed.alg", program(&format!("outinteger(1, {})", quick.replace('m', "n"))));
    assert_eq!(account(&folder, "busy.alg"), "busy.alg: 2 of 2\n");
    let slow =
        ["`sum` took ... cycles, and the budget is ...", "It called `slow` 4 times, and may do so at most 3 times."];
    assert_has_lines(&account(&folder, "slow.alg"), slow);
    assert_has_lines(&account(&folder, "renamed.alg"), ["renamed.alg: 1 of 2", "`sum` was never run."]);
}

#[test]
fn an_operators_budget_is_what_the_profile_charges_the_program_for_it() {
    let folder = Folder::new();
    folder.b6700(&["examples", "lab", "."]).ok();
    let profile = folder.b6700_given(&["profile", "try.alg", "--microcode=solution.mc", "--format=json"], "9 4").stdout;
    let cycles = serde_json::from_str::<serde_json::Value>(&profile).unwrap()["operators"]["DIST"]["program"].as_u64();
    let status = [cycles.unwrap(), cycles.unwrap() - 1].map(|most| {
        let budget = format!("budget = {{ operator = 'DIST', cycles = {most} }}");
        folder.write("spec.toml", format!("program = 'try.alg'\n[[case]]\nname = 'a'\ninput = '9 4'\n{budget}"));
        folder.b6700(&["check", "spec.toml", "solution.mc"]).status
    });
    assert_eq!(status, [0, 1]);
}

#[test]
fn a_translator_is_judged_by_running_what_it_prints() {
    let spec = r#"
        solution = "s.alg"
        prologue = "program p\ninteger a\nMKST; NAMC ininteger; ZERO; NAMC a; STFF; ENTR\nMKST; NAMC outinteger; ONE"
        epilogue = "ENTR\nend"
        [[case]]
        name = "a"
        generate = 2
        translate = "{2..99}"
        input = "{100..199}"
        operators.at_most = { MULT = 1 }"#;
    let printing = |before: &str, after: &str| {
        program(&format!("outstring(1, \"{before}\"); outinteger(1, n); outstring(1, \"{after}\")"))
    };
    let folder = Folder::with(&[("spec.toml", spec), ("s.alg", &printing("VALC a; LT8 ", "; MULT"))]);
    for (before, after, lines) in [
        ("LT8 ", "; VALC a; MULT", &["t.alg: 2 of 2"][..]),
        ("LT8 ", "; VALC a; ADD", &["It printed:", "LT8 ... ; VALC a; ADD", "Line 1 of the output has ..."]),
        ("LT8 ", "; VALC a; MULT; ONE; MULT", &["It ran `MULT` twice..."]),
        ("LOAD UP ", "", &["It was given:", "That does not assemble.", "... at printed.asm:5..."]),
        ("include \\\"spec.toml\\\" % ", "", &["That does not assemble.", "cannot include..."]),
    ] {
        folder.write("t.alg", printing(before, after));
        assert_has_lines(&account(&folder, "t.alg"), lines.iter().copied());
    }
}

fn lab() -> Folder {
    let folder = Folder::new();
    folder.b6700(&["examples", "lab", "."]).ok();
    folder
}

#[test]
fn a_handout_has_what_the_visible_cases_need_and_no_more() {
    let folder = lab();
    folder.write("parts/read.alg", "ininteger(0, a); ininteger(0, b);");
    folder.edit("try.alg", "ininteger(0, a); ininteger(0, b);", "include \"parts/read.alg\";");
    folder.write("secret.alg", "begin outinteger(1, DIST(1, 1)) end");
    folder.write("spec.toml", folder.read("spec.toml") + "program = \"secret.alg\"\n# A secret\n");
    folder.b6700(&["handout", "spec.toml", "out"]).ok();
    let names = std::fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: std::collections::BTreeSet<_> = names.map(|name| name.into_string().unwrap()).collect();
    assert_eq!(Vec::from_iter(names), ["README.md", "distance.mc", "parts", "spec.toml", "try.alg"]);
    let spec = folder.read("out/spec.toml");
    assert!(!["secret", "solution", "random"].iter().any(|word| spec.contains(word)), "{spec}");
    assert_has_lines(&folder.b6700(&["check", "out/spec.toml"]).stdout, ["out/distance.mc: 0 of 3"]);
    folder.write("out/distance.mc", folder.read("solution.mc"));
    folder.b6700(&["check", "out/spec.toml"]).ok();
}

#[test]
fn a_lab_that_is_unsound_or_would_leak_gets_no_handout() {
    for (old, new, status, why) in [
        ("\"69900\"\nbudget = { operator = \"DIST\", times_solution = 1.5 }", "\"1\"", 1, "should pass every case"),
        ("starter = \"distance.mc\"", "starter = \"solution.mc\"", 1, "starter solution.mc should fail a case"),
        ("[\"wrong.mc\"]", "[\"solution.mc\"]", 1, "wrong answer solution.mc should fail a case"),
        ("[\"wrong.mc\"]", "[\"broken.mc\"]", 1, "does not run"),
        ("[\"README.md\"]", "[\".\"]", 2, "would give away"),
        ("[\"README.md\"]", "[\"copy.txt\"]", 2, "a copy of the solution"),
        ("handout = [\"README.md\"]", "files = [\".\"]", 2, "would let any submission read solution.mc"),
        ("handout = [\"README.md\"]", "cycles = 18446744073709551615", 2, "which a handout cannot hold"),
        ("starter = \"distance.mc\"", "", 2, "needs the keys `starter` and `solution`"),
    ] {
        let folder = lab();
        folder.write("broken.mc", "nonsense");
        folder.write("copy.txt", folder.read("solution.mc").replace('\n', "\r\n"));
        folder.edit("spec.toml", old, new);
        let message = folder.b6700(&["handout", "spec.toml", "out"]).failed(status);
        assert!(message.contains(why) && !folder.path("out").exists(), "{message}");
    }
}

#[test]
fn a_lesson_is_copied_without_its_solutions_unless_they_are_asked_for() {
    let has_solutions = |options: &[&str]| {
        let folder = Folder::new();
        folder.b6700(&[&["examples", "lesson-2", "."], options].concat()).ok();
        let specs = folder.names().into_iter().filter(|name| name.ends_with(".toml"));
        let is_named = specs.into_iter().any(|spec| folder.read(&spec).contains("solution"));
        (folder.names().iter().any(|name| name.starts_with("solution")), is_named, folder.read("README.md"))
    };
    let (without, with) = (has_solutions(&[]), has_solutions(&["--solutions"]));
    assert_eq!([without.0, without.1, without.2.contains("## Solutions")], [false; 3]);
    assert!(with.0 && with.1);
}

#[test]
fn a_wrong_result_comes_with_the_compilers_warnings() {
    let slip = program("begin n := n + 1 end\n n := 2 * n;\n outinteger(1, n)");
    let folder = Folder::with(&[("spec.toml", "[[case]]\nname = 'a'\ninput = '1'\noutput = '4'"), ("slip.alg", &slip)]);
    let told = account(&folder, "slip.alg");
    assert!(told.contains("The compiler warned:") && told.contains("slip.alg:3"), "{told}");
}

#[test]
fn the_operators_of_a_languages_library_are_not_the_students() {
    let spec = "[[case]]\nname = 'a'\noutput = '42'\noperators.at_most = { IDIV = 0 }";
    let [plain, divides] = ["n", "n * 2 // 2"].map(|value| format!("begin integer n; n := 42; outint({value}, 0) end"));
    let folder = Folder::with(&[("spec.toml", spec), ("plain.sim", &plain), ("divides.sim", &divides)]);
    folder.b6700(&["check", "spec.toml", "plain.sim"]).ok();
    assert!(account(&folder, "divides.sim").contains("IDIV"));
}
