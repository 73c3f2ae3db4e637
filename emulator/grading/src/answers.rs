//! Comparing what a program has printed with the answer that a teacher expects.

use b6700_source::display::{self, printable};

/// Reals agree if they differ by less than this share.
const TOLERANCE: f64 = 1e-8;
const QUOTED_LINES: usize = 8;
const QUOTED_COLUMNS: usize = 160;

/// Where two outputs first differ. They are compared word by word, and numbers by value.
pub fn difference(printed: &str, wanted: &str) -> Option<String> {
    let mut words = printed
        .lines()
        .zip(1..)
        .flat_map(|(line, number)| line.split_whitespace().map(move |word| (word, line, number)));
    let mut expected = wanted.split_whitespace();
    loop {
        return match (words.next(), expected.next()) {
            (None, None) => None,
            (Some((word, ..)), Some(wanted)) if agree(word, wanted) => continue,
            (None, Some(wanted)) => {
                Some(format!("The output ends where `{}` should come.\n{}", clip(wanted), quote(printed)))
            }
            (Some((word, line, number)), wanted) => {
                let wanted =
                    wanted.map_or("it should end".to_owned(), |wanted| format!("`{}` should be", clip(wanted)));
                Some(format!("Line {number} of the output has `{}` where {wanted}.\n{}", clip(word), quote(line)))
            }
        };
    }
}

fn agree(word: &str, wanted: &str) -> bool {
    match (word.parse::<i64>(), wanted.parse::<i64>(), word.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(one), Ok(other), ..) => one == other,
        (.., Ok(one), Ok(other)) if other.is_finite() => (one - other).abs() <= TOLERANCE * other.abs().max(0.01),
        _ => word == wanted,
    }
}

fn clip(line: &str) -> String {
    display::clip(&printable(line.trim_end()), QUOTED_COLUMNS)
}

/// The start of a student's text, indented, and with nothing in it that could command the grader's terminal.
pub fn quote(text: &str) -> String {
    let mut lines = text.lines().map(|line| format!("  {}\n", clip(line)));
    let start: String = lines.by_ref().take(QUOTED_LINES).collect();
    if lines.next().is_some() { start + "  ...\n" } else { start }
}
