//! Making a user's text safe to show, and measuring and clipping it by the columns that it takes on a terminal.

use unicode_width::UnicodeWidthStr;

const TAB_WIDTH: usize = 8;
/// Combining marks take no columns, so a clipped text also needs a limit on its characters.
const MAX_CHARACTERS_PER_COLUMN: usize = 4;

/// One line of a user's text, with tabs expanded and nothing left that could command a terminal or spoil a document.
pub fn printable(text: &str) -> String {
    let (mut out, mut column) = (String::with_capacity(text.len()), 0);
    for character in text.chars() {
        let (shown, count) = match character {
            '\t' => (' ', TAB_WIDTH - column % TAB_WIDTH),
            // Unicode has a picture of each ASCII control character, in the same order.
            '\0'..' ' => (char::from_u32(0x2400 + u32::from(character)).unwrap_or('?'), 1),
            '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => (char::REPLACEMENT_CHARACTER, 1),
            // XML has no way to write these two.
            '\u{FFFE}' | '\u{FFFF}' => (char::REPLACEMENT_CHARACTER, 1),
            _ => (character, 1),
        };
        out.extend(std::iter::repeat_n(shown, count));
        column += count;
    }
    out
}

/// The columns that a text takes.
pub fn width(text: &str) -> usize {
    // Unicode gives the halfwidth Japanese sound marks no width, but terminals give each a column.
    text.width() + text.matches(['\u{FF9E}', '\u{FF9F}']).count()
}

/// The longest start of a text that fits in so many columns.
pub fn truncate(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let mut characters = text.char_indices().enumerate();
    let first_left_out = characters.find(|&(count, (_, character))| {
        used += width(character.encode_utf8(&mut [0; 4]));
        used > columns || count / MAX_CHARACTERS_PER_COLUMN > columns
    });
    first_left_out.map_or(text, |(_, (offset, _))| &text[..offset])
}

/// At most so many columns of a text, with blanks for its control characters, and then `...` if there was more.
pub fn clip(text: &str, columns: usize) -> String {
    let kept = truncate(text, columns);
    kept.replace(char::is_control, " ") + if kept.len() < text.len() { "..." } else { "" }
}

/// A text with blanks after it, up to a width. A wider text is left whole.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_take_two_columns_and_combining_marks_none() {
        assert_eq!([clip("日本語", 5), clip("e\u{301}a\n", 3), padded("日本", 5)], ["日本...", "e\u{301}a ", "日本 "]);
    }

    #[test]
    fn a_flood_of_combining_marks_is_still_clipped() {
        assert!(clip(&"\u{301}".repeat(10_000), 10).len() < 100);
    }
}
