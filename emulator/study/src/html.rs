//! What the HTML documents share.

use b6700_source::display::printable;
use html_escape::encode_text;

/// One line of a user's text, as the content of an element.
pub fn escaped(text: &str) -> String {
    encode_text(&printable(text)).into_owned()
}

/// All that comes before a document's content.
pub fn head(title: &str, style: &str) -> String {
    let title = escaped(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{style}</style>\n"
    )
}

/// What a program printed. A browser drops a line end that follows `<pre>`, so it is given one that is not the
/// program's.
pub fn printout(output: &str) -> String {
    format!("<pre>\n{}</pre>", output.lines().map(escaped).collect::<Vec<_>>().join("\n"))
}
