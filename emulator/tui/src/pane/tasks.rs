//! The MCP's tasks: their list and queues, and their turns on the processor. A task has its stack's colour throughout.

use std::collections::BTreeMap;

use b6700_inspect::text::grouped;
use b6700_inspect::view::{TaskView, TimeSlice, Views};
use b6700_source::display::padded;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row, marks};
use super::source::short_position;
use crate::paint::text::fitted;
use crate::paint::theme::{self, CURRENT, FAINT, PLAIN, STRONG};
use crate::viewport::Target;

/// The width from which the task list has priorities and cycles.
const ROOMY: usize = 70;
const TITLE_WIDTH: usize = 12;
/// The most turns that the timeline covers.
const TURNS: usize = 24;

pub fn tasks(canvas: &mut Canvas, views: &Views) -> String {
    let (view, is_roomy) = (views.tasks(), canvas.width() >= ROOMY);
    if view.tasks.is_empty() {
        canvas.placeholder(view.warning.as_deref().unwrap_or("There are no tasks."));
        return String::new();
    }
    let states = view.tasks.iter().map(|one| one.state().len() + 1).max().unwrap_or(0).max(8);
    let figures =
        |priority: &str, cycles: &str| if is_roomy { format!("{priority:>4} {cycles:>11}  ") } else { String::new() };
    let heading =
        format!("  {} {}{}at", padded("stack", TITLE_WIDTH + 4), figures("pri", "cycles"), padded("state", states));
    let row = |one: &TaskView| {
        let (task, colour) = (&one.task, theme::nth(one.task.stack.into()));
        let mut margin = marks(false, one.selected);
        margin.push(Span::styled(format!("{:<3} {} ", task.stack, fitted(&one.title, TITLE_WIDTH)), colour.bold()));
        let is_running = task.state == b6700_inspect::TaskState::Active;
        let body = vec![
            Span::styled(figures(&task.priority.to_string(), &grouped(task.cycles)), FAINT),
            Span::styled(padded(&one.state(), states), if is_running { CURRENT } else { PLAIN }),
            Span::styled(short_position(one.position.as_ref()), FAINT),
        ];
        Row {
            margin: margin.into(),
            body: body.into(),
            item: None,
            target: Target::Choice(format!("task {}", task.stack)),
        }
    };
    let queue = |(name, stacks): &(String, Vec<u16>)| {
        let stacks = stacks.iter().map(|&stack| Span::styled(format!(" ← {stack}"), theme::nth(stack.into())));
        Row::text([Span::styled(format!("  {name} queue"), STRONG)].into_iter().chain(stacks).collect::<Line>())
    };
    let rows = [Row::text(Line::styled(heading, FAINT))]
        .into_iter()
        .chain(view.tasks.iter().map(row))
        .chain(view.queues.iter().map(queue))
        .chain(view.warning.iter().map(|warning| Row::text(Line::styled(format!("  {warning}"), theme::ALARM))));
    canvas.list("", rows.collect(), view.tasks.iter().position(|one| one.selected).map(|at| at + 1));
    format!(": {}", view.tasks.len())
}

/// A row for each task with time running to the right, and beneath them the turns, newest first.
pub fn timeline(canvas: &mut Canvas, views: &Views) -> String {
    let view = views.timeline(TURNS);
    let Some(start) = view.slices.first().map(|slice| slice.start) else {
        canvas.placeholder("No task has had a turn yet.");
        return String::new();
    };
    let label = |slice: &TimeSlice| {
        Line::styled(
            format!(" {:<3} {} ", slice.stack, fitted(&slice.title, TITLE_WIDTH)),
            theme::nth(slice.stack.into()).bold(),
        )
    };
    let columns = canvas.width().saturating_sub(TITLE_WIDTH + 7).max(1);
    let cycles_each = (view.now - start).div_ceil(columns as u64).max(1);
    let column = |cycle: u64| (((cycle - start) / cycles_each) as usize).min(columns - 1);
    let mut lanes = BTreeMap::new();
    for slice in &view.slices {
        let (latest, busy) = lanes.entry(slice.stack).or_insert_with(|| (slice, vec![false; columns]));
        busy[column(slice.start)..=column(slice.end.saturating_sub(1).max(slice.start))].fill(true);
        *latest = slice;
    }
    let go_to = |slice: &TimeSlice| Target::Choice(format!("goto {}", slice.start));
    let lane = |(latest, busy): (&TimeSlice, Vec<bool>)| {
        let cell = |is_busy| {
            if is_busy { Span::styled("█", theme::nth(latest.stack.into())) } else { Span::styled("·", FAINT) }
        };
        Row { margin: label(latest), body: busy.into_iter().map(cell).collect(), item: None, target: go_to(latest) }
    };
    let turn = |slice: &TimeSlice| {
        let body =
            Line::styled(format!("from {} for {}", grouped(slice.start), grouped(slice.end - slice.start)), FAINT);
        Row { margin: label(slice), body, item: None, target: go_to(slice) }
    };
    let axis = format!("{}now ┘", padded(&format!("└ {}", grouped(start)), columns.saturating_sub(5)));
    let axis = Row { margin: " ".repeat(TITLE_WIDTH + 6).into(), ..Row::text(Line::styled(axis, FAINT)) };
    canvas.list(
        "",
        lanes.into_values().map(lane).chain([axis]).chain(view.slices.iter().rev().map(turn)).collect(),
        None,
    );
    format!(": {} cycles a column", grouped(cycles_each))
}
