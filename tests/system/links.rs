//! Both links of a frame are shown by name, on the screen and on paper, and what a student fills in is left blank.

use serde_json::Value;

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

/// `show` has no cells. It is declared in the first `walk`, and called by the second.
const CROSSED: &str = "begin
  procedure walk(depth, report); value depth; integer depth; procedure report;
  begin
    procedure show; outinteger(1, depth);
    if depth = 7001 then walk(7002, show) else report
  end;
  procedure nothing; ;
  walk(7001, nothing)
end";

fn folder() -> Folder {
    Folder::with(&[("main.alg", CROSSED)])
}

/// Each activation as `title: static link, dynamic link`.
fn links(folder: &Folder, program: &str, options: &[&str]) -> Vec<String> {
    let table = folder.b6700(&[&["trace", program, "--format", "json"], options].concat()).ok();
    let table: Value = serde_json::from_str(&table).unwrap();
    let line = |group: &Value| {
        let links: Vec<_> =
            group["links"].as_array().unwrap().iter().map(|row| row["values"][0].as_str().unwrap()).collect();
        format!("{}: {}", group["title"].as_str().unwrap(), links.join(", "))
    };
    table["stack"].as_array().unwrap().iter().map(line).collect()
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document.descendants().filter(roxmltree::Node::is_text).map(|node| node.text().unwrap().to_owned()).collect()
}

#[test]
fn a_table_has_every_activation_with_its_links() {
    let all = ["main: MCP, the task's base", "walk: main, main", "walk (2nd): main, walk", "show: walk, walk (2nd)"];
    assert_eq!(links(&folder(), "main.alg", &[]), all);
    assert_eq!(links(&folder(), "main.alg", &["--procedure", "show"]), all[3..]);
    assert_eq!(links(&folder(), "main.alg", &["--variable", "depth"]), ["walk: ", "walk (2nd): "]);
}

#[test]
fn a_resumed_object_is_still_the_caller() {
    let program = "begin procedure p; ; class C; begin detach; p end;
      ref(C) x; procedure deeper; call(x);
      x :- new C; deeper end";
    let links = links(&Folder::with(&[("main.sim", program)]), "main.sim", &["--procedure", "p"]);
    assert_has_lines(&links.join("\n"), ["p: main, C at ..."]);
}

#[test]
fn endless_calls_of_a_procedure_without_cells_meet_the_limit() {
    let folder = Folder::with(&[("main.alg", "begin procedure p; ; while true do p end")]);
    assert!(folder.b6700(&["trace", "main.alg", "--limit", "25"]).ok().contains("limit of 25"));
}

#[test]
fn a_worksheet_has_the_source_in_every_format_and_no_links() {
    for format in ["text", "markdown", "csv", "json", "html"] {
        let sheet = folder().b6700(&["trace", "main.alg", "--worksheet", "--format", format]).stdout;
        assert!(sheet.contains("procedure show; outinteger(1, depth);") && sheet.contains("dynamic link"), "{sheet}");
        assert!(!sheet.contains("task's base") && !sheet.contains("MCP"), "{sheet}");
    }
}

#[test]
fn the_debugger_names_both_links() {
    let script = "until show\nfinish\nfinish\nexamine [3,0]\nstack";
    let said = folder().b6700_given(&["debug", "main.alg", "--script", "-"], script).ok();
    let mscw = "... MSCW static link to main, dynamic link to walk (1st)";
    assert_has_lines(
        &said,
        [mscw, "... displacement ... the static link, to main", "... df ... the dynamic link, to walk (1st)", mscw],
    );
}

#[test]
fn a_blank_picture_has_the_boxes_of_the_filled_one_and_none_of_its_answers() {
    let folder = folder();
    for kind in ["stack", "contours", "cactus", "nest", "objects"] {
        let script = format!("until show\npicture {kind} filled.svg\npicture blank {kind} blank.svg");
        folder.b6700_given(&["debug", "main.alg", "--script", "-"], script).ok();
        let [filled, blank] = ["filled.svg", "blank.svg"].map(|name| folder.read(name));
        assert_eq!(filled.matches("<rect").count(), blank.matches("<rect").count(), "{kind}");
        assert!(blank.contains("____") && !blank.contains("<poly") && !filled.contains("____"), "{kind}");
        assert!(!texts(&blank).iter().any(|text| text.contains("7002") || text.contains("link to walk")), "{kind}");
        if matches!(kind, "stack" | "contours") {
            for link in ["static link to walk (1st)", "dynamic link to walk (1st)", "7002"] {
                assert!(texts(&filled).iter().any(|text| text.ends_with(link)), "{kind}: {link}");
            }
        }
    }
}
