//! Simula in trace tables, profiles and pictures.

use serde_json::Value;

use crate::common::Folder;
use crate::transcripts::assert_has_lines;

/// The example of section 7 of Wolber's paper, and then a text that would be markup if it were not escaped.
const FOO: &str = "begin
  class Foo; begin integer data, data2; text t; ref(Foo) array others(1:1);
    procedure meth(x); integer x; data := x * 2;
  end;
  ref(Foo) f;
  f :- new Foo;
  f.meth(4);
  f.t :- \"<b>&\"; f.others(1) :- f;
  f :- none;
  outtext(\"done\"); outimage
end";
const WALKER: &str = "begin
  class Walker; begin
    procedure walk(k); integer k; begin integer seen; seen := 1; detach; seen := 2 end;
    walk(5)
  end;
  procedure deeper(w); ref(Walker) w; call(w);
  deeper(new Walker); outtext(\"done\"); outimage
end";

fn json(source: &str, command: &str) -> Value {
    let text = Folder::with(&[("test.sim", source)]).b6700(&[command, "test.sim", "--format", "json"]).ok();
    serde_json::from_str(&text).unwrap()
}

/// Each row of a region as `group: name: values`.
fn rows(table: &Value, region: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let of_group = |group: &Value| {
        let values = |row: &Value| row["values"].as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ");
        let rows = group["rows"].as_array().unwrap().iter();
        rows.map(|row| format!("{}: {}: {}", text(&group["title"]), text(&row["name"]), values(row)))
            .collect::<Vec<_>>()
    };
    table[region].as_array().unwrap().iter().flat_map(of_group).collect()
}

#[test]
fn the_papers_object_gives_its_table() {
    let table = json(FOO, "trace");
    let address = table["heap"][0]["rows"][0]["address"].to_string();
    let masked = |region| rows(&table, region).iter().map(|row| row.replace(&address, "N")).collect::<Vec<_>>();
    assert_eq!(masked("stack"), ["test: f: ^N none", "meth: this: ^N", "meth: x: 4"]);
    assert_eq!(
        masked("heap"),
        [
            "Foo at N: class: Foo",
            "Foo at N: data: 8",
            "Foo at N: data2: ",
            "Foo at N: t: \"<b>&\"",
            "Foo at N: (garbage): by line 10",
            "array others of Foo at N: others[1]: ^N"
        ]
    );
}

#[test]
fn a_call_that_is_detached_and_comes_back_deeper_is_one_activation() {
    let stack = rows(&json(WALKER, "trace"), "stack");
    assert_eq!(stack[1..3], ["walk: k: 5", "walk: seen: 1 2"]);
    assert_eq!(stack.len(), 4, "{stack:?}");

    let folder = Folder::with(&[("test.sim", WALKER)]);
    folder.b6700(&["profile", "test.sim", "--top", "1000", "-o", "profile.txt"]).ok();
    let profile = folder.read("profile.txt");
    assert!(!profile.contains("<library>"), "{profile}");
    for name in ["walk (test.sim:3)", "Walker (test.sim:2)"] {
        let row = profile.lines().find(|line| line.contains(name)).unwrap();
        assert_eq!(row.split_whitespace().nth_back(1), Some("1"), "{row}");
    }
}

#[test]
fn the_picture_of_objects_has_layers_arrows_and_escaped_texts() {
    let program = "begin
      class A; begin ref(A) next; text t; end;
      A class B; begin integer n; end;
      ref(A) p;
      p :- new B; p :- new B; p.next :- p; p.t :- \"<b>&\";
      outimage
    end";
    let folder = Folder::with(&[("test.sim", program)]);
    folder.b6700_given(&["debug", "test.sim", "--script", "-"], "until 6\npicture objects p.svg").ok();
    let svg = folder.read("p.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()).collect();
    assert_has_lines(&texts.join("\n"), ["p: B at ...", "[A]", "t: \"<b>&\"", "[B]", "n: 0", "B at ..., garbage"]);
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("polygon")).count(), 2);
}

#[test]
fn eighty_thousand_objects_are_counted_and_abridged() {
    let program = "begin class Cell(next); ref(Cell) next;; ref(Cell) list; integer i;
      for i := 1 step 1 until 80000 do list :- new Cell(list);
      outimage
    end";
    let folder = Folder::with(&[("test.sim", program)]);
    let script = "until 3\nheap 2\ncoroutines\npicture objects p.svg";
    let shown = folder.b6700_given(&["debug", "test.sim", "--script", "-"], script).ok();
    assert_has_lines(&shown, ["80,000 objects in ... words:", "... 79,998 more ..."]);
    assert!(folder.read("p.svg").contains("79,976 more objects"));
}
