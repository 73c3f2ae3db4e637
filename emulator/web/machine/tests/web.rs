//! The browser's calls, made natively. The tests of the page itself are in `../../tests/`.

use std::fs;
use std::path::Path;

use b6700_microcode::Firmware;
use b6700_web::{Analysis, Session, check_exercise, operator_copy};
use serde_json::{Value, json};

fn project(files: &[(&str, &str)], microcode: &[&str]) -> String {
    let sources: Value = files.iter().map(|(name, text)| json!({ "name": name, "text": text })).collect();
    json!({ "files": sources, "main": files[0].0, "microcode": microcode, "input": "" }).to_string()
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn output_of(project: &str) -> Value {
    let mut session = Session::new(project).unwrap_or_else(|error| panic!("{error}"));
    session.execute("continue").unwrap();
    while session.advance(u32::MAX).is_none() {}
    let wanted = json!({ "stack": false, "stackPage": 0, "code": false, "microcode": false, "dataPath": false });
    parsed(&session.scene(&wanted.to_string()).unwrap())["console"].take()
}

#[test]
fn a_copy_of_any_operator_assembles_and_changes_no_answer() {
    let program = ("p.alg", include_str!("../../../../os/programs/man-or-boy.alg"));
    let wanted = output_of(&project(&[program], &[]));
    assert!(wanted[0]["text"].as_str().unwrap().contains("-67"));
    for operator in Firmware::standard().operators() {
        let copy = operator_copy(&operator.name).unwrap_or_else(|| panic!("no copy of {}", operator.name));
        assert_eq!(output_of(&project(&[program, ("copy.mc", &copy)], &["copy.mc"])), wanted, "{copy}");
    }
}

#[test]
fn a_name_is_described_by_the_declaration_that_is_in_scope() {
    let text = "begin comment π;\n  real procedure f(n); value n; real n;\n    f := n;\n  integer n;\n  n := f(1);\n  outinteger(1, n)\nend";
    let analysis = Analysis::new(&project(&[("p.alg", text)], &[]), "p.alg").unwrap();
    let described = |name: &str, context: &str| {
        let offset = text[..text.find(context).unwrap()].encode_utf16().count();
        let meaning = parsed(&analysis.describe(name, offset).unwrap());
        format!("{} {}", &meaning["couple"].as_str().unwrap()[..2], meaning["kind"].as_str().unwrap())
    };
    assert_eq!(described("n", "n); value"), "[3 real parameter, called by value");
    assert_eq!(described("n", "n;\n  integer"), "[3 real parameter, called by value");
    assert_eq!(described("n", "n;\n  n :="), "[2 integer variable");
    assert_eq!(described("f", "f(1)"), "[2 real procedure f(n)");
    assert!(described("outinteger", "outinteger").starts_with("[1 procedure (integer"));
}

#[test]
fn an_error_is_placed_in_the_units_that_javascript_counts() {
    let text = "begin comment 😀; missing := 1 end";
    let problems = parsed(&Analysis::new(&project(&[("p.alg", text)], &[]), "p.alg").unwrap().problems());
    assert_eq!((&problems[0]["from"], &problems[0]["to"]), (&json!(18), &json!(25)));
}

#[test]
fn each_lesson_fails_its_exercise_and_passes_its_solution() {
    let lessons = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/lessons");
    let mut checked = 0;
    for lesson in fs::read_dir(lessons).unwrap().map(|entry| entry.unwrap().path()) {
        let files = fs::read_dir(&lesson).unwrap().map(|entry| entry.unwrap()).filter(|entry| entry.path().is_file());
        let files: Vec<_> = files
            .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap()))
            .collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let Some((solution, _)) = files.iter().find(|(name, _)| name.starts_with("solution.")) else { continue };
        let spec = fs::read_to_string(lesson.join("spec.toml")).unwrap();
        let problems = |submission: &str| -> Vec<Value> {
            let verdicts = parsed(&check_exercise(&project(&files, &[]), &spec, submission).unwrap());
            verdicts.as_array().unwrap().iter().filter(|one| !one["problem"].is_null()).cloned().collect()
        };
        assert_eq!(problems(solution), Vec::<Value>::new(), "{}", lesson.display());
        assert!(!problems(&solution.replace("solution", "exercise")).is_empty(), "{}", lesson.display());
        checked += 1;
    }
    assert!(checked >= 8);
}

#[test]
fn the_scene_has_the_tower_of_machines_and_shows_the_one_that_is_chosen() {
    let mut contents = parsed(&project(&[("p.alg", "begin outinteger(1, 7) end")], &[]));
    contents["encapsulate"] = json!(2);
    let mut session = Session::new(&contents.to_string()).unwrap();
    let mut after = |command| {
        session.execute(command).unwrap();
        while session.advance(u32::MAX).is_none() {}
        let wanted = json!({ "stack": true, "stackPage": 0, "code": true, "microcode": true, "dataPath": true });
        let scene = parsed(&session.scene(&wanted.to_string()).unwrap());
        let marked = |mark: &str| {
            scene["machines"].as_array().unwrap().iter().find(|one| one[mark] == true).unwrap()["id"].clone()
        };
        json!([marked("running"), marked("selected"), scene["routine"]])
    };
    assert_eq!(after("start"), json!(["1.1", "1.1", "p"]));
    assert_eq!(after("machine 1"), json!(["1.1", "1", "monitor"]));
}
