//! The cactus: every stack, growing from the frame that its static chain runs into.
//!
//! A few stacks stand side by side, as in Manthey's figure 3. Too many for that are listed as a tree.

use std::cmp::Reverse;

use b6700_inspect::view::{Branch, Views};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row, marks};
use crate::paint::text::clip;
use crate::paint::theme::{self, CURRENT, FAINT};
use crate::paint::wires::Wires;
use crate::viewport::Target;

/// The least and the most width of a stack that stands.
const NARROWEST: usize = 9;
const WIDEST: usize = 20;

/// Where a stack stands. Rows count up from the ground.
struct Upright<'a> {
    branch: &'a Branch,
    /// The row of its name, beneath its oldest frame.
    foot: usize,
    /// The column of the stack that it grows from.
    parent: Option<usize>,
}

pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    let branches = views.cactus().branches;
    let mut uprights = Vec::new();
    if !branches.is_empty() && branches.len() * NARROWEST <= canvas.width() {
        branches
            .iter()
            .filter(|branch| branch.depth == 0)
            .for_each(|root| assign_column(&branches, root, 0, None, &mut uprights));
    }
    if branches.is_empty() {
        canvas.placeholder("There are no stacks yet.");
    } else if !uprights.is_empty() && uprights.iter().all(|one| one.foot + 2 <= canvas.height()) {
        draw_uprights(canvas, &uprights);
    } else {
        list(canvas, &branches);
    }
    String::new()
}

/// Gives a stack the next column, and then those that grow from it. The highest comes first, so that the wires of the
/// others pass beneath it.
fn assign_column<'a>(
    all: &'a [Branch],
    branch: &'a Branch,
    foot: usize,
    parent: Option<usize>,
    uprights: &mut Vec<Upright<'a>>,
) {
    let column = uprights.len();
    uprights.push(Upright { branch, foot, parent });
    let joint = |child: &'a Branch| {
        let (frame, _) = child.grows_from.as_ref().filter(|_| child.depth == branch.depth + 1)?;
        let named = branch.frame_ids.iter().position(|id| id == frame);
        (frame.stack == branch.stack).then_some((child, named.unwrap_or(branch.frames.len() / 2)))
    };
    let mut children: Vec<_> = all.iter().filter_map(joint).collect();
    children.sort_by_key(|&(_, frame)| Reverse(frame));
    for (child, frame) in children {
        assign_column(all, child, foot + frame + 2, Some(column), uprights);
    }
}

fn draw_uprights(canvas: &mut Canvas, uprights: &[Upright]) {
    let (area, height) = (canvas.area, canvas.height());
    let width = (canvas.width() / uprights.len()).min(WIDEST);
    let point = |column: usize, row: usize| (area.x + (column * width) as u16 + 1, area.bottom() - 1 - row as u16);
    let mut wires = Wires::default();
    for (column, one) in uprights.iter().enumerate() {
        if let Some(parent) = one.parent {
            wires.lay(&[point(parent, one.foot - 1), point(column, one.foot - 1), point(column, one.foot)], FAINT);
        }
    }
    wires.draw(canvas.buffer, area);
    canvas.viewport.window("", uprights.len(), uprights.iter().position(|one| one.branch.running), uprights.len());
    for (column, Upright { branch, foot, .. }) in uprights.iter().enumerate() {
        let colour = theme::nth(branch.stack.into());
        let mark = if branch.running { Span::styled("▶", CURRENT) } else { Span::raw(" ") };
        let name = Line::from(vec![mark, Span::styled(format!("{} {}", branch.stack, branch.title), colour.bold())]);
        let room = height - foot - 1;
        let frame = |(at, title): (usize, &String)| {
            let title = if at + 1 == room && branch.frames.len() > room { "…" } else { title };
            Line::from(vec![Span::styled(" ┃", colour), Span::raw(title.to_owned())])
        };
        for (line, row) in [name].into_iter().chain(branch.frames.iter().enumerate().map(frame)).zip(*foot..height) {
            let body = clip(&line, 0, width);
            canvas.area = Rect { x: point(column, 0).0 - 1, width: body.width() as u16, ..area };
            let item = (row == *foot).then_some(column);
            canvas.put(height - 1 - row, Row { item, target: choice(branch), ..Row::text(body) });
        }
    }
}

fn choice(branch: &Branch) -> Target {
    Target::Choice(format!("task {}", branch.stack))
}

fn list(canvas: &mut Canvas, branches: &[Branch]) {
    let row = |(at, branch): (usize, &Branch)| {
        let goes_on =
            |depth| branches[at + 1..].iter().map(|later| later.depth).find(|&later| later <= depth) == Some(depth);
        let limb = |depth| match (depth == branch.depth, goes_on(depth)) {
            (true, true) => "├ ",
            (true, false) => "╰ ",
            (false, true) => "│ ",
            (false, false) => "  ",
        };
        let from = branch.grows_from.as_ref().map_or(String::new(), |(_, frame)| format!(" from {frame}"));
        let body = vec![
            Span::styled((1..=branch.depth).map(limb).collect::<String>(), FAINT),
            Span::styled(format!("{} {}", branch.stack, branch.title), theme::nth(branch.stack.into()).bold()),
            Span::styled(format!("{from}: "), FAINT),
            Span::raw(branch.frames.join(" › ")),
        ];
        Row { margin: marks(false, branch.running).into(), body: body.into(), item: None, target: choice(branch) }
    };
    canvas.list("", branches.iter().enumerate().map(row).collect(), branches.iter().position(|branch| branch.running));
}
