//! The foot of the screen: where the run stands, what the machine is doing, the last reply, and the keys.

use b6700_debugger::{COMMANDS, Debugger, key_name};
use b6700_inspect::text::grouped;
use b6700_inspect::view::StatusView;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::paint::text::{fold, indented, put, split_off};
use crate::paint::theme::{CHANGED, CURRENT, FAINT, KEY, PLAIN, STRONG};
use crate::pane::Pane;
use crate::screen::{Mode, Screen, parsed};

/// The commands that the key bar offers, most needed first. Their keys and labels come from the table of commands.
const STOPPED: &str = "ustep stepi step next finish continue run toggle prompt quit layout edit zoom focus keyboard";
const MOVING: &str = "pause faster slower layout zoom keyboard prompt quit";
const INSPECTING: &str = "open retrace cursor-down cursor-up recentre toggle change zoom ustep stepi step prompt";
const ALWAYS: &str = "leave help";

/// A rule, two rows of text and the key bar, unless the panes would be left with less than that.
pub fn height(screen: Rect) -> usize {
    usize::from(screen.height / 2).min(4)
}

impl Screen {
    pub(crate) fn draw_footer(&mut self, debugger: &Debugger, status: &StatusView, buffer: &mut Buffer, area: Rect) {
        let (rest, bar) = split_off(area, 1);
        let (rule, text) = split_off(rest, usize::from(rest.height).saturating_sub(1));
        let (activity, position) = (self.activity(debugger, status), position(status));
        put(buffer, indented(rule, 1), 0, &activity);
        let start = usize::from(rule.width).saturating_sub(position.width() + 1).max(activity.width() + 2);
        put(buffer, indented(rule, start), 0, &position);

        // The sentence has both rows until something else needs the second, and a reply of two lines takes the first.
        let text = indented(text, 1);
        let is_typing = matches!(self.mode, Mode::CommandLine | Mode::Keyboard);
        let (text, typed) = split_off(text, usize::from(is_typing));
        let reply = self.notice.lines(text.width.into(), text.height.into());
        let (above, below) = split_off(text, reply.len());
        let is_asked = self.mode == Mode::Keyboard && self.awaits_input;
        let sentence =
            Line::raw(if is_asked { "The machine is waiting for a line of input." } else { &status.sentence });
        let sentence = if above.height > 1 { fold(&sentence, above.width.into(), 0) } else { vec![sentence] };
        sentence.iter().enumerate().for_each(|(row, line)| put(buffer, above, row, line));
        reply.iter().enumerate().for_each(|(row, line)| put(buffer, below, row, line));

        self.buttons.clear();
        let hints: &[_] = match self.mode {
            _ if self.notice.is_open() => &[("j k", "scroll"), ("J K", "page"), ("Esc", "close")],
            Mode::Panes => return self.draw_key_bar(debugger, buffer, bar),
            Mode::CommandLine => {
                self.command_line.draw(buffer, typed, ":");
                if let Some(hint) = self.command_line.hint() {
                    return put(buffer, indented(bar, 1), 0, &hint);
                }
                &[("Enter", "do it"), ("Tab", "complete"), ("↑ ↓", "history"), ("Esc", "cancel")]
            }
            Mode::Keyboard => {
                self.keyboard.draw(buffer, typed, "input> ");
                &[("Enter", "send to the program"), ("Ctrl-D", "end of input"), ("Esc", "back to the panes")]
            }
            Mode::Editor => &[("Ctrl-S", "apply"), ("Ctrl-Z", "undo"), ("Ctrl-R", "redo"), ("Esc", "put aside")],
        };
        put(buffer, bar, 0, &hints.iter().flat_map(|(key, label)| button(key, label)).collect());
    }

    fn activity(&self, debugger: &Debugger, status: &StatusView) -> Line<'static> {
        let (text, style) = match parsed(&self.last_move).map(|(command, _)| command) {
            Some(command) if debugger.is_moving() && command.name == "run" => {
                (format!("▶ {}", debugger.pace()), CURRENT)
            }
            Some(command) if debugger.is_moving() => (format!("▶ {}", command.name), CURRENT),
            _ if status.bench => ("bench".to_owned(), KEY),
            _ => (self.layout.to_string() + if self.zoomed { ", zoomed" } else { "" }, PLAIN),
        };
        Line::styled(format!(" {text} "), style)
    }

    fn draw_key_bar(&mut self, debugger: &Debugger, buffer: &mut Buffer, area: Rect) {
        let is_inspecting = self.word().is_some() && matches!(self.focused(), Pane::Stack | Pane::Word);
        let wanted = if debugger.is_moving() {
            MOVING
        } else if is_inspecting {
            INSPECTING
        } else {
            STOPPED
        };
        let buttons = |names: &'static str| {
            let commands = names.split(' ').filter_map(|name| COMMANDS.iter().find(|command| command.name == name));
            let commands = commands.filter(|command| command.name != "leave" || self.has_console);
            commands.filter_map(|command| {
                Some((command.key?, Line::from_iter(button(&key_name(command.key?), command.label))))
            })
        };
        let mut last: Vec<_> = buttons(ALWAYS).collect();
        if wanted == STOPPED {
            last.insert(0, ('S', Line::from_iter(button("Shift", "back"))));
        }
        let mut room = usize::from(area.width).checked_sub(last.iter().map(|(_, line)| line.width()).sum());
        let first = buttons(wanted).take_while(|(_, line)| {
            room = room.and_then(|room| room.checked_sub(line.width()));
            room.is_some()
        });
        let mut rest = area;
        for (key, line) in first.chain(last).collect::<Vec<_>>() {
            put(buffer, rest, 0, &line);
            self.buttons.push((Rect { width: rest.width.min(line.width() as u16), ..rest }, key));
            rest = indented(rest, line.width());
        }
    }
}

fn button(key: &str, label: &str) -> [Span<'static>; 2] {
    [Span::styled(format!(" {key}"), KEY), Span::raw(format!(" {label} "))]
}

fn position(status: &StatusView) -> Line<'static> {
    let state = if status.control_state { "control state · " } else { "" };
    let machine = status.machine.as_ref().map_or(String::new(), |name| format!("machine {name} · "));
    let mut line = Line::from(vec![
        Span::styled(format!(" {machine}{state}LL {} · cycle ", status.level), FAINT),
        Span::styled(format!("{} ", grouped(status.cycle)), STRONG),
    ]);
    if status.furthest > status.cycle {
        line.push_span(Span::styled(format!("◀ {} back ", grouped(status.furthest - status.cycle)), CHANGED));
    }
    line
}
