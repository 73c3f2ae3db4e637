//! The numbers that a time-sharing terminal put before each line of a file. They are no part of the program.

use std::borrow::Cow;

/// `text` with blanks for its line numbers, so that every offset stays as it is. A file has them only if each of its
/// lines begins with a number, and each number is greater than the last.
pub fn blank_out(text: &str) -> Cow<'_, str> {
    let numbers = text.lines().filter(|line| !line.trim().is_empty()).map(|line| split(line)[1].parse::<u64>().ok());
    let last = numbers.into_iter().try_fold(None, |last, number| (number > last).then_some(number));
    if last.flatten().is_none() {
        return text.into();
    }
    let blanked = |[indent, number, rest]: [&str; 3]| format!("{indent}{}{rest}", " ".repeat(number.len()));
    text.split_inclusive('\n').map(split).map(blanked).collect()
}

/// The blanks that begin a line, the digits after them, and the rest.
fn split(line: &str) -> [&str; 3] {
    let (indent, text) = line.split_at(line.len() - line.trim_start().len());
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    [indent, number, rest]
}
