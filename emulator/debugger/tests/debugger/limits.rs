//! The limits of `docs/limits.md` that a command can reach. Those of the history, the record and the watchdog have unit
//! tests beside them.

use crate::common::Session;

#[test]
fn an_expression_has_400_characters_and_32_open_brackets() {
    let mut session = Session::on("begin integer i; i := 1 end");
    let sum = |characters: usize| format!("1 +{}2", " ".repeat(characters - 4));
    session.says(&format!("set i := {}", sum(400)), "i = 3");
    session.refuses(&format!("set i := {}", sum(401)), "expression too large");
    let bracketed = |depth: usize| format!("print {}7{}", "(".repeat(depth), ")".repeat(depth));
    session.says(&bracketed(32), "= 7").refuses(&bracketed(33), "expression too large");
}

#[test]
fn fields_of_subscripted_words_are_evaluated_once_however_deeply_they_nest() {
    let nested = |innermost: &str| format!("print {}{innermost}{}", "M[".repeat(32), "].ll".repeat(32));
    Session::booting(&[]).says(&nested("0"), "= 0").refuses(&nested("nonsense"), "unknown name");
}

#[test]
fn print_shows_100_elements_of_an_array_of_any_shape() {
    let mut session = Session::on(
        "begin integer array a[1:100], b[1:101], c[1:10, 1:10], d[1:101, 1:1], hollow[1:5000, 1:0]; a[1] := 0 end",
    );
    for (array, is_cut) in [("a", false), ("b", true), ("c", false), ("d", true)] {
        let value = session.value(array);
        let (_, elements) = value.split_once(']').unwrap();
        assert_eq!((elements.matches('0').count(), elements.contains("...")), (100, is_cut), "{value}");
    }
    assert_eq!(session.value("hollow").matches("()").count(), 100);
}

#[test]
fn the_bench_holds_1000_operands_and_1000_elements() {
    let mut session = Session::booting(&[]);
    let ones = |count: usize| "1 ".repeat(count);
    session.says(&format!("bench ADD {} 41; stepi", ones(999)), "operand  42");
    session.refuses(&format!("bench ADD {}", ones(1001)), "at most 1000 operands");
    session.says(&format!("bench NXLV (1) 998 ({} 42); stepi", ones(998)), "operand  42");
    session.refuses(&format!("bench NXLV (1) 998 ({})", ones(1000)), "as many elements");
}

#[test]
fn the_history_may_be_given_192_mib() {
    Session::booting(&[]).says("history 192", "of 192 MB").refuses("history 193", "at most 192 MB");
}
