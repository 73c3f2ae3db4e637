//! Numbers, tables and excerpts, as they are shown to people.

use b6700_microcode::layout::EXPONENT;
use b6700_microcode::number;
use b6700_microcode::operator::ValueType;
use b6700_microcode::word::Word;
use b6700_source::display::{padded, printable, truncate, width};

/// Thirteen octal digits are worth a little under twelve decimal ones.
const MAX_DIGITS: usize = 13;

/// The start of a user's text, printable and on one line, in at most so many columns and then `...`.
pub fn excerpt(text: &str, columns: usize) -> String {
    let words = text.split_whitespace().take(columns.saturating_add(1)).collect::<Vec<_>>().join(" ");
    let kept = truncate(&words, columns);
    printable(kept) + if kept.len() < words.len() { "..." } else { "" }
}

/// `48213` as `48,213`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `2` as `2nd`.
pub fn ordinal(number: usize) -> String {
    let suffix = match (number % 10, number / 10 % 10) {
        (_, 1) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        _ => "rd",
    };
    format!("{number}{suffix}")
}

/// `1 word`, `2 words`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// An operand in the fewest decimal digits that name it.
pub fn decimal(word: Word) -> String {
    let value = number::to_f64(word);
    if !word.has(EXPONENT) {
        return (value as i64).to_string();
    }
    // Here fewer digits would be padded with zeros, and look like a wrong answer.
    if (1e11..1e16).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let nearest = number::from_f64(value).map(number::to_f64);
    let mut roundings = (0..MAX_DIGITS).filter_map(|decimals| format!("{value:.decimals$e}").parse::<f64>().ok());
    format!(
        "{:?}",
        roundings.find(|&rounded| number::from_f64(rounded).map(number::to_f64) == nearest).unwrap_or(value)
    )
}

/// An operand as a value of its type. The machine reads only the lowest bit of a Boolean.
pub fn operand(word: Word, value_type: Option<ValueType>) -> String {
    match value_type {
        Some(ValueType::Boolean) => (word.bits() & 1 == 1).to_string(),
        Some(ValueType::Character) if word.bits() <= u8::MAX.into() => quoted(&[word.bits() as u8], '\''),
        Some(ValueType::Text) if word == Word::ZERO => "notext".to_owned(),
        Some(ValueType::Object) if word == Word::ZERO => "none".to_owned(),
        _ => decimal(word),
    }
}

/// Characters between quotes, as Simula writes them. One that cannot be shown is its code between `!` and `!`.
pub fn quoted(characters: &[u8], quote: char) -> String {
    let mut shown = String::from(quote);
    for chunk in characters.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' if quote == '"' => shown += "\"\"",
                _ if character.is_ascii_control() => shown += &format!("!{}!", u32::from(character)),
                _ => shown.push(character),
            }
        }
        shown.extend(chunk.invalid().iter().map(|code| format!("!{code}!")));
    }
    shown.push(quote);
    printable(&shown)
}

/// Rows of cells in columns, two spaces apart. A column that is empty throughout takes no room.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        cells.map(|(cell, width)| padded(cell, width + 2)).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// `mark` if `wanted`, and otherwise as much blank.
pub fn flag(wanted: bool, mark: char) -> char {
    if wanted { mark } else { ' ' }
}
