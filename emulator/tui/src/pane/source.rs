//! The three levels of a program: its source, its code and the microcode that runs that.

use b6700_inspect::SourcePosition;
use b6700_inspect::view::{CodeLine, SourceView, Views};
use b6700_source::display::padded;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row, marks};
use crate::paint::syntax::Highlighter;
use crate::paint::text::{fold, indented, put, split_off};
use crate::paint::theme::{CURRENT, FAINT, KEY, PLAIN};
use crate::viewport::Target;

/// How far above the window to look for the start of a comment.
const LOOK_BACK: usize = 30;
/// The width from which the code pane has room for everything.
const ROOMY_CODE: usize = 44;

pub fn source(canvas: &mut Canvas, views: &Views) -> String {
    let Some(view) = views.source() else {
        canvas.placeholder("The bench has no program. `bench off` goes back to the machine.");
        return String::new();
    };
    listing(canvas, &view, false);
    format!(": {}", file_name(&view.name))
}

pub fn microcode(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.microcode();
    let field = |(name, value): &(&str, String)| {
        [Span::styled(format!("{name}="), FAINT), Span::styled(format!("{value} "), KEY.not_bold())]
    };
    let fields = fold(&view.fields.iter().flat_map(field).collect(), canvas.width().saturating_sub(2), 0);
    // The fields have a fixed share, or the source above them would move with every microword.
    let share = (canvas.height() / 3).clamp(1, if canvas.width() < 70 { 3 } else { 2 });
    let (above, below) = split_off(canvas.area, if view.source.is_some() { share } else { canvas.height() });
    let (whole, rest) = fields.split_at(fields.len().min(usize::from(below.height).saturating_sub(1)));
    let last: Line = rest.iter().flat_map(|row| row.spans.iter().cloned().chain([" ".into()])).collect();
    for (row, line) in whole.iter().chain([&last]).enumerate() {
        put(canvas.buffer, indented(below, 2), row, line);
    }
    canvas.area = above;
    // Every operator and statement stops at the one dispatch, so what is worth reading there is where it leads.
    if let Some((operator, source)) = views.coming_microcode() {
        listing(canvas, &source, true);
        return format!(": dispatch to {operator}, cycle {} of {}", view.cycle, view.cycles);
    }
    view.source.iter().for_each(|source| listing(canvas, source, false));
    format!(": {}", view.heading())
}

pub fn code(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.code();
    if view.lines.is_empty() {
        canvas.placeholder("No code is running.");
        return String::new();
    }
    let is_roomy = canvas.width() >= ROOMY_CODE;
    let location =
        |line: &CodeLine| if is_roomy { line.location.to_string() } else { line.location.position.to_string() };
    let digits = view.lines.last().map_or(0, |line| location(line).len());
    let subject = format!("{} at {}", view.title, view.lines[0].location);
    let window = canvas.viewport.window(&subject, view.lines.len(), view.current, canvas.height());
    let row = |item: usize| {
        let (line, is_current) = (&view.lines[item], view.current == Some(item));
        let mut margin = marks(line.breakpoint, is_current);
        margin.push(Span::styled(format!("{:>digits$} ", location(line)), FAINT));
        let text = format!("{} {}", padded(&line.operator, 4), line.operands);
        let starts = line.starts_line.filter(|_| is_roomy).map_or(String::new(), |line| format!(" line {line}"));
        let body = vec![
            Span::styled(padded(&format!("{} ", line.couple), if is_roomy { 8 } else { 7 }), FAINT),
            Span::styled(padded(&text, 18), if is_current { CURRENT } else { PLAIN }),
            Span::styled(starts, FAINT),
        ];
        let target = Target::Place(format!("*{}", line.location));
        Row { margin: margin.into(), body: body.into(), item: Some(item), target }
    };
    canvas.put_all(window.map(row));
    if view.title.is_empty() { String::new() } else { format!(": {}", view.title) }
}

/// A path without its folders.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file without its folders, and a line of it.
pub fn short_position(position: Option<&SourcePosition>) -> String {
    position.map_or(String::new(), |SourcePosition { file, line }| format!("{}:{line}", file_name(file)))
}

/// Lines of a file. The current one is folded so that all of it can be read, and the others are clipped. If it
/// `is_coming`, and not yet under way, its mark is hollow.
fn listing(canvas: &mut Canvas, view: &SourceView, is_coming: bool) {
    let count = view.line_count() as usize;
    let digits = count.to_string().len();
    let room = canvas.width().saturating_sub(digits + 3);
    let folded = |line: &Line, indent: usize| fold(line, room, indent + 2);
    let most_rows = canvas.height().div_ceil(2);
    let extra = view.current.and_then(|line| view.lines(line..=line).next()).map_or(0, |(_, text)| {
        let text = compacted(&text, room);
        folded(&text.as_str().into(), indentation(&text)).len().min(most_rows).saturating_sub(1)
    });
    let focus = (view.focus as usize).saturating_sub(1).min(count.saturating_sub(1));
    let window = canvas.viewport.window(&view.name, count, Some(focus), canvas.height() - extra);

    let (mut highlighter, mut rows) = (Highlighter::for_file(&view.name), Vec::new());
    let first = window.start.saturating_sub(LOOK_BACK) + 1;
    for (number, text) in view.lines(first as u32..=(window.end + extra) as u32) {
        let (item, is_current) = (number as usize - 1, view.current == Some(number));
        let shown = compacted(&text, room);
        let mut body = highlighter.line(&shown);
        if item < window.start {
            continue;
        }
        let mut margin = marks(view.breakpoints.contains(&number), is_current);
        if is_current && is_coming {
            margin[1].content = "▷".into();
        }
        margin.push(Span::styled(format!("{number:>digits$} "), if is_current { CURRENT } else { FAINT }));
        let row = Row { item: Some(item), target: Target::Place(format!("{}:{number}", view.name)), ..Row::default() };
        if is_current {
            let column = view.column.unwrap_or(0).saturating_sub(indentation(&text) - indentation(&shown));
            emphasise(&mut body, column);
        }
        let is_folded = is_current && canvas.viewport.left == 0;
        let parts = if is_folded { folded(&body, indentation(&shown)) } else { vec![body] };
        let margins = [margin.into()].into_iter().chain(std::iter::repeat(Line::raw(" ".repeat(digits + 3))));
        rows.extend(margins.zip(parts).take(extra + 1).map(|(margin, body)| Row { margin, body, ..row.clone() }));
    }
    canvas.put_all(rows);
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start_matches(' ').len()
}

/// A line that takes less room where there is little: half its indentation, and its comment drawn in.
fn compacted(text: &str, room: usize) -> String {
    const NARROW: usize = 60;
    let text = if room < NARROW { &text[indentation(text) / 2..] } else { text };
    match text.split_once("  %").filter(|(code, _)| text.chars().count() > room && !code.trim().is_empty()) {
        Some((code, comment)) => format!("{}  %{comment}", code.trim_end()),
        None => text.to_owned(),
    }
}

/// Lights a line from the column where the running statement starts, which is underlined if it is not the first.
fn emphasise(line: &mut Line, column: usize) {
    let (mut at, mut follows_text, mut is_first) = (0, false, true);
    for span in &mut line.spans {
        if at < column {
            follows_text |= !span.content.trim().is_empty();
        } else if span.style != FAINT {
            span.style = CURRENT.patch(if is_first && follows_text { Style::new().underlined() } else { PLAIN });
            is_first = false;
        }
        at += span.content.chars().count();
    }
}
