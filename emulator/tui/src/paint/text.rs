//! Fitting styled text to a width. Control characters never reach the buffer.

use b6700_source::display::{self, padded};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, StyledGrapheme};

fn gathered(graphemes: &[StyledGrapheme]) -> Line<'static> {
    let span =
        |run: &[StyledGrapheme]| Span::styled(run.iter().map(|one| one.symbol).collect::<String>(), run[0].style);
    graphemes.chunk_by(|a, b| a.style == b.style).map(span).collect()
}

/// How many graphemes from the start fit in a width.
fn fitting(graphemes: &[StyledGrapheme], width: usize) -> usize {
    let mut used = 0;
    let fits = |one: &&StyledGrapheme| {
        used += display::width(one.symbol);
        used <= width
    };
    graphemes.iter().take_while(fits).count()
}

/// The part of a line that starts `left` columns in, with `…` if its end is cut off.
pub fn clip(line: &Line, left: usize, width: usize) -> Line<'static> {
    let all: Vec<_> = line.styled_graphemes(Style::new()).collect();
    let rest = &all[fitting(&all, left)..];
    if width == 0 || rest[fitting(rest, width)..].iter().all(StyledGrapheme::is_whitespace) {
        return gathered(&rest[..fitting(rest, width)]);
    }
    let kept = fitting(rest, width - 1);
    let mut line = gathered(&rest[..kept]);
    line.push_span(Span::styled("…", rest[kept].style));
    line
}

/// A line folded at blanks. The rows after the first are indented by `hang`.
pub fn fold(line: &Line, width: usize, hang: usize) -> Vec<Line<'static>> {
    let all: Vec<_> = line.styled_graphemes(Style::new()).collect();
    let (mut rest, mut rows, mut indent) = (&all[..], Vec::new(), 0);
    loop {
        let most = fitting(rest, width - indent).max(1).min(rest.len());
        let blank = || rest[..=most].iter().rposition(StyledGrapheme::is_whitespace).filter(|&at| at > most / 3);
        let end = if most == rest.len() { most } else { blank().unwrap_or(most) };
        let mut row = gathered(&rest[..end]);
        row.spans.insert(0, " ".repeat(indent).into());
        rows.push(row);
        rest = &rest[end + rest[end..].iter().take_while(|one| one.is_whitespace()).count()..];
        if rest.is_empty() {
            return rows;
        }
        indent = hang.min(width / 3);
    }
}

/// Text cut or padded to exactly a width.
pub fn fitted(text: &str, width: usize) -> String {
    padded(&clip(&text.into(), 0, width).to_string(), width)
}

/// Writes a line on one row of an area, if the area has such a row.
pub fn put(buffer: &mut Buffer, area: Rect, row: usize, line: &Line) {
    if row < area.height.into() && area.width > 0 {
        buffer.set_line(area.x, area.y + row as u16, &clip(line, 0, area.width.into()), area.width);
    }
}

/// What is left of an area without its first columns.
pub fn indented(area: Rect, columns: usize) -> Rect {
    let columns = columns.min(area.width.into()) as u16;
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// An area cut in two, with at most so many rows in the lower part.
pub fn split_off(area: Rect, rows: usize) -> (Rect, Rect) {
    let rows = rows.min(area.height.into()) as u16;
    (Rect { height: area.height - rows, ..area }, Rect { y: area.bottom() - rows, height: rows, ..area })
}

#[cfg(test)]
mod tests {
    use ratatui::buffer::CellWidth;

    use super::*;

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(fitted("日本語のテキスト", 6), "日本… ");
        assert_eq!(clip(&"日本語".into(), 2, 4).to_string(), "本語");
    }

    #[test]
    fn a_folded_row_of_halfwidth_sound_marks_fits_in_the_buffer() {
        let (text, mut buffer) = ("ｶﾞｷﾞｸﾞｹﾞｺﾞ", Buffer::empty(Rect::new(0, 0, 6, 5)));
        let area = buffer.area;
        fold(&text.into(), 6, 0).iter().enumerate().for_each(|(row, line)| put(&mut buffer, area, row, line));
        assert_eq!(buffer.content.iter().map(|cell| cell.symbol().trim()).collect::<String>(), text);
        assert_eq!(padded("ｶﾞ", 6).cell_width(), 6);
    }

    #[test]
    fn folding_loses_only_blanks_and_fits_every_width() {
        let text = "B := A := A(k, B, x1, x2) 日本語 averyveryverylongidentifier";
        for width in 0..70 {
            let rows = fold(&text.into(), width, 4);
            assert_eq!(rows.iter().map(Line::to_string).collect::<String>().replace(' ', ""), text.replace(' ', ""));
            assert!(rows.iter().all(|row| row.width() <= width.max(2)), "at width {width}");
        }
    }
}
