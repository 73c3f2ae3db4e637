//! What the binary says about itself.

use crate::common::Folder;

fn commands() -> Vec<String> {
    let help = Folder::new().b6700(&["--help"]).ok();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.map(|line| line.split_whitespace().next().unwrap().to_owned());
    let names: Vec<_> = names.filter(|name| name != "help").collect();
    assert!(names.len() >= 12, "{help}");
    names
}

#[test]
fn every_command_has_an_example_a_completion_and_a_place_in_the_man_page() {
    let folder = Folder::new();
    let man = folder.b6700(&["man"]).ok();
    let scripts =
        ["bash", "zsh", "fish", "powershell", "elvish"].map(|shell| folder.b6700(&["completions", shell]).ok());
    for command in commands() {
        let help = folder.b6700(&[&command, "--help"]).ok();
        assert!(help.split_once("\nExample").unwrap().1.contains(&format!("b6700 {command}")), "{help}");
        assert!(man.contains(&command) && scripts.iter().all(|script| script.contains(&command)), "{command}");
    }
    assert!(man.contains("time\\-slice") && scripts.iter().all(|script| script.contains("time-slice")));
}

#[test]
fn the_version_is_the_packages() {
    assert_eq!(Folder::new().b6700(&["--version"]).ok(), format!("b6700 {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn help_explains_operators_system_calls_and_terms_as_the_debugger_does() {
    let folder = Folder::new();
    let cases = [
        ("DUPL", "Copies the top item."),
        ("mscw", "mark stack control word"),
        ("outreal", "outreal(integer channel, real x)"),
        ("static link", "the frame that declared"),
        ("EXIT", "An operator"),
        ("display", "D0 to D31"),
        ("operator", "In the operator's guide it is"),
        ("backt", "backtrace [N]"),
    ];
    let script: String = cases.iter().flat_map(|(name, _)| ["help ", name, "\n"]).collect();
    let in_debugger = folder.b6700_given(&["debug", "man-or-boy", "--script", "-"], script).ok();
    for (name, wanted) in cases {
        let said = folder.b6700(&["help", name]).ok();
        assert!(said.contains(wanted) && in_debugger.contains(&said), "{name}: {said}");
    }
    assert!(folder.b6700(&["help", "DUPLE"]).failed(2).contains("Did you mean `DUPL`?"));
    assert!(folder.b6700(&["help", "disk", "put"]).ok().contains("Usage: b6700 disk put"));

    folder.write("mine.mc", "operator IDLY (->)\n  \"Passes the time.\"\n  done\n");
    assert!(folder.b6700(&["help", "IDLY", "--microcode", "mine.mc"]).ok().contains("Passes the time."));
}
