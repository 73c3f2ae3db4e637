//! The stack, one word to a row, growing upward.
//!
//! A word's row depends on its displacement alone, so nothing moves when something is pushed. A and B are drawn where
//! they would be stored, and keep their rows when they are. A frame's title takes no row: it is its MSCW's name.
//!
//! Frames that the display points at are pinned to the foot of the pane when they are out of sight, so that every
//! wire has an end.

use b6700_inspect::text::grouped;
use b6700_inspect::view::{DisplayRegister, DisplayView, FrameView, StackView, Views, WordView};
use b6700_inspect::{FrameId, Links, Meaning, WordKind, WordLocation};
use b6700_microcode::word::Word;
use b6700_source::display::{padded, width};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, Row};
use super::display;
use crate::paint::text::{fitted, indented};
use crate::paint::theme::{self, CHANGED, FAINT, PLAIN, STRONG};
use crate::viewport::Target;

/// The height from which a row is spent on saying how many words the pins stand for.
const TALL: usize = 18;
/// The columns that a row gives to its frame's bracket, and to the blank before its value.
const MARGINS: usize = 2;

/// How much each row can say.
#[derive(Clone, Copy)]
pub struct Columns {
    width: usize,
    name: usize,
    whole_words: bool,
    address: bool,
    bits: bool,
}

impl Columns {
    pub fn for_width(width: usize) -> Columns {
        Columns {
            width,
            name: (width / 6).clamp(7, 14),
            whole_words: width >= 54,
            address: width >= 72,
            bits: width >= 96,
        }
    }

    /// A word's address, couple, name, tag, kind and value. `title` is for an MSCW, which is named after its frame.
    pub fn line(self, word: &WordView, title: Option<Span<'static>>) -> Line<'static> {
        let Meaning { kind, couple, name, value, links, .. } = &word.meaning;
        let ink = if word.changed { CHANGED } else { PLAIN };
        let mut spans = vec![Span::styled(word.mark(), ink)];
        let address = match word.location {
            WordLocation::Memory(address) | WordLocation::Overlay(address) => address.to_string(),
            WordLocation::Register(_) => String::new(),
        };
        spans.extend(self.address.then(|| Span::styled(format!("{address:>7} "), FAINT)));
        let place = match word.location {
            WordLocation::Register(register) => Span::styled(format!("reg {}  ", register.name()), theme::KEY),
            _ => Span::styled(padded(&couple.map_or(String::new(), |couple| couple.to_string()), 6) + " ", FAINT),
        };
        let name = if matches!(word.location, WordLocation::Register(_)) { "" } else { name };
        let name = match title {
            Some(title) => {
                Span::styled(padded(fitted(&title.content, self.name + 10).trim_end(), self.name), title.style)
            }
            None => Span::raw(fitted(name, self.name)),
        };
        // The links take the blanks after `MSCW`, unless a column of bits follows.
        let kind_name = if self.whole_words && (links.is_none() || self.bits) {
            padded(&kind.to_string(), 10)
        } else {
            padded(&abbreviation(*kind), 4)
        };
        let is_control = matches!(kind, WordKind::Mscw | WordKind::Rcw | WordKind::Toscw);
        spans.extend([place, name]);
        let before_tag = spans.len();
        spans.extend([
            Span::styled(format!(" {} ", word.meaning.word.get(Word::TAG)), FAINT),
            Span::styled(kind_name, if is_control && !word.popped { STRONG } else { FAINT }),
        ]);
        spans.extend(self.bits.then(|| Span::styled(format!(" {:012X} ", word.meaning.word.get(Word::VALUE)), FAINT)));
        let room = |spans: &[Span]| self.width.saturating_sub(spans.iter().map(Span::width).sum::<usize>() + MARGINS);
        let value = match links {
            None => value.clone(),
            Some(links) => fitting_links(links, room(&spans)).unwrap_or_else(|| {
                // The frame's title already marks this row as its MSCW, so the links matter more than the kind.
                spans.truncate(before_tag);
                fitting_links(links, room(&spans)).unwrap_or_else(|| clipped_links(links, room(&spans)))
            }),
        };
        spans.push(Span::styled(format!(" {value}"), ink));
        Line::from(spans).style(if word.popped { FAINT } else { PLAIN })
    }
}

/// Both links, in the fullest wording that fits.
fn fitting_links(links: &Links, room: usize) -> Option<String> {
    let worded = |of_static: &str, of_dynamic: &str| {
        let caller = links.dynamic_link.as_ref().map(|caller| format!("{of_dynamic}{caller}"));
        format!("{of_static}{}{}", links.static_link, caller.unwrap_or_default())
    };
    [links.to_string(), worded("static ", ", dynamic "), worded("↓", " ←")].into_iter().find(|text| width(text) <= room)
}

/// Both links, where there is room for only the start of the longer name or of both.
fn clipped_links(Links { static_link, dynamic_link }: &Links, room: usize) -> String {
    let (caller, room) = (dynamic_link.as_deref().unwrap_or(""), room.saturating_sub(width("↓ ←")));
    let parent = fitted(static_link, (room / 2).max(room.saturating_sub(width(caller))));
    format!("↓{} {}{caller}", parent.trim_end(), if caller.is_empty() { "" } else { "←" })
}

/// Control words keep their names, and other kinds get four letters.
fn abbreviation(kind: WordKind) -> String {
    match kind {
        WordKind::Operand => "opnd".to_owned(),
        WordKind::Toscw => kind.to_string(),
        _ => kind.to_string().chars().take(4).collect(),
    }
}

/// The item that a word is in the pane's window, if it is on this stack.
pub fn item_of(view: &StackView, location: WordLocation) -> Option<usize> {
    match location {
        WordLocation::Memory(address) => {
            address.checked_sub(view.stack.base).filter(|&at| at <= view.top).map(|at| at as usize)
        }
        _ => view
            .registers
            .iter()
            .rev()
            .position(|word| word.location == location)
            .map(|above| view.top as usize + 1 + above),
    }
}

/// The word that an item of the pane's window is.
pub fn location_of(view: &StackView, item: usize) -> WordLocation {
    held(view, item).map_or(WordLocation::Memory(view.stack.base + item as u32), |word| word.location)
}

/// The register that is drawn as an item, if one is.
fn held(view: &StackView, item: usize) -> Option<&WordView> {
    view.registers.iter().rev().nth(item.checked_sub(view.top as usize + 1)?)
}

/// Draws the stack, and the display to its left.
pub fn draw(canvas: &mut Canvas, views: &Views) -> String {
    let (whole, registers) = (canvas.area, views.display());
    canvas.area = indented(whole, display::width(whole.width).into());
    let (title, marks) = words(canvas, views, &registers);
    canvas.area = Rect { width: display::width(whole.width), ..whole };
    let left = std::mem::take(&mut canvas.viewport.left);
    display::draw(canvas, &registers, &marks);
    canvas.viewport.left = left;
    title
}

/// Returns the rest of the title, and the row of each MSCW.
fn words(canvas: &mut Canvas, views: &Views, display: &DisplayView) -> (String, Vec<(FrameId, usize)>) {
    let view = views.stack();
    let title = format!(" {}: {}", view.stack.number, view.title);
    if view.stack.length == 0 {
        canvas.placeholder("There is no stack until the bootstrap has made one.");
        return (String::new(), Vec::new());
    }
    let columns = Columns::for_width(canvas.width());
    let height = canvas.height();
    let pointing = display.registers.iter().filter(|register| view.stack.running && register.address != 0);
    let (own, foreign): (Vec<_>, Vec<_>) = pointing.partition(|register| register.frame.stack == view.stack.number);
    let foreign: Vec<_> = foreign.into_iter().take(height / 4).collect();
    let own_rows = height - foreign.len();

    let top = view.top as usize + view.registers.len();
    let chosen = view.frames.iter().skip(1).find(|frame| frame.selected).map(|frame| frame.top as usize);
    let count = top.max((view.top + view.popped) as usize) + 1;
    canvas.viewport.upward = true;
    let window = canvas.viewport.window(&title, count, Some(chosen.unwrap_or(top)), own_rows);
    let pinned = pinned(&own, window.start, own_rows, canvas.viewport.cursor);
    let has_gap = own_rows >= TALL && !pinned.is_empty() && canvas.viewport.cursor != Some(window.start + pinned.len());
    let lowest = window.start + pinned.len() + usize::from(has_gap);

    let mut marks = Vec::new();
    let mut words = views.stack_words(&view, lowest as u32..=window.end.saturating_sub(1) as u32);
    words.reverse();
    for item in lowest..window.end {
        let Some(word) = held(&view, item).or(words.get(item - lowest)) else { continue };
        let at = own_rows - 1 - (item - window.start);
        let frame = word.frame.and_then(|id| frame_of(&view, id));
        let is_mark = frame.is_some_and(|frame| frame.frame.id.displacement as usize == item);
        let is_last = frame.is_some_and(|frame| item == if frame.top == view.top { top } else { frame.top as usize });
        let bracket = match frame {
            None => " ",
            Some(_) if is_mark => "╰",
            Some(_) if is_last => "╭",
            Some(frame) if frame.in_display => "│",
            Some(_) => "┆",
        };
        let style = frame.map_or(PLAIN, frame_style);
        let title = frame.filter(|_| is_mark).map(|frame| Span::styled(frame.title.clone(), style.bold().not_dim()));
        marks.extend(word.frame.filter(|_| is_mark).map(|id| (id, at)));
        let (margin, body) = (Span::styled(bracket, style).into(), columns.line(word, title));
        canvas.put(at, Row { margin, body, item: Some(item), target: Target::Word(word.location) });
    }
    if has_gap {
        let gap = format!("┄┄ {} words below ┄┄", grouped(lowest as u64));
        canvas.put(own_rows - 1 - pinned.len(), Row::text(Line::styled(gap, FAINT)));
    }
    for (register, at) in pinned.iter().chain(&foreign).zip(own_rows - pinned.len()..) {
        let Some(word) = views.memory(WordLocation::Memory(register.address), 1).pop() else { continue };
        let style = theme::nth(register.level.into());
        let body = columns.line(&word, Some(Span::styled(register.title.clone(), style.bold())));
        marks.push((register.frame, at));
        canvas.put(
            at,
            Row { margin: Span::styled("⋮", style).into(), body, item: None, target: Target::Word(word.location) },
        );
    }
    (title, marks)
}

fn frame_of(view: &StackView, id: FrameId) -> Option<&FrameView> {
    view.frames.get(view.frames.partition_point(|one| one.frame.id > id))
}

fn frame_style(frame: &FrameView) -> Style {
    if frame.in_display { theme::nth(frame.frame.level.into()) } else { FAINT }
}

/// The registers whose frames lie below the window, or beneath the rows that pinning them takes. Pins never cover the
/// cursor, and are left out where the stack's own base would be.
fn pinned<'a>(
    own: &[&'a DisplayRegister],
    first: usize,
    rows: usize,
    cursor: Option<usize>,
) -> Vec<&'a DisplayRegister> {
    let most = if first == 0 { 0 } else { (rows / 3).min(cursor.map_or(rows, |cursor| cursor.saturating_sub(first))) };
    let gap = usize::from(rows >= TALL);
    let below = |count: usize| {
        let covered = if count == 0 { 0 } else { count + gap };
        own.iter().copied().filter(move |register| (register.frame.displacement as usize) < first + covered)
    };
    let count = (0..most).find(|&count| below(count).count() <= count).unwrap_or(most);
    below(count).take(count).collect()
}
