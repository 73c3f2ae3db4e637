//! Nested interpreters: the tower with its ip records.

use b6700_inspect::view::{IpRecordView, MachineRow, TowerLevel, Views};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row, marks};
use super::source::short_position;
use crate::paint::text::{fitted, fold};
use crate::paint::theme::{self, ALARM, CURRENT, FAINT, PLAIN, STRONG};
use crate::viewport::Target;

/// The most ip records that are listed. They are the newest.
const RECORDS: usize = 100;

/// The widest of some texts, within bounds that keep a column from crowding out the rest.
fn widest<'a>(texts: impl Iterator<Item = &'a String>, least: usize, most: usize) -> usize {
    texts.map(|text| b6700_source::display::width(text)).max().unwrap_or(0).min(most).max(least)
}

fn paragraph(text: &str, style: Style, width: usize) -> impl Iterator<Item = Row> + use<> {
    let rows = fold(&Line::styled(text, style), width.saturating_sub(2), 2);
    rows.into_iter().map(|body| Row { margin: "  ".into(), ..Row::text(body) })
}

/// The encapsulated machines, if there are any. Choosing one selects it.
fn machines(views: &Views) -> Vec<Row> {
    let view = views.machines();
    let names: Vec<_> =
        view.machines.iter().map(|one| format!("{}machine {}", "  ".repeat(one.depth), one.id)).collect();
    let width = widest(names.iter(), 0, 40);
    let row = |(one, name): (&MachineRow, &String)| {
        let body = vec![
            Span::styled(fitted(name, width) + "  ", theme::nth(one.depth).bold()),
            Span::styled(one.state.clone(), if one.running { CURRENT } else { PLAIN }),
            Span::styled(format!("  {}", short_position(one.position.as_ref())), FAINT),
        ];
        let target = Target::Choice(format!("machine {}", one.id));
        Row { margin: marks(false, one.selected).into(), body: body.into(), item: None, target }
    };
    view.machines.iter().zip(&names).filter(|_| names.len() > 1).map(row).collect()
}

/// The tower from the top down, the state as Manthey writes it, and then each ip record's eps beside its links.
pub fn nest(canvas: &mut Canvas, views: &Views) -> String {
    let (view, width) = (views.nest(), canvas.width());
    let programs = widest(view.tower.iter().map(|one| &one.program), 10, width / 4);
    let instructions = widest(view.tower.iter().map(|one| &one.instruction), 16, width / 3);
    let cells = |level: &str, program: &str, counter: &str, instruction: &str| {
        [
            format!("{level:>5} {} ", fitted(program, programs)),
            format!("{counter:>8} "),
            fitted(instruction, instructions) + " ",
        ]
    };
    let level = |one: &TowerLevel| {
        let number = one.level.map_or("host".to_owned(), |level| level.to_string());
        let [name, counter, instruction] = cells(&number, &one.program, &one.counter, &one.instruction);
        let body = vec![
            Span::styled(name, one.level.map_or(PLAIN, theme::nth).bold()),
            Span::styled(counter, FAINT),
            Span::styled(instruction, if one.selected { CURRENT } else { PLAIN }),
            Span::styled(short_position(one.position.as_ref()), FAINT),
        ];
        let target = Target::Choice(format!("level {}", if one.level.is_some() { &number } else { "all" }));
        Row { margin: marks(false, one.selected).into(), body: body.into(), item: None, target }
    };
    let heading = |text: String| Row { margin: "  ".into(), ..Row::text(Line::styled(text, FAINT)) };
    let mut rows = machines(views);
    let first_level = rows.len() + 1;
    rows.push(heading(cells("level", "program", "pc", "instruction").concat() + "at"));
    rows.extend(view.tower.iter().map(level).chain(paragraph(&view.state, STRONG, width)));
    if view.well_nested == Some(false) {
        rows.extend(paragraph("The eps are not successive subsets of each other.", ALARM, width));
    }

    let eps = (width.saturating_sub(24) / 2).clamp(12, 40);
    let columns = |[ip, program, interpreter, fixed, dynamic]: [&str; 5]| {
        format!("{ip:>5} {} {} {fixed:<7}{dynamic:<8} ", fitted(program, eps), fitted(interpreter, eps))
    };
    let has_optable = width > 2 * eps + 32;
    let name = |index: Option<usize>| index.map_or("-".to_owned(), |index| format!("ip{}", index + 1));
    let record = |(index, one): (usize, &IpRecordView)| {
        let [program, interpreter] = [&one.program_ep, &one.interpreter_ep].map(|chain| chain.join(" ‹ "));
        let links =
            columns([&name(Some(index)), &program, &interpreter, &name(one.static_link), &name(one.dynamic_link)]);
        Row {
            margin: "  ".into(),
            ..Row::text(vec![
                Span::raw(links),
                Span::styled(if has_optable { one.optable.join(" ") } else { String::new() }, FAINT),
            ])
        }
    };
    if !view.records.is_empty() {
        let optable = if has_optable { "OPTABLE" } else { "" };
        rows.push(heading(columns(["ip", "program's ep", "interpreter's ep", "static", "dynamic"]) + optable));
        rows.extend(view.records.iter().enumerate().rev().take(RECORDS).map(record));
    }
    canvas.list("", rows, view.tower.iter().position(|one| one.selected).map(|at| at + first_level));
    if view.well_nested.is_none() { ": no guest machine".to_owned() } else { String::new() }
}
