//! Races in the MCP round sleeping after an allocation.
//!
//! To take memory may drop the caller's own code, and the return then sleeps while that is read again. This is rare and
//! brief, so the tests use an MCP in which it always happens, and lasts long enough for a whole job to end.

use crate::common::Folder;
use crate::sittings::sit;

const FREE: &str = "begin outstring(1, \"free \"); outinteger(1, freememory); outstring(1, \"\\n\") end";

/// Types commands between two counts of free memory, which must agree, and gives what they printed.
fn with_code_always_dropped(program: &str, commands: &str) -> String {
    let folder = Folder::with(&[("free.alg", FREE), ("job.alg", program)]);
    folder.copy("os/mcp", "mcp");
    let (allocated, read) = ("allocate := area\n", "readIn(mom, systemPack, codeArea)");
    let dropping = format!("if kind = saveArea then overlayRange(firstArea, lastArea); {allocated}");
    folder.edit("mcp/kernel/areas.alg", allocated, &dropping);
    let slow_read = format!("begin awaitTime(if running < firstUserTask then 1 else 0.01); {read} end");
    folder.edit("mcp/kernel/presence.alg", read, &slow_read);

    let options = ["--engine", "step", "--os", "mcp", "free.alg", "job.alg"];
    let shown = sit(&folder, &options, format!("run free\n{commands}run free\n"));
    let counts: Vec<_> = shown.lines().filter(|line| line.starts_with("free ")).collect();
    assert!(counts.len() == 2 && counts[0] == counts[1], "{shown}");
    shown
}

#[test]
fn a_job_cannot_end_before_it_has_been_announced() {
    let shown = with_code_always_dropped("begin end", "run job\n");
    assert!(shown.contains("> run job\n#2 BOJ job\n#2 EOJ job\n"), "{shown}");
}

#[test]
fn a_job_that_ends_just_as_an_answer_is_stored_gives_its_memory_back() {
    let program = "begin integer free; delay(30); free := freememory; while freememory = free do delay(0.05) end";
    let shown = with_code_always_dropped(program, "run job &\nwait 31\nax 2 hello\nwait\n");
    assert!(shown.contains("> ax 2 hello\n#2 EOJ job\n"), "{shown}");
}

#[test]
fn a_deck_that_is_discontinued_just_as_it_passes_a_row_gives_its_memory_back() {
    let deck = "BEGIN FILE OUT LINE 1 (2, 15); ARRAY M[1:2, 1:2];
      PROCEDURE TAKE(A); ARRAY A[*]; ;
      PROCEDURE PASS; TAKE(M[1, *]);
      WHILE TRUE DO PASS
    END.";
    let shown = with_code_always_dropped(deck, "run job &\nwait 1\nds 2\n");
    assert!(shown.contains("in procedure PASS") && shown.contains("#2 DS-ED job\n"), "{shown}");
}

#[test]
fn resize_reads_in_no_code_while_it_exchanges_rows() {
    let program = "BEGIN ARRAY A[0:9]; A[3] := 5; RESIZE(A, 20, RETAIN); DISPLAY(STRING(A[3], *)) END.";
    let folder = Folder::with(&[("job.alg", program)]);
    folder.copy("os/mcp", "mcp");
    let read = "readIn(mom, systemPack, codeArea)";
    let overlay = "if unitUser[overlayDisk] = running then overlayRange(firstArea, lastArea)";
    folder.edit("mcp/kernel/presence.alg", read, &format!("begin {overlay}; {read} end"));
    assert_eq!(folder.b6700(&["run", "--os", "mcp", "job.alg"]).ok(), "5\n");
}
