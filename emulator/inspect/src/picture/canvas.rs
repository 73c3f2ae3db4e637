//! The few shapes that the pictures are made of. Text is of fixed pitch, so its width is known without a font.
//!
//! Every picture is drawn twice at once: filled in, and blank. The blank one has a line to write on in the place of each
//! [answer](Canvas::answer), and neither arrows nor colours, which would give the answers away.

use std::collections::HashSet;

use b6700_source::display::width;
use html_escape::encode_text;

use super::{Filling, Part};
use crate::inspector::WordLocation;
use crate::text::{counted, excerpt};

/// The width of a character and the height of a line.
pub const PITCH: i32 = 8;
pub const LINE: i32 = 20;
pub const MARGIN: i32 = 12;
/// The room on the left of a [`Line`], for the mark of a change.
const INSET: i32 = 17;

/// What stands in the place of an answer.
const BLANK: &str = "________";

pub const INK: &str = "#222222";
pub const GREY: &str = "#666666";
pub const BACKGROUND: &str = "#ffffff";
/// The edge and the fill of a box that belongs to no level of the display.
pub const NEUTRAL: (&str, &str) = (GREY, "#f2f2f2");
const CHANGED: &str = "#f5c04a";
/// Okabe and Ito's hues, which people with any common colour blindness can tell apart. Each is dark enough for text, and
/// has a pale tint.
const LEVELS: [(&str, &str); 5] = [
    ("#00629b", "#dcedf7"),
    ("#a84800", "#fbe7d8"),
    ("#00704f", "#d9f3ea"),
    ("#934070", "#f7e5ef"),
    ("#805600", "#fbf0d4"),
];

/// The colour and the tint of a lexical level.
pub fn colours(level: u8) -> (&'static str, &'static str) {
    LEVELS[usize::from(level) % LEVELS.len()]
}

pub type Point = (i32, i32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Solid,
    /// For static links, as in Manthey's figures.
    Dotted,
}

/// A line of text that says something about the machine, and so may change.
#[derive(Default)]
pub struct Line {
    pub label: String,
    /// What a blank picture leaves out.
    pub answer: String,
    pub word: Option<WordLocation>,
    pub changed: bool,
}

impl Line {
    /// How many characters it needs, whether it is filled in or blank.
    pub fn width(&self) -> usize {
        width(&self.label) + 1 + width(&self.answer).max(BLANK.len())
    }
}

/// The width of a box for lines of so many characters.
pub const fn box_width(characters: usize) -> i32 {
    INSET + characters as i32 * PITCH + 5
}

#[derive(Default)]
pub struct Canvas {
    pub parts: Vec<Part>,
    filled: String,
    blank: String,
    extent: Point,
    /// Each step of one unit that a dotted line has taken, by its two ends in order.
    dotted: HashSet<[Point; 2]>,
}

impl Canvas {
    fn cover(&mut self, (x, y): Point) {
        self.extent = (self.extent.0.max(x), self.extent.1.max(y));
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, radius: i32, (edge, fill): (&str, &str)) {
        let shape = format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#);
        self.filled += &format!(r#"{shape} stroke="{edge}" fill="{fill}"/>"#);
        self.blank += &format!(r#"{shape} stroke="{GREY}" fill="{BACKGROUND}"/>"#);
        self.cover((x + width, y + height));
    }

    /// At most `most` characters of a text, in the line whose top left corner is given.
    pub fn text(&mut self, (x, y): Point, text: &str, most: usize, colour: &str) {
        self.answer((x, y), text, "", most, colour);
    }

    /// The same for a label followed by an answer, which the blank picture leaves to the student.
    pub fn answer(&mut self, (x, y): Point, label: &str, answer: &str, most: usize, colour: &str) {
        let element = |text: &str, colour: &str| {
            let text = if width(text) > most { excerpt(text, most.saturating_sub(3)) } else { excerpt(text, most) };
            let element =
                format!(r#"<text x="{x}" y="{}" fill="{colour}">{}</text>"#, y + LINE - 6, encode_text(&text));
            (if text.is_empty() { String::new() } else { element }, x + PITCH * width(&text) as i32)
        };
        let (filled, right) = element(format!("{label} {answer}").trim(), colour);
        let (blank, _) = element(format!("{label} {}", if answer.is_empty() { "" } else { BLANK }).trim(), INK);
        self.filled += &filled;
        self.blank += &blank;
        self.cover((right, y + LINE));
    }

    /// Writes a line in the middle of an area that has the [width of a box](box_width), and marks it if it has changed.
    pub fn line(&mut self, (x, y): Point, size: Point, line: &Line, colour: &str) {
        let text = format!("{} {}", line.label, line.answer).trim().to_owned();
        if text.is_empty() {
            return;
        }
        let top = y + (size.1 - LINE) / 2;
        if line.changed {
            let (left, middle) = (x + 2, top + LINE / 2);
            self.filled += &format!(
                r#"<rect x="{left}" y="{}" width="11" height="16" rx="3" fill="{CHANGED}"/><path d="M{} {middle}h8m-4 -4v8" stroke="{INK}" stroke-width="2"/>"#,
                middle - 8,
                f64::from(left) + 1.5,
            );
        }
        self.answer((x + INSET, top), &line.label, &line.answer, ((size.0 - box_width(0)) / PITCH) as usize, colour);
        self.parts.push(Part { corner: (x, y), size, text, word: line.word, changed: line.changed });
    }

    /// Remarks on the whole picture, one under another at its left edge.
    pub fn legend(&mut self, top: i32, remarks: &[&str]) {
        for (remark, row) in remarks.iter().filter(|remark| !remark.is_empty()).zip(0..) {
            self.text((MARGIN, top + row * LINE), remark, width(remark), GREY);
        }
    }

    /// A line through the points, with a head at the last. Each stretch is horizontal or vertical.
    pub fn arrow(&mut self, points: &[Point], stroke: Stroke, colour: &str) {
        let &[.., (from_x, from_y), (x, y)] = points else { return };
        let (dx, dy) = ((x - from_x).signum(), (y - from_y).signum());
        let list = |points: &[Point]| points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
        let head = [(x, y), (x - 8 * dx - 4 * dy, y - 8 * dy - 4 * dx), (x - 8 * dx + 4 * dy, y - 8 * dy + 4 * dx)];
        let dashes = if stroke == Stroke::Dotted { r#" stroke-dasharray="4 3""# } else { "" };
        for line in if stroke == Stroke::Dotted { self.undotted_parts(points) } else { vec![points.to_vec()] } {
            self.filled += &format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="1.5"{dashes}/>"#,
                list(&line)
            );
        }
        self.filled += &format!(r#"<polygon points="{}" fill="{colour}"/>"#, list(&head));
        points.iter().for_each(|&point| self.cover(point));
    }

    /// The parts of a line where no dotted one runs yet. A second would fill the gaps of the first, and look solid.
    fn undotted_parts(&mut self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut parts: Vec<Vec<Point>> = Vec::new();
        for stretch in points.windows(2) {
            let (mut from, mut is_straight_on) = (stretch[0], false);
            while from != stretch[1] {
                let to = (from.0 + (stretch[1].0 - from.0).signum(), from.1 + (stretch[1].1 - from.1).signum());
                let is_new = self.dotted.insert([from.min(to), from.max(to)]);
                match parts.last_mut().filter(|part| part.last() == Some(&from)) {
                    _ if !is_new => {}
                    Some(part) => {
                        part.truncate(part.len() - usize::from(is_straight_on));
                        part.push(to);
                    }
                    None => parts.push(vec![from, to]),
                }
                (from, is_straight_on) = (to, is_new);
            }
        }
        parts
    }

    pub fn size(&self) -> Point {
        (self.extent.0 + MARGIN, self.extent.1 + MARGIN)
    }

    pub fn finish(self, filling: Filling) -> String {
        let (width, height) = self.size();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"13\"><rect width=\"{width}\" height=\"{height}\" fill=\"{BACKGROUND}\"/>{}</svg>\n",
            if filling == Filling::Blank { self.blank } else { self.filled }
        )
    }
}

/// A remark for the legend on how many things have been left out. It is empty if none has.
pub fn not_drawn(count: usize, noun: &str) -> String {
    if count > 0 { format!("not drawn: {}", counted(count as u64, noun)) } else { String::new() }
}

/// Gives each vertical stretch of line the innermost lane in which it meets no other, except one to the same end.
#[derive(Default)]
pub struct Lanes(Vec<Taken>);

/// The part of a lane that one line runs along, by the heights of its two ends.
struct Taken {
    lane: i32,
    from: i32,
    to: i32,
}

impl Lanes {
    /// The distance between neighbouring lanes.
    pub const PITCH: i32 = 12;

    /// The distance of the lane from the first.
    pub fn take(&mut self, from: i32, to: i32) -> i32 {
        let meets = |other: &Taken| {
            other.to != to && other.from.min(other.to) <= from.max(to) && from.min(to) <= other.from.max(other.to)
        };
        let lane = (0..).find(|&lane| !self.0.iter().any(|other| other.lane == lane && meets(other))).unwrap_or(0);
        self.0.push(Taken { lane, from, to });
        lane * Lanes::PITCH
    }
}
