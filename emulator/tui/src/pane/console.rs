//! The console's paper, and the two chains of calls.

use b6700_debugger::view::{ConsoleLine, Speaker, Views};
use ratatui::text::{Line, Span};

use super::sheet::{Row, Sheet, marks};
use crate::paint::text::fold;
use crate::paint::theme::{self, CURRENT, FAINT, KEY, PLAIN};
use crate::port::Target;

/// The most frames of a dynamic chain that are listed. Those in the middle of a longer one are counted.
const CALLS: usize = 200;

pub fn console(sheet: &mut Sheet, views: &Views) -> String {
    // The paper is read from its end, and only as far back as the window and one more page.
    let reach = sheet.port.first.max(sheet.port.cursor.unwrap_or(0)) + 2 * sheet.height() + 3;
    let (view, width) = (views.console(reach), sheet.width().saturating_sub(1));
    let styled = |ConsoleLine { speaker, text }: &ConsoleLine| match speaker {
        Speaker::Program => Line::raw(text.clone()),
        Speaker::Supervisor => Line::styled(text.clone(), FAINT),
        Speaker::Keyboard => Line::styled(format!("< {text}"), KEY),
    };
    let waiting =
        (!view.typed_ahead.is_empty()).then(|| Line::styled(format!("< {} (unread)", view.typed_ahead), FAINT));
    let rows: Vec<_> = view.lines.iter().map(styled).chain(waiting).flat_map(|line| fold(&line, width, 0)).collect();
    sheet.port.upward = true;
    let window = sheet.port.window("", rows.len(), None, sheet.height());
    let row =
        |item: usize| Row { margin: " ".into(), item: Some(item), ..Row::text(rows[rows.len() - 1 - item].clone()) };
    sheet.put_all(window.rev().map(row));
    if view.wants_input { ": input?".to_owned() } else { String::new() }
}

pub fn calls(sheet: &mut Sheet, views: &Views) -> String {
    let view = views.backtrace(CALLS);
    let chain = view.enclosing.iter().map(|(level, title)| Span::styled(title.clone(), theme::nth((*level).into())));
    let chain = chain.flat_map(|frame| [Span::styled(" in ", FAINT), frame]).skip(1);
    let mut rows = vec![Row::text([Span::styled(" static chain: ", FAINT)].into_iter().chain(chain).collect::<Line>())];
    let (mut expected, mut focus) = (0, None);
    for (number, call) in view.dynamic {
        if number > expected {
            rows.push(Row::text(Line::styled(format!("  ┄┄ {} more ┄┄", number - expected), FAINT)));
        }
        let is_selected = view.selected == Some(number);
        focus = focus.or(is_selected.then_some(rows.len()));
        let mut margin = marks(false, is_selected);
        margin.push(Span::styled(format!("#{number:<2} "), FAINT));
        let body = Line::styled(call, if is_selected { CURRENT } else { PLAIN });
        rows.push(Row { margin: margin.into(), body, item: None, target: Target::Choice(format!("frame {number}")) });
        expected = number + 1;
    }
    sheet.list("", rows, focus);
    String::new()
}
