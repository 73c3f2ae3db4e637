//! The cactus: every stack, growing from the frame that its static chain runs into.
//!
//! A few stacks stand side by side, as in Manthey's figure 3. Too many for that are listed as a tree.

use std::cmp::Reverse;

use b6700_debugger::view::{Branch, Views};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::sheet::{Row, Sheet, marks};
use crate::paint::text::clip;
use crate::paint::theme::{self, CURRENT, FAINT};
use crate::paint::wires::Wires;
use crate::port::Target;

/// The least and the most width of a stack that stands.
const NARROWEST: usize = 9;
const WIDEST: usize = 20;

/// Where a stack stands. Rows count up from the ground.
struct Standing<'a> {
    branch: &'a Branch,
    /// The row of its name, beneath its oldest frame.
    foot: usize,
    /// The column of the stack that it grows from.
    parent: Option<usize>,
}

pub fn draw(sheet: &mut Sheet, views: &Views) -> String {
    let branches = views.cactus().branches;
    let mut standing = Vec::new();
    if !branches.is_empty() && branches.len() * NARROWEST <= sheet.width() {
        branches
            .iter()
            .filter(|branch| branch.depth == 0)
            .for_each(|root| plant(&branches, root, 0, None, &mut standing));
    }
    if branches.is_empty() {
        sheet.excuse("There are no stacks yet.");
    } else if !standing.is_empty() && standing.iter().all(|one| one.foot + 2 <= sheet.height()) {
        stand(sheet, &standing);
    } else {
        list(sheet, &branches);
    }
    String::new()
}

/// Gives a stack the next column, and then those that grow from it. The highest comes first, so that the wires of the
/// others pass beneath it.
fn plant<'a>(
    all: &'a [Branch],
    branch: &'a Branch,
    foot: usize,
    parent: Option<usize>,
    standing: &mut Vec<Standing<'a>>,
) {
    let column = standing.len();
    standing.push(Standing { branch, foot, parent });
    let joint = |child: &'a Branch| {
        let (frame, title) = child.grows_from.as_ref().filter(|_| child.depth == branch.depth + 1)?;
        let named = branch.frames.iter().position(|one| one == title);
        (frame.stack == branch.stack).then_some((child, named.unwrap_or(branch.frames.len() / 2)))
    };
    let mut children: Vec<_> = all.iter().filter_map(joint).collect();
    children.sort_by_key(|&(_, frame)| Reverse(frame));
    for (child, frame) in children {
        plant(all, child, foot + frame + 2, Some(column), standing);
    }
}

fn stand(sheet: &mut Sheet, standing: &[Standing]) {
    let (area, height) = (sheet.area, sheet.height());
    let width = (sheet.width() / standing.len()).min(WIDEST);
    let point = |column: usize, row: usize| (area.x + (column * width) as u16 + 1, area.bottom() - 1 - row as u16);
    let mut wires = Wires::default();
    for (column, one) in standing.iter().enumerate() {
        if let Some(parent) = one.parent {
            wires.lay(&[point(parent, one.foot - 1), point(column, one.foot - 1), point(column, one.foot)], FAINT);
        }
    }
    wires.draw(sheet.buffer, area);
    sheet.port.window("", standing.len(), standing.iter().position(|one| one.branch.running), standing.len());
    for (column, Standing { branch, foot, .. }) in standing.iter().enumerate() {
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
            sheet.area = Rect { x: point(column, 0).0 - 1, width: body.width() as u16, ..area };
            let item = (row == *foot).then_some(column);
            sheet.put(height - 1 - row, Row { item, target: choice(branch), ..Row::text(body) });
        }
    }
}

fn choice(branch: &Branch) -> Target {
    Target::Choice(format!("task {}", branch.stack))
}

fn list(sheet: &mut Sheet, branches: &[Branch]) {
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
    sheet.list("", branches.iter().enumerate().map(row).collect(), branches.iter().position(|branch| branch.running));
}
