//! One word taken apart into its fields, above the words that lie beside it.

use b6700_debugger::scene::Spot;
use b6700_debugger::view::{FieldView, Views, WordDetail};
use ratatui::text::{Line, Span};

use super::sheet::{Row, Sheet};
use super::stack::Columns;
use crate::paint::text::{padded, put, split_off};
use crate::paint::theme::{self, FAINT, KEY, PLAIN, STRONG};
use crate::port::Target;

/// The window's items are addresses, and this is more than any memory or disk has.
const ADDRESSES: usize = 1 << 30;

/// The item that a word is in the pane's window.
pub fn item_of(spot: Spot) -> usize {
    match spot {
        Spot::Memory(address) | Spot::Overlay(address) => address as usize,
        Spot::Register(_) => 0,
    }
}

/// The word so many further on than another, or further back.
pub fn neighbour(spot: Spot, distance: isize) -> Spot {
    let moved = |address: u32| address.saturating_add_signed(distance as i32);
    match spot {
        Spot::Memory(address) => Spot::Memory(moved(address)),
        Spot::Overlay(position) => Spot::Overlay(moved(position)),
        Spot::Register(_) => spot,
    }
}

pub fn draw(sheet: &mut Sheet, views: &Views, spot: Option<Spot>) -> String {
    let Some((spot, detail)) = spot.and_then(|spot| Some((spot, views.word(spot)?))) else {
        sheet.excuse("Choose a word in the stack, or name one with `examine`.");
        return String::new();
    };
    let mut lines = vec![summary(&detail)];
    lines.extend(diagram(&detail.fields, sheet.width(), sheet.height().saturating_sub(1)));
    lines.iter().enumerate().for_each(|(row, line)| put(sheet.buffer, sheet.area, row, line));

    sheet.area = split_off(sheet.area, sheet.height().saturating_sub(lines.len() + 1)).1;
    let (item, columns) = (item_of(spot), Columns::for_width(sheet.width().saturating_sub(8).min(70)));
    let is_register = matches!(spot, Spot::Register(_));
    let window = sheet.port.window("", if is_register { 0 } else { ADDRESSES }, Some(item), sheet.height());
    let words = views.memory(neighbour(spot, window.start as isize - item as isize), window.len() as u32);
    sheet.put_all(words.iter().zip(window).map(|(word, at)| {
        Row {
            margin: Span::styled(
                format!("{}{at:>7}", if at == item { "▶" } else { " " }),
                if at == item { KEY } else { FAINT },
            )
            .into(),
            body: columns.line(word, None),
            item: None,
            target: Target::Word(word.spot),
        }
    }));
    format!(": {spot}")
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
    let leads = meaning.leads_to.map(|spot| (format!(" Enter: {spot}"), FAINT));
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
