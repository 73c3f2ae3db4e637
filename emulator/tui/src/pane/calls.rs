//! The two chains: the static one on a row, and beneath it the dynamic one, newest first.

use b6700_inspect::view::Views;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row, marks};
use crate::paint::theme::{self, CURRENT, FAINT, PLAIN};
use crate::viewport::Target;

/// The most frames of a dynamic chain that are listed. Those in the middle of a longer one are counted.
const CALLS: usize = 200;

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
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
    canvas.list("", rows, focus);
    String::new()
}
