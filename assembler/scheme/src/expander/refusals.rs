//! The names of standard Scheme that this one leaves out on purpose.

use b6700_source::{Diagnostic, Span};

/// What is missing, its names, and what to do without it.
const MISSING: [(&str, &str, &str); 10] = [
    (
        "macros",
        "define-syntax let-syntax letrec-syntax syntax-rules syntax-error define-macro defmacro cond-expand",
        "Write a procedure, and pass it a `lambda` for whatever must wait to be evaluated.",
    ),
    (
        "continuations",
        "call/cc call-with-current-continuation call-with-escape-continuation dynamic-wind",
        "Pass the rest of the work as a procedure: a call in tail position uses no stack.",
    ),
    (
        "exception handlers",
        "guard raise raise-continuable with-exception-handler",
        "`error` ends the program with a report.",
    ),
    (
        "multiple values",
        "values call-with-values let-values let*-values define-values receive floor/ truncate/ exact-integer-sqrt",
        "Return a list.",
    ),
    ("records", "define-record-type", "Use a vector or a list."),
    ("promises", "delay delay-force force make-promise", "Use a `lambda` with no parameters."),
    ("parameter objects", "parameterize make-parameter", "Use a variable and `set!`."),
    ("libraries", "define-library import load", "Put `(include \"file.scm\")` at the top level."),
    ("rational or complex numbers", "numerator denominator rationalize make-rectangular make-polar", "Use reals."),
    ("evaluator at run time", "eval interaction-environment", "Programs are compiled before they run."),
];

/// The error for a name that is one of those, or that has a meaning only inside another form.
pub fn refuse(name: &str, span: Span) -> Option<Diagnostic> {
    let misplaced = |note| Some(Diagnostic::new(format!("misplaced {name}"), span).note(note));
    match name {
        "else" | "=>" => misplaced("It belongs in a clause of `cond` or `case`."),
        "unquote" | "unquote-splicing" => misplaced("A comma belongs inside a backquote."),
        _ => MISSING.iter().find(|(_, names, _)| names.split(' ').any(|one| one == name)).map(|(what, _, advice)| {
            Diagnostic::new(format!("{name} is not supported"), span)
                .note(format!("This Scheme has no {what}. {advice}"))
        }),
    }
}
