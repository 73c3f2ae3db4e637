//! One word taken apart into its fields, above the words that lie beside it.

use b6700_inspect::WordLocation;
use b6700_inspect::view::{FieldView, Views, WordDetail};
use b6700_source::display::padded;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use super::stack::Columns;
use crate::paint::text::{put, split_off};
use crate::paint::theme::{self, FAINT, KEY, PLAIN, STRONG};
use crate::viewport::Target;

/// The window's items are addresses, and this is more than any memory or disk has.
const ADDRESSES: usize = 1 << 30;

/// The item that a word is in the pane's window.
pub fn item_of(location: WordLocation) -> usize {
    match location {
        WordLocation::Memory(address) | WordLocation::Overlay(address) => address as usize,
        WordLocation::Register(_) => 0,
    }
}

/// The word so many further on than another, or further back.
pub fn neighbour(location: WordLocation, distance: isize) -> WordLocation {
    let moved = |address: u32| address.saturating_add_signed(distance as i32);
    match location {
        WordLocation::Memory(address) => WordLocation::Memory(moved(address)),
        WordLocation::Overlay(position) => WordLocation::Overlay(moved(position)),
        WordLocation::Register(_) => location,
    }
}

pub fn draw(canvas: &mut Canvas, views: &Views, location: Option<WordLocation>) -> String {
    let Some((location, detail)) = location.and_then(|location| Some((location, views.word(location)?))) else {
        canvas.placeholder("Choose a word in the stack, or name one with `examine`.");
        return String::new();
    };
    let mut lines = vec![summary(&detail)];
    lines.extend(diagram(&detail.fields, canvas.width(), canvas.height().saturating_sub(1)));
    lines.iter().enumerate().for_each(|(row, line)| put(canvas.buffer, canvas.area, row, line));

    canvas.area = split_off(canvas.area, canvas.height().saturating_sub(lines.len() + 1)).1;
    let (item, columns) = (item_of(location), Columns::for_width(canvas.width().saturating_sub(8).min(70)));
    let is_register = matches!(location, WordLocation::Register(_));
    let window = canvas.viewport.window("", if is_register { 0 } else { ADDRESSES }, Some(item), canvas.height());
    let words = views.memory(neighbour(location, window.start as isize - item as isize), window.len() as u32);
    canvas.put_all(words.iter().zip(window).map(|(word, at)| {
        Row {
            margin: Span::styled(
                format!("{}{at:>7}", if at == item { "▶" } else { " " }),
                if at == item { KEY } else { FAINT },
            )
            .into(),
            body: columns.line(word, None),
            item: None,
            target: Target::Word(word.location),
        }
    }));
    format!(": {location}")
}

fn summary(detail: &WordDetail) -> Line<'static> {
    let meaning = &detail.meaning;
    let couple = meaning.couple.map_or(String::new(), |couple| couple.to_string());
    let parts = [
        (couple, FAINT),
        (meaning.name.clone(), STRONG),
        (meaning.kind.to_string(), KEY),
        (meaning.value.clone(), PLAIN),
    ];
    let leads = meaning.leads_to.map(|location| (format!(" Enter: {location}"), FAINT));
    let parts = parts.into_iter().chain(leads).filter(|(text, _)| !text.is_empty());
    parts.map(|(text, style)| Span::styled(format!(" {text}"), style)).collect()
}

/// The fields side by side, as in the Burroughs manuals, in as much detail as fits.
fn diagram(fields: &[FieldView], width: usize, height: usize) -> Vec<Line<'static>> {
    fn binary(one: &FieldView) -> String {
        format!("{:01$b}", one.value, usize::from(one.field.width()))
    }
    let with_bits = |one: &FieldView| vec![one.name.clone(), one.field.to_string(), binary(one), one.value.to_string()];
    let without = |one: &FieldView| vec![one.name.clone(), one.field.to_string(), one.value.to_string()];
    let flat = |one: &FieldView| vec![format!("{}{}={}", one.name, one.field, one.value)];
    let drawn = [with_bits, without, flat].map(|form| boxes(fields.iter().map(form).collect(), width));
    let best = drawn.iter().position(|lines| lines.len() <= height.min(8)).unwrap_or(drawn.len() - 1);
    drawn.into_iter().nth(best).unwrap_or_default()
}

/// Columns of text, as many to a band as fit.
fn boxes(columns: Vec<Vec<String>>, width: usize) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let widest = column.iter().map(String::len).max().unwrap_or(0);
        if lines.last().is_none_or(|line| line.width() + 1 + widest > width) {
            lines.extend(column.iter().map(|_| Line::default()));
        }
        let band = lines.len() - column.len();
        for (row, (line, text)) in lines[band..].iter_mut().zip(column).enumerate() {
            let style = match row {
                _ if row + 1 == column.len() => theme::nth(index).bold(),
                1 => FAINT,
                _ => theme::nth(index),
            };
            line.push_span(Span::styled(if line.spans.is_empty() { " " } else { "│" }, FAINT));
            line.push_span(Span::styled(padded(text, widest), style));
        }
    }
    lines
}
