//! The dialect in which the MCP is written.

use b6700_microcode::code::Couple;
use b6700_microcode::operator::ValueType;
use b6700_object::ExportKind;
use insta::assert_snapshot;

use crate::listings::code;
use crate::{SYSTEM, accepted, compile_in};

const SAVEARRAY: &str = "word procedure savearray(length); value length; integer length;;";

#[test]
fn outer_declarations_are_exported_in_order_with_their_comments() {
    let text = "begin
           private word array stacks[0:last];
           comment What the hardware
                   calls;
           control procedure interrupt; report(count);
           private include \"kernel.alg\";
           define last = 9 #;
           % How many so far.
           integer count;
           procedure report(n); integer n; begin own integer calls; calls := n end;
           report(count + 1)
         end";
    let mcp = accepted(compile_in(&SYSTEM, text, &[("kernel.alg", SAVEARRAY)]));
    let exports: Vec<_> = mcp.exports().iter().map(|it| (&*it.name, it.private, &*it.description)).collect();
    assert_eq!(
        exports,
        [
            ("stacks", true, ""),
            ("interrupt", false, "What the hardware calls"),
            ("savearray", true, ""),
            ("count", false, "How many so far."),
            ("report", false, ""),
        ]
    );
    assert!(mcp.exports().iter().zip(2..).all(|(export, offset)| Some(export.couple) == Couple::new(1, offset)));
    assert_eq!(mcp.exports()[0].kind, ExportKind::Array(ValueType::Word));
}

#[test]
fn words_are_moved_without_being_looked_at() {
    let text = format!(
        "begin word array table[1:4]; word w; integer i; {SAVEARRAY}
           w := table; w[i] := name(i); table[2].[19:20] := i + 1; i := STAG(w, 0)
         end"
    );
    assert_snapshot!(code(&accepted(compile_in(&SYSTEM, &text, &[]))));
}

#[test]
fn what_the_dialect_cannot_do_is_explained() {
    let text = "begin
  array square[1:2, 1:2];
  procedure p(w, a); word w; array a; begin own array kept[1:2]; p(1, square) end;
  EXCH(1, 2)
end";
    assert_snapshot!(compile_in(&SYSTEM, text, &[]).map(drop).unwrap_err());
}
